package integration

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

// pastGrace outlasts the --runner-grace of shortWaits, after which the provider acts on what it has seen.
const pastGrace = 5 * time.Second

// A faultTest injects the faults that users of scale sets meet. It fails if any job is killed.
type faultTest struct {
	*harness.Test

	t *testing.T
}

// newFaultTest runs t in parallel on the shared Env.
func newFaultTest(t *testing.T, sim githubsim.Options) faultTest {
	t.Helper()
	t.Parallel()
	return faultTestOn(t, env, harness.SiteOptions{Simulator: sim})
}

func faultTestOn(t *testing.T, e *harness.Env, o harness.SiteOptions) faultTest {
	t.Helper()
	h := faultTest{e.Test(t, o), t}
	t.Cleanup(func() {
		if killed := h.GitHub.Ledger().Jobs.Killed; killed > 0 {
			t.Errorf("%d jobs were killed", killed)
		}
	})
	return h
}

// sized returns a ScaleSet that is not yet created.
func (h faultTest) sized(name string, minRunners, maxRunners int32) *v1alpha1.ScaleSet {
	s := h.ScaleSet(name)
	s.Spec.ForProvider.MinRunners, s.Spec.ForProvider.MaxRunners = &minRunners, &maxRunners
	return s
}

// serve creates s, and waits until GitHub is polled for it and its minimum of runners is connected.
func (h faultTest) serve(s *v1alpha1.ScaleSet) *v1alpha1.ScaleSet {
	h.t.Helper()
	h.Create(s)
	h.WaitReady(s)
	h.Eventually("the first poll", func(context.Context) error {
		return harness.Equal(int(*s.Spec.ForProvider.MaxRunners), h.remote(s).Capacity)
	})
	h.waitIdle(s, int(*s.Spec.ForProvider.MinRunners))
	return s
}

func (h faultTest) remote(s *v1alpha1.ScaleSet) githubsim.ScaleSet { return onGitHub(h.Test, s) }

func (h faultTest) calls(kinds ...githubsim.Call) int { return countCalls(h.Test, kinds...) }

func (h faultTest) waitIdle(s *v1alpha1.ScaleSet, n int) {
	h.t.Helper()
	h.Eventually("idle runners on GitHub", func(context.Context) error { return harness.Equal(n, h.remote(s).Statistics.TotalIdleRunners) })
}

func (h faultTest) runnerSet(s *v1alpha1.ScaleSet) *v1alpha1.RunnerSet {
	return &v1alpha1.RunnerSet{ObjectMeta: childMeta(h.Test, s, "")}
}

func (h faultTest) waitRunnerSet(s *v1alpha1.ScaleSet, what string, check func(v1alpha1.RunnerSetStatus) error) {
	h.t.Helper()
	rs := h.runnerSet(s)
	h.Eventually(what, func(ctx context.Context) error { return errors.Join(h.Refresh(ctx, rs), check(rs.Status)) })
}

func (h faultTest) waitBusy(s *v1alpha1.ScaleSet, n int32) {
	h.t.Helper()
	h.waitRunnerSet(s, "busy runners", func(status v1alpha1.RunnerSetStatus) error { return harness.Equal(n, status.Busy) })
}

func (h faultTest) waitLastFailure(s *v1alpha1.ScaleSet, reason xpv2.ConditionReason, text string) {
	h.t.Helper()
	h.waitRunnerSet(s, "the last failure", func(status v1alpha1.RunnerSetStatus) error {
		if f := status.LastFailure; f == nil || f.Reason != reason || !strings.Contains(f.Message, text) {
			return fmt.Errorf("it is %+v, not %s saying %q", f, reason, text)
		}
		return nil
	})
}

func (h faultTest) waitNotReady(s *v1alpha1.ScaleSet, reason xpv2.ConditionReason) {
	h.t.Helper()
	h.WaitFor(s, harness.False(xpv2.TypeReady, reason))
}

