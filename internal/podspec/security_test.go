package podspec_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

const (
	restrictedPod       = `{runAsNonRoot: true, runAsUser: 1001, seccompProfile: {type: RuntimeDefault}}`
	restrictedContainer = `{allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}`
)

var restricted = podspec.Security{Required: v1alpha1.PodSecurityRestricted, Source: "the class"}

func enforcing(t *testing.T, level, annotations string) podspec.Security {
	t.Helper()
	return podspec.Security{Namespace: parse[*corev1.Namespace](t,
		`metadata: {labels: {pod-security.kubernetes.io/enforce: `+level+`}, annotations: {`+annotations+`}}`)}
}

func secured(t *testing.T, s podspec.Security, mode, spec string) podspec.Runner {
	t.Helper()
	r := runner(t, mode, `spec: {`+spec+`}`)
	r.Security = s
	return r
}

func TestRestrictedFillsInWhatATemplateLeavesOut(t *testing.T) {
	for _, s := range []podspec.Security{restricted, enforcing(t, "restricted", "")} {
		pod := build(t, secured(t, s, ``, `initContainers: [{name: prepare}]`)).Spec
		expect(t, restrictedPod, *pod.SecurityContext)
		expect(t, restrictedContainer, *pod.InitContainers[0].SecurityContext)
		expect(t, restrictedContainer, *pod.Containers[0].SecurityContext)
	}
	for name, tc := range map[string]struct {
		security   podspec.Security
		mode, spec string
		want       string
	}{
		"OwnUser": {
			restricted, ``, `securityContext: {runAsUser: 7}`, `{runAsNonRoot: true, runAsUser: 7, seccompProfile: {type: RuntimeDefault}}`,
		},
		"OpenShift": {
			enforcing(t, "restricted", "openshift.io/sa.scc.uid-range: 1000680000/10000"), ``, ``,
			`{runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}`,
		},
		"WorkVolume": {
			restricted, `type: Kubernetes`, ``, `{runAsNonRoot: true, runAsUser: 1001, fsGroup: 123, seccompProfile: {type: RuntimeDefault}}`,
		},
		"Windows": {restricted, ``, `os: {name: windows}`, `{runAsNonRoot: true}`},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, tc.want, *build(t, secured(t, tc.security, tc.mode, tc.spec)).Spec.SecurityContext)
		})
	}
}

// A change would replace the idle runners at an upgrade, and might give them another user.
func TestPodSecurityLeavesAloneWhatNeedsOrAllowsNoHelp(t *testing.T) {
	compliant := `securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}},
		containers: [{name: runner, securityContext: ` + restrictedContainer + `}]`
	for name, tc := range map[string]struct {
		security   podspec.Security
		mode, spec string
	}{
		"Compliant":      {restricted, ``, compliant},
		"Baseline":       {enforcing(t, "baseline", ""), ``, ``},
		"PerhapsExempt":  {enforcing(t, "restricted", ""), `type: DinD`, ``},
		"MisspeltLevel":  {enforcing(t, "Restricted", ""), ``, ``},
		"PrivilegedDinD": {podspec.Security{Required: v1alpha1.PodSecurityPrivileged}, `type: DinD`, ``},
	} {
		t.Run(name, func(t *testing.T) {
			kubetest.Equal(t, stored(t, secured(t, podspec.Security{}, tc.mode, tc.spec)).Hash,
				stored(t, secured(t, tc.security, tc.mode, tc.spec)).Hash)
		})
	}
}

func TestAPodThatBreaksTheRequiredLevelIsRefused(t *testing.T) {
	for saying, r := range map[string]podspec.Runner{
		`containerMode.type DinD breaks the Pod Security level Restricted of the class: privileged (container "dind"`: secured(t, restricted, `type: DinD`, ``),
		"template breaks the Pod Security level Restricted of the class: host namespaces":                             secured(t, restricted, ``, `hostPID: true`),
		"runAsUser=0": secured(t, restricted, ``, `securityContext: {runAsUser: 0}`),
		"allowPrivilegeEscalation": secured(t, restricted, ``,
			`initContainers: [{name: a, securityContext: {allowPrivilegeEscalation: true}}]`),
		"level Baseline": secured(t, podspec.Security{Required: v1alpha1.PodSecurityBaseline}, ``, `volumes: [{name: a, hostPath: {path: /}}]`),
	} {
		_, err := r.Render()
		kubetest.Fault(t, err, v1alpha1.ReasonNotAllowed, saying)
	}
}

func TestJobPodsGetOnlyTheContextsThatTheyLack(t *testing.T) {
	contexts := `securityContext: ` + restrictedPod + `, containers: [{name: $job, securityContext: ` + restrictedContainer + `}]`
	for written, want := range map[string]string{
		`{}`:                       `spec: {` + contexts + `}`,
		`spec: {tolerations: []}`:  `spec: {tolerations: [], ` + contexts + `}`,
		`spec: {` + contexts + `}`: `spec: {` + contexts + `}`,
	} {
		got, err := restricted.SecureJobPod(raw(t, written))
		kubetest.Must(t, err)
		kubetest.Equal(t, string(raw(t, want).Raw), string(got.Raw))
	}
	got, err := podspec.Security{}.SecureJobPod(nil)
	kubetest.Must(t, err)
	kubetest.Equal(t, nil, got)

	_, err = restricted.SecureJobPod(raw(t, `spec: {containers: [{name: $job, securityContext: {privileged: true}}]}`))
	kubetest.Fault(t, err, v1alpha1.ReasonNotAllowed, "jobPodTemplate breaks")
}
