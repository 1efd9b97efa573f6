package credential_test

import (
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/scaleset/class"
	"github.com/provider-gha/provider-gha/internal/scaleset/credential"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

const org = "https://github.example.com/acme"

var (
	shared = xpv2.ProviderConfigReference{Kind: v1alpha1.ClusterProviderConfigKind, Name: "shared"}
	own    = xpv2.ProviderConfigReference{Kind: v1alpha1.ProviderConfigKind, Name: "own"}
)

type fixture struct {
	credential.Connector
	kube   *kubetest.Cluster
	clock  *clocktesting.FakeClock
	secret *corev1.Secret
}

// newFixture returns a cluster with a shared config that has these limits, and a config of namespace "team".
func newFixture(t *testing.T, limits v1alpha1.Limits) fixture {
	t.Helper()
	f := fixture{kube: kubetest.NewCluster(), clock: clocktesting.NewFakeClock(time.Unix(0, 0))}
	f.Connector = credential.Connector{
		Configs: config.NewResolver(f.kube, f.kube, f.clock),
		Pool:    github.NewPool(github.Options{Clock: f.clock}),
		Classes: f.kube,
	}
	f.secret = &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "github"},
		Data:       map[string][]byte{github.KeyToken: []byte("test")},
	}
	spec := v1alpha1.ProviderConfigSpec{URL: org}
	spec.Credentials.SecretRef = v1alpha1.ObjectRef{Namespace: "team", Name: "github"}
	for _, o := range []client.Object{
		f.secret,
		&v1alpha1.ProviderConfig{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: own.Name}, Spec: spec},
		&v1alpha1.ClusterProviderConfig{
			ObjectMeta: metav1.ObjectMeta{Name: shared.Name},
			Spec:       v1alpha1.ClusterProviderConfigSpec{ProviderConfigSpec: spec, Limits: limits},
		},
	} {
		kubetest.Must(t, f.kube.Create(t.Context(), o))
	}
	return f
}

// registered returns a set of namespace "team" whose spec has been edited since it was last applied.
func registered(url string) *view.ScaleSet {
	o := &v1alpha1.ScaleSet{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "edited"}}
	o.Spec.ProviderConfigReference = &xpv2.ProviderConfigReference{Kind: own.Kind, Name: "edited"}
	o.Spec.ForProvider.URL, o.Spec.ForProvider.RunnerGroup = org+"/edited", "edited"
	o.Status.AtProvider = v1alpha1.ScaleSetObservation{
		ProviderConfigRef: &shared, URL: url, Name: "team-linux", Labels: []string{"team-linux", "x64"},
		RunnerGroup: "builds", ContainerMode: v1alpha1.ContainerModeDinD,
	}
	return view.Of(o)
}

func TestAccessIsAsLastAppliedWhateverTheSpecSays(t *testing.T) {
	f := newFixture(t, v1alpha1.Limits{
		RunnerGroups: []string{"builds"}, ContainerModes: []v1alpha1.ContainerModeType{v1alpha1.ContainerModeDinD},
	})
	for _, url := range []string{org, org + "/repo"} {
		access, err := f.Connect(t.Context(), registered(url))
		kubetest.Must(t, err)
		kubetest.Equal(t, shared, access.Config.Reference())
		kubetest.Equal(t, url, access.Client.Scope().String())
		kubetest.Equal(t, "test", access.Settings.Credentials.Token)
	}
}

func TestASetOutsideTheLimitsGetsAnErrorAndAccessForCleaningUp(t *testing.T) {
	for saying, limits := range map[string]v1alpha1.Limits{
		"limits.namespaces":     {Namespaces: []string{"others"}},
		"limits.runnerGroups":   {RunnerGroups: []string{"edited"}},
		"limits.containerModes": {ContainerModes: []v1alpha1.ContainerModeType{v1alpha1.ContainerModeNone}},
		`change "x64"`:          {RequireNamespacePrefix: true},
	} {
		access, err := newFixture(t, limits).Connect(t.Context(), registered(org))
		kubetest.Fault(t, err, v1alpha1.ReasonNotAllowed, saying)
		kubetest.Equal(t, true, access != nil)
	}
}

