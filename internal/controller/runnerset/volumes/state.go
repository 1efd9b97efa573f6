package volumes

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/metrics"
	"github.com/provider-gha/provider-gha/internal/podspec"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

const (
	defaultMaxAge  = 7 * 24 * time.Hour
	defaultMaxWait = time.Minute
)

// Settings are what a set wants of its cache.
type Settings struct {
	// Spec is nil if the set has no cache, or is being deleted.
	Spec *v1alpha1.RunnerSetCache
	// Reset is the value of the ScaleSet's v1alpha1.AnnotationCacheReset.
	Reset string
	// ExposedTo names a RunnerSet of the namespace whose jobs can create pods, if there is one.
	ExposedTo string
	// User is the runner's, if the template names one. Another could not write to its directories.
	User string
	// StartupTimeout is how long the fleet gives a pod to start, or zero for ever.
	StartupTimeout time.Duration
}

// enabled reports whether runners get volumes.
func (s Settings) enabled() bool {
	return s.Spec != nil && len(s.Spec.TrustedRepositories) > 0 && s.ExposedTo == ""
}

// epoch changes with everything after which no earlier volume may be used.
func (s Settings) epoch() string {
	if !s.enabled() {
		return "off"
	}
	parts := []string{s.Reset, s.Spec.Size.String(), s.Spec.StorageClassName, s.User}
	return names.Hash(append(parts, s.Spec.TrustedRepositories...)...)
}

func (s Settings) maxWait() time.Duration {
	if s.Spec == nil {
		return defaultMaxWait
	}
	return s.Spec.MaxWait.Or(defaultMaxWait)
}

// usable reports whether a claim may be cloned or published.
func (s Settings) usable(c claim, now time.Time) bool {
	if !s.enabled() || c.epoch() != s.epoch() {
		return false
	}
	first, maxAge := c.time(annotationFirstPublished), s.Spec.MaxAge.Or(defaultMaxAge)
	return first.IsZero() || maxAge == 0 || now.Before(first.Add(maxAge))
}

// A state is what is known of one set's cache. Its methods do no I/O and read no clock.
type state struct {
	Settings
	timing   fleet.Timing
	counters *metrics.Cache
	status   v1alpha1.CacheStatus

	runners map[string]*runner
	// latest is nil while the cache is empty, and until listed is true.
	latest *generation
	listed bool
	// condemned are the generations that are full, or that cannot be cloned. full is the latest that is full.
	condemned map[string]bool
	full      string
	// exposures counts the times that jobs could reach the volumes, and purged how many of them have been dealt with.
	exposures, purged int
	// changed is true if a sweep has something new to look at.
	changed bool

	// clones and blanks space out the tries at volumes with and without a source.
	clones, blanks breaker
	// These are the faults that CacheReady reports. Each is nil once its step has worked again.
	sweepErr, claimErr, verifyErr, fullErr error
}

// A generation is a published claim, with the nodes that can reach it. Those are nil for all.
type generation struct {
	claim
	nodes *corev1.NodeSelector
}

// A runner is what is known of one runner, its volume and its job.
type runner struct {
	volume podspec.CacheVolume
	// since is when its claim was asked for, or its pod first seen.
	since time.Time
	// epoch is its claim's, or empty if that has not been seen.
	epoch string

	// seen is true once its pod has been. goneAt is when that went.
	seen   bool
	goneAt time.Time
	// waitingSince is when the pod was first seen without a scheduling gate.
	waitingSince time.Time
	// These are what the pod last showed.
	scheduled, mounted, ending, exitedCleanly bool
	// unusable is true if the runner must not take a job.
	unusable bool

	// job has no RunID until GitHub has said which job the runner took.
	job     v1alpha1.JobEvent
	verdict verdict
	// askAt is the earliest time for the next question to GitHub.
	askAt time.Time
}

func (r *runner) hasClaim() bool { return r.volume.Source != v1alpha1.CacheSourceNone }
func (r *runner) cloned() bool   { return r.hasClaim() && r.volume.Source != v1alpha1.CacheSourceEmpty }
func (r *runner) hasPod() bool   { return r.seen && r.goneAt.IsZero() }

func (s *state) apply(settings Settings) {
	if settings.ExposedTo != "" {
		s.expose()
	}
	if settings.epoch() != s.epoch() {
		s.changed, s.clones, s.blanks = true, breaker{}, breaker{}
		s.claimErr, s.verifyErr, s.fullErr = nil, nil, nil
	}
	s.Settings = settings
}

// expose has every volume given up, because a job may have mounted it.
func (s *state) expose() {
	if s.ExposedTo == "" {
		s.exposures++
		s.changed = true
	}
}

func (s *state) purging() bool { return s.purged != s.exposures }

// source returns the generation that a new volume is cloned from, or nil.
func (s *state) source(now time.Time) *generation {
	if s.latest == nil || s.purging() || s.condemned[s.latest.Name] || !s.usable(s.latest.claim, now) {
		return nil
	}
	return s.latest
}

func (s *state) seePod(pod *corev1.Pod, gone bool, now time.Time) {
	r := s.runners[pod.Name]
	run, _ := strconv.ParseInt(pod.Annotations[v1alpha1.AnnotationRunID], 10, 64) // Without it the run is unknown.
	job := v1alpha1.JobEvent{
		Runner: pod.Name, RunID: run, Repository: pod.Annotations[v1alpha1.AnnotationRepository],
		WorkflowRef: pod.Annotations[v1alpha1.AnnotationWorkflowRef],
	}
	if r == nil {
		// An earlier process has counted the job, if there is one.
		r = &runner{since: now, job: job}
		s.runners[pod.Name] = r
	}
	r.seen, r.volume.Source = true, pod.Annotations[v1alpha1.AnnotationCacheSource]
	s.hear(job)
	if len(pod.Spec.SchedulingGates) == 0 {
		r.waitingSince = cmp.Or(r.waitingSince, now)
	}
	r.scheduled, r.exitedCleanly = pod.Spec.NodeName != "", exitedCleanly(pod)
	r.ending = pod.DeletionTimestamp != nil || fleet.Ended(pod)
	r.mounted = r.mounted || mounted(pod)
	s.watchStart(r, pod, now)
	if gone {
		r.goneAt, s.changed = cmp.Or(r.goneAt, now), true
	}
}

// hear takes news of a job. A runner takes only one, so news of a second makes both doubtful.
func (s *state) hear(job v1alpha1.JobEvent) {
	r := s.runners[job.Runner]
	switch {
	case r == nil || job.RunID == 0:
	case r.job.RunID == 0:
		r.job = job
		s.changed = s.changed || !r.goneAt.IsZero()
		s.counters.CountJob(r.cloned())
		if r.cloned() {
			s.status.Hits++
		} else {
			s.status.Misses++
		}
	case r.job.RunID != job.RunID:
		r.verdict = verdict{no: refuse(v1alpha1.DiscardUnverified, "the runner was said to have jobs of two runs")}
	default:
		r.job.Result = cmp.Or(job.Result, r.job.Result)
	}
}

// mounted reports whether the kubelet has got past the pod's volumes.
func mounted(pod *corev1.Pod) bool {
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if c.State.Running != nil || c.ContainerID != "" || podspec.CannotPull(c) {
			return true
		}
	}
	return exitedCleanly(pod) || slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReadyToStartContainers && c.Status == corev1.ConditionTrue
	})
}

func exitedCleanly(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool {
		return c.Name == podspec.RunnerContainer && c.State.Terminated != nil && c.State.Terminated.ExitCode == 0
	})
}
