package children

import (
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/scaleset/class"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

func (f *fixture) class(name, spec string) *v1alpha1.RunnerClass {
	f.Helper()
	rc := &v1alpha1.RunnerClass{}
	f.decode(`{metadata: {name: `+name+`}, spec: {`+spec+`}}`, rc)
	f.create(rc)
	return rc
}

func withImage(image string) string {
	return `template: {spec: {containers: [{name: runner, image: ` + image + `}]}}`
}

func (f *fixture) expectInTemplate(text string) {
	f.Helper()
	if template := string(f.runnerSet().Spec.Template.Raw); !strings.Contains(template, text) {
		f.Errorf("the template lacks %s: %s", text, template)
	}
}

func TestRunnersFollowTheirClassAndOutliveItsFaults(t *testing.T) {
	f := newReadyFixture(t, ``)
	small := f.class("small", withImage("one"))
	f.editConfig(`defaultRunnerClassName: small`)
	f.sync()
	f.expectInTemplate(`"image":"one"`)

	f.patch(small, `spec: {`+withImage("two")+`}`)
	kubetest.Equal(t, 1, len(f.sync()))
	f.expectInTemplate(`"image":"two"`)
	kubetest.Equal(t, class.Revision(small), f.set().Observed.RunnerClassRevision)

	expectOldRunners := func(reason xpv2.ConditionReason, saying string) {
		t.Helper()
		kubetest.Equal(t, 0, len(f.sync()))
		f.expectFailure(reason, saying)
		f.expect(xpv2.TypeReady, corev1.ConditionTrue, xpv2.ReasonAvailable, "")
		kubetest.Equal(t, "small", f.set().Observed.RunnerClassName)
	}
	f.patch(small, `spec: {template: {spec: {restartPolicy: Always}}}`)
	expectOldRunners(v1alpha1.ReasonInvalidRunnerClass, `RunnerClass "small": spec.template.spec.restartPolicy`)
	f.delete(small)
	expectOldRunners(v1alpha1.ReasonRunnerClassNotFound, `"small", the default of ClusterProviderConfig "default", does not exist`)
}

func TestARefusedClassComesWithThoseThatTheSetMayUse(t *testing.T) {
	const usable = "set spec.forProvider.runnerClassName to one of [large, small], or ask"
	for name, want := range map[string]struct {
		reason xpv2.ConditionReason
		saying string
	}{
		"":         {v1alpha1.ReasonNotAllowed, "requires a class: " + usable},
		"lagre":    {v1alpha1.ReasonNotAllowed, `"lagre" is not in limits.runnerClasses of ClusterProviderConfig "default": ` + usable},
		"unlisted": {v1alpha1.ReasonNotAllowed, `limits.runnerClasses of ClusterProviderConfig "default": ` + usable},
		"gpu":      {v1alpha1.ReasonNotAllowed, `is not for namespace "team": ` + usable},
		"planned":  {v1alpha1.ReasonRunnerClassNotFound, "does not exist: " + usable},
		"old":      {v1alpha1.ReasonRunnerClassNotFound, "is being deleted: " + usable},
	} {
		f := newFixture(t, `runnerClassName: "`+name+`"`)
		f.editConfig(`limits: {runnerClasses: [small, large, gpu, planned, old]}`)
		f.class("small", ``)
		f.class("large", `namespaces: ["te*"]`)
		f.class("gpu", `namespaces: [research, "team-*"]`)
		f.class("unlisted", ``)
		old := f.class("old", ``)
		f.patch(old, `metadata: {finalizers: [`+v1alpha1.FinalizerInUse+`]}`)
		f.delete(old)

		kubetest.Equal(t, 0, len(f.sync()))
		f.expectFailure(want.reason, want.saying)
	}
}

func TestAClassThatIsBeingDeletedStillServesItsSets(t *testing.T) {
	f := newFixture(t, `runnerClassName: old`)
	old := f.class("old", withImage("one"))
	f.sync()
	f.patch(old, `metadata: {finalizers: [`+v1alpha1.FinalizerInUse+`]}`)
	f.delete(old)
	f.editParameters(`minRunners: 2`)
	f.sync()
	f.expectSynced()
	kubetest.Equal(t, 2, *f.runnerSet().Spec.MinRunners)
}

func TestANamespacesLevelReachesTheTemplate(t *testing.T) {
	f := newReadyFixture(t, ``)
	f.patch(namespace("team"), `metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}`)
	f.sync()
	f.expectInTemplate(`"runAsNonRoot":true`)
	kubetest.Equal(t, v1alpha1.PodSecurityRestricted, f.set().Observed.PodSecurity)
}

func TestTheStatusShowsTheBoundsInForce(t *testing.T) {
	f := newReadyFixture(t, ``)
	expectBounds := func(minRunners int32, maxRunners *int32) {
		t.Helper()
		f.sync()
		kubetest.Equal(t, []*int32{&minRunners, maxRunners}, []*int32{f.set().Observed.MinRunners, f.set().Observed.MaxRunners})
	}
	expectBounds(0, nil)
	f.editConfig(`limits: {maxRunners: 20}`)
	expectBounds(0, new(int32(20)))
	f.editParameters(`minRunners: 8, maxRunners: 10`)
	expectBounds(8, new(int32(10)))
	f.editConfig(`limits: {maxRunners: 5}`)
	expectBounds(5, new(int32(5)))
	f.expectFailure(v1alpha1.ReasonNotAllowed, "limits.maxRunners")
}

func TestAClaimGetsOnlyObjectsThatExistAndAreNotTheProviders(t *testing.T) {
	f := newFixture(t, ``)
	for name, labels := range map[string]map[string]string{"gha-runner-own": nil, "gha-runner-child": {v1alpha1.LabelScaleSetUID: "u"}} {
		for _, o := range []client.Object{&corev1.Secret{}, &corev1.ConfigMap{}, &corev1.ServiceAccount{}} {
			o.SetNamespace("team")
			o.SetName(name)
			o.SetLabels(labels)
			f.create(o)
		}
	}
	f.create(&corev1.Secret{ObjectMeta: named("team", "gha-runner-connection"), Type: resource.SecretTypeConnection})
	check := func(setName, spec, object string) error {
		set := &v1alpha1.ScaleSet{}
		f.decode(`{metadata: {namespace: team, name: `+setName+`}, spec: {forProvider: {template: {spec: {`+
			strings.ReplaceAll(spec, "NAME", object)+`}}}}}`, set)
		return f.options.Admitter.checkReferences(t.Context(), view.Of(set))
	}
	const secretFiles = `volumes: [{name: a, secret: {secretName: NAME}}]`
	for field, specs := range map[string][]string{
		"serviceAccountName": {`serviceAccountName: NAME`},
		"containers[0].env[1]": {
			`containers: [{env: [{name: A}, {valueFrom: {secretKeyRef: {name: NAME}}}]}]`,
			`containers: [{env: [{name: A}, {valueFrom: {configMapKeyRef: {name: NAME}}}]}]`,
		},
		"containers[0].envFrom[0]": {
			`containers: [{envFrom: [{secretRef: {name: NAME}}]}]`, `containers: [{envFrom: [{configMapRef: {name: NAME}}]}]`,
		},
		"volumes[0]": {secretFiles, `volumes: [{name: a, configMap: {name: NAME}}]`},
	} {
		for _, spec := range specs {
			saying := "spec.forProvider.template.spec." + field + " names"
			kubetest.Must(t, check("a.composite", spec, "gha-runner-own"))
			kubetest.Fault(t, check("a.composite", spec, "gha-runner-child"), v1alpha1.ReasonNotAllowed, saying)
			kubetest.Fault(t, check("a.team.claim", spec, "gha-runner-future"), v1alpha1.ReasonReferenceNotFound, saying)
			kubetest.Must(t, check("raw", spec, "gha-runner-future"))
		}
	}
	kubetest.Fault(t, check("a.composite", secretFiles, "gha-runner-connection"), v1alpha1.ReasonNotAllowed, "Crossplane made")
}
