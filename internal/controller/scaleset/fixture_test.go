package scaleset

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpfake "github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/uuid"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis"
	cluster "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/controller/children"
	"github.com/provider-gha/provider-gha/internal/controller/ownership"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/apply"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/podspec/fieldcheck"
	"github.com/provider-gha/provider-gha/internal/scaleset/credential"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
	"github.com/provider-gha/provider-gha/test/githubsim"
)

const (
	org            = "acme"
	token          = "ghp_test"
	tenant         = "team"
	otherTenant    = "other"
	pollInterval   = time.Minute
	cleanupTimeout = 5 * time.Minute
)

const (
	mayObserve = xpv2.ManagementActionObserve
	mayCreate  = xpv2.ManagementActionCreate
	mayUpdate  = xpv2.ManagementActionUpdate
	mayDelete  = xpv2.ManagementActionDelete
)

// A fixture runs the managed reconcilers of both kinds, one reconcile at a time, against the simulated GitHub and a
// fake API server. It starts with a ClusterProviderConfig named default that has no limits.
// The children controller does not run, so a test writes that part of the status itself.
type fixture struct {
	t         *testing.T
	github    *githubsim.Server
	kube      client.WithWatch
	clock     *clocktesting.FakeClock
	events    *eventLog
	options   Options
	connector *connector
	// cacheCalls lets a test step into the calls of the reconciler's cached client.
	cacheCalls interceptor.Funcs
}

func newFixture(t *testing.T) *fixture { return newFixtureOn(t, githubsim.Options{}) }

func newFixtureOn(t *testing.T, simulator githubsim.Options) *fixture {
	t.Helper()
	f := &fixture{t: t, clock: clocktesting.NewFakeClock(time.Now()), events: &eventLog{}}
	f.github = githubsim.New(t, simulator)
	f.github.AddToken(token)
	f.kube = newAPIServer(t)
	f.restart()

	for _, name := range []string{"system", tenant, otherTenant} {
		f.create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	pc := &v1alpha1.ClusterProviderConfig{ObjectMeta: metav1.ObjectMeta{Name: "default"}}
	pc.Spec.ProviderConfigSpec = f.configSpec("system")
	f.create(pc, credentialSecret("system"))
	return f
}

func newAPIServer(t *testing.T) client.WithWatch {
	t.Helper()
	scheme := runtime.NewScheme()
	err := errors.Join(
		corev1.AddToScheme(scheme), rbacv1.AddToScheme(scheme), policyv1.AddToScheme(scheme), apis.AddToScheme(scheme))
	if err != nil {
		t.Fatal(err)
	}
	b := fake.NewClientBuilder().WithScheme(scheme).WithReturnManagedFields()
	for _, kind := range view.Kinds() {
		b.WithStatusSubresource(kind)
		b.WithIndex(kind, identityIndex, identities)
		b.WithIndex(kind, view.UIDIndex, view.IndexUID)
		b.WithIndex(kind, config.UserIndex, func(o client.Object) []string { return []string{config.RefOf(o).Key()} })
	}
	return b.Build()
}

// restart forgets all that the provider holds in memory.
func (f *fixture) restart() {
	features := &feature.Flags{}
	features.Enable(feature.EnableBetaManagementPolicies)
	configs := config.NewResolver(f.kube, f.kube, f.clock)
	f.options = Options{
		Options: controller.Options{Logger: logging.NewNopLogger(), Features: features, PollInterval: pollInterval},
		Poll:    pollInterval,
		Admitter: &children.Admitter{
			Kube: f.kube, Live: f.kube, Configs: configs, Rights: allRights{}, Namespaces: kubetest.Namespaces{Reader: f.kube},
			Fields: fieldcheck.New(f.kube, f.clock), ProviderNamespace: "system",
		},
		Credentials: credential.Connector{Configs: configs, Pool: github.NewPool(github.Options{Clock: f.clock})},
		Usages:      config.NewUsages(f.kube, "system"),
		Recorder:    f.events,
		Cleanup:     ownership.Deadline{Timeout: cleanupTimeout, Clock: f.clock},
		Clock:       f.clock,
		Owner:       "test",

		ListenerRestart: listenerRestart,
	}
	f.connector = newConnector(f.kube, f.kube, f.options)
}

type allRights struct{}

func (allRights) Err(context.Context) error { return nil }

func (f *fixture) configSpec(secretNamespace string) v1alpha1.ProviderConfigSpec {
	spec := v1alpha1.ProviderConfigSpec{URL: f.github.ConfigURL(org), AllowHTTP: true}
	spec.Credentials.SecretRef = v1alpha1.ObjectRef{Namespace: secretNamespace, Name: "github"}
	return spec
}

func credentialSecret(namespace string) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "github"},
		Data:       github.Credentials{Token: token}.Data(),
	}
}

