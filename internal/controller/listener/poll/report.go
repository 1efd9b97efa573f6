package poll

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/object"
)

const (
	// keptJobs is how many job events the status holds: two full messages, for a reader that is one write behind.
	keptJobs = 100
	// rememberedEvents is how far back a repeated event is recognised.
	rememberedEvents = 1000
	// keptOffers bounds the offered jobs in memory. The first storedOffers of them go into the status, and so
	// survive a restart.
	keptOffers   = 50_000
	storedOffers = 1000
	maxTextBytes = 512
	writeTimeout = 10 * time.Second
)

// A report is the loop's part of the Listener's status. It is written only when it differs from what is stored.
type report struct {
	kube client.StatusClient
	key  client.ObjectKey
	uid  types.UID
	// retiringID is the report's key in status.retiring, or 0 for the main loop's report.
	retiringID int64

	want, stored v1alpha1.ListenerReport
	// version is the Listener's newest resource version that the report knows of.
	version string
	// offered are the request ids of the jobs that wait to be acquired, oldest first.
	offered []int64
	waiting waitingJobs
	// seen are the latest job events, by which a repeated one is recognised.
	seen []event

	// The rest serves link.go.

	// hasMessage is true if a message has come since the report was handed over.
	hasMessage bool
	// starts are the runners whose job's start is neither stored nor known to be on their pod.
	starts []string
	// hasUnsafeEvent is true while a job event must be stored before its message is acknowledged.
	hasUnsafeEvent bool
	// writeAt is when the counts are to be stored, or zero if they are.
	writeAt time.Time
}

type event struct {
	runner    string
	completed bool
}

// newReport carries on from what the previous listener stored.
func newReport(kube client.StatusClient, l *v1alpha1.Listener, retiringID int64) *report {
	r := &report{kube: kube, key: client.ObjectKeyFromObject(l), uid: l.UID, retiringID: retiringID}
	r.observe(l)
	r.want = *r.stored.DeepCopy()
	r.offered = slices.Clone(r.stored.OfferedJobs)
	r.waiting = slices.Clone(r.stored.WaitingJobs)
	for _, job := range r.stored.Jobs {
		r.remember(event{runner: job.Runner})
		r.remember(event{runner: job.Runner, completed: job.Completed})
	}
	return r
}

// observe notes what is stored, unless l is older than the latest write.
func (r *report) observe(l *v1alpha1.Listener) {
	if object.Older(l, r.version) {
		return
	}
	r.stored, r.version = l.Status.ListenerReport, l.ResourceVersion
	if r.retiringID != 0 {
		r.stored = l.Status.RetiringReport(r.retiringID)
	}
}

// status returns a status that holds only content, in this report's place.
func (r *report) status(content v1alpha1.ListenerReport) v1alpha1.ListenerStatus {
	if r.retiringID == 0 {
		return v1alpha1.ListenerStatus{ListenerReport: content}
	}
	key := strconv.FormatInt(r.retiringID, 10)
	return v1alpha1.ListenerStatus{Retiring: map[string]v1alpha1.ListenerReport{key: content}}
}

// setSession records a new session, and forgets the counts and offers of any other scale set.
func (r *report) setSession(id string, set int64) {
	r.want.Session.ID = id
	if r.want.Statistics != nil && r.want.Statistics.ScaleSetID != set {
		r.want.Statistics, r.offered, r.waiting = nil, nil, nil
	}
}

// setState records why the loop receives no jobs, or with a nil error that it does.
func (r *report) setState(mode v1alpha1.ListenerMode, err error) {
	s := &r.want.Session
	s.Mode, s.Reason, s.Message = mode, v1alpha1.ReasonListening, ""
	if err != nil {
		s.Reason, s.Message = fault.Reason(err), err.Error()
	}
}

func (r *report) addOffers(ids []int64) {
	for _, id := range ids {
		if len(r.offered) < keptOffers && !slices.Contains(r.offered, id) {
			r.offered = append(r.offered, id)
		}
	}
}

