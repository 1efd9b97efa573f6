package chaos

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/provider-gha/provider-gha/internal/kube/backoff"
	"github.com/provider-gha/provider-gha/test/githubsim"
)

// A disturbance returns once it has struck and has been undone, as far as that is not the provider's job.
type disturbance struct {
	name   string
	strike func(context.Context, *world, *rand.Rand) error
}

// waiting names a step that disturbs nothing.
const waiting = "wait for jobs"

// A lane brings its disturbances one after another, in random order.
type lane struct {
	deck []disturbance
	// endless lanes go on until the others are done.
	endless bool
	// rest is the longest pause between two disturbances.
	rest time.Duration
}

func once(deck []disturbance) lane { return lane{deck: deck, rest: 500 * time.Millisecond} }

func repeat(deck []disturbance) lane { return lane{deck: deck, endless: true, rest: 2 * time.Second} }

// play runs the lanes side by side.
func (w *world) play(lanes ...lane) {
	w.t.Helper()
	ctx, abort := context.WithCancel(w.t.Context())
	defer abort()
	more, enough := context.WithCancel(ctx)
	var finite, endless sync.WaitGroup
	for _, l := range lanes {
		r, group := w.random(), &finite
		if l.endless {
			group = &endless
		}
		group.Go(func() {
			if err := w.playLane(ctx, more, l, r); err != nil && ctx.Err() == nil {
				w.t.Error(err)
				abort()
			}
		})
	}
	finite.Wait()
	enough()
	endless.Wait()
	if w.t.Failed() {
		w.t.FailNow()
	}
}

// playLane starts disturbances until more ends, and lets the last one finish.
func (w *world) playLane(ctx, more context.Context, l lane, r *rand.Rand) error {
	for again := true; again; again = l.endless {
		for _, d := range shuffle(r, l.deck) {
			own := rand.New(rand.NewPCG(r.Uint64(), 0))
			if !backoff.Sleep(more, between(r, 0, l.rest)) {
				return nil
			}
			w.note("%s", d.name)
			if err := d.strike(ctx, w, own); err != nil {
				return errors.Join(errors.New(d.name+" went wrong"), err)
			}
			w.mu.Lock()
			w.played[d.name]++
			w.mu.Unlock()
		}
	}
	return nil
}

// streamJobs gives each set bursts of up to twice its cap, each once the one before has started. With
// the chance of lull, a set then gets no job for a while and scales down. The channel is closed once ctx
// has ended and the last job has been queued.
func (w *world) streamJobs(ctx context.Context, lull float64) <-chan struct{} {
	var feeders sync.WaitGroup
	for _, s := range w.sets() {
		r := w.random()
		feeders.Go(func() {
			for s.burst(ctx, r, 1+r.IntN(2*s.limit)) {
				if r.Float64() < lull {
					backoff.Sleep(ctx, between(r, time.Second, 3*time.Second))
				}
			}
		})
	}
	done := make(chan struct{})
	go func() { feeders.Wait(); close(done) }()
	return done
}

// burst queues n jobs, and reports whether they all started before ctx ended.
func (s *set) burst(ctx context.Context, r *rand.Rand, n int) bool {
	gh := s.site.GitHub
	var ids []githubsim.JobID
	for range n {
		// Most jobs are over before the provider hears of them, and some outlast a disturbance.
		duration := between(r, 0, time.Second)
		if r.IntN(8) == 0 {
			duration = between(r, 2*time.Second, 8*time.Second)
		}
		spec := s.origin(r)
		spec.Scope, spec.Labels, spec.Duration = s.site.Scope, []string{s.name}, duration
		// Unique names would show as growth if they reached a metric.
		spec.Name, spec.Workflow = unique(r, "job"), unique(r, "workflow")
		ids = append(ids, gh.Queue(spec))
	}
	for len(ids) > 0 {
		if !backoff.Sleep(ctx, 100*time.Millisecond) {
			return false
		}
		ids = slices.DeleteFunc(ids, func(id githubsim.JobID) bool { return !gh.Job(id).StartedAt.IsZero() })
	}
	return true
}
