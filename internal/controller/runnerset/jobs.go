package runnerset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/expiry"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/records"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/rerun"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/object"
	"github.com/provider-gha/provider-gha/internal/metrics"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

// This file turns what packages records and expiry find into log lines, events, metrics and status.

const (
	eventJobLost event.Reason = "JobLost"
	// evidenceWait is how long a lost job's pod is kept while its entry cannot be stored.
	evidenceWait = 5 * time.Second
)

// A jobBook is a set's memory of its jobs.
type jobBook struct {
	counters metrics.Records
	slot     *metrics.Slot
	version  expiry.Watcher

	// The set's lock guards the rest.
	ledger *records.Ledger
	// stored is closed and replaced whenever the status has caught up with the list of lost jobs.
	stored chan struct{}
	// rerunning is true while a worker deals with re-runs, and lookedAt has when it last looked at each run.
	rerunning bool
	lookedAt  map[rerun.RunKey]time.Time
}

func (r *reconciler) newJobBook(rs *v1alpha1.RunnerSet) *jobBook {
	return &jobBook{
		slot: r.Metrics.NewSlot(), stored: make(chan struct{}), lookedAt: map[rerun.RunKey]time.Time{},
		ledger: records.New(names.Base(rs.Name), r.Timing, rs.Status.LostJobs),
	}
}

// A jobStatus is what one reconcile has to say of the jobs.
type jobStatus struct {
	lost     []v1alpha1.LostJob
	revision int
	runs     []v1alpha1.ActiveRun
	version  *v1alpha1.RunnerVersion
}

// recordJobs advances the ledger. The caller holds the set's lock, and starts no removal before this has returned.
func (c *reconcileState) recordJobs(final bool) {
	book := c.set.jobs
	in := records.Input{Rerun: c.owner != nil && c.owner.Spec.RerunLostJobs != nil, Final: final}
	report := book.ledger.Advance(in, time.Now())
	c.wakeAt(report.Wake)
	for account, sum := range report.Usage {
		book.counters.AddUsage(account.Repository, account.Idle, sum.Cores, sum.Bytes, sum.GPUs)
	}
	for _, record := range report.Records {
		c.set.log.Info("A job ended", logFields(record)...)
		if record.Lost != nil {
			book.counters.CountLost(record.Lost.Cause)
			c.Recorder.Event(c.rs, event.Warning(eventJobLost, errors.New(describeLoss(*record.Lost))))
		}
	}
	c.jobs.lost, c.jobs.revision = book.ledger.Lost.Jobs(c.now)
	c.jobs.runs = book.ledger.Runs()
}

// logFields leaves out the times that GitHub did not tell.
func logFields(r records.Record) []any {
	fields := []any{
		"repository", r.Repository, "workflow", r.WorkflowRef, "job", r.JobName, "runId", r.RunID,
		"runner", r.Runner, "node", r.Node, "result", r.Result,
	}
	addSeconds := func(key string, millis int64) {
		if millis > 0 {
			fields = append(fields, key, float64(millis)/1000)
		}
	}
	addSeconds("queueSeconds", r.QueueMillis)
	addSeconds("startupSeconds", r.StartupMillis)
	addSeconds("durationSeconds", r.DurationMillis)
	if r.Lost != nil {
		fields = append(fields, "cause", r.Lost.Cause, "detail", r.Lost.Message)
	}
	if r.Lost != nil && r.Lost.JobPod != "" {
		fields = append(fields, "jobPod", r.Lost.JobPod, "jobPodNode", r.Lost.Node)
	}
	return fields
}

func describeJob(job v1alpha1.LostJob) string {
	if job.RunID == 0 {
		return "The job of runner " + job.Runner
	}
	return fmt.Sprintf("Job %q of run %d in %s", job.JobName, job.RunID, job.Repository)
}

func describeLoss(job v1alpha1.LostJob) string {
	return fmt.Sprintf("%s lost pod %s on node %s (%s). %s",
		describeJob(job), cmp.Or(job.JobPod, job.Runner), job.Node, job.Cause, job.Message)
}

// watchVersion reads what is known of the runners' version, and has GitHub asked if that is due.
func (c *reconcileState) watchVersion(access access) {
	s := c.set
	if s.spec == nil {
		return
	}
	watcher := &s.jobs.version
	c.jobs.version = watcher.Version(c.rollout.serving.RunnerImage(), c.rs.Status.RunnerVersion, c.now)
	s.jobs.counters.SetVersion(c.jobs.version)
	c.wakeAt(watcher.Next(c.now))
	if access.rest == nil || access.err != nil {
		return
	}
	connected := func() (runner string) {
		// After a panic the next reconcile starts afresh.
		_ = s.withLock(func() { runner = s.jobs.ledger.ConnectedRunner(c.rollout.serving.Hash, c.now) })
		return runner
	}
	ask := watcher.Question(access.rest, connected, c.now)
	if ask == nil {
		return
	}
	go func() {
		if err := fault.Contain(func() error { return ask(c.tasks) }); err != nil {
			s.log.Debug("Cannot find out when the runners' version expires", "error", err)
		}
		s.replan(c.queue)
	}()
}

// setJobNews puts into a status what is worth a write of its own. A lost job that has merely grown old is not.
func (c *reconcileState) setJobNews(status *v1alpha1.RunnerSetStatus) {
	object.SetOrRemoveCondition(&status.ConditionedStatus, expiry.Condition(c.jobs.version, c.now))
	if !equality.Semantic.DeepEqual(records.Recent(status.LostJobs, c.now), c.jobs.lost) {
		status.LostJobs = c.jobs.lost
	}
}

// setJobDetails puts the rest into a status that is about to be written anyway.
func (c *reconcileState) setJobDetails(status *v1alpha1.RunnerSetStatus) {
	status.LostJobs, status.Runs, status.RunnerVersion = c.jobs.lost, c.jobs.runs, c.jobs.version
}

// markJobsStored wakes those who wait for the list of lost jobs to be stored. The caller holds the set's lock.
func (c *reconcileState) markJobsStored() {
	book := c.set.jobs
	if book.ledger.Lost.Stored() {
		return
	}
	book.ledger.Lost.MarkStored(c.jobs.revision)
	close(book.stored)
	book.stored = make(chan struct{})
}

// awaitStored returns once the status holds the list of lost jobs.
func (s *set) awaitStored(ctx context.Context) error {
	for {
		var (
			stored  bool
			written <-chan struct{}
		)
		err := s.withLock(func() { stored, written = s.jobs.ledger.Lost.Stored(), s.jobs.stored })
		if stored || err != nil {
			return err
		}
		select {
		case <-written:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// keepEvidence holds back the deletion of a lost job's pod, which is all that a crash would leave of the loss.
func (s *set) keepEvidence(ctx context.Context, runner string) {
	var lost bool
	_ = s.withLock(func() { lost = s.jobs.ledger.Lost.Has(runner) }) // After a panic the next reconcile starts afresh.
	if lost {
		ctx, cancel := context.WithTimeout(ctx, evidenceWait)
		defer cancel()
		_ = s.awaitStored(ctx) // The pod must go even if the status cannot be written.
	}
}