func TestRunnersInForceAreHeldToTighterLimits(t *testing.T) {
	summary := &v1alpha1.RunnerSummary{
		Images:    []v1alpha1.Setting{{Field: "image", Value: "alpine"}},
		Resources: []v1alpha1.ResourceUse{{Name: corev1.ResourceCPU, Amount: new(resource.MustParse("4"))}},
	}
	twoCPUs := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("2")}
	for name, tc := range map[string]struct {
		limits  v1alpha1.Limits
		class   string
		summary *v1alpha1.RunnerSummary
		saying  string
	}{
		"Within":          {v1alpha1.Limits{Images: []string{"alpine"}, RunnerClasses: []string{"gone"}}, "gone", summary, ""},
		"Image":           {v1alpha1.Limits{Images: []string{"debian"}}, "", summary, "limits.images"},
		"Resources":       {v1alpha1.Limits{MaxResources: twoCPUs}, "", summary, "limits.maxResources"},
		"UnlistedClass":   {v1alpha1.Limits{RunnerClasses: []string{"small"}}, "gone", summary, "limits.runnerClasses"},
		"NoClass":         {v1alpha1.Limits{RunnerClasses: []string{"small"}}, "", summary, "requires a class"},
		"ShutOutOfClass":  {v1alpha1.Limits{}, "gpu", summary, `not for namespace "team"`},
		"Upgraded":        {v1alpha1.Limits{}, "", nil, ""},
		"UpgradedUnknown": {v1alpha1.Limits{MaxResources: twoCPUs}, "", nil, "has not been checked"},
	} {
		t.Run(name, func(t *testing.T) {
			f, s := newFixture(t, tc.limits), registered(org)
			gpu := &v1alpha1.RunnerClass{ObjectMeta: metav1.ObjectMeta{Name: "gpu"}}
			gpu.Spec.Namespaces = []string{"research"}
			kubetest.Must(t, f.kube.Create(t.Context(), gpu))
			_, err := f.Connect(t.Context(), s)
			kubetest.Must(t, err) // Nothing is in force before there is a RunnerSet.

			s.Observed.RunnerSetRevision, s.Observed.RunnerClassName, s.Observed.Runner = "digest", tc.class, tc.summary
			access, err := f.Connect(t.Context(), s)
			kubetest.Equal(t, true, access != nil)
			if tc.saying == "" {
				kubetest.Must(t, err)
			} else {
				kubetest.Fault(t, err, v1alpha1.ReasonNotAllowed, tc.saying)
			}
		})
	}
}

func TestALimitCanForbidTheLastGoodTemplateAlone(t *testing.T) {
	dind := []v1alpha1.ContainerModeType{v1alpha1.ContainerModeDinD}
	for _, tc := range []struct {
		limits    v1alpha1.Limits
		forbidden bool
	}{
		{v1alpha1.Limits{Images: []string{"old"}, RunnerClasses: []string{"old", "new"}}, false},
		{v1alpha1.Limits{Images: []string{"new"}}, true},
		{v1alpha1.Limits{RunnerClasses: []string{"new"}}, true},
		{v1alpha1.Limits{ContainerModes: dind}, true},
	} {
		s := registered(org)
		s.Observed.RunnerSetRevision, s.Observed.RunnerClassName, s.Observed.Runner = "digest", "new", &v1alpha1.RunnerSummary{}
		s.Observed.Rollout = &v1alpha1.ScaleSetRollout{LastGood: v1alpha1.LastGood{
			RunnerClassName: "old", Runner: &v1alpha1.RunnerSummary{Images: []v1alpha1.Setting{{Value: "old"}}},
		}}
		access, err := newFixture(t, tc.limits).Connect(t.Context(), s)
		kubetest.Must(t, err)
		kubetest.Equal(t, tc.forbidden, access.LastGoodForbidden)
	}
}