// addOwnConfig gives the tenant a ProviderConfig for an organisation, and returns a reference to it.
func (f *fixture) addOwnConfig(organisation string) *xpv2.ProviderConfigReference {
	f.t.Helper()
	pc := &v1alpha1.ProviderConfig{ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: "own"}}
	pc.Spec = f.configSpec(tenant)
	pc.Spec.URL = f.github.ConfigURL(organisation)
	f.create(pc, credentialSecret(tenant))
	return &xpv2.ProviderConfigReference{Kind: v1alpha1.ProviderConfigKind, Name: pc.Name}
}

func (f *fixture) setLimits(limits v1alpha1.Limits) {
	f.t.Helper()
	pc := &v1alpha1.ClusterProviderConfig{ObjectMeta: metav1.ObjectMeta{Name: "default"}}
	f.edit(pc, func() { pc.Spec.Limits = limits })
}

func newSet(name string) *v1alpha1.ScaleSet {
	s := &v1alpha1.ScaleSet{ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: name}}
	s.Spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionAll}
	return s
}

func newClusterSet(name string) *cluster.ScaleSet {
	s := &cluster.ScaleSet{ObjectMeta: metav1.ObjectMeta{Name: name}}
	s.Spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionAll}
	s.Spec.DeletionPolicy = xpv2.DeletionDelete
	s.Spec.ForProvider.RunnerNamespace = tenant
	return s
}

func inNamespace(s *v1alpha1.ScaleSet, namespace string) *v1alpha1.ScaleSet {
	s.Namespace = namespace
	return s
}

func withPolicies(s *v1alpha1.ScaleSet, actions ...xpv2.ManagementAction) *v1alpha1.ScaleSet {
	s.Spec.ManagementPolicies = actions
	return s
}

