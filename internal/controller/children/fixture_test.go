package children

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/yaml"

	cluster "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/controller/ownership"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/apply"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/kube/object"
	"github.com/provider-gha/provider-gha/internal/metrics"
	"github.com/provider-gha/provider-gha/internal/podspec/fieldcheck"
	"github.com/provider-gha/provider-gha/internal/scaleset/trust"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

const (
	orgURL         = "https://github.example.com/acme"
	cleanupTimeout = 5 * time.Minute
	resync         = time.Hour
	kubernetesMode = `containerMode: {type: KubernetesNoVolume}`
)

var errNoRights = fault.New(v1alpha1.ReasonMissingRights, "apply cluster/install.yaml")

// A fixture is a cluster with one ScaleSet, whose runners go in namespace "team".
// The test plays the managed reconciler and the children's own controllers.
type fixture struct {
	*testing.T
	kube       *kubetest.Cluster
	clock      *clocktesting.FakeClock
	rights     *fixedRights
	options    Options
	reconciler reconcile.Reconciler
	key        client.ObjectKey
}

type fixedRights struct{ missing error }

func (r *fixedRights) Err(context.Context) error { return r.missing }

// newFixture returns a registered ScaleSet without children. It is cluster-scoped if it names a runnerNamespace.
func newFixture(t *testing.T, forProvider string) *fixture {
	t.Helper()
	var indexes []kubetest.Index
	for _, k := range allKinds {
		indexes = append(indexes, kubetest.Index{Object: k.object, Name: apply.OwnerIndex, Extract: apply.IndexOwner})
	}
	for _, o := range view.Kinds() {
		indexes = append(indexes, kubetest.Index{Object: o, Name: view.UIDIndex, Extract: view.IndexUID})
	}
	f := &fixture{
		T: t, kube: kubetest.NewCluster(indexes...), rights: &fixedRights{},
		clock: clocktesting.NewFakeClock(time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)),
	}
	var set client.Object = &v1alpha1.ScaleSet{ObjectMeta: named("team", "linux")}
	if strings.Contains(forProvider, "runnerNamespace") {
		set = &cluster.ScaleSet{ObjectMeta: named("", "linux")}
		f.decode(`spec: {deletionPolicy: Delete}`, set)
	}
	f.decode(`{spec: {managementPolicies: ["*"], forProvider: {`+forProvider+`}}}`, set)
	f.key = client.ObjectKeyFromObject(set)
	f.create(set, namespace("team"), namespace("system"), credentialSecret(), providerConfig("default"))
	f.editStatus(func(s *view.ScaleSet) {
		*s.Observed = v1alpha1.ScaleSetObservation{
			ID: 7, URL: orgURL, Name: s.Name(), Labels: s.Labels(), Ownership: v1alpha1.OwnershipCreated,
			ProviderConfigRef: new(config.RefIn("", nil).Reference()),
		}
	})
	f.restart()
	return f
}

// newReadyFixture returns a ScaleSet whose children exist and are ready.
func newReadyFixture(t *testing.T, forProvider string) *fixture {
	t.Helper()
	f := newFixture(t, forProvider)
	f.sync()
	f.reportReady()
	f.sync()
	f.expect(xpv2.TypeReady, corev1.ConditionTrue, xpv2.ReasonAvailable, "")
	return f
}

func named(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

func namespace(name string) *corev1.Namespace { return &corev1.Namespace{ObjectMeta: named("", name)} }

func credentialSecret() *corev1.Secret {
	return &corev1.Secret{ObjectMeta: named("system", "github"), Data: map[string][]byte{github.KeyToken: []byte("test")}}
}

func providerConfig(name string) *v1alpha1.ClusterProviderConfig {
	pc := &v1alpha1.ClusterProviderConfig{ObjectMeta: named("", name)}
	pc.Spec.URL, pc.Spec.Credentials.SecretRef = orgURL, v1alpha1.ObjectRef{Namespace: "system", Name: "github"}
	pc.Spec.AllowedRoleRules = []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"configmaps"}, Verbs: []string{"get"}},
	}
	return pc
}

// restart replaces all that the provider holds in memory.
func (f *fixture) restart() {
	f.options = Options{
		Admitter: &Admitter{
			Kube: f.kube.Provider, Live: f.kube, Rights: f.rights, ProviderNamespace: "system",
			Namespaces: kubetest.Namespaces{Reader: f.kube},
			Configs:    config.NewResolver(f.kube.Provider, f.kube, f.clock),
			Fields:     fieldcheck.New(f.kube.Provider, f.clock),
		},
		Metrics: metrics.NewCollector(),
		Cleanup: ownership.Deadline{Timeout: cleanupTimeout, Clock: f.clock},
		Resync:  resync,
	}
	f.reconciler = NewReconciler(f.kube.Provider, f.kube, f.options)
}

func (f *fixture) reconcile() reconcile.Result {
	f.Helper()
	result, err := f.reconciler.Reconcile(f.Context(), reconcile.Request{NamespacedName: f.key})
	kubetest.Must(f.T, err)
	return result
}

// sync lets the managed reconciler accept the present spec, and reconciles. It returns the writes to children.
func (f *fixture) sync() []string {
	f.Helper()
	f.editStatus(func(s *view.ScaleSet) { s.SetCondition(xpv2.ReconcileSuccess()) })
	f.kube.Writes()
	f.reconcile()
	return slices.DeleteFunc(f.kube.Writes(), func(write string) bool { return strings.Contains(write, " ScaleSet") })
}

