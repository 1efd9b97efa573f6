// Package records keeps what became of one RunnerSet's jobs: a record of each, the list of lost ones, and what
// their pods requested. It does no I/O and reads no clock, and has no say in what happens to a runner.
//
// A job's story comes from two sides, in any order: GitHub's messages say which job a runner had and how it ended,
// and the pods say what the cluster did. cause.go reads the pods, and verdict.go puts the two together.
package records

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

// A Ledger follows the jobs of one RunnerSet. It is not safe for concurrent use.
type Ledger struct {
	base names.Base
	// resync is how old GitHub's news can be.
	resync  time.Duration
	runners map[string]*runner
	// closed are the runners whose job is recorded, with when they were last heard of. A Listener repeats its events.
	closed map[string]time.Time
	// heardAt is when the Listener last reported, or zero.
	heardAt  time.Time
	waiting  []v1alpha1.WaitingJob
	bookedAt time.Time

	// Lost is the list of lost jobs.
	Lost LostList
}

// A runner is what is known of one runner and its job.
type runner struct {
	name string
	// job is the sum of the messages and the pod's annotations. taken is true once any of them has shown a job.
	job   v1alpha1.JobEvent
	taken bool
	// heardAt is when GitHub first told of the job, and completedAt when it told of its end.
	heardAt, completedAt time.Time
	recorded             bool

	own     pod
	jobPods map[string]*pod
	// revision is the template's hash, and runningAt when the runner was first seen to run.
	revision  string
	runningAt time.Time
	// killed is true if the runner's process did not end in an orderly way.
	killed bool
	// busyAt is when a job was first known of.
	busyAt time.Time
}

// A pod is what is known of a runner's pod or a job pod.
type pod struct {
	seen, gone bool
	// final is true once the status can say nothing new.
	final bool
	node  string
	harm  harm
	// endedAt is when its work was seen to be over, and deadline the end of its grace period.
	endedAt, deadline time.Time

	requests Requests
	// bookedUntil is how far its requests are counted. It is zero until the pod has a node.
	bookedUntil time.Time
}

// New returns a Ledger that carries on from a stored list of lost jobs.
func New(base names.Base, t fleet.Timing, stored []v1alpha1.LostJob) *Ledger {
	return &Ledger{
		base: base, resync: t.Resync, runners: map[string]*runner{}, closed: map[string]time.Time{},
		Lost: LostList{jobs: slices.Clone(stored)},
	}
}

func (l *Ledger) runner(name string) *runner {
	r := l.runners[name]
	if r == nil {
		_, closed := l.closed[name]
		r = &runner{name: name, recorded: closed || l.Lost.Has(name)}
		l.runners[name] = r
	}
	return r
}

// SeePod takes a state of a runner's pod.
func (l *Ledger) SeePod(p *corev1.Pod, gone bool, now time.Time) {
	if !l.base.HasRunner(p.Name) {
		return
	}
	r := l.runner(p.Name)
	r.revision = p.Labels[v1alpha1.LabelRevision]
	if p.Labels[v1alpha1.LabelBusy] == "true" {
		r.taken, r.busyAt = true, cmp.Or(r.busyAt, now)
		r.job = merged(r.job, annotatedJob(p))
	}
	if p.Status.Phase == corev1.PodRunning {
		r.runningAt = cmp.Or(r.runningAt, now)
	}

	h := runnerHarm(p)
	if gone && !fleet.Ended(p) {
		h = cmp.Or(h, deleted)
	}
	// Whatever begins after the end of the runner or its job has cost no job. The provider's own deletion is such.
	stillAtWork := r.own.endedAt.IsZero() && r.completedAt.IsZero()
	unexplained := r.own.harm.cause == "" || r.own.harm.cause == v1alpha1.LossCrashed
	if stillAtWork || h.toldLate && unexplained {
		r.own.suffer(h, now)
	}
	if r.own.endedAt.IsZero() {
		r.killed = wasKilled(p, gone)
	}
	r.own.see(p, gone, fleet.Ended(p), now)
}

func wasKilled(p *corev1.Pod, gone bool) bool {
	exit := runnerExit(p)
	if exit == nil {
		return gone || p.Status.Phase == corev1.PodFailed
	}
	return exit.ExitCode != 0
}

// SeeJobPod takes a state of a pod that the container hooks made for a runner.
func (l *Ledger) SeeJobPod(runnerName string, p *corev1.Pod, gone bool, now time.Time) {
	r := l.runners[runnerName]
	if r == nil {
		return
	}
	if r.jobPods == nil {
		r.jobPods = map[string]*pod{}
	}
	known := cmp.Or(r.jobPods[p.Name], &pod{})
	r.jobPods[p.Name] = known
	// Only a node can recover. Other harm stays, also once the hooks' deletion has changed the status.
	if known.harm.cause == "" || known.harm.cause == v1alpha1.LossNodeLost && p.DeletionTimestamp == nil {
		h := jobPodHarm(p)
		if r.completedAt.IsZero() || h.toldLate {
			known.suffer(h, now)
		}
	}
	known.see(p, gone, false, now)
}

func (p *pod) suffer(h harm, now time.Time) {
	if h.cause != "" {
		h.at = cmp.Or(h.at, p.harm.at, now)
	}
	p.harm = h
}

