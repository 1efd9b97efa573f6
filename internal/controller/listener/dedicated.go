package listener

import (
	"bytes"
	"context"
	"fmt"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/children/desired"
	"github.com/provider-gha/provider-gha/internal/controller/listener/poll"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/apply"
	"github.com/provider-gha/provider-gha/internal/podspec"
	"github.com/provider-gha/provider-gha/internal/scaleset/credential"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

const (
	annotationSecretVersion = v1alpha1.KeyPrefix + "settings-version"
	annotationAccountUID    = v1alpha1.KeyPrefix + "service-account-uid"
)

// runDedicated applies the listener's Secret and Deployment. It returns why the pod receives no jobs, or nil.
func (s *reconcileState) runDedicated(ctx context.Context, owner *view.ScaleSet, access *credential.Access) error {
	s.entry.stopLoop()
	if err := desired.CheckCredentialCopy(owner, access.Config.Ref); err != nil {
		return s.halt(ctx, err)
	}
	// The Secret comes first, so that a running pod gets a new spec even if its Deployment cannot be written.
	if err := s.applySecret(ctx, access); err != nil {
		return err
	}
	pod, err := s.podTemplate(ctx, access)
	if err != nil {
		return err
	}
	want := s.wantedDeployment(pod.Known)
	deployment, err := s.children.ApplyDeployment(ctx, want, pod.Spec)
	if fault.Is(err, v1alpha1.ReasonMissingRights) {
		return s.keepDeployment(ctx, want, err)
	}
	if err != nil {
		return err
	}
	rollout := deployment.Status
	s.oldPod = rollout.ObservedGeneration < deployment.Generation || rollout.UpdatedReplicas < rollout.Replicas
	if deployment.Status.AvailableReplicas > 0 {
		return whyNotListening(s.listener.Status.Session, v1alpha1.ListenerDedicated)
	}
	pods, err := s.pods(ctx)
	if err != nil {
		return err
	}
	return whyUnavailable(deployment, pods)
}

// keepDeployment runs the Deployment as it is, because the provider lacks the right to apply it. That happens if the
// provider is upgraded before its ClusterRole. It returns why the pod receives no jobs, or nil.
func (s *reconcileState) keepDeployment(ctx context.Context, want *appsv1.Deployment, missingRight error) error {
	if err := s.scale(ctx, 1); err != nil {
		return err
	}
	existing, err := apply.Cached(ctx, s.kube, want)
	if err != nil {
		return err
	}
	if existing == nil || existing.Status.AvailableReplicas == 0 {
		return missingRight
	}
	// A pod whose service account was made again can report nothing, so its last report says nothing either.
	if existing.Spec.Template.Annotations[annotationAccountUID] != want.Spec.Template.Annotations[annotationAccountUID] {
		return missingRight
	}
	s.warning = "the listener's pod is not updated, because " + missingRight.Error()
	return whyNotListening(s.listener.Status.Session, v1alpha1.ListenerDedicated)
}

// retryLater handles an error that does not keep jobs from running, and so stays out of the Ready condition.
func (s *reconcileState) retryLater(message string, err error) {
	s.Loop.Log.Info(message, "listener", client.ObjectKeyFromObject(s.listener), "error", err)
	s.retry = true
}

// childKey names the dedicated listener's Deployment, Secret and ServiceAccount.
func (s *reconcileState) childKey() client.ObjectKey {
	return client.ObjectKey{Namespace: s.listener.Namespace, Name: names.Base(s.listener.Name).ListenerSupport()}
}

func (s *reconcileState) childMeta(extra v1alpha1.Metadata) metav1.ObjectMeta {
	controller := metav1.NewControllerRef(s.listener, v1alpha1.ListenerGroupVersionKind)
	return apply.Meta(s.entry.spec.ScaleSetRef.UID, s.childKey(), extra, *controller)
}

func (s *reconcileState) wantedDeployment(template corev1.PodTemplateSpec) *appsv1.Deployment {
	return &appsv1.Deployment{
		ObjectMeta: s.childMeta(s.entry.spec.DeploymentMeta),
		Spec: appsv1.DeploymentSpec{
			Replicas:             ptr.To[int32](1),
			RevisionHistoryLimit: ptr.To[int32](1),
			// A scale set has one session, so the old pod is stopped first. Recreate would also wait for it to be
			// gone, which on a dead node it never is.
			Strategy: appsv1.DeploymentStrategy{
				Type: appsv1.RollingUpdateDeploymentStrategyType,
				RollingUpdate: &appsv1.RollingUpdateDeployment{
					MaxSurge:       ptr.To(intstr.FromInt32(0)),
					MaxUnavailable: ptr.To(intstr.FromInt32(1)),
				},
			},
			Selector: &metav1.LabelSelector{MatchLabels: map[string]string{v1alpha1.LabelListener: s.listener.Name}},
			Template: template,
		},
	}
}

// podTemplate holds neither the scale set's id nor its bounds. They reach the pod through its Secret, so that
// a change of them restarts nothing.
func (s *reconcileState) podTemplate(ctx context.Context, access *credential.Access) (*podspec.RenderedListener, error) {
	spec := s.entry.spec
	image, pullSecrets, imageErr := s.Image.For(ctx, s.listener.Namespace)
	pod, err := podspec.Listener{
		Identity:    podspec.Identity{Name: spec.ScaleSetName, Namespace: spec.RunnerNamespace, Scope: access.Settings.Scope},
		Key:         client.ObjectKeyFromObject(s.listener),
		Template:    spec.Template,
		Image:       image,
		PullSecrets: pullSecrets,
		Flags:       s.Flags,
	}.Render()
	if err != nil {
		return nil, err
	}
	template := &pod.Known
	// The provider's own image is needed only if the user's template names none.
	if imageErr != nil && template.Spec.Containers[0].Image == "" {
		return nil, imageErr
	}

	// A pod's token dies with its service account, so a new account needs a new pod.
	var account corev1.ServiceAccount
	if err := s.kube.Get(ctx, s.childKey(), &account); err != nil {
		return nil, fault.New(v1alpha1.ReasonStarting,
			"the listener waits for its service account; if this lasts, see the ScaleSet's conditions")
	}
	metav1.SetMetaDataAnnotation(&template.ObjectMeta, annotationAccountUID, string(account.UID))
	template.Labels[v1alpha1.LabelListener] = s.listener.Name
	template.Labels[v1alpha1.LabelScaleSetUID] = string(spec.ScaleSetRef.UID)
	return &pod, nil
}

// applySecret gives the pod the credential and the verified spec. It returns an error if the Secret lacks them.
func (s *reconcileState) applySecret(ctx context.Context, access *credential.Access) error {
	data, err := poll.SecretData(access.Settings, s.specInForce(access), s.blocked)
	if err != nil {
		return err
	}
	want := &corev1.Secret{ObjectMeta: s.childMeta(s.entry.spec.SecretMeta), Data: data}
	cached, err := apply.Cached(ctx, s.kube, want)
	if err != nil {
		return err
	}
	upToDate := cached != nil && maps.EqualFunc(cached.Data, data, bytes.Equal)
	_, err = s.children.Apply(ctx, want)
	if !upToDate {
		// The write brings another reconcile. By then the kubelet's watch has had the time to see it too.
		return err
	}
	if err != nil {
		s.retryLater("Cannot update the metadata of the listener's Secret", err)
	}
	if err := s.refreshVolumes(ctx, cached.ResourceVersion); err != nil {
		s.retryLater("Cannot tell the listener's pod of its new Secret", err)
	}
	return nil
}

// refreshVolumes annotates the listener's pod with its Secret's version. Any change of a pod makes the kubelet
// update its Secret volumes at once, and not at its next sync, a minute or more later.
func (s *reconcileState) refreshVolumes(ctx context.Context, version string) error {
	pods, err := s.pods(ctx)
	if err != nil {
		return err
	}
	for _, pod := range pods {
		if pod.DeletionTimestamp != nil || pod.Annotations[annotationSecretVersion] == version {
			continue
		}
		annotated := pod.DeepCopy()
		metav1.SetMetaDataAnnotation(&annotated.ObjectMeta, annotationSecretVersion, version)
		err := s.kube.Patch(ctx, annotated, client.MergeFrom(&pod))
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("cannot annotate pod %s: %w", pod.Name, err)
		}
	}
	return nil
}

