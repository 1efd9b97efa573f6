package rerun

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
)

// A situation starts as a failed run whose two jobs, on runners a and b, were evicted at the same moment.
type situation struct {
	lost []v1alpha1.LostJob
	run  github.Run
	jobs []github.RunJob
}

var lostAt = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func (s *situation) add(name, conclusion string, after time.Duration) *github.RunJob {
	at := lostAt.Add(after)
	s.jobs = append(s.jobs, github.RunJob{
		ID: int64(len(s.jobs) + 1), Name: name, Conclusion: conclusion, Attempt: s.run.Attempt, CompletedAt: at,
		Steps: []github.RunStep{{Conclusion: conclusion, CompletedAt: at}},
	})
	return &s.jobs[len(s.jobs)-1]
}

func TestChoose(t *testing.T) {
	for name, tc := range map[string]struct {
		edit func(*situation)
		// chosen and skipped list runners.
		chosen, skipped, why string
		job                  int64
	}{
		"AllFailuresAreLosses": {edit: func(s *situation) { s.add("lint", "success", 0); s.add("ship", "skipped", 0) }, chosen: "ab"},
		"HonestFailureBeside":  {edit: func(s *situation) { s.add("lint", failure, 0) }, chosen: "a", job: 1},
		"TimeOutBeside":        {edit: func(s *situation) { s.add("lint", "timed_out", 0) }, chosen: "a", job: 1},
		"UnlistedLossBeside":   {edit: func(s *situation) { s.lost = s.lost[1:] }, chosen: "b", job: 2},
		"FailFast":             {edit: func(s *situation) { s.add("test (3)", cancelled, time.Minute) }, chosen: "ab"},
		"FailFastOfAnHonestFailure": {
			edit:   func(s *situation) { s.add("lint (1)", failure, 0); s.add("lint (2)", cancelled, time.Second) },
			chosen: "a", job: 1,
		},
		"OtherJobCancelled": {edit: func(s *situation) { s.add("ship", cancelled, time.Minute) }, skipped: "ab", why: "perhaps by a person"},
		"SiblingCancelledLater": {
			edit: func(s *situation) { s.add("test (3)", cancelled, time.Hour) }, skipped: "ab", why: "perhaps by a person",
		},
		"RunCancelled": {edit: func(s *situation) { s.run.Conclusion = cancelled }, skipped: "ab", why: "run was cancelled"},
		"RunMayFail":   {edit: func(s *situation) { s.run.Conclusion = "success" }, skipped: "ab", why: "run did not fail"},
		"JobSucceeded": {edit: func(s *situation) { s.jobs[0].Conclusion = "success" }, chosen: "b", skipped: "a", why: "did not fail"},
		"StepHadFailed": {
			edit:   func(s *situation) { s.jobs[0].Steps[0].CompletedAt = lostAt.Add(-3 * time.Second) },
			chosen: "b", job: 2, skipped: "a", why: "had failed before",
		},
		"JobHadEnded": {
			edit:   func(s *situation) { s.jobs[0].CompletedAt, s.jobs[0].Steps = lostAt.Add(-time.Minute), nil },
			chosen: "b", job: 2, skipped: "a", why: "had failed before",
		},
		"RunnerOnALostNodeReported": {
			edit:   func(s *situation) { s.lost[0].Cause = v1alpha1.LossNodeLost },
			chosen: "b", job: 2, skipped: "a", why: "had failed before",
		},
		"RunnerOnALostNodeWasSilent": {
			edit:   func(s *situation) { s.lost[0].Cause, s.jobs[0].Steps = v1alpha1.LossNodeLost, []github.RunStep{{}} },
			chosen: "ab",
		},
		"AnotherSetsRun": {
			edit: func(s *situation) { s.jobs[0].Runner, s.jobs[1].Runner = "x", "y" }, skipped: "ab", why: "no job on this runner",
		},
		"RerunAlreadyAndFailedAgain": {
			edit:   func(s *situation) { s.run.Attempt = 2; s.add("test (1)", failure, time.Hour) },
			chosen: "b", job: 2, skipped: "a", why: "re-run already",
		},
		"CarriedIntoTheNextAttempt": {
			edit: func(s *situation) {
				s.run.Attempt, s.lost = 2, s.lost[1:]
				s.add("test (1)", failure, time.Hour)
				s.add("test (2)", failure, time.Second).Runner = "b"
			},
			chosen: "b", job: 4,
		},
		"OutOfAttempts": {edit: func(s *situation) { s.run.Attempt = 3 }, skipped: "ab", why: "maxAttempts is 2"},
	} {
		t.Run(name, func(t *testing.T) {
			s := &situation{run: github.Run{Attempt: 1, Conclusion: failure}}
			for i, runner := range []string{"a", "b"} {
				s.lost = append(s.lost, v1alpha1.LostJob{Runner: runner, Cause: v1alpha1.LossEvicted, Time: metav1.NewTime(lostAt)})
				s.add([]string{"test (1)", "test (2)"}[i], failure, time.Second).Runner = runner
			}
			tc.edit(s)
			got := choose(Policy{Settings: &v1alpha1.RerunLostJobs{MaxAttempts: 2}}, s.lost, s.run, s.jobs)
			kubetest.Equal(t, tc.chosen, strings.Join(got.chosen, ""))
			kubetest.Equal(t, tc.job, got.job)
			kubetest.Equal(t, tc.skipped, strings.Join(slices.Sorted(maps.Keys(got.skipped)), ""))
			if !strings.Contains(got.skipped["a"], tc.why) {
				t.Errorf("a is skipped because %q, want %q", got.skipped["a"], tc.why)
			}
		})
	}
}

func TestPolicy(t *testing.T) {
	allowed := func(p Policy) (causes []v1alpha1.LossCause) {
		return slices.DeleteFunc(v1alpha1.LossCauses(), func(c v1alpha1.LossCause) bool {
			return p.forbids(v1alpha1.LostJob{Cause: c}) != ""
		})
	}
	usual := []v1alpha1.LossCause{"Evicted", "Preempted", "NodeLost", "Deleted"}
	kubetest.Equal(t, usual, allowed(Policy{Settings: &v1alpha1.RerunLostJobs{}, Allowed: true}))
	kubetest.Equal(t, append([]v1alpha1.LossCause{"OutOfMemory"}, usual...),
		allowed(Policy{Settings: &v1alpha1.RerunLostJobs{OutOfMemory: true}, Allowed: true}))
	kubetest.Equal(t, 0, len(allowed(Policy{Settings: &v1alpha1.RerunLostJobs{}})))
	kubetest.Equal(t, 0, len(allowed(Policy{Allowed: true})))
}
