package fleet

import (
	"cmp"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// maxCount is more jobs than a scale set can have, and few enough that no sum of counts overflows.
const maxCount = 1_000_000

// jobEvidence is what is known of a runner's one job.
type jobEvidence struct {
	// taken is true once a message, the pod's label, a look-up or a refused removal has shown a job. It stays true.
	taken bool
	// event describes the job, if a message has.
	event v1alpha1.JobEvent
	// reportedDone is true once a message has said that the job ended. Reports repeat, so only the first counts.
	reportedDone bool
	// doneAt is when the job was found to be over. A refused removal disproves that, and clears it.
	doneAt time.Time
	// refusedAt is when GitHub last refused to remove the runner because of its job.
	refusedAt time.Time
}

// open reports whether the runner took a job that is not known to be over.
func (j *jobEvidence) open() bool { return j.taken && j.doneAt.IsZero() }

// An unreportedJob has lost its runner, and may still be in GitHub's counts. It is no demand, since GitHub gives no
// job to a second runner. GitHub reports a normal end with the next poll, and a killed runner's after ten minutes.
type unreportedJob struct {
	set   int64
	until time.Time
}

// Hear takes a Listener's report. Counts and events arrive together, or a finished job would be seen
// as demand that has lost its runner.
func (f *Fleet) Hear(report *v1alpha1.ListenerReport, now time.Time) {
	if report.Statistics != nil {
		// The last counts of a replaced scale set serve until the Listener reports on it as retiring.
		if f.stats != nil && f.stats.ScaleSetID != report.Statistics.ScaleSetID {
			replaced := f.stats.ScaleSetID
			f.retiringStats[replaced] = cmp.Or(f.retiringStats[replaced], f.stats)
		}
		f.stats = clamped(*report.Statistics)
	}
	f.hearJobs(report.Jobs, now)
}

// HearRetiring takes the Listener's report on a scale set that was replaced.
func (f *Fleet) HearRetiring(report *v1alpha1.ListenerReport, now time.Time) {
	if report.Statistics != nil {
		f.retiringStats[report.Statistics.ScaleSetID] = clamped(*report.Statistics)
	}
	f.hearJobs(report.Jobs, now)
}

// clamped bounds the counts, since a dedicated listener with a tenant's image can report anything.
func clamped(s v1alpha1.Statistics) *v1alpha1.Statistics {
	for _, n := range []*int32{&s.AssignedJobs, &s.RunningJobs, &s.RegisteredRunners, &s.BusyRunners, &s.IdleRunners} {
		*n = min(max(*n, 0), maxCount)
	}
	return &s
}

func (f *Fleet) hearJobs(events []v1alpha1.JobEvent, now time.Time) {
	for _, event := range events {
		if e := f.exits[event.Runner]; e != nil {
			e.explained = true
			f.booting.succeed(e.born)
			f.trial.passed = f.trial.passed || f.isCandidate(e.templateHash)
		}
		if event.Completed {
			delete(f.unreported, event.Runner)
			delete(f.exits, event.Runner)
		}
		r := f.byName[event.Runner]
		switch {
		case r == nil || r.job.reportedDone:
		case event.Completed:
			r.job.reportedDone, r.job.doneAt = true, now
			f.tookJob(r, now)
		case r.job.event != event:
			r.job.event, r.calls.markAt = event, time.Time{}
			f.tookJob(r, now)
		}
	}
}

// tookJob takes proof that r has or had a job.
func (f *Fleet) tookJob(r *runner, now time.Time) {
	if !r.job.taken {
		f.jobDelivered()
	}
	r.job.taken = true
	if r.lookUps.status == listedOffline {
		f.connections.distrustStatus()
	}
	if f.current(r) {
		f.booting.succeed(r.born)
		f.connections.offlineSince = time.Time{}
	}
	switch {
	case r.state == v1alpha1.RunnerLaunching:
		// The message has overtaken the pod. The runner becomes Busy once that is known.
	case !r.outOfService() || r.live(now) && r.registration != registrationGone:
		// This also returns a Retiring runner to service.
		f.transition(r, r.serviceState(), "")
	case r.job.open() && !r.removed(now):
		f.expectReport(r, now)
	}
}

// expectReport notes that GitHub may still count the job of a runner that has gone.
func (f *Fleet) expectReport(r *runner, now time.Time) {
	wait := max(3*f.timing.Resync, 2*retryPolicy.Max)
	f.unreported[r.name] = unreportedJob{set: r.set, until: now.Add(wait)}
}

// countsOf returns GitHub's latest counts for a scale set, or nil.
func (f *Fleet) countsOf(set int64) *v1alpha1.Statistics {
	retiring := f.retiringStats[set]
	if f.stats != nil && f.stats.ScaleSetID == set && (retiring == nil || set == f.in.ScaleSetID) {
		return f.stats
	}
	return retiring
}

// freshCountsOf is like countsOf, but returns nil while the counts may be out of date.
func (f *Fleet) freshCountsOf(set int64) *v1alpha1.Statistics {
	if !f.in.Listening {
		return nil
	}
	return f.countsOf(set)
}
