package integration

import (
	"context"
	"errors"
	"slices"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

func TestIdleRunnersOnADeadNodeAreReplaced(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	s := h.serve(h.sized("linux", 2, 2))
	h.waitIdle(s, 2)
	pods := h.WaitRunnerPods(2)
	for i := range pods {
		h.Must(h.Node.LosePower(client.ObjectKeyFromObject(&pods[i])))
	}
	h.Eventually("GitHub to lose both runners", func(context.Context) error {
		connected := slices.ContainsFunc(h.GitHub.Runners(), func(r githubsim.Runner) bool {
			return r.Connected && (r.Name == pods[0].Name || r.Name == pods[1].Name)
		})
		return harness.Equal(false, connected)
	})
	h.RunJobs(1, "linux")

	// The dead pods hold up neither a new RunnerSet nor a deletion as Argo CD makes it.
	foreground := client.PropagationPolicy(metav1.DeletePropagationForeground)
	runnerSet := h.runnerSet(s)
	h.Get(runnerSet)
	uid := runnerSet.UID
	h.Delete(runnerSet, foreground)
	h.Eventually("a new RunnerSet", func(ctx context.Context) error {
		return errors.Join(h.Refresh(ctx, runnerSet), harness.Equal(false, runnerSet.UID == uid))
	})
	h.RunJobs(1, "linux")

	h.Delete(s, foreground)
	h.WaitGone(s)
	h.Must(h.LeftOnGitHub())
	for i := range pods {
		h.Get(&pods[i])
		h.Delete(&pods[i], client.GracePeriodSeconds(0))
	}
	h.WaitNothingLeft()
}

func TestAnIdleSetNoticesANewQuotaOrPodSecurityLevel(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	s := h.serve(h.sized("linux", 0, 1))
	refused := harness.False(xpv2.TypeReady, v1alpha1.ReasonPodRefused)

	quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: "none"}}
	quota.Spec.Hard = corev1.ResourceList{corev1.ResourceSecrets: resource.MustParse("0")}
	h.Create(quota)
	h.WaitFor(s, refused.Saying(`ResourceQuota "none" can never fit a runner`))
	h.Delete(quota)
	h.WaitReady(s)

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: h.Namespace}}
	h.Update(namespace, func() {
		metav1.SetMetaDataLabel(&namespace.ObjectMeta, "pod-security.kubernetes.io/enforce", "restricted")
	})
	h.WaitFor(s, refused.Saying("PodSecurity"))
}

func TestAFullSetSaysSo(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	s := h.serve(h.sized("linux", 0, 1))
	jobs := h.HoldJobs(1, "linux")
	h.WaitFor(s, harness.True(xpv2.TypeReady).Saying("the set is full"))
	h.Must(harness.Equal(string(v1alpha1.ReasonFull), s.Status.AtProvider.Reason))
	runnerSet := h.runnerSet(s)
	h.Get(runnerSet)
	h.Must(harness.Equal(new(int32(1)), runnerSet.Status.MaxRunners))
	h.finish(jobs...)
}

func TestARoleAddedByHandReachesAnIdleRunner(t *testing.T) {
	h := newSpecTest(t, harness.SiteOptions{})
	h.start(`minRunners: 1`)
	first := h.idlePod()
	account := &corev1.ServiceAccount{ObjectMeta: h.named(first.Spec.ServiceAccountName)}
	h.Update(account, func() { metav1.SetMetaDataAnnotation(&account.ObjectMeta, "eks.amazonaws.com/role-arn", "ci") })
	h.WaitGone(first)
	h.idlePod(first)
}

func TestAContainerStepsJobGoesWithItsRunner(t *testing.T) {
	h := newSpecTest(t, harness.SiteOptions{})
	h.start(`containerMode: {type: KubernetesNoVolume}`)
	job := h.HoldJobs(1, "linux")[0]
	runner := h.busyPod(job)
	stepOf := func(runner string) *batchv1.Job {
		step := &batchv1.Job{ObjectMeta: h.named(runner + "-step")}
		step.Labels = map[string]string{"runner-pod": runner}
		step.Spec.Template.Spec = corev1.PodSpec{
			RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "job", Image: "step"}},
		}
		h.Create(step)
		return step
	}
	ours, strangers := stepOf(runner.Name), stepOf("an-arc-runner")
	h.GitHub.Cancel(job)
	h.WaitGone(ours)
	h.Get(strangers)
}

func endWhileStopped(h faultTest) {
	const n = 10
	p := h.launch(alone())
	s := h.serve(h.sized("linux", 0, n))
	jobs := h.HoldJobs(n, "linux")
	h.waitBusy(s, n)
	h.Must(p.Stop())
	h.finish(jobs...)

	// The old runners are cleaned up before a session can tell that their jobs have ended.
	h.inject(githubsim.Hang(), githubsim.CallCreateSession)
	h.Must(p.Start(h.t.Context()))
	h.WaitRunnerPods(0)
	h.GitHub.ClearFaults()
	h.RunJobs(1, "linux")
	h.Must(harness.Equal(n+1, h.podsSeen()))
	h.end(s)
}
