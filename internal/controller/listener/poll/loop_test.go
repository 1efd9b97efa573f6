package poll

import (
	"errors"
	"testing"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
)

var errOutage = fault.New(v1alpha1.ReasonGitHubError, "GitHub does not answer")

func TestAMessageIsStoredBeforeItIsAcknowledged(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.fail("patch", errors.New("the API server is away"))
		w.send(2, github.Message{ID: 1, Started: []github.Job{{Runner: "a"}}, Completed: []github.Job{{Runner: "b"}}})
		w.run(time.Minute)
		expect(w, "acknowledged before it was stored", nil, w.set(1).acknowledged)

		w.fail("patch", nil)
		w.run(retry.Max + time.Second)
		status := w.stored().Status
		expect(w, "acknowledged", []int{1}, w.set(1).acknowledged)
		expect(w, "demand", 2, status.Statistics.AssignedJobs)
		expect(w, "jobs", []v1alpha1.JobEvent{{Runner: "a"}, {Runner: "b", Completed: true}}, status.Jobs)
	})
}

func TestAnIdleLoopWritesNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.run(5 * time.Minute)
		expect(w, "writes", 1, w.count("patch"))
		expect(w, "sessions", 1, w.set(1).opened)
	})
}

func TestTheCountsOfARepeatedMessageAreIgnored(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.send(3, github.Message{ID: 7})
		for range 2 {
			w.set(1).messages <- &github.Message{ID: 7, Statistics: jobs(0)}
			w.run(time.Second)
			expect(w, "demand", 3, w.stored().Status.Statistics.AssignedJobs)
		}
		expect(w, "acknowledged", []int{7, 7}, w.set(1).acknowledged)
	})
}

func TestTheNextPollDoesNotWaitForAnAcknowledgement(t *testing.T) {
	inWorld(t, func(w *world) {
		w.sets[1].acknowledgeTakes = 2 * time.Second
		w.start()
		w.send(1, github.Message{ID: 1})
		expect(w, "acknowledged", nil, w.set(1).acknowledged)
		expect(w, "polls", 2, w.count("poll"))

		w.send(2, github.Message{ID: 2})
		w.run(5 * time.Second)
		expect(w, "acknowledged", []int{1, 2}, w.set(1).acknowledged)
		expect(w, "demand", 2, w.stored().Status.Statistics.AssignedJobs)
	})
}

func TestPollsWaitWhereGitHubRepeatsAMessageUntilItIsAcknowledged(t *testing.T) {
	inWorld(t, func(w *world) {
		w.sets[1].acknowledgeTakes = 2 * time.Second
		w.start()
		w.send(1, github.Message{ID: 1})
		w.send(1, github.Message{ID: 1})
		w.run(time.Second)
		expect(w, "acknowledged", []int{1}, w.set(1).acknowledged)
		expect(w, "recounts", 0, w.count("refresh"))

		polls := w.count("poll")
		w.send(2, github.Message{ID: 2})
		expect(w, "polls during the next acknowledgement", polls, w.count("poll"))
		w.run(2 * time.Second)
		expect(w, "polls after it", polls+1, w.count("poll"))
	})
}

func TestNewBoundsAndCredentialsKeepTheSession(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.change(func() { w.listener.Spec.MaxRunners = new(int32(9)) })
		w.run(time.Second)
		expect(w, "capacity", 9, w.set(1).capacity)

		w.token = "second"
		w.run(time.Second)
		expect(w, "credential", "second", w.set(1).token)
		expect(w, "sessions", 1, w.set(1).opened)
	})
}

func TestStoppingClosesTheSessionAndKeepsTheCapacity(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.loop.Stop()
		<-w.loop.Done()
		expect(w, "session", "", w.set(1).session)
		expect(w, "capacity", 5, w.set(1).capacity)
	})
}

func TestOnlyItsOwnOpenSessionIsClosed(t *testing.T) {
	for open, want := range map[string]v1alpha1.Session{
		"crashed": {ID: "1-1", Reason: v1alpha1.ReasonListening},
		"foreign": {ID: "crashed", Reason: v1alpha1.ReasonSessionConflict, Message: "another listener holds the session"},
	} {
		inWorld(t, func(w *world) {
			w.listener.Status.Session.ID = "crashed"
			w.sets[1].session = open
			w.start()
			w.run(10 * time.Second)
			expect(w, "beside the "+open+" session", want, w.stored().Status.Session)
		})
	}
}

func TestWorthReporting(t *testing.T) {
	for name, tc := range map[string]struct {
		err      error
		failures int
		want     bool
	}{
		"AHiccup":     {errOutage, toleratedFailures, false},
		"AnOutage":    {errOutage, toleratedFailures + 1, true},
		"Refused":     {fault.New(v1alpha1.ReasonCredentialsRejected, "no"), 1, true},
		"RateLimited": {fault.New(v1alpha1.ReasonRateLimited, "wait"), 1, true},
		"Deleted":     {github.ScaleSetMissing(1), 1, true},
	} {
		if got := worthReporting(tc.err, tc.failures); got != tc.want {
			t.Errorf("%s: got %t, want %t", name, got, tc.want)
		}
	}
}