func (s *reconcileState) pods(ctx context.Context) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := s.kube.List(ctx, &pods,
		apply.OwnedBy(s.entry.spec.ScaleSetRef.UID),
		client.InNamespace(s.listener.Namespace),
		client.MatchingLabels{v1alpha1.LabelListener: s.listener.Name},
	)
	return pods.Items, err
}

// scale stops or starts the pod of an existing Deployment. It is an update, so it needs no right to patch.
func (s *reconcileState) scale(ctx context.Context, replicas int32) error {
	d := &appsv1.Deployment{}
	if err := s.kube.Get(ctx, s.childKey(), d); err != nil {
		return client.IgnoreNotFound(err)
	}
	if !metav1.IsControlledBy(d, s.listener) || ptr.Deref(d.Spec.Replicas, 1) == replicas {
		return nil
	}
	d.Spec.Replicas = &replicas
	return s.kube.Update(ctx, d)
}

// deleteDedicated deletes the Deployment and the Secret, if they exist and are this Listener's.
func (s *reconcileState) deleteDedicated(ctx context.Context) error {
	for _, o := range []client.Object{&appsv1.Deployment{}, &corev1.Secret{}} {
		err := s.kube.Get(ctx, s.childKey(), o)
		if client.IgnoreNotFound(err) != nil {
			return err
		}
		if err != nil || !metav1.IsControlledBy(o, s.listener) {
			continue
		}
		if err := s.children.Delete(ctx, o); err != nil {
			return err
		}
	}
	return nil
}
