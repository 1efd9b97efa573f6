package chaos

import (
	"context"
	secure "crypto/rand"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/backoff"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
	"github.com/provider-gha/provider-gha/test/harness"
)

var (
	podKind      = corev1.SchemeGroupVersion.WithKind("Pod")
	secretKind   = corev1.SchemeGroupVersion.WithKind("Secret")
	propagations = []metav1.DeletionPropagation{metav1.DeletePropagationBackground, metav1.DeletePropagationForeground, metav1.DeletePropagationOrphan}
)

// userActions are what people and their tools do to a set that is at work.
var userActions = []disturbance{
	edit("change the bounds", func(s *set, edited *view.ScaleSet, r *rand.Rand) {
		edited.Spec.MinRunners, edited.Spec.MaxRunners = ptr.To(r.Int32N(3)), ptr.To(int32(s.limit)-r.Int32N(3))
	}),
	edit("change the template", func(_ *set, edited *view.ScaleSet, r *rand.Rand) {
		edited.Spec.Template = &runtime.RawExtension{Raw: fmt.Appendf(nil, `{"spec":{"containers":[{"name":"runner","image":%q}]}}`, unique(r, "local.invalid/runner:v"))}
	}),
	{"make a bad edit", makeBadEdit},
	edit("change the labels", func(_ *set, edited *view.ScaleSet, r *rand.Rand) { edited.Spec.Labels = []string{unique(r, "label")} }),
	edit("switch the listener mode", func(_ *set, edited *view.ScaleSet, _ *rand.Rand) {
		if edited.Listener.Mode == v1alpha1.ListenerDedicated {
			edited.Listener.Mode = v1alpha1.ListenerEmbedded
		} else {
			edited.Listener.Mode = v1alpha1.ListenerDedicated
		}
	}),
	{"rotate to a token", func(ctx context.Context, w *world, r *rand.Rand) error {
		s, token := pick(r, w.sites), "ghp_"+secure.Text()
		s.GitHub.AddToken(token)
		return s.rotate(ctx, r, map[string]string{harness.TokenKey: token}, func() { s.GitHub.RevokeToken(token) })
	}},
	{"rotate to an App", func(ctx context.Context, w *world, r *rand.Rand) error {
		s := pick(r, w.sites)
		app, err := s.GitHub.NewApp()
		if err != nil {
			return err
		}
		data := map[string]string{github.KeyAppID: app.ClientID, github.KeyInstallationID: strconv.FormatInt(app.InstallationID, 10), github.KeyPrivateKey: app.PKCS1()}
		return s.rotate(ctx, r, data, func() { s.GitHub.RevokeApp(app) })
	}},
	remove("delete a Listener", false, v1alpha1.ListenerGroupVersionKind),
	remove("delete a RunnerSet", false, v1alpha1.RunnerSetGroupVersionKind),
	remove("delete a runner's pod", true, podKind),
	remove("delete a runner's Secret", true, secretKind),
	remove("delete a service account", false, corev1.SchemeGroupVersion.WithKind("ServiceAccount")),
	remove("delete a listener's pod or Deployment, or a Secret", false, podKind, appsv1.SchemeGroupVersion.WithKind("Deployment"), secretKind),
	remove("delete a right or a disruption budget", false,
		rbacv1.SchemeGroupVersion.WithKind("Role"), rbacv1.SchemeGroupVersion.WithKind("RoleBinding"), policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget")),
}

// replacement takes a ScaleSet through deletion and creation while its jobs keep coming.
var replacement = []disturbance{{"replace a ScaleSet", func(ctx context.Context, w *world, r *rand.Rand) error {
	s, propagation := w.transient, pick(r, propagations)
	w.note("  deleting %s with %s propagation", s.name, propagation)
	err := insist(ctx, func(ctx context.Context) error {
		return client.IgnoreNotFound(w.Client.Delete(ctx, s.object(), client.PropagationPolicy(propagation)))
	})
	if err != nil {
		return err
	}
	if err := outlast(ctx, func(ctx context.Context) error { return w.absent(ctx, s.object()) }); err != nil {
		return err
	}
	w.note("  creating %s", s.name)
	o := s.fresh(pick(r, []v1alpha1.ListenerMode{v1alpha1.ListenerEmbedded, v1alpha1.ListenerDedicated}), r.IntN(2))
	err = insist(ctx, func(ctx context.Context) error { return client.IgnoreAlreadyExists(w.Client.Create(ctx, o)) })
	// Some are deleted again before they are ready, and others have run jobs by then.
	backoff.Sleep(ctx, between(r, 0, 6*time.Second))
	return err
}}}

func (w *world) absent(ctx context.Context, o client.Object) error {
	if err := w.Refresh(ctx, o); err != nil {
		return client.IgnoreNotFound(err)
	}
	return fmt.Errorf("%s is still there, with finalizers %q", o.GetName(), o.GetFinalizers())
}

func edit(name string, change func(*set, *view.ScaleSet, *rand.Rand)) disturbance {
	return disturbance{name, func(ctx context.Context, w *world, r *rand.Rand) error {
		s, seed := pick(r, w.lasting), r.Uint64()
		w.note("  of %s", s.name)
		return insist(ctx, func(ctx context.Context) error {
			o := s.object()
			if err := w.Refresh(ctx, o); err != nil {
				return err
			}
			edited := view.Of(o)
			labels := edited.Spec.Labels
			change(s, edited, rand.New(rand.NewPCG(seed, 0)))
			if !slices.Equal(labels, edited.Spec.Labels) {
				w.mu.Lock()
				w.relabelled[s.name]++
				w.mu.Unlock()
			}
			return w.Client.Update(ctx, o)
		})
	}}
}

// rotate replaces the credential. The old one is revoked before the Secrets change, or just after.
func (s *site) rotate(ctx context.Context, r *rand.Rand, data map[string]string, revoke func()) error {
	if r.IntN(2) == 0 {
		s.revoke()
		last(ctx, r)
	}
	var errs []error
	for _, secret := range []*corev1.Secret{s.Secret(), s.ClusterSecret()} {
		secret.Data, secret.StringData = nil, data
		errs = append(errs, insist(ctx, func(ctx context.Context) error { return s.Client.Update(ctx, secret) }))
	}
	s.revoke()
	s.revoke = revoke
	return errors.Join(errs...)
}

// remove deletes one child of a lasting set: one that belongs to a runner, or one that does not.
func remove(name string, ofRunner bool, kinds ...schema.GroupVersionKind) disturbance {
	return disturbance{name, func(ctx context.Context, w *world, r *rand.Rand) error {
		choice, propagation := r.IntN(1<<20), pick(r, propagations[:2])
		return insist(ctx, func(ctx context.Context) error {
			children, err := w.children(ctx, kinds)
			children = slices.DeleteFunc(children, func(o metav1.PartialObjectMetadata) bool {
				return o.DeletionTimestamp != nil || ofRunner != (o.Labels[v1alpha1.LabelRunnerSet] != "")
			})
			if err != nil || len(children) == 0 {
				return errors.Join(err, errors.New("there is no such child"))
			}
			o := &children[choice%len(children)]
			w.note("  deleting %s %s with %s propagation", o.Kind, o.Name, propagation)
			if o.Kind == podKind.Kind {
				w.sacrifice(o.Name)
			}
			return w.Client.Delete(ctx, o, client.PropagationPolicy(propagation))
		})
	}}
}

// children lists what bears the UID of a lasting set. The transient one is spared: a user who deletes
// both owners of a pod at once has the garbage collector end its job.
func (w *world) children(ctx context.Context, kinds []schema.GroupVersionKind) (found []metav1.PartialObjectMetadata, err error) {
	for _, s := range w.lasting {
		owner := s.object()
		if err := w.Refresh(ctx, owner); err != nil {
			return nil, err
		}
		for _, kind := range kinds {
			var list metav1.PartialObjectMetadataList
			list.SetGroupVersionKind(kind)
			if err := w.Client.List(ctx, &list, client.MatchingLabels{v1alpha1.LabelScaleSetUID: string(owner.GetUID())}); err != nil {
				return nil, err
			}
			for _, o := range list.Items {
				o.SetGroupVersionKind(kind)
				found = append(found, o)
			}
		}
	}
	return found, nil
}