// reportReady does what the children's own controllers do once they have acted on their specs.
func (f *fixture) reportReady() {
	f.Helper()
	kubetest.EditStatus(f.T, f.kube, f.listener(), func(l *v1alpha1.Listener) { l.Status.SetConditions(xpv2.Available()) })
	f.reportRunners(func(rs *v1alpha1.RunnerSet) {
		rs.Status.ObservedGeneration, rs.Status.Outdated = rs.Generation, 0
		rs.Status.SetConditions(xpv2.Available())
	})
}

func (f *fixture) reportRunners(change func(*v1alpha1.RunnerSet)) {
	f.Helper()
	kubetest.EditStatus(f.T, f.kube, f.runnerSet(), change)
}

func (f *fixture) decode(text string, into client.Object) {
	f.Helper()
	kubetest.Must(f.T, yaml.Unmarshal([]byte(text), into))
}

func (f *fixture) create(objects ...client.Object) {
	f.Helper()
	for _, o := range objects {
		kubetest.Must(f.T, f.kube.Create(f.Context(), o))
	}
}

func (f *fixture) delete(o client.Object) {
	f.Helper()
	kubetest.Must(f.T, f.kube.Delete(f.Context(), o))
}

// patch applies a merge patch that is written in YAML.
func (f *fixture) patch(o client.Object, text string) {
	f.Helper()
	patch, err := yaml.YAMLToJSON([]byte(text))
	kubetest.Must(f.T, err)
	kubetest.Must(f.T, f.kube.Patch(f.Context(), o, client.RawPatch(client.Merge.Type(), patch)))
}

func (f *fixture) editSpec(fields string) {
	f.Helper()
	f.patch(f.set().Object, `spec: {`+fields+`}`)
}

func (f *fixture) editParameters(fields string) {
	f.Helper()
	f.editSpec(`forProvider: {` + fields + `}`)
}

func (f *fixture) editConfig(fields string) {
	f.Helper()
	f.patch(providerConfig("default"), `spec: {`+fields+`}`)
}

func (f *fixture) pause() {
	f.Helper()
	f.patch(f.set().Object, `metadata: {annotations: {crossplane.io/paused: "true"}}`)
}

func (f *fixture) editStatus(change func(*view.ScaleSet)) {
	f.Helper()
	s := f.set()
	change(s)
	kubetest.Must(f.T, f.kube.Status().Update(f.Context(), s.Object))
}

func (f *fixture) set() *view.ScaleSet {
	f.Helper()
	s, err := view.Read(f.Context(), f.kube, f.key)
	kubetest.Must(f.T, err)
	return s
}

// child names the child with this suffix in the runners' namespace.
func (f *fixture) child(suffix string) metav1.ObjectMeta {
	return named("team", string(f.set().Base())+suffix)
}

func (f *fixture) runnerSet() *v1alpha1.RunnerSet {
	f.Helper()
	return kubetest.Read(f.T, f.kube, &v1alpha1.RunnerSet{ObjectMeta: f.child("")})
}

func (f *fixture) role() *rbacv1.Role {
	f.Helper()
	return kubetest.Read(f.T, f.kube, &rbacv1.Role{ObjectMeta: f.child("-runner")})
}

func (f *fixture) listener() *v1alpha1.Listener {
	f.Helper()
	listeners := f.existing().listeners
	if len(listeners) != 1 {
		f.Fatalf("there are %d Listeners", len(listeners))
	}
	return listeners[0]
}

func (f *fixture) existing() existing {
	f.Helper()
	have, err := listExisting(f.Context(), f.kube, f.set(), allKinds)
	kubetest.Must(f.T, err)
	return have
}

// kinds returns the kind of each child that exists, sorted.
func (f *fixture) kinds() (kinds []string) {
	f.Helper()
	for _, o := range f.existing().objects {
		kinds = append(kinds, object.Kind(o))
	}
	slices.Sort(kinds)
	return kinds
}

// listedKinds returns the kind of each entry in spec.resourceRefs, sorted.
func (f *fixture) listedKinds() (kinds []string) {
	for _, ref := range *f.set().Refs {
		kinds = append(kinds, ref.Kind)
	}
	slices.Sort(kinds)
	return kinds
}

func (f *fixture) expect(t xpv2.ConditionType, status corev1.ConditionStatus, reason xpv2.ConditionReason, saying string) {
	f.Helper()
	c := f.set().Status.GetCondition(t)
	if c.Status != status || c.Reason != reason || !strings.Contains(c.Message, saying) {
		f.Errorf("%s is %s, %s, %q; want %s, %s, saying %q", t, c.Status, c.Reason, c.Message, status, reason, saying)
	}
}

func (f *fixture) expectSynced() {
	f.Helper()
	f.expect(v1alpha1.TypeChildrenSynced, corev1.ConditionTrue, xpv2.ReasonAvailable, "")
}

func (f *fixture) expectFailure(reason xpv2.ConditionReason, saying string) {
	f.Helper()
	f.expect(v1alpha1.TypeChildrenSynced, corev1.ConditionFalse, reason, saying)
}

func (f *fixture) expectTrusted() {
	f.Helper()
	if !trust.RunnerSet(f.set(), f.runnerSet()) {
		f.Error("the RunnerSet is not trusted")
	}
	if !trust.Listener(f.set(), f.listener()) {
		f.Error("the Listener is not trusted")
	}
}
