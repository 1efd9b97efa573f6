package runnerset

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	clienttesting "k8s.io/client-go/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/apply"
	"github.com/provider-gha/provider-gha/internal/metrics"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

const cleanupTimeout = time.Minute

// A world is a reconciler with one RunnerSet that wants one spare runner. Its pods never start, and its clock is
// that of a synctest bubble.
type world struct {
	*reconciler
	t        *testing.T
	scaleSet *v1alpha1.ScaleSet
	rs       *v1alpha1.RunnerSet
	github   registry
	// trusted is whether the ScaleSet wrote the RunnerSet's spec.
	trusted   bool
	accessErr error
	// lines is the debug log.
	lines []string
}

// A registry is a GitHub that only keeps registrations.
type registry struct {
	GitHub
	mu sync.Mutex
	// names holds each runner at its id less one, or "" once it is removed.
	names []string
	// refusal is the answer to each removal, if set.
	refusal error
}

func (g *registry) BookReplacements(_ int64, n int) int { return n }

func (g *registry) Register(_ context.Context, _ int64, name, _ string) (github.Registration, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.names = append(g.names, name)
	return github.Registration{ID: int64(len(g.names)), JITConfig: "sesame"}, nil
}

func (g *registry) FindRunner(_ context.Context, name string) (github.Runner, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return github.Runner{ID: int64(slices.Index(g.names, name) + 1)}, nil
}

func (g *registry) RemoveRunner(_ context.Context, id int64) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.refusal == nil {
		g.names[id-1] = ""
	}
	return g.refusal
}

// A logger keeps each line as "MESSAGE KEY=VALUE ...".
type logger struct {
	mu     *sync.Mutex
	lines  *[]string
	values []any
}

func (l logger) Info(message string, values ...any) { l.Debug(message, values...) }

func (l logger) Debug(message string, values ...any) {
	for pair := range slices.Chunk(slices.Concat(l.values, values), 2) {
		message += fmt.Sprintf(" %v=%v", pair[0], pair[1])
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	*l.lines = append(*l.lines, message)
}

func (l logger) WithValues(values ...any) logging.Logger {
	return logger{l.mu, l.lines, slices.Concat(l.values, values)}
}

// ignoredQueue serves a test that calls Reconcile itself.
type ignoredQueue struct{ queue }

func (ignoredQueue) Add(reconcile.Request) {}

func (ignoredQueue) AddAfter(reconcile.Request, time.Duration) {}

func inWorld(t *testing.T, story func(w *world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := &world{t: t, trusted: true}
		kube := w.newCluster()
		w.reconciler = &reconciler{
			Options: Options{
				Metrics: metrics.NewCollector(), Recorder: event.NewNopRecorder(), Link: &Link{},
				Log:    logger{mu: &sync.Mutex{}, lines: &w.lines},
				Timing: fleet.Timing{Grace: 10 * time.Second, Resync: 20 * time.Second}, CleanupTimeout: cleanupTimeout,
				Lapsed: func() bool { return false },
			},
			kube: kube, live: kube, workflows: &script{},
			hasQuota: func(string) bool { return false },
			connect: func(context.Context, *v1alpha1.RunnerSet, *view.ScaleSet) access {
				return access{github: &w.github, err: w.accessErr}
			},
			trustsRunnerSet: func(*view.ScaleSet, *v1alpha1.RunnerSet) bool { return w.trusted },
			trustsListener:  func(*view.ScaleSet, *v1alpha1.Listener) bool { return true },
			tasks:           t.Context(), queue: ignoredQueue{}, sets: map[client.ObjectKey]*set{},
		}
		w.Link.controller.Store(w.reconciler)
		story(w)
	})
}