func (p *pod) see(state *corev1.Pod, gone, ended bool, now time.Time) {
	p.seen, p.gone, p.node = true, gone, state.Spec.NodeName
	p.final = gone || state.Status.Phase == corev1.PodSucceeded || state.Status.Phase == corev1.PodFailed
	if state.DeletionTimestamp != nil {
		p.deadline = state.DeletionTimestamp.Time
	}
	if ended || p.final {
		p.endedAt = cmp.Or(p.endedAt, now)
	}
	if p.node != "" && p.bookedUntil.IsZero() {
		p.requests, p.bookedUntil = requestsOf(state), now
	}
}

func annotatedJob(p *corev1.Pod) v1alpha1.JobEvent {
	run, _ := strconv.ParseInt(p.Annotations[v1alpha1.AnnotationRunID], 10, 64) // Without it the run is unknown.
	return v1alpha1.JobEvent{
		Repository:  p.Annotations[v1alpha1.AnnotationRepository],
		WorkflowRef: p.Annotations[v1alpha1.AnnotationWorkflowRef],
		JobName:     p.Annotations[v1alpha1.AnnotationJobName],
		RunID:       run,
	}
}

// merged returns first, with what it lacks taken from second. A tenant may have written either, so texts are bounded.
func merged(first, second v1alpha1.JobEvent) v1alpha1.JobEvent {
	return v1alpha1.JobEvent{
		Completed:      first.Completed || second.Completed,
		Repository:     clip(cmp.Or(first.Repository, second.Repository)),
		WorkflowRef:    clip(cmp.Or(first.WorkflowRef, second.WorkflowRef)),
		JobName:        clip(cmp.Or(first.JobName, second.JobName)),
		Result:         clip(cmp.Or(first.Result, second.Result)),
		RunID:          cmp.Or(first.RunID, second.RunID),
		StartedAt:      cmp.Or(first.StartedAt, second.StartedAt),
		QueueMillis:    cmp.Or(first.QueueMillis, second.QueueMillis),
		StartupMillis:  cmp.Or(first.StartupMillis, second.StartupMillis),
		DurationMillis: cmp.Or(first.DurationMillis, second.DurationMillis),
	}
}

// Hear takes a Listener's status, which is stale if a later one has been heard.
func (l *Ledger) Hear(status *v1alpha1.ListenerStatus, stale bool, now time.Time) {
	var waiting []v1alpha1.WaitingJob
	for _, report := range append(slices.Collect(maps.Values(status.Retiring)), status.ListenerReport) {
		waiting = append(waiting, report.WaitingJobs...)
		for _, event := range report.Jobs {
			l.hearJob(event, now)
		}
	}
	if stale {
		return
	}
	l.waiting, l.heardAt = waiting, now
	// An event that has left the status can still come once more, in an older copy of it.
	maps.DeleteFunc(l.closed, func(_ string, at time.Time) bool { return now.Sub(at) > l.resync })
}

func (l *Ledger) hearJob(event v1alpha1.JobEvent, now time.Time) {
	_, closed := l.closed[event.Runner]
	known := l.runners[event.Runner] != nil
	// The first report also holds jobs that an earlier process has recorded. Their pods are gone.
	recordedBefore := l.heardAt.IsZero() && event.Completed && !l.Lost.Has(event.Runner)
	if !known && (closed || recordedBefore) {
		l.closed[event.Runner] = now
		return
	}
	if !known && !l.base.HasRunner(event.Runner) {
		return
	}
	r := l.runner(event.Runner)
	r.job, r.taken = merged(event, r.job), true
	r.heardAt, r.busyAt = cmp.Or(r.heardAt, now), cmp.Or(r.busyAt, now)
	if event.Completed {
		r.completedAt = cmp.Or(r.completedAt, now)
	}
}

// Runs returns the workflow runs that have jobs here, oldest first.
func (l *Ledger) Runs() []v1alpha1.ActiveRun {
	byID := map[int64]v1alpha1.ActiveRun{}
	count := func(id int64, repository string, waiting, running int32) {
		run := byID[id]
		byID[id] = v1alpha1.ActiveRun{
			RunID: id, Repository: clip(repository), Waiting: run.Waiting + waiting, Running: run.Running + running,
		}
	}
	for _, job := range l.waiting {
		count(job.RunID, job.Repository, 1, 0)
	}
	for _, r := range l.runners {
		if r.taken && r.own.seen && r.own.endedAt.IsZero() && !r.job.Completed {
			count(r.job.RunID, r.job.Repository, 0, 1)
		}
	}
	delete(byID, 0)
	runs := slices.SortedFunc(maps.Values(byID), func(a, b v1alpha1.ActiveRun) int { return cmp.Compare(a.RunID, b.RunID) })
	return runs[:min(len(runs), v1alpha1.MaxActiveRuns)]
}

// ConnectedRunner names a runner of this template that has a job or has had the time to connect, or returns "".
func (l *Ledger) ConnectedRunner(revision string, now time.Time) string {
	for _, r := range l.runners {
		running := !r.runningAt.IsZero() && r.own.endedAt.IsZero() && !r.job.Completed
		if running && r.revision == revision && (r.taken || now.Sub(r.runningAt) > 3*l.resync) {
			return r.name
		}
	}
	return ""
}
