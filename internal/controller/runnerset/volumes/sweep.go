package volumes

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
)

// This file decides what becomes of each claim.

const (
	// keptGenerations leaves one to fall back on.
	keptGenerations = 2
	// verdictWait is how long a volume waits for GitHub's word on its job.
	verdictWait = 10 * time.Minute
)

// A sweep is what to do with a set's claims.
type sweep struct {
	// generations are those that may be cloned, the latest first.
	generations []claim
	discards    []discard
	spoil       []claim
	// publish is nil unless a volume is to be the next generation.
	publish *publication
	// wake is when a claim's wait ends, or zero.
	wake time.Time
}

// A discard has no refusal if the claim is not a job's.
type discard struct {
	claim
	no *refusal
}

type publication struct{ before, after claim }

// plan takes the set's claims as they were at listedAt, without those that are being deleted.
func (s *state) plan(claims []claim, listedAt, now time.Time) (p sweep) {
	sources := map[string]bool{}
	for _, c := range claims {
		if !c.bound() && c.Spec.DataSource != nil {
			sources[c.Spec.DataSource.Name] = true
		}
	}
	// The parent of a full generation is nearly full, so it goes too.
	full := slices.ContainsFunc(claims, func(c claim) bool { return c.Name == s.full })
	// Each generation holds more work than the one before.
	claims = slices.SortedFunc(slices.Values(claims), func(a, b claim) int { return cmp.Compare(b.work(), a.work()) })
	for _, c := range claims {
		switch {
		case !c.published():
		case !c.bound() || s.purging() || full || s.condemned[c.Name] || !s.usable(c, now):
			p.discards = append(p.discards, discard{claim: c})
		case len(p.generations) < keptGenerations:
			p.generations = append(p.generations, c)
		case !sources[c.Name]:
			p.discards = append(p.discards, discard{claim: c})
		}
	}
	for _, c := range claims {
		if !c.published() {
			s.planRunner(&p, c, now)
		}
	}
	s.forget(claims, listedAt, now)
	return p
}

func (s *state) planRunner(p *sweep, c claim, now time.Time) {
	r := s.runners[c.runner()]
	switch {
	case r == nil || !r.hasClaim():
		// What a crash leaves is not worth the doubt.
		p.discards = append(p.discards, discard{claim: c})
	case !r.goneAt.IsZero():
		s.planEnded(p, c, r, now)
	case !r.seen && !now.Before(r.since.Add(s.podWait())):
		delete(s.runners, c.runner())
		p.discards = append(p.discards, discard{claim: c})
	case s.purging() && c.epoch() != spoilt:
		// A kubelet that restarts does not take up a claim that is being deleted, so a pod keeps its own.
		r.epoch = spoilt
		p.spoil = append(p.spoil, c)
	default:
		r.epoch = cmp.Or(c.epoch(), spoilt)
	}
}

// planEnded deals with the volume of a runner whose pod has gone.
func (s *state) planEnded(p *sweep, c claim, r *runner, now time.Time) {
	deadline := r.goneAt.Add(s.newsWait())
	var no *refusal
	if r.job.RunID != 0 {
		deadline, no = r.goneAt.Add(verdictWait), s.refusalOf(c, r, now)
	}
	switch {
	case no != nil || !r.mounted || !c.bound():
		p.discards = append(p.discards, discard{c, no})
	case r.verdict.took > 0:
		p.offer(c, c.asGeneration(r.job, r.verdict.took, now))
	case now.Before(deadline):
		p.wake = sooner(p.wake, deadline)
	case r.job.RunID == 0:
		p.discards = append(p.discards, discard{claim: c})
	default:
		no = refuse(v1alpha1.DiscardUnverified, "GitHub did not show the job's end within %s", verdictWait)
		p.discards = append(p.discards, discard{c, no})
	}
}

// podWait is how long a claim waits for its pod to be created.
func (s *state) podWait() time.Duration { return 6 * s.timing.Grace }

