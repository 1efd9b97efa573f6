package poll

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
)

type fakeRunners struct {
	report         atomic.Pointer[v1alpha1.ListenerReport]
	marked, atRest atomic.Bool
}

func (f *fakeRunners) Report(_ *v1alpha1.Listener, r *v1alpha1.ListenerReport) { f.report.Store(r) }

func (f *fakeRunners) Withdraw(_ *v1alpha1.Listener, r *v1alpha1.ListenerReport) {
	f.report.CompareAndSwap(r, nil)
}

func (f *fakeRunners) AwaitMarks(context.Context, *v1alpha1.Listener, []string) bool {
	return f.marked.Load()
}
func (f *fakeRunners) AtRest(*v1alpha1.Listener) bool { return f.atRest.Load() }

func inLinkedWorld(t *testing.T, test func(*world, *fakeRunners)) {
	inWorld(t, func(w *world) {
		runners := &fakeRunners{}
		w.runners = runners
		w.start()
		test(w, runners)
	})
}

func TestDemandIsHandedOverAtOnceAndStoredWithin15Seconds(t *testing.T) {
	inLinkedWorld(t, func(w *world, runners *fakeRunners) {
		w.send(2, github.Message{ID: 1, Assigned: []github.Job{{ID: "job", RunID: 7}}})
		expect(w, "demand", 2, runners.report.Load().Statistics.AssignedJobs)
		expect(w, "waiting", []v1alpha1.WaitingJob{{JobID: "job", RunID: 7}}, runners.report.Load().WaitingJobs)
		w.send(3, github.Message{ID: 2})
		expect(w, "writes", 1, w.count("patch"))

		w.loop.Update(w.input())
		time.Sleep(13 * time.Second)
		expect(w, "stored demand", 3, w.stored().Status.Statistics.AssignedJobs)
		expect(w, "writes", 2, w.count("patch"))
	})
}

func TestAShortJobThatSucceedsCostsNoWrite(t *testing.T) {
	inLinkedWorld(t, func(w *world, runners *fakeRunners) {
		runners.marked.Store(true)
		w.send(1, github.Message{ID: 1})
		w.send(1, github.Message{ID: 2, Started: []github.Job{{Runner: "a"}}})
		w.send(0, github.Message{ID: 3, Completed: []github.Job{{Runner: "a", Result: "succeeded"}}})
		w.run(time.Minute)
		expect(w, "acknowledged", []int{1, 2, 3}, w.set(1).acknowledged)
		expect(w, "jobs", []v1alpha1.JobEvent{{Runner: "a", Completed: true, Result: "succeeded"}}, runners.report.Load().Jobs)
		expect(w, "writes", 1, w.count("patch"))
	})
}

func TestWhatACrashWouldLoseIsStoredBeforeItIsAcknowledged(t *testing.T) {
	for name, m := range map[string]github.Message{
		"UnmarkedStart": {ID: 1, Started: []github.Job{{Runner: "a"}}},
		"Failure":       {ID: 1, Completed: []github.Job{{Runner: "a", Result: "failed"}}},
		"Offer":         {ID: 1, Offered: []int64{7}},
	} {
		t.Run(name, func(t *testing.T) {
			inLinkedWorld(t, func(w *world, runners *fakeRunners) {
				w.fail("patch", errors.New("the API server is away"))
				w.send(1, m)
				expect(w, "demand", 1, runners.report.Load().Statistics.AssignedJobs)
				expect(w, "acknowledged before it was stored", nil, w.set(1).acknowledged)
				w.fail("patch", nil)
				w.run(retry.Max)
				expect(w, "acknowledged", []int{1}, w.set(1).acknowledged)
				expect(w, "stored demand", 1, w.stored().Status.Statistics.AssignedJobs)
			})
		})
	}
}

func TestALoopThatStopsStoresWhatItPutOff(t *testing.T) {
	inLinkedWorld(t, func(w *world, runners *fakeRunners) {
		w.send(2, github.Message{ID: 1})
		w.loop.Stop()
		<-w.loop.Done()
		expect(w, "stored demand", 2, w.stored().Status.Statistics.AssignedJobs)
		expect(w, "report", nil, runners.report.Load())
	})
}

func TestASetAtRestIsCountedEveryTwoMinutes(t *testing.T) {
	inLinkedWorld(t, func(w *world, runners *fakeRunners) {
		runners.atRest.Store(true)
		recounts := func(d time.Duration) int {
			before := w.count("refresh")
			time.Sleep(d)
			return w.count("refresh") - before
		}
		time.Sleep(time.Minute)
		expect(w, "recounts at rest", 30, recounts(30*idleResync+time.Second))

		w.change(func() { w.sets[1].counts.AssignedJobs = 1 })
		time.Sleep(2 * time.Minute)
		expect(w, "demand that no message told", 1, runners.report.Load().Statistics.AssignedJobs)

		runners.atRest.Store(false)
		expect(w, "a recount soon after the rest has ended", true, recounts(resync+time.Second) > 0)
	})
}