func TestFailuresAreReportedUntilTheyEnd(t *testing.T) {
	for name, tc := range map[string]struct {
		failing map[string]error
		message string
		// reopens is true if the loop must give up its session.
		reopens bool
	}{
		"Outage": {
			map[string]error{"poll": errOutage, "refresh": errOutage, "read": errOutage}, errOutage.Message, false,
		},
		"LostSessions": {map[string]error{"poll": github.ErrSessionLost}, errSessionsLost.Message, true},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				for call, err := range tc.failing {
					w.fail(call, err)
				}
				w.start()
				w.run(time.Minute)
				expect(w, "message", tc.message, w.stored().Status.Session.Message)
				expect(w, "opened a new session", tc.reopens, w.set(1).opened > 1)
				expect(w, "backed off", true, w.count("poll") < 25)

				w.change(func() { clear(w.failing) })
				w.run(retry.Max + 2*recoveryCheck)
				expect(w, "reason", v1alpha1.ReasonListening, w.stored().Status.Session.Reason)
			})
		})
	}
}

func TestASessionWhosePollsAloneFailIsReplaced(t *testing.T) {
	inWorld(t, func(w *world) {
		w.fail("poll", errOutage)
		w.start()
		w.run(time.Minute)
		expect(w, "opened a new session", true, w.set(1).opened > 1)
	})
}

func TestANewCredentialIsTriedAtOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		w.fail("open", fault.New(v1alpha1.ReasonCredentialsRejected, "no"))
		w.start()
		w.run(time.Minute)
		w.fail("open", nil)
		w.token = "second"
		w.run(100 * time.Millisecond)
		expect(w, "credential", "second", w.set(1).token)
	})
}

func TestOffersAreAcquiredAsRoomAllows(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.change(func() { w.sets[1].offered = []int64{1, 2, 3} })
		w.send(3, github.Message{ID: 1, Offered: []int64{1, 2, 3}, Offers: 3})
		expect(w, "left on offer", []int64{3}, w.set(1).offered)

		w.send(4, github.Message{ID: 2, Offers: 1})
		expect(w, "left on offer after a job's end", 0, len(w.set(1).offered))
	})
}

func TestAnOfferWhoseMessageWasLostIsAcquired(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.change(func() { w.sets[1].offered = []int64{1} })
		w.run(resync + time.Second)
		expect(w, "assigned jobs", 1, w.set(1).counts.AssignedJobs)
	})
}

func TestAFailureToAcquireIsReportedAndStopsNoPoll(t *testing.T) {
	inWorld(t, func(w *world) {
		w.fail("acquire", errOutage)
		w.sets[1].offered = []int64{1}
		w.start()
		w.run(time.Minute)
		w.send(2, github.Message{ID: 1})
		status := w.stored().Status
		expect(w, "message", errOutage.Message, status.Session.Message)
		expect(w, "demand", 2, status.Statistics.AssignedJobs)
		expect(w, "stored offers", []int64{1}, status.OfferedJobs)
	})
}

func TestAReplacedScaleSetIsListenedToUntilItIsDrained(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.send(2, github.Message{ID: 1})
		w.fail("poll", errOutage)
		w.change(func() { w.listener.Spec.ScaleSetID, w.listener.Spec.RetiringScaleSetIDs = 2, []int64{1} })
		w.run(5 * time.Second)
		expect(w, "the old session, before the new scale set takes jobs", "", w.set(1).session)
		expect(w, "the old capacity, before the new scale set takes jobs", 5, w.set(1).capacity)

		w.fail("poll", nil)
		w.run(resync)
		expect(w, "capacities", []int{0, 3}, []int{w.set(1).capacity, w.set(2).capacity})
		expect(w, "with jobs left", v1alpha1.ReasonListening, w.stored().Status.RetiringReport(1).Session.Reason)

		w.send(0, github.Message{ID: 2})
		expect(w, "without jobs", v1alpha1.ReasonDrained, w.stored().Status.RetiringReport(1).Session.Reason)
		expect(w, "the new capacity", 5, w.set(2).capacity)

		w.change(func() { w.listener.Spec.RetiringScaleSetIDs = nil })
		w.run(time.Second)
		expect(w, "the old session", "", w.set(1).session)
		expect(w, "retiring reports", 0, len(w.stored().Status.Retiring))
	})
}

func TestIsDrained(t *testing.T) {
	for name, tc := range map[string]struct {
		advertised int
		counts     *v1alpha1.Statistics
		want       bool
	}{
		"Empty":           {0, jobs(0), true},
		"MayStillGetJobs": {notAdvertised, jobs(0), false},
		"NotCounted":      {0, nil, false},
		"AJobWaits":       {0, jobs(1), false},
		"AJobRuns":        {0, &v1alpha1.Statistics{RunningJobs: 1}, false},
	} {
		if got := isDrained(tc.advertised, tc.counts); got != tc.want {
			t.Errorf("%s: got %t, want %t", name, got, tc.want)
		}
	}
}