// addStart records a job's start, unless it is known already.
func (r *report) addStart(job github.Job) (isNew bool) {
	start := event{runner: job.Runner}
	if !r.isNew(start) {
		return false
	}
	r.remember(start)
	// A start that arrives after the job's end is counted, but must not make the runner look busy again.
	if !slices.Contains(r.seen, event{runner: job.Runner, completed: true}) {
		r.setJob(jobEvent(job))
		r.starts = append(r.starts, job.Runner)
	}
	return true
}

// addCompletion records a job's end, unless it is known already.
func (r *report) addCompletion(job github.Job) (isNew bool) {
	end := event{runner: job.Runner, completed: true}
	if !r.isNew(end) {
		return false
	}
	r.remember(end)
	e := jobEvent(job)
	e.Completed = true
	r.setJob(e)
	r.starts = slices.DeleteFunc(r.starts, func(runner string) bool { return runner == job.Runner })
	r.hasUnsafeEvent = r.hasUnsafeEvent || job.Result != "succeeded"
	return true
}

// isNew is false for a job that never had a runner, which is of no interest.
func (r *report) isNew(e event) bool { return e.runner != "" && !slices.Contains(r.seen, e) }

func (r *report) remember(e event) {
	if r.isNew(e) {
		r.seen = lastN(append(r.seen, e), rememberedEvents)
	}
}

// setJob replaces the runner's earlier event, if there is one.
func (r *report) setJob(e v1alpha1.JobEvent) {
	others := slices.DeleteFunc(r.want.Jobs, func(have v1alpha1.JobEvent) bool { return have.Runner == e.Runner })
	r.want.Jobs = lastN(append(others, e), keptJobs)
}

func lastN[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }

func (r *report) offersToStore() []int64 { return r.offered[:min(len(r.offered), storedOffers)] }

func (r *report) flush(ctx context.Context) error {
	r.want.OfferedJobs = r.offersToStore()
	// The waiting jobs are worth no write of their own. The counts change with them.
	r.want.WaitingJobs = r.stored.WaitingJobs
	if !equality.Semantic.DeepEqual(r.want, r.stored) {
		r.want.WaitingJobs = r.waiting.first(keptJobs, r.want.Statistics)
		if err := r.patch(ctx, r.status(r.stored), r.status(r.want)); err != nil {
			return err
		}
		r.stored = *r.want.DeepCopy()
	}
	r.starts, r.hasUnsafeEvent, r.writeAt = nil, false, time.Time{}
	return nil
}

// removeRetiring removes the report of a scale set that is gone. If that fails, the next step tries again.
func (r *report) removeRetiring(ctx context.Context, l *v1alpha1.Listener, key string) {
	if object.Older(l, r.version) {
		return // It may be gone already.
	}
	// The patch is the difference of these two. Without a key that is in both, it would remove the whole map.
	before := v1alpha1.ListenerStatus{Retiring: map[string]v1alpha1.ListenerReport{"kept": {}, key: {}}}
	after := v1alpha1.ListenerStatus{Retiring: map[string]v1alpha1.ListenerReport{"kept": {}}}
	_ = r.patch(ctx, before, after)
}

func (r *report) patch(ctx context.Context, before, after v1alpha1.ListenerStatus) error {
	// Only one side has the UID, which puts it into the patch. The patch then fails on a new Listener of the same name.
	from := &v1alpha1.Listener{Status: before}
	to := &v1alpha1.Listener{ObjectMeta: metav1.ObjectMeta{UID: r.uid}, Status: after}
	patch, err := client.MergeFrom(from).Data(to)
	if err != nil {
		return fmt.Errorf("cannot encode the Listener's status: %w", err)
	}
	o := object.Handle(v1alpha1.ListenerGroupVersionKind, r.key)
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	if err := r.kube.Status().Patch(ctx, o, client.RawPatch(types.MergePatchType, patch)); err != nil {
		return fmt.Errorf("cannot write the Listener's status: %w", err)
	}
	r.version = o.ResourceVersion
	return nil
}

func clip(s string) string { return strings.ToValidUTF8(s[:min(len(s), maxTextBytes)], "") }
