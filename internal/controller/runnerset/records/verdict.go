package records

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// Results of a record beside GitHub's own.
const (
	ResultLost    = "lost"
	ResultUnknown = "unknown"

	resultSucceeded = "succeeded"
)

// lastNews is how long after a runner's end GitHub may still tell of its job. It gives up on a killed runner
// after about ten minutes.
const lastNews = 15 * time.Minute

// A Record is one job that has ended.
type Record struct {
	// JobEvent has GitHub's result, or ResultLost or ResultUnknown.
	v1alpha1.JobEvent
	// Node is the runner's.
	Node string
	// Lost is set if the result is ResultLost.
	Lost *v1alpha1.LostJob
}

// Input is what a Ledger needs to know of its set.
type Input struct {
	// Rerun is true if lost jobs are to be considered for a re-run.
	Rerun bool
	// Final is true if the set is about to go, so that nothing is worth waiting for.
	Final bool
}

// A Report is what has happened since the last one.
type Report struct {
	Records []Record
	Usage   map[Account]Requests
	// Wake is when to call Advance again if nothing happens before, or zero.
	Wake time.Time
}

// An advance is one run of Advance.
type advance struct {
	*Ledger
	Report
	in  Input
	now time.Time
}

// Advance records the jobs whose story is complete, and books the pods' requests.
func (l *Ledger) Advance(in Input, now time.Time) Report {
	a := &advance{Ledger: l, in: in, now: now}
	// A large set advances many times a second.
	books := in.Final || now.Sub(l.bookedAt) >= time.Second
	if books {
		l.bookedAt = now
	}
	for name, r := range l.runners {
		a.endAtDeadlines(r)
		a.judge(r)
		done := a.doneWith(r)
		if books || done {
			a.book(r)
		}
		if done {
			delete(l.runners, name)
		}
		if done && r.recorded {
			l.closed[name] = now
		}
	}
	slices.SortFunc(a.Records, func(x, y Record) int { return strings.Compare(x.Runner, y.Runner) })
	return a.Report
}

// passed reports whether d has passed since a time that is not zero. If it has yet to, it asks to be woken then.
func (a *advance) passed(since time.Time, d time.Duration) bool {
	due := since.Add(d)
	switch {
	case since.IsZero():
		return false
	case a.in.Final || !a.now.Before(due):
		return true
	case a.Wake.IsZero() || due.Before(a.Wake):
		a.Wake = due
	}
	return false
}

// endAtDeadlines ends the pods whose deletion no node confirms.
func (a *advance) endAtDeadlines(r *runner) {
	end := func(p *pod) {
		if p.endedAt.IsZero() && a.passed(p.deadline, 0) {
			p.endedAt = a.now
		}
	}
	end(&r.own)
	for _, p := range r.jobPods {
		end(p)
	}
}

// judge records a runner's job, unless more news may change the record.
func (a *advance) judge(r *runner) {
	switch {
	case !r.taken:
		return
	case r.recorded && r.job.Result == resultSucceeded && a.Lost.remove(r.name):
		a.record(r, nil) // It got to its end after all, so a second record corrects the first.
		return
	case r.recorded:
		a.Lost.describe(r.name, r.job)
		return
	case r.job.Result == resultSucceeded:
		a.record(r, nil)
		return
	}

	loss := r.loss()
	explained := loss != nil && loss.Cause != v1alpha1.LossCrashed
	// The kubelet tells of an eviction only after it has told of the containers' end.
	toldAll := explained || r.podsFinal()
	patience := 3 * a.resync
	var complete bool
	switch {
	case r.job.Completed:
		complete = toldAll || a.passed(r.completedAt, patience)
	case loss != nil:
		// A killed runner reports nothing. One that exited in good order may have finished its job.
		complete = r.killed && toldAll || a.passed(r.own.endedAt, patience)
	default:
		complete = a.passed(r.own.endedAt, lastNews)
	}
	if complete {
		a.record(r, loss)
	}
}

func (r *runner) podsFinal() bool {
	for _, p := range r.jobPods {
		if !p.final {
			return false
		}
	}
	return r.own.final || !r.own.seen
}

// loss returns the first harm to the job's pods, or nil. A crash counts only if nothing else explains it.
func (r *runner) loss() *v1alpha1.LostJob {
	first, jobPod := &r.own, ""
	if len(r.jobPods) > 0 {
		for _, name := range slices.Sorted(maps.Keys(r.jobPods)) {
			p := r.jobPods[name]
			unexplained := first.harm.cause == "" || first.harm.cause == v1alpha1.LossCrashed
			if p.harm.cause != "" && (unexplained || p.harm.at.Before(first.harm.at)) {
				first, jobPod = p, name
			}
		}
	}
	// A sidecar may have been killed, and have come back, before the job began.
	beforeJob := first.harm.cause == v1alpha1.LossOutOfMemory && !r.killed && first.harm.at.Before(r.job.StartedAt.Time)
	if first.harm.cause == "" || beforeJob {
		return nil
	}
	return &v1alpha1.LostJob{
		Repository: r.job.Repository, WorkflowRef: r.job.WorkflowRef, JobName: r.job.JobName, RunID: r.job.RunID,
		Runner: r.name, JobPod: jobPod, Node: first.node,
		Time: metav1.NewTime(first.harm.at.Truncate(time.Second)), Cause: first.harm.cause, Message: clip(first.harm.message),
	}
}

func (a *advance) record(r *runner, loss *v1alpha1.LostJob) {
	r.recorded = true
	record := Record{JobEvent: r.job, Node: r.own.node, Lost: loss}
	record.Runner, record.Result = r.name, cmp.Or(r.job.Result, ResultUnknown)
	if loss != nil {
		record.Result = ResultLost
		// GitHub's own figure includes the ten minutes for which it waits for a dead runner.
		if !r.job.StartedAt.IsZero() {
			record.DurationMillis = max(loss.Time.Sub(r.job.StartedAt.Time).Milliseconds(), 0)
		}
		if a.in.Rerun {
			loss.Rerun.State = v1alpha1.RerunWaiting
		}
		a.Lost.add(*loss, a.now)
	}
	a.Records = append(a.Records, record)
}

// doneWith reports whether nothing more can be learnt of a runner.
func (a *advance) doneWith(r *runner) bool {
	for _, p := range r.jobPods {
		if p.endedAt.IsZero() && !a.passed(r.own.endedAt, lastNews) {
			return false
		}
	}
	switch {
	case r.own.seen && !r.own.gone:
		return false
	case r.recorded && r.job.Completed:
		return true
	case !r.own.seen:
		return a.passed(r.heardAt, lastNews)
	}
	// The last of an idle runner's time is booked once it is clear that no job had it.
	a.passed(r.own.endedAt, a.resync)
	return a.passed(r.own.endedAt, lastNews)
}
