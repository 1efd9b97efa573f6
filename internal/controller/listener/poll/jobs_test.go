package poll

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
)

func TestAnEventHasTheTimesThatGitHubTold(t *testing.T) {
	at := func(millis int64) time.Time { return time.UnixMilli(1_800_000_000_000 + millis) }
	got := jobEvent(github.Job{Result: "failed", Assigned: at(0), Started: at(1500), Finished: at(4000)})
	want := v1alpha1.JobEvent{Result: "failed", StartedAt: metav1.NewTime(at(1000)), StartupMillis: 1500, DurationMillis: 2500}
	kubetest.Equal(t, want, got)
	kubetest.Equal(t, v1alpha1.JobEvent{}, jobEvent(github.Job{Started: at(0).AddDate(5000, 0, 0)}))
}

func TestWaitingJobs(t *testing.T) {
	a, b, c, d := github.Job{ID: "a"}, github.Job{ID: "b"}, github.Job{ID: "c"}, github.Job{ID: "d"}
	var w waitingJobs
	w.update(&github.Message{Assigned: []github.Job{a, b, c, d}, Started: []github.Job{b}})
	w.update(&github.Message{Assigned: []github.Job{d}, Completed: []github.Job{c}})
	kubetest.Equal(t, []v1alpha1.WaitingJob{{JobID: "a"}, {JobID: "d"}}, w.first(5, nil))
	// The news of a's end was lost.
	kubetest.Equal(t, []v1alpha1.WaitingJob{{JobID: "d"}}, w.first(5, &v1alpha1.Statistics{AssignedJobs: 1}))
}

// The report has no client, so a write would panic.
func TestWaitingJobsCauseNoWrite(t *testing.T) {
	r := newReport(nil, &v1alpha1.Listener{}, 0)
	r.waiting.update(&github.Message{Assigned: []github.Job{{ID: "a"}}})
	kubetest.Must(t, r.flush(t.Context()))
}
