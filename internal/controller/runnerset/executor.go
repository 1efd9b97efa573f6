package runnerset

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/object"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

// callTimeout is the deadline of a call to the API server. It outlasts a slow admission webhook.
const callTimeout = 20 * time.Second

var (
	podKind    = corev1.SchemeGroupVersion.WithKind("Pod")
	secretKind = corev1.SchemeGroupVersion.WithKind("Secret")
)

// GitHub is what an Executor needs of a *github.Client.
type GitHub interface {
	Register(ctx context.Context, set int64, name, workFolder string) (github.Registration, error)
	FindRunner(ctx context.Context, name string) (github.Runner, error)
	RemoveRunner(ctx context.Context, id int64) error
	ScaleSet(ctx context.Context, id int64) (*github.ScaleSet, error)
}

// A Writer is what an Executor needs of a client.Writer.
type Writer interface {
	Create(ctx context.Context, o client.Object, options ...client.CreateOption) error
	Patch(ctx context.Context, o client.Object, patch client.Patch, options ...client.PatchOption) error
	Delete(ctx context.Context, o client.Object, options ...client.DeleteOption) error
}

// A Spec is a RunnerSet's spec that its ScaleSet wrote.
type Spec struct {
	v1alpha1.RunnerSetSpec
	// Pods is the decoded template. LastGood is the one before it, while Pods is on trial.
	Pods, LastGood *podspec.Template

	// These name the version of the RunnerSet that it came from.
	uid        types.UID
	generation int64
}

// templateOf returns the template from which a task makes its pod.
func (s *Spec) templateOf(t fleet.Task) *podspec.Template {
	if s.LastGood != nil && s.LastGood.Hash == t.TemplateHash {
		return s.LastGood
	}
	return s.Pods
}

// An Executor makes the calls of a fleet's tasks. Each reconcile makes a new one, which is never changed,
// so a task sees one spec and one credential from start to end. Its actions are in launch.go, mark.go,
// retire.go and this file.
type Executor struct {
	Kube Writer
	// Live reads from the API server, and Workflows from the cache of what the container hooks create.
	Live, Workflows client.Reader
	// GitHub is nil if there is no way to it, and GitHubErr then says why.
	GitHub    GitHub
	GitHubErr error

	RunnerSet *v1alpha1.RunnerSet
	ScaleSet  metav1.OwnerReference
	// Spec may be nil during a drain, when no runner is started.
	Spec *Spec

	throttle *createThrottle
	// keepEvidence, if set, returns once a runner's pods may go.
	keepEvidence func(ctx context.Context, runner string)
	// claimCache is nil where runners get no cache volumes.
	claimCache claimFunc
}

// Run carries out a task, and returns how far it got. A panic becomes the outcome's error.
func (x *Executor) Run(ctx context.Context, t fleet.Task) fleet.Outcome {
	o := fleet.Outcome{Registration: t.Registration}
	o.Err = fault.Contain(func() error {
		switch t.Action {
		case fleet.Start:
			return x.start(ctx, t, &o)
		case fleet.DryRun:
			return x.dryRun(ctx, t, &o)
		case fleet.Mark:
			return x.mark(ctx, t)
		case fleet.Verify:
			return x.verify(ctx, t, &o)
		case fleet.Retire:
			return x.retire(ctx, t, &o)
		}
		return fmt.Errorf("unknown action %q", t.Action)
	})
	return o
}

func (x *Executor) key(t fleet.Task) client.ObjectKey {
	return client.ObjectKey{Namespace: x.RunnerSet.Namespace, Name: t.Name}
}

// protects reports whether pods get the annotations that keep autoscalers off running jobs.
func (x *Executor) protects() bool {
	return x.Spec == nil || ptr.Deref(x.Spec.DisruptionProtection, true)
}

// owners returns a runner's owners. The ScaleSet keeps it when someone deletes the RunnerSet, and the anchor
// when someone deletes both.
func (x *Executor) owners(anchor bool) []metav1.OwnerReference {
	controller := metav1.NewControllerRef(x.RunnerSet, v1alpha1.RunnerSetGroupVersionKind)
	// A pod on a dead node never ends. It would hold up a foreground deletion, and so the next RunnerSet.
	controller.BlockOwnerDeletion = nil
	owners := []metav1.OwnerReference{*controller, x.ScaleSet}
	if anchor {
		owners = append(owners, anchorOf(x.RunnerSet)...)
	}
	return owners
}

// anchorOf returns the RunnerSet's reference to its namespace, if it has one.
func anchorOf(rs *v1alpha1.RunnerSet) []metav1.OwnerReference {
	for _, o := range rs.OwnerReferences {
		if o.Kind == "Namespace" && o.Name == rs.Namespace {
			return []metav1.OwnerReference{{APIVersion: "v1", Kind: "Namespace", Name: o.Name, UID: o.UID}}
		}
	}
	return nil
}

// lookUp returns the UID of a runner's object, or "" if there is none that is ours.
func (x *Executor) lookUp(ctx context.Context, kind schema.GroupVersionKind, key client.ObjectKey) (types.UID, error) {
	o := object.Handle(kind, key)
	if err := x.Live.Get(ctx, key, o); err != nil {
		return "", client.IgnoreNotFound(err)
	}
	if o.Labels[v1alpha1.LabelScaleSetUID] != string(x.RunnerSet.Spec.ScaleSetRef.UID) {
		return "", nil
	}
	return o.UID, nil
}

// verify looks a runner up. If GitHub does not confirm the job that it should have, it reads the scale set's counts too.
func (x *Executor) verify(ctx context.Context, t fleet.Task, o *fleet.Outcome) error {
	if x.GitHub == nil {
		return x.GitHubErr
	}
	found, err := x.GitHub.FindRunner(ctx, t.Name)
	if err != nil {
		return err
	}
	o.Found, o.Online, o.Busy = found.ID != 0, found.Online, found.Busy
	if !t.Busy || ptr.Deref(found.Busy, false) {
		return nil
	}
	set, err := x.GitHub.ScaleSet(ctx, t.Set)
	if err != nil {
		return err
	}
	o.SetMissing = set == nil
	if set != nil {
		o.Counts = set.Statistics
	}
	return nil
}