func (h faultTest) waitHealthy(s *v1alpha1.ScaleSet) {
	h.t.Helper()
	h.WaitFor(s, harness.True(xpv2.TypeSynced), harness.True(xpv2.TypeReady), harness.True(v1alpha1.TypeRunnersHealthy))
}

// queue queues a job that ends as soon as it starts.
func (h faultTest) queue(label string) githubsim.JobID {
	return h.GitHub.Queue(githubsim.JobSpec{Scope: h.Scope, Labels: []string{label}})
}

func (h faultTest) inject(effect githubsim.Effect, calls ...githubsim.Call) *githubsim.Rule {
	return h.GitHub.Inject(githubsim.Fault{Calls: calls, Effect: effect})
}

func (h faultTest) waitHits(rule *githubsim.Rule, n int) {
	h.t.Helper()
	h.Eventually("the fault to strike", func(context.Context) error { return atLeast(n, rule.Hits()) })
}

func (h faultTest) podsSeen() int {
	seen, _ := h.Node.Count(h.Namespace)
	return seen
}

func (h faultTest) waitPodsSeen(n int) {
	h.t.Helper()
	h.Eventually("pods to be created", func(context.Context) error { return atLeast(n, h.podsSeen()) })
}

// podOf returns the pod that runs or ran a job, as it was created.
func (h faultTest) podOf(id githubsim.JobID) *corev1.Pod {
	h.t.Helper()
	for _, r := range h.Node.Seen(h.Namespace) {
		if r.First.Name == h.GitHub.Job(id).RunnerName {
			return r.First.DeepCopy()
		}
	}
	h.t.Fatalf("job %d has no pod", id)
	return nil
}

// untouched returns a check that the pods exist and that nobody has deleted them.
func (h faultTest) untouched(pods ...corev1.Pod) func(context.Context) error {
	return func(context.Context) error {
		intact := map[types.UID]bool{}
		for _, r := range h.Node.Seen(h.Namespace) {
			intact[r.Last.UID] = r.GoneAt.IsZero() && r.Last.DeletionTimestamp == nil
		}
		for _, pod := range pods {
			if !intact[pod.UID] {
				return fmt.Errorf("pod %s was deleted", pod.Name)
			}
		}
		return nil
	}
}

// waitSettled waits for exactly n runners, each with a pod and a registration.
func (h faultTest) waitSettled(n int) {
	h.t.Helper()
	h.Eventually("the registrations", func(context.Context) error { return harness.Equal(n, h.GitHub.Ledger().Registrations.Live) })
	h.WaitRunnerPods(n)
}

func (h faultTest) finish(ids ...githubsim.JobID) {
	h.t.Helper()
	for _, id := range ids {
		h.GitHub.Finish(id)
	}
	h.WaitJobs(githubsim.JobFinished, ids...)
}

// end deletes the sets, which must be the Site's last, and requires that nothing is left and that no
// scale set was ever replaced.
func (h faultTest) end(sets ...*v1alpha1.ScaleSet) {
	h.t.Helper()
	for _, s := range sets {
		remote := h.remote(s)
		if remote.ID == 0 || remote.Deleted {
			h.t.Errorf("the scale set of %s was deleted before its time", s.Name)
		}
		for id := 1; id < remote.ID; id++ {
			if old, _ := h.GitHub.ScaleSet(id); old.Deleted && old.Name == remote.Name && old.Group == remote.Group {
				h.t.Errorf("scale set %d of %s was replaced by %d", id, s.Name, remote.ID)
			}
		}
		h.Must(client.IgnoreNotFound(h.Client.Delete(h.t.Context(), s)))
	}
	for _, s := range sets {
		h.WaitGone(s)
	}
	h.WaitNothingLeft()
}

func (h faultTest) setCredential(data map[string][]byte) {
	h.t.Helper()
	secret := h.Secret()
	h.Update(secret, func() { secret.Data = data })
}

func templateWithImage(image string) *runtime.RawExtension {
	return rawJSON(fmt.Sprintf(`{"spec":{"containers":[{"name":"runner","image":%q}]}}`, image))
}