func (w *world) newCluster() client.Client {
	w.scaleSet = &v1alpha1.ScaleSet{ObjectMeta: metav1.ObjectMeta{
		Namespace: "team", Name: "linux", UID: "owner", Finalizers: []string{"test/keep"},
	}}
	w.scaleSet.Spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionAll}
	w.scaleSet.Status.AtProvider.Ownership = v1alpha1.OwnershipCreated
	child := metav1.ObjectMeta{
		Namespace: "team", Name: string(names.For("team", "linux", "team")), UID: "child", Generation: 1,
		Labels: map[string]string{v1alpha1.LabelScaleSetUID: "owner"},
	}
	listener := &v1alpha1.Listener{ObjectMeta: child}
	listener.Status.Statistics = &v1alpha1.Statistics{ScaleSetID: 1}
	listener.Status.SetConditions(xpv2.Available())
	w.rs = &v1alpha1.RunnerSet{ObjectMeta: *child.DeepCopy(), Spec: v1alpha1.RunnerSetSpec{
		ScaleSetRef: view.Of(w.scaleSet).Ref(), ScaleSetID: 1, Template: runtime.RawExtension{Raw: []byte(plainTemplate)},
	}}
	w.rs.Finalizers, w.rs.Spec.MinRunners = []string{v1alpha1.FinalizerDrain}, new(int32(1))

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "team", Finalizers: []string{"test/keep"}}}

	scheme := runtime.NewScheme()
	w.must(errors.Join(apis.AddToScheme(scheme), corev1.AddToScheme(scheme)))
	return fake.NewClientBuilder().WithScheme(scheme).
		WithObjectTracker(clienttesting.NewObjectTracker(scheme, serializer.NewCodecFactory(scheme).UniversalDecoder())).
		WithObjects(w.scaleSet, w.rs, listener, namespace).
		WithStatusSubresource(w.rs).
		WithIndex(listener, apply.OwnerIndex, apply.IndexOwner).
		WithIndex(&corev1.Pod{}, runnerIndex, byLabel(v1alpha1.LabelRunnerSet)).
		WithIndex(&corev1.Secret{}, runnerIndex, byLabel(v1alpha1.LabelRunnerSet)).
		WithInterceptorFuncs(interceptor.Funcs{Create: w.create, Delete: w.delete, SubResourcePatch: w.patchStatus}).Build()
}

// create and delete stand in for the informers.
func (w *world) create(ctx context.Context, kube client.WithWatch, o client.Object, options ...client.CreateOption) error {
	if o.GetUID() == "" {
		o.SetUID(types.UID("uid-" + o.GetName()))
	}
	o.SetCreationTimestamp(metav1.Now())
	err := kube.Create(ctx, o, options...)
	if err == nil && !slices.Contains(options, client.CreateOption(client.DryRunAll)) {
		w.seeRunner(o, false, w.queue)
	}
	return err
}

func (w *world) delete(ctx context.Context, kube client.WithWatch, o client.Object, options ...client.DeleteOption) error {
	if last, ok := map[string]client.Object{"Pod": &corev1.Pod{}, "Secret": &corev1.Secret{}}[kindOf(o)]; ok {
		if err := kube.Get(ctx, client.ObjectKeyFromObject(o), last); err != nil {
			return err
		}
		w.seeRunner(last, true, w.queue)
	}
	return kube.Delete(ctx, o, options...)
}

// patchStatus gives the fake client the typed object that it needs to find the status.
func (w *world) patchStatus(
	ctx context.Context, kube client.Client, _ string, o client.Object, patch client.Patch, _ ...client.SubResourcePatchOption,
) error {
	rs := &v1alpha1.RunnerSet{ObjectMeta: metav1.ObjectMeta{Namespace: o.GetNamespace(), Name: o.GetName()}}
	err := kube.Status().Patch(ctx, rs, patch)
	o.SetResourceVersion(rs.ResourceVersion)
	return err
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// run reconciles every few seconds of the bubble's time.
func (w *world) run(d time.Duration) {
	w.t.Helper()
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(2 * time.Second) {
		_, err := w.Reconcile(w.t.Context(), runnerSetOf(w.t.Context(), w.scaleSet)[0])
		synctest.Wait()
		w.must(err)
	}
}

func (w *world) settle() {
	w.t.Helper()
	w.run(20 * time.Second)
}

func (w *world) edit(o client.Object, change func()) {
	w.t.Helper()
	w.must(w.kube.Get(w.t.Context(), client.ObjectKeyFromObject(o), o))
	change()
	o.SetGeneration(o.GetGeneration() + 1)
	w.must(w.kube.Update(w.t.Context(), o))
}

func (w *world) remove(o client.Object) {
	w.t.Helper()
	w.must(w.kube.Delete(w.t.Context(), o))
}

// An outlook is what a user would see.
type outlook struct {
	// Ready is the reason of the RunnerSet's condition, or "gone".
	Ready xpv2.ConditionReason
	// Launched counts every registration, and Pods those that are left.
	Launched, Pods int
}

func (w *world) expect(want outlook) {
	w.t.Helper()
	got := outlook{Ready: "gone", Launched: len(w.github.names)}
	var rs v1alpha1.RunnerSet
	if w.kube.Get(w.t.Context(), client.ObjectKeyFromObject(w.rs), &rs) == nil {
		got.Ready = rs.Status.GetCondition(xpv2.TypeReady).Reason
	}
	var pods corev1.PodList
	w.must(w.kube.List(w.t.Context(), &pods))
	got.Pods = len(pods.Items)
	if diff := cmp.Diff(want, got); diff != "" {
		w.t.Errorf("-want +got:\n%s\n%s", diff, strings.Join(w.lines, "\n"))
	}
}