func withExternalName(s *v1alpha1.ScaleSet, id int) *v1alpha1.ScaleSet {
	meta.SetExternalName(s, strconv.Itoa(id))
	return s
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// create stores the objects, each a second younger than the one before.
func (f *fixture) create(objects ...client.Object) {
	f.t.Helper()
	for _, o := range objects {
		f.clock.Step(time.Second)
		o.SetUID(uuid.NewUUID())
		o.SetGeneration(1)
		o.SetCreationTimestamp(metav1.NewTime(f.clock.Now()))
		f.must(f.kube.Create(f.t.Context(), o))
	}
}

func (f *fixture) get(o client.Object) {
	f.t.Helper()
	f.must(f.kube.Get(f.t.Context(), client.ObjectKeyFromObject(o), o))
}

// edit reads o, changes it and writes it back.
func (f *fixture) edit(o client.Object, change func()) {
	f.t.Helper()
	f.get(o)
	change()
	o.SetGeneration(o.GetGeneration() + 1)
	f.must(f.kube.Update(f.t.Context(), o))
}

func (f *fixture) editStatus(o client.Object, change func(*view.ScaleSet)) {
	f.t.Helper()
	f.get(o)
	change(view.Of(o))
	f.must(f.kube.Status().Update(f.t.Context(), o))
}

// reportChildren writes the outcome of a sync as package children would.
func (f *fixture) reportChildren(o client.Object, failure error) {
	f.t.Helper()
	f.editStatus(o, func(s *view.ScaleSet) {
		c := fault.Condition(v1alpha1.TypeChildrenSynced, failure)
		s.SetCondition(c)
		s.Observed.Reason = string(c.Reason)
	})
}

// addRunnerSet gives o a RunnerSet with this status.
func (f *fixture) addRunnerSet(o client.Object, status v1alpha1.RunnerSetStatus) {
	f.t.Helper()
	identity := apply.Meta(o.GetUID(), view.Of(o).RunnerSetKey(), v1alpha1.Metadata{})
	f.create(&v1alpha1.RunnerSet{ObjectMeta: identity, Status: status})
}

// reconcile runs one reconcile of o, and then reads o again unless it is gone.
func (f *fixture) reconcile(o resource.Managed) reconcile.Result {
	f.t.Helper()
	kind := view.ManagedKinds()[0]
	if o.GetNamespace() == "" {
		kind = view.ManagedKinds()[1]
	}
	cached := interceptor.NewClient(f.kube, f.cacheCalls)
	f.connector.kube, f.connector.status.Kube = cached, cached
	r, err := f.connector.newReconciler(&xpfake.Manager{Client: cached, Scheme: f.kube.Scheme()}, kind)
	f.must(err)
	key := client.ObjectKeyFromObject(o)
	result, err := r.Reconcile(f.t.Context(), reconcile.Request{NamespacedName: key})
	f.must(err)
	f.must(client.IgnoreNotFound(f.kube.Get(f.t.Context(), key, o)))
	return result
}

// reconcileFromStaleCache reconciles o while the cache still shows an earlier version of it.
func (f *fixture) reconcileFromStaleCache(o, earlier *v1alpha1.ScaleSet) reconcile.Result {
	f.t.Helper()
	f.cacheCalls.Get = func(
		ctx context.Context, c client.WithWatch, key client.ObjectKey, into client.Object, _ ...client.GetOption,
	) error {
		if s, ok := into.(*v1alpha1.ScaleSet); ok && key == client.ObjectKeyFromObject(o) {
			earlier.DeepCopyInto(s)
			return nil
		}
		return c.Get(ctx, key, into)
	}
	defer func() { f.cacheCalls.Get = nil }()
	return f.reconcile(o)
}

// beforeStatusWrites calls hook with each status that the reconciler is about to write. An error fails that write.
func (f *fixture) beforeStatusWrites(hook func(*view.ScaleSet) error) {
	f.cacheCalls.SubResourceUpdate = func(
		ctx context.Context, c client.Client, _ string, o client.Object, _ ...client.SubResourceUpdateOption,
	) error {
		if err := hook(view.Of(o)); err != nil {
			return err
		}
		return c.Status().Update(ctx, o)
	}
}

// register creates o, and returns the id of the scale set that it then holds.
func (f *fixture) register(o resource.Managed) int {
	f.t.Helper()
	f.create(o)
	return f.converge(o)
}

// converge reconciles twice, which is enough to act and to confirm it. It expects o to be synced then, and returns the
// id of the scale set that o holds.
func (f *fixture) converge(o resource.Managed) int {
	f.t.Helper()
	f.reconcile(o)
	f.wantSynced(o)
	seen := view.Of(o).Observed
	equal(f.t, "whether the scale set is held", true, seen.Ownership.Held())
	equal(f.t, "the external name", strconv.FormatInt(seen.ID, 10), meta.GetExternalName(o))
	return int(seen.ID)
}

// wantSynced reconciles once, and expects success.
func (f *fixture) wantSynced(o resource.Managed) reconcile.Result {
	f.t.Helper()
	result := f.reconcile(o)
	f.wantCondition(o, xpv2.TypeSynced, xpv2.ReasonReconcileSuccess, "")
	f.wantCondition(o, v1alpha1.TypeGitHubSynced, xpv2.ReasonAvailable, "")
	return result
}

// wantFault reconciles once, and expects the fault in both conditions.
func (f *fixture) wantFault(o resource.Managed, reason xpv2.ConditionReason, text string) {
	f.t.Helper()
	f.reconcile(o)
	f.wantCondition(o, v1alpha1.TypeGitHubSynced, reason, text)
	f.wantCondition(o, xpv2.TypeSynced, xpv2.ReasonReconcileError, text)
}

func (f *fixture) wantCondition(o resource.Managed, t xpv2.ConditionType, reason xpv2.ConditionReason, text string) {
	f.t.Helper()
	got, current := view.Of(o).Condition(t)
	if !current || got.Reason != reason || !strings.Contains(got.Message, text) {
		f.t.Fatalf("want %s to be %s at generation %d, saying %q; got %s at generation %d: %s",
			t, reason, o.GetGeneration(), text, got.Reason, got.ObservedGeneration, got.Message)
	}
}

func (f *fixture) wantOwnership(o resource.Managed, want v1alpha1.Ownership) {
	f.t.Helper()
	equal(f.t, "the ownership", want, view.Of(o).Observed.Ownership)
}

// deleteAndDrain deletes o, and says as package children would that its children have drained.
// The clean-up has then lasted for as long as its own listener may take to exit.
func (f *fixture) deleteAndDrain(o resource.Managed) {
	f.t.Helper()
	f.must(f.kube.Delete(f.t.Context(), o))
	f.editStatus(o, func(s *view.ScaleSet) {
		markDrained(s)
		s.Observed.CleanupStartedAt = new(metav1.NewTime(f.clock.Now().Add(-listenerExit)))
	})
}

func markDrained(s *view.ScaleSet) {
	s.SetCondition(xpv2.Condition{
		Type: v1alpha1.TypeChildrenSynced, Status: corev1.ConditionTrue, Reason: v1alpha1.ReasonDrained,
	})
}

// remove deletes o, and expects it to go.
func (f *fixture) remove(o resource.Managed) {
	f.t.Helper()
	f.deleteAndDrain(o)
	f.wantGone(o)
}

// wantGone reconciles often enough to delete two scale sets and to confirm it, and expects o to be gone then.
func (f *fixture) wantGone(o resource.Managed) {
	f.t.Helper()
	for range 3 {
		f.reconcile(o)
	}
	if err := f.kube.Get(f.t.Context(), client.ObjectKeyFromObject(o), o); !kerrors.IsNotFound(err) {
		f.t.Fatalf("%s is not gone (%v): %s", o.GetName(), err, o.GetCondition(xpv2.TypeSynced).Message)
	}
}

// addScaleSet makes a scale set in the default group as someone else would.
func (f *fixture) addScaleSet(name string, labels ...string) int {
	f.t.Helper()
	id, err := f.github.AddScaleSet(org, "", name, append([]string{name}, labels...)...)
	f.must(err)
	return id
}

func (f *fixture) onGitHub(id int) githubsim.ScaleSet {
	set, _ := f.github.ScaleSet(id)
	return set
}

// client reaches GitHub as another cluster would.
func (f *fixture) client() *github.Client {
	f.t.Helper()
	cfg, err := f.options.Credentials.Configs.Resolve(f.t.Context(), config.RefIn("", nil))
	f.must(err)
	return github.NewPool(github.Options{}).Client(cfg.Settings)
}

// listen opens the scale set's session, and returns a function that closes it.
func (f *fixture) listen(id int) (stop func()) {
	f.t.Helper()
	session, err := f.client().OpenSession(f.t.Context(), int64(id), "a listener")
	f.must(err)
	return func() { f.must(session.Close(f.t.Context())) }
}

// wantScaleSets expects GitHub to have exactly the scale sets with these ids, oldest first.
func (f *fixture) wantScaleSets(want ...int) {
	f.t.Helper()
	var got []int
	for _, set := range f.github.ScaleSets() {
		got = append(got, set.ID)
	}
	equal(f.t, "the scale sets on GitHub", want, got)
}

func (f *fixture) calls(kind githubsim.Call) int { return f.github.Ledger().Calls[kind] }

func (f *fixture) wantCalls(want int, kinds ...githubsim.Call) {
	f.t.Helper()
	got := 0
	for _, kind := range kinds {
		got += f.calls(kind)
	}
	if got != want {
		f.t.Fatalf("want %d calls of %v, got %d", want, kinds, got)
	}
}

func (f *fixture) inject(call githubsim.Call, effect githubsim.Effect) *githubsim.Rule {
	return f.github.Inject(githubsim.Fault{Calls: []githubsim.Call{call}, Effect: effect})
}

func (f *fixture) injectOnce(call githubsim.Call, effect githubsim.Effect) {
	f.github.Inject(githubsim.Fault{Calls: []githubsim.Call{call}, Count: 1, Effect: effect})
}

func (f *fixture) wantEvents(want int, reason event.Reason) {
	f.t.Helper()
	others := func(r event.Reason) bool { return r != reason }
	equal(f.t, "the events "+string(reason), want, len(slices.DeleteFunc(slices.Clone(f.events.reasons), others)))
}

type eventLog struct{ reasons []event.Reason }

func (l *eventLog) Event(_ runtime.Object, e event.Event)    { l.reasons = append(l.reasons, e.Reason) }
func (l *eventLog) WithAnnotations(...string) event.Recorder { return l }

// equal takes an empty slice or map for a nil one.
func equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s: -want, +got:\n%s", what, diff)
	}
}

// reasonOf returns the reason of err, which is empty if err is nil.
func reasonOf(err error) xpv2.ConditionReason {
	if err == nil {
		return ""
	}
	return fault.Reason(err)
}
