package volumes

import (
	"cmp"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

// This file keeps a cache from holding up jobs: it decides which runners get a volume, and gives up on those whose
// volume does not come.

const (
	// mountWaits, times maxWait, is how long a pod on a node may take to start. A kubelet may not tell a volume that
	// hangs from an image that is slow to pull.
	mountWaits = 5
	// condemnAfter is the number of failures in a row after which the fault is put down to the generation.
	condemnAfter = 3
	longestPause = time.Hour
)

var (
	errEmpty = fault.New(v1alpha1.ReasonCacheEmpty,
		"runners start empty until a job succeeds on the default branch of a trusted repository")
	errNoTrustedRepository = fault.New(v1alpha1.ReasonNoTrustedRepository, "runners get no cache, because the set serves "+
		"several repositories and none may fill it: list those whose default branch may in cache.trustedRepositories")
	errFull = fault.New(v1alpha1.ReasonCacheFull, "the cache was %d%% full, so it has been emptied: "+
		"raise cache.size if that happens often", podspec.CacheFullPercent)
	errCheckFailed = fault.New(v1alpha1.ReasonContainerCannotStart, "runners start without a cache, because the init "+
		"container that checks its volume failed: give the runner's image a shell named sh")
)

func lateError(wait time.Duration) error {
	return fault.New(v1alpha1.ReasonVolumeTimeout, "runners start without a cache, because a volume or a node beside it "+
		"was not ready within %s: see the events of the namespace's PersistentVolumeClaims, check that the storage class "+
		"can clone, or raise cache.maxWait", wait)
}

// A breaker stops volumes after a failure. Then it lets one runner try at a time, after ever longer pauses.
type breaker struct {
	err             error
	failures        int
	failedAt, until time.Time
}

func (s *state) breakerFor(cloned bool) *breaker {
	if cloned {
		return &s.clones
	}
	return &s.blanks
}

// grant decides what a new runner gets, and notes it. It returns the generation to clone, or nil.
func (s *state) grant(name string, now time.Time) (*runner, *generation) {
	r := &runner{since: now, epoch: s.epoch(), volume: podspec.CacheVolume{Source: v1alpha1.CacheSourceNone}}
	s.runners[name] = r
	source := s.source(now)
	b := s.breakerFor(source != nil)
	// While claims cannot be listed, a new one could not be deleted.
	if !s.enabled() || s.purging() || s.sweepErr != nil || now.Before(b.until) {
		return r, nil
	}
	if b.failures > 0 {
		b.until = now.Add(mountWaits * s.maxWait())
	}
	r.volume = podspec.CacheVolume{Source: v1alpha1.CacheSourceEmpty, ClaimName: name + claimSuffix}
	if source != nil {
		r.volume.Source, r.volume.Nodes = source.Name, source.nodes
	}
	return r, source
}

// fail gives up on a runner's volume. Runners that were launched together count as one failure.
func (s *state) fail(r *runner, err error, now time.Time) {
	r.unusable = true
	b := s.breakerFor(r.cloned())
	if r.since.Before(b.failedAt) {
		return
	}
	b.failures++
	b.err, b.failedAt = err, now
	b.until = now.Add(min(s.maxWait()<<min(b.failures, 10), longestPause))
	if r.cloned() && b.failures%condemnAfter == 0 {
		s.condemned[r.volume.Source], s.changed = true, true
	}
}

// watchStart learns from a pod whether its volume works.
func (s *state) watchStart(r *runner, pod *corev1.Pod, now time.Time) {
	if !r.hasClaim() || r.unusable {
		return
	}
	failed, full := podspec.CacheCheckFailed(pod)
	b := s.breakerFor(r.cloned())
	switch {
	case full:
		r.unusable, s.full, s.fullErr = true, r.volume.Source, errFull
		s.condemned[r.volume.Source], s.changed = true, true
	case failed && pod.DeletionTimestamp == nil:
		s.fail(r, errCheckFailed, now)
	case pod.Status.Phase == corev1.PodRunning && !r.since.Before(b.failedAt):
		*b = breaker{}
	}
}

// review returns the runners that the fleet should replace, and when to look again.
func (s *state) review(now time.Time) (out fleet.Caches, wake time.Time) {
	out = fleet.Caches{Unusable: sets.New[string](), Outdated: sets.New[string]()}
	wanted, source := v1alpha1.CacheSourceEmpty, s.source(now)
	if source != nil {
		wanted = source.Name
	}
	epoch := s.epoch()
	trouble := cmp.Or(s.sweepErr, s.claimErr, s.breakerFor(source != nil).err)
	successorsGetVolumes := s.enabled() && s.listed && !s.purging() && trouble == nil
	for name, r := range s.runners {
		if !r.hasPod() {
			continue
		}
		wake = sooner(wake, s.checkDeadline(r, now))
		// The runners of a cache that was removed go with their template.
		reset := s.Spec != nil && r.hasClaim() && (s.purging() || r.epoch != "" && r.epoch != epoch)
		switch {
		case r.unusable || reset:
			out.Unusable.Insert(name)
		case successorsGetVolumes && r.volume.Source != wanted:
			out.Outdated.Insert(name)
		}
	}
	return out, wake
}

// checkDeadline gives up on a runner that has waited too long. It returns the deadline if that is yet to come.
func (s *state) checkDeadline(r *runner, now time.Time) time.Time {
	if !r.hasClaim() || r.mounted || r.ending || r.unusable || r.waitingSince.IsZero() {
		return time.Time{}
	}
	// The scheduler binds a pod only after its volumes.
	wait := s.maxWait()
	if r.scheduled {
		wait *= mountWaits
	}
	if s.StartupTimeout > 0 {
		// If the fleet gave up first, nothing would keep the successor from getting a volume that hangs too.
		wait = min(wait, s.StartupTimeout*3/4)
	}
	deadline := r.waitingSince.Add(wait)
	if now.Before(deadline) {
		return deadline
	}
	s.fail(r, lateError(wait), now)
	return time.Time{}
}

// problem returns why a runner may start empty, or nil.
func (s *state) problem(now time.Time) error {
	switch {
	case s.ExposedTo != "":
		return fault.New(v1alpha1.ReasonNotAllowed, "runners get no cache, because the jobs of RunnerSet %q can create "+
			"pods in this namespace, and so could change it: move one of the two sets", s.ExposedTo)
	case !s.enabled():
		return errNoTrustedRepository
	case s.source(now) == nil:
		return cmp.Or[error](s.sweepErr, s.claimErr, s.blanks.err, s.verifyErr, s.fullErr, s.clones.err, errEmpty)
	}
	return cmp.Or(s.sweepErr, s.claimErr, s.clones.err, s.verifyErr)
}

// sooner returns the earlier of two times, of which zero means never.
func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