func TestASecurityFixOfAClassReachesASetThatIsLeavingIt(t *testing.T) {
	for name, tc := range map[string]struct {
		strategy          v1alpha1.RolloutStrategy
		edited, forbidden bool
	}{
		"ImmediateEdit": {v1alpha1.RolloutImmediate, true, true},
		"VerifiedEdit":  {v1alpha1.RolloutVerified, true, false},
		"NoEdit":        {v1alpha1.RolloutImmediate, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			f, s := newFixture(t, v1alpha1.Limits{}), registered(org)
			old := &v1alpha1.RunnerClass{ObjectMeta: metav1.ObjectMeta{Name: "old"}}
			s.Observed.RunnerClassName = "new"
			s.Observed.Rollout = &v1alpha1.ScaleSetRollout{
				LastGood: v1alpha1.LastGood{RunnerClassName: old.Name, RunnerClassRevision: class.Revision(old)},
			}
			old.Spec.Rollout = &v1alpha1.Rollout{Strategy: tc.strategy}
			if tc.edited {
				old.Spec.PodSecurity = v1alpha1.PodSecurityRestricted
			}
			kubetest.Must(t, f.kube.Create(t.Context(), old))
			access, err := f.Connect(t.Context(), s)
			kubetest.Must(t, err)
			kubetest.Equal(t, tc.forbidden, access.LastGoodForbidden)
		})
	}
}

func TestThereIsNoAccessOutsideTheConfigsURL(t *testing.T) {
	access, err := newFixture(t, v1alpha1.Limits{}).Connect(t.Context(), registered("https://github.example.com/other"))
	kubetest.Fault(t, err, v1alpha1.ReasonNotAllowed, "is outside")
	kubetest.Equal(t, true, access == nil)
}

func TestAccessOutlastsItsSecretUntilARestart(t *testing.T) {
	f := newFixture(t, v1alpha1.Limits{})
	before, err := f.Connect(t.Context(), registered(org))
	kubetest.Must(t, err)
	kubetest.Must(t, f.kube.Delete(t.Context(), f.secret))
	f.clock.Step(time.Minute)
	after, err := f.Connect(t.Context(), registered(org))
	kubetest.Must(t, err)
	kubetest.Equal(t, true, before.Client == after.Client)

	f.Configs = config.NewResolver(f.kube, f.kube, f.clock)
	_, err = f.Connect(t.Context(), registered(org))
	kubetest.Fault(t, err, v1alpha1.ReasonSecretNotFound, "team/github")
}

func TestAnOrphanGetsOnlyWhatItsNamespaceCouldGet(t *testing.T) {
	f := newFixture(t, v1alpha1.Limits{Namespaces: []string{"team"}})
	for name, tc := range map[string]struct {
		namespace string
		config    xpv2.ProviderConfigReference
		url       string
		refusal   xpv2.ConditionReason
	}{
		"SharedConfig":        {"team", shared, org, ""},
		"OwnConfig":           {"team", own, org, ""},
		"OutsideTheLimits":    {"other", shared, org, v1alpha1.ReasonNotAllowed},
		"AnotherTeamsConfig":  {"other", own, org, v1alpha1.ReasonProviderConfigNotFound},
		"AnotherOrganisation": {"team", shared, "https://github.example.com/other", v1alpha1.ReasonNotAllowed},
	} {
		t.Run(name, func(t *testing.T) {
			access, err := f.ConnectOrphan(t.Context(), &v1alpha1.RunnerSet{
				ObjectMeta: metav1.ObjectMeta{Namespace: tc.namespace},
				Spec: v1alpha1.RunnerSetSpec{
					ScaleSetRef: v1alpha1.ScaleSetRef{Namespace: "team"}, ProviderConfigRef: tc.config, URL: tc.url,
				},
			})
			kubetest.Fault(t, err, tc.refusal, "")
			kubetest.Equal(t, tc.refusal == "", access != nil)
		})
	}
}