// newsWait is how long after a pod has gone GitHub may first tell of its job.
func (s *state) newsWait() time.Duration { return 3 * s.timing.Resync }

func (s *state) refusalOf(c claim, r *runner, now time.Time) *refusal {
	if s.purging() || !s.usable(c, now) {
		return refuse(v1alpha1.DiscardReset, "the cache was emptied while the runner had its volume")
	}
	return cmp.Or(judgeMessage(r.job, r.exitedCleanly, s.Spec.TrustedRepositories), r.verdict.no)
}

// offer publishes the trusted volume with the most work in it, one in each sweep. If the last to end won instead,
// a short job that was cloned before a long build had ended would undo that build.
func (p *sweep) offer(before, after claim) {
	switch {
	case len(p.generations) > 0 && after.work() <= p.generations[0].work():
		no := refuse(v1alpha1.DiscardSuperseded, "a longer job has filled the cache meanwhile")
		p.discards = append(p.discards, discard{before, no})
	case p.publish == nil || after.work() > p.publish.after.work():
		p.publish = &publication{before, after}
	}
}

// forget drops what is known of runners and generations that have gone, and notes the claims that others deleted.
func (s *state) forget(claims []claim, listedAt, now time.Time) {
	listed := map[string]claim{}
	for _, c := range claims {
		listed[c.Name] = c
	}
	maps.DeleteFunc(s.condemned, func(name string, _ bool) bool { return listed[name].PersistentVolumeClaim == nil })
	for name, r := range s.runners {
		c, exists := listed[name+claimSuffix]
		switch {
		case exists && !c.published():
		case r.hasPod():
			// A claim is made before its pod is seen, but may be newer than the list.
			lost := r.hasClaim() && !r.mounted && r.since.Add(claimTimeout).Before(listedAt)
			r.unusable = r.unusable || lost
		case r.seen && (r.job.RunID != 0 || !now.Before(r.goneAt.Add(s.newsWait()))):
			delete(s.runners, name)
		case !r.seen && !now.Before(r.since.Add(s.podWait())):
			delete(s.runners, name)
		}
	}
}

// forgetUnlisted takes the place of forget while claims cannot be listed. It drops the runners that never had one.
func (s *state) forgetUnlisted(now time.Time) {
	maps.DeleteFunc(s.runners, func(_ string, r *runner) bool {
		over := now.Sub(cmp.Or(r.goneAt, r.since)) > max(s.newsWait(), s.podWait())
		return over && !r.hasClaim() && !r.hasPod()
	})
}

// nextQuestion returns the job to ask GitHub about, or nil and when there may be one.
// The one that ended last comes first, since it is the most likely to be published.
func (s *state) nextQuestion(now time.Time) (next *runner, wake time.Time) {
	for _, r := range s.runners {
		open := r.hasClaim() && !r.goneAt.IsZero() && r.job.RunID != 0 && r.verdict == verdict{}
		switch {
		case !open || !s.enabled() || judgeMessage(r.job, r.exitedCleanly, s.Spec.TrustedRepositories) != nil:
		case now.Before(r.askAt):
			wake = sooner(wake, r.askAt)
		case next == nil || r.goneAt.After(next.goneAt):
			next = r
		}
	}
	return next, wake
}

// answer takes GitHub's answer about a runner's job.
func (s *state) answer(r *runner, v verdict, err error, now time.Time) {
	switch {
	case github.Denied(err):
		s.verifyErr, v = errCannotRead, verdict{no: refuse(v1alpha1.DiscardUnverified, "%v", errCannotRead)}
	case v.took > 0:
		s.verifyErr = nil
	}
	// The pause doubles, since a job that GitHub is slow to end may be one that it has lost.
	r.askAt = now.Add(max(now.Sub(r.goneAt), s.timing.Grace/5))
	r.verdict = cmp.Or(r.verdict, v)
	s.changed = s.changed || v != verdict{}
}
