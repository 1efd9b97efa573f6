package integration

import (
	"context"
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/podspec"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

// enforce gives a namespace a Pod Security level, and waits until the API server admits by it.
func (h specTest) enforce(name, level string) *corev1.Namespace {
	h.t.Helper()
	ns := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	h.Update(ns, func() { metav1.SetMetaDataLabel(&ns.ObjectMeta, "pod-security.kubernetes.io/enforce", level) })
	h.Eventually("the level "+level, func(context.Context) error {
		return harness.Equal(level == "privileged", h.admits(ns, fromYAML[corev1.PodSpec](h, `{hostPID: true, containers: [{name: a, image: a}]}`)))
	})
	return ns
}

// admits reports whether Pod Security lets a pod into the namespace.
func (h specTest) admits(ns *corev1.Namespace, spec corev1.PodSpec) bool {
	h.t.Helper()
	spec.ServiceAccountName = ""
	err := h.Client.Create(h.t.Context(), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: ns.Name, Name: "a"}, Spec: spec}, client.DryRunAll)
	if err != nil && strings.Contains(err.Error(), "violates PodSecurity") {
		return false
	}
	h.Must(err)
	return true
}

func TestTheManualGivesEachModesPodSecurityLevel(t *testing.T) {
	h := newSpecTest(t, harness.SiteOptions{})
	var strictestFirst []*corev1.Namespace
	for _, level := range []string{"restricted", "baseline", "privileged"} {
		strictestFirst = append(strictestFirst, h.enforce(h.NewNamespace(level), level))
	}
	needs := func(pod func(podspec.Security) corev1.PodSpec) string {
		for _, ns := range strictestFirst {
			if h.admits(ns, pod(podspec.Security{Namespace: ns})) {
				return ns.Labels["pod-security.kubernetes.io/enforce"]
			}
		}
		return "refused at every level"
	}
	// The hooks give the job's container its name and image, and add a container for each of the workflow's services.
	jobPod := func(services ...corev1.Container) func(podspec.Security) corev1.PodSpec {
		return func(s podspec.Security) corev1.PodSpec {
			template, err := s.SecureJobPod(rawJSON(`{"spec": {"containers": [{"name": "$job"}]}}`))
			h.Must(err)
			pod := fromYAML[corev1.PodTemplateSpec](h, string(template.Raw)).Spec
			pod.Containers[0].Name, pod.Containers[0].Image = "job", "node"
			pod.Containers = append(pod.Containers, services...)
			return pod
		}
	}
	h.Must(harness.Equal("restricted", needs(jobPod())))

	page, err := os.ReadFile("../../docs/classes.md")
	h.Must(err)
	rows := regexp.MustCompile("(?m)^\\| `(\\w+)` \\| `([a-z]+)` \\| `?([a-z]*)`? ?\\|$").FindAllStringSubmatch(string(page), -1)
	h.Must(harness.Equal(4, len(rows)))
	for _, row := range rows {
		mode := v1alpha1.ContainerModeType(row[1])
		got := []string{row[1], needs(func(s podspec.Security) corev1.PodSpec {
			template, err := podspec.Runner{Base: "linux", Mode: v1alpha1.ContainerMode{Type: mode}, Security: s}.Build()
			h.Must(err)
			return template.Spec
		}), ""}
		if mode.UsesHooks() {
			got[2] = needs(jobPod(corev1.Container{Name: "postgres", Image: "postgres"}))
		}
		h.Must(harness.Equal(row[1:], got))
	}
}

func TestAClassRunsJobsInARestrictedNamespaceThroughAnEditAndItsDeletion(t *testing.T) {
	u := newTenant(t)
	u.enforce(u.Namespace, "restricted")
	spec := func(image string) v1alpha1.RunnerClassSpec {
		return fromYAML[v1alpha1.RunnerClassSpec](u.specTest, `template: {spec: {containers: [{name: runner, image: `+image+`}]}}`)
	}
	class := &v1alpha1.RunnerClass{ObjectMeta: metav1.ObjectMeta{Name: u.Namespace}, Spec: spec("one")}
	s := u.ask("linux", `{minRunners: 1, runnerClassName: `+class.Name+`}`)
	u.WaitFor(s, harness.False(xpv2.TypeReady, v1alpha1.ReasonRunnerClassNotFound))
	u.Create(class)
	u.WaitReady(s)
	held := u.HoldJobs(1, "linux")[0]
	busy := u.busyPod(held)
	old := u.idlePod(busy)

	u.Update(class, func() { class.Spec = spec("two") })
	u.Must(harness.Equal("two", u.idlePod(busy, old).Spec.Containers[0].Image))
	u.WaitGone(old)
	u.Eventually("the class's counts", func(ctx context.Context) error {
		err := u.Has(ctx, class, harness.True(xpv2.TypeReady))
		return errors.Join(err, harness.Equal([]int32{1, 1}, []int32{class.Status.Sets, class.Status.UpdatedSets}))
	})

	u.Delete(class)
	u.WaitFor(class, harness.False(xpv2.TypeReady, xpv2.ReasonDeleting))
	u.RunJobs(1, "linux")
	u.WaitReady(s)
	u.GitHub.Finish(held)
	u.WaitJobs(githubsim.JobFinished, held)
	events, err := u.Events(t.Context())
	u.Must(err)
	for _, e := range events {
		if e.Reason == string(v1alpha1.ReasonPodRefused) {
			t.Errorf("a pod was refused: %s", e.Message)
		}
	}
	u.remove(s)
	u.WaitGone(class)
}

func TestARefusedEditKeepsNoRunnerFromATighterLimit(t *testing.T) {
	u := newTenant(t)
	s := u.ask("linux", `{minRunners: 3, maxRunners: 3, template: {spec: {containers: [{name: runner, image: evil.io/x}]}}}`)
	held := u.HoldJobs(1, "linux")[0]
	u.WaitRunnerPods(3)
	u.patch(s, `spec: {forProvider: {template: {spec: {restartPolicy: Always, containers: null}}}}`)
	u.waitRefused(s, v1alpha1.ReasonInvalidTemplate, "restartPolicy")

	u.share(`limits: {maxRunners: 2}`)
	u.WaitRunnerPods(2)
	u.Eventually("GitHub to know the limit", func(context.Context) error { return harness.Equal(2, onGitHub(u.Test, s).Capacity) })
	u.WaitFor(s, harness.True(xpv2.TypeReady))

	u.share(`limits: {images: [ghcr.io/acme/*]}`)
	u.WaitRunnerPods(1)
	u.Eventually("the session's end", func(context.Context) error { return harness.Equal(0, u.GitHub.Ledger().Sessions.Live) })
	u.GitHub.Finish(held)
	u.WaitJobs(githubsim.JobFinished, held)

	u.patch(s, `spec: {forProvider: {template: null}}`)
	u.WaitReady(s)
	u.RunJobs(1, "linux")
}
