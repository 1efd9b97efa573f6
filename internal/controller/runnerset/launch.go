package runnerset

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/apply"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

// start registers a runner, and creates its Secret and then its pod. It skips what an earlier attempt has done.
func (x *Executor) start(ctx context.Context, t fleet.Task, o *fleet.Outcome) (err error) {
	if o.Registration.JITConfig == "" {
		o.Registration, err = x.GitHub.Register(ctx, t.Set, t.Name, x.Spec.templateOf(t).WorkFolder())
		if err != nil {
			return err
		}
	}
	if t.Secret.UID == "" {
		o.Secret, err = x.create(ctx, secretKind, x.secret(t, o.Registration.JITConfig), t.Secret)
		if err != nil {
			return err
		}
	}
	o.Pod, err = x.create(ctx, podKind, x.pod(t, x.withCache(ctx, t)), t.Pod)
	return err
}

// dryRun asks whether the API server would accept a pod and a Secret, and creates neither.
func (x *Executor) dryRun(ctx context.Context, t fleet.Task, o *fleet.Outcome) error {
	pod := x.pod(t, x.Spec.templateOf(t))
	_, err := x.create(ctx, podKind, pod, fleet.Object{}, client.DryRunAll)
	o.Gated = err == nil && hasGates(pod)
	// A quota is the last step of admission, so all others have agreed to a pod that only waits for one.
	if err == nil || fault.Is(err, v1alpha1.ReasonWaitingForQuota) {
		_, secretErr := x.create(ctx, secretKind, x.secret(t, "dry-run"), fleet.Object{}, client.DryRunAll)
		if err == nil || fault.Is(secretErr, v1alpha1.ReasonPodRefused) {
			err = secretErr
		}
	}
	if errors.Is(err, fleet.ErrNameTaken) {
		return nil // A runner has been launched under the borrowed name meanwhile. Admission comes before that check.
	}
	return err
}

// hasGates reports whether a pod has scheduling gates. It is unstructured if it has fields that our types lack.
func hasGates(o client.Object) bool {
	switch pod := o.(type) {
	case *corev1.Pod:
		return len(pod.Spec.SchedulingGates) > 0
	case runtime.Unstructured:
		gates, _, _ := unstructured.NestedSlice(pod.UnstructuredContent(), "spec", "schedulingGates")
		return len(gates) > 0
	}
	return false
}

func (x *Executor) secret(t fleet.Task, jitConfig string) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: x.meta(t, x.Spec.SecretMeta),
		Data:       map[string][]byte{podspec.KeyJITConfig: []byte(jitConfig)},
	}
}

func (x *Executor) meta(t fleet.Task, extra v1alpha1.Metadata) metav1.ObjectMeta {
	m := apply.Meta(x.RunnerSet.Spec.ScaleSetRef.UID, x.key(t), extra, x.owners(false)...)
	m.Labels[v1alpha1.LabelRunnerSet] = x.RunnerSet.Name
	return m
}

func (x *Executor) pod(t fleet.Task, pods *podspec.Template) client.Object {
	m := x.meta(t, v1alpha1.Metadata{})
	m.OwnerReferences = x.owners(t.Anchor)
	m.Labels[v1alpha1.LabelRevision] = pods.Hash
	m.Annotations[v1alpha1.AnnotationScaleSetID] = strconv.FormatInt(t.Set, 10)
	if t.Identity != "" {
		m.Annotations[v1alpha1.AnnotationIdentity] = t.Identity
	}
	return pods.Pod(m)
}

// create creates o, or finds that an earlier attempt did.
func (x *Executor) create(
	ctx context.Context, kind schema.GroupVersionKind, o client.Object, known fleet.Object, options ...client.CreateOption,
) (fleet.Object, error) {
	done := x.throttle.wait(ctx)
	defer done()
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	err := x.Kube.Create(ctx, o, append(options, fieldValidation(o))...)
	if err == nil {
		return fleet.Object{UID: o.GetUID()}, nil
	}
	if kerrors.IsAlreadyExists(err) {
		uid, err := x.lookUp(ctx, kind, client.ObjectKeyFromObject(o))
		if err == nil && (uid == "" || !known.Tried) {
			return fleet.Object{}, fleet.ErrNameTaken
		}
		return fleet.Object{UID: uid}, err
	}
	if err := quotaFault(err); err != nil {
		return fleet.Object{}, err
	}
	message := x.withoutName(err, o.GetName())
	if isRefusal(err) || kerrors.IsNotFound(err) {
		return fleet.Object{}, fault.New(v1alpha1.ReasonPodRefused,
			"the API server refuses a runner's %s; correct the template, or the namespace's quota or policy: %s",
			kind.Kind, message)
	}
	return fleet.Object{Tried: true}, fmt.Errorf("cannot create a runner's %s: %s", kind.Kind, message)
}

// isRefusal reports whether the API server, or a policy or webhook in it, has said no.
func isRefusal(err error) bool {
	return kerrors.IsForbidden(err) || kerrors.IsInvalid(err) || kerrors.IsBadRequest(err)
}

// withoutName returns the error's message in a form that stays the same from one runner to the next.
func (x *Executor) withoutName(err error, runner string) string {
	return strings.ReplaceAll(err.Error(), runner, x.RunnerSet.Name+"-*")
}

// fieldValidation says what the API server should do with a field of o that it does not know.
func fieldValidation(o client.Object) client.FieldValidation {
	if _, hasUnknownFields := o.(runtime.Unstructured); hasUnknownFields {
		// Our types lack the field too, so dropping it could hide a misspelling.
		return metav1.FieldValidationStrict
	}
	// The field is spelt right, and the cluster is older than our types. A refusal would stop a set that works.
	return metav1.FieldValidationWarn
}
