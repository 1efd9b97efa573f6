package poll

import (
	"errors"
	"testing"
	"time"

	"github.com/provider-gha/provider-gha/internal/github"
)

// afterRestart runs a test on a loop that has taken another's place while every turn is taken.
// The test is handed the world after meanwhile has changed it, with the session "1-1" stored and "1-2" open.
func afterRestart(t *testing.T, meanwhile, test func(*world)) {
	inLinkedWorld(t, func(w *world, _ *fakeRunners) {
		w.loop.Stop()
		<-w.loop.Done()
		w.turns = NewTurns()
		for range cap(w.turns) {
			w.turns <- struct{}{}
		}
		w.change(func() {
			w.listener.Status.CountedBy = "an earlier process"
			meanwhile(w)
		})
		w.start()
		test(w)
	})
}

func nothingHappens(*world) {}

func TestAnIdleSetPollsWhileItWaitsToStoreItsSession(t *testing.T) {
	afterRestart(t, nothingHappens, func(w *world) {
		expect(w, "polls", 2, w.count("poll"))
		w.run(time.Minute)
		recounts := w.count("refresh")
		w.run(time.Minute)
		expect(w, "recounts once polls are known to work", recounts, w.count("refresh"))
		expect(w, "stored session", "1-1", w.stored().Status.Session.ID)

		<-w.turns
		w.run(time.Second)
		expect(w, "stored session", "1-2", w.stored().Status.Session.ID)
		expect(w, "turns taken", sessionWriters-1, len(w.turns))
	})
}

func TestAJobDoesNotWaitForATurn(t *testing.T) {
	afterRestart(t, nothingHappens, func(w *world) {
		w.send(1, github.Message{ID: 1})
		expect(w, "stored session", "1-2", w.stored().Status.Session.ID)
		expect(w, "acknowledged", []int{1}, w.set(1).acknowledged)
	})
}

func TestOnlyASetThatIsIdleAndUnchangedWaitsForATurn(t *testing.T) {
	for name, meanwhile := range map[string]func(*world){
		"NewJob": func(w *world) { w.sets[1].counts.AssignedJobs = 1 },
		"OldJob": func(w *world) {
			w.sets[1].counts.AssignedJobs, w.listener.Status.Statistics.AssignedJobs = 1, 1
		},
		"StoredFault": func(w *world) { w.listener.Status.Session.Reason = "GitHubUnreachable" },
		"StoredOffer": func(w *world) { w.listener.Status.OfferedJobs = []int64{7} },
		"Replacement": func(w *world) { w.listener.Spec.RetiringScaleSetIDs = []int64{2} },
	} {
		t.Run(name, func(t *testing.T) {
			afterRestart(t, meanwhile, func(w *world) {
				expect(w, "stored session", "1-2", w.stored().Status.Session.ID)
			})
		})
	}
}

func TestAWriteThatFailsGivesItsTurnBack(t *testing.T) {
	afterRestart(t, nothingHappens, func(w *world) {
		w.fail("patch", errors.New("the API server is away"))
		<-w.turns
		w.run(time.Second)
		expect(w, "turns taken", sessionWriters-1, len(w.turns))

		w.fail("patch", nil)
		w.run(retry.Max)
		expect(w, "stored session", "1-2", w.stored().Status.Session.ID)
	})
}

func TestALoopThatStopsWhileItWaitsWritesNothing(t *testing.T) {
	afterRestart(t, nothingHappens, func(w *world) {
		writes := w.count("patch")
		w.loop.Stop()
		<-w.loop.Done()
		expect(w, "writes", writes, w.count("patch"))
		expect(w, "open session", "", w.set(1).session)
	})
}

// A loop that spins never lets the clock move on, so this test would hang.
func TestCountsThatWereDueDoNotWakeALoopThatWaits(t *testing.T) {
	afterRestart(t, nothingHappens, func(w *world) {
		<-w.turns
		w.run(time.Second)
		w.turns <- struct{}{}

		w.change(func() { w.sets[1].counts.IdleRunners = 1 })
		w.send(0, github.Message{ID: 1})
		w.change(func() { w.sets[1].counts.IdleRunners = 0 })
		w.fail("patch", errors.New("the API server is away"))
		w.fail("poll", github.ErrSessionLost)
		for i := 0; i < 100 && w.set(1).session != ""; i++ {
			w.run(time.Millisecond)
		}
		w.fail("poll", nil)
		w.run(time.Minute)

		w.fail("patch", nil)
		<-w.turns
		w.run(time.Second)
		expect(w, "stored session", "1-3", w.stored().Status.Session.ID)
	})
}
