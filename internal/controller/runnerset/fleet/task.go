package fleet

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
)

// A Lane is a queue of tasks with workers of its own, so that calls of one kind that hang delay no other.
type Lane int

// The lanes, and their number.
const (
	LaneStart Lane = iota
	LaneMark
	LaneRetire
	LaneAudit
	Lanes
)

// An Action is what a Task asks for.
type Action string

// The actions.
const (
	// Start registers a runner and creates its Secret and pod, skipping what is done.
	Start Action = "Start"
	// DryRun asks the API server whether it would accept a pod and a Secret.
	DryRun Action = "DryRun"
	// Mark labels a pod as busy, and restores owners.
	Mark Action = "Mark"
	// Retire deregisters a runner and then deletes its pod, its workflow pods and its Secret.
	Retire Action = "Retire"
	// Verify looks a runner up on GitHub.
	Verify Action = "Verify"
)

// An Object says what is known of a runner's pod or Secret.
type Object struct {
	// UID is set if it exists. Without one it may still exist, if Tried is true.
	UID   types.UID
	Tried bool
	// Delete and Adopt are what to do with it.
	Delete, Adopt bool
}

// A Task is one runner's next step.
type Task struct {
	Action Action
	// Name is the runner's, and Set the id of its scale set.
	Name        string
	Set         int64
	Secret, Pod Object

	// Registration is empty until it has been made, and for a runner of an earlier process.
	Registration github.Registration
	// Deregistered is true if GitHub has already confirmed the runner's removal.
	Deregistered bool
	// PodMayGo allows deleting the pod although the runner is still registered, because its container has ended
	// or because of GiveUp.
	PodMayGo bool
	// GiveUp allows deleting the Secret too, which is the last record of the registration.
	GiveUp bool
	// NameOnly is true for a reserved name, of which nothing but a registration can exist.
	NameOnly bool

	// Anchor is true if the pod should have its namespace as an owner.
	Anchor bool

	// Busy is true if the runner has a job. Job describes that, if a message has.
	Busy bool
	Job  v1alpha1.JobEvent
	// Labelled is true if the pod has the busy label already.
	Labelled bool

	// TemplateHash identifies a new pod's template, and Identity is what the pod records of its service account.
	TemplateHash, Identity string
	// Canary is true if the runner tries a new template.
	Canary bool
	// Hooked is true if the container hooks may have made objects for the runner.
	Hooked bool
}

// An Outcome is how far a Task got.
type Outcome struct {
	Err error

	Registration github.Registration
	Secret, Pod  Object

	// Found is true if GitHub knew the runner. Counts and SetMissing describe its scale set.
	Found, SetMissing bool
	Counts            *v1alpha1.Statistics
	// Online and Busy are what GitHub said of the runner, or nil.
	Online, Busy *bool

	// Gated is true if the pod of a dry run came back with a scheduling gate.
	Gated bool

	// These are the steps of a Retire. Cleaned means that the last one, the Secret's deletion, is done.
	Deregistered, PodDeleted, Cleaned bool
}

// Waiting returns how many tasks of a lane could start now.
func (f *Fleet) Waiting(lane Lane) int {
	n := len(f.queues[lane])
	if lane == LaneStart {
		a := f.allowance
		n += min(a.launches(), f.names.unused()) + oneIf(a.dryRun) + oneIf(a.canaryDryRun)
	}
	return n
}

// Next returns a lane's next task. Each must be answered with Done.
func (f *Fleet) Next(lane Lane, now time.Time) (Task, bool) {
	for len(f.queues[lane]) > 0 {
		r := f.queues[lane][0]
		f.queues[lane] = f.queues[lane][1:]
		switch action := r.actionIn(lane, now); action {
		case "":
		case Start:
			return f.startTask(r, f.in.TemplateHash, f.in.Identity, now), true
		default:
			return f.task(action, r, now), true
		}
	}
	switch {
	case lane != LaneStart || f.Waiting(lane) == 0:
		return Task{}, false
	case f.allowance.dryRun:
		return f.dryRunTask(now), true
	case f.allowance.canaryDryRun:
		return f.canaryDryRunTask(now), true
	case f.allowance.canary:
		return f.launchCanary(now), true
	}
	return f.launch(now), true
}

// actionIn returns what a queued runner needs, or "" if what was seen since the plan has made its task needless.
func (r *runner) actionIn(lane Lane, now time.Time) Action {
	switch {
	case lane == LaneMark && r.live(now) && r.job.doneAt.IsZero():
		return Mark
	case lane == LaneStart && r.state == v1alpha1.RunnerLaunching:
		return Start
	case (lane == LaneRetire || lane == LaneAudit) && r.outOfService():
		return Retire
	case lane == LaneAudit:
		return Verify
	}
	return ""
}

// task hands out a task for r.
func (f *Fleet) task(action Action, r *runner, now time.Time) Task {
	if action == Mark {
		r.calls.marking = true
	} else {
		r.calls.running = true
	}
	if action != Mark && !r.calls.unansweredAt.IsZero() && f.querying.failures > 0 {
		// This is the one retry that a back-off allows. It may hang, so the next wait starts now.
		f.querying.until = now.Add(f.delay(retryPolicy, f.querying.failures+1))
	}
	if e := f.exits[r.name]; e != nil && !e.explained {
		r.id = 0 // Only a look-up by name tells whether it is still registered.
	}
	// Only a container that was seen to end proves that no job runs. A pod that has left the cache may just
	// have lost its labels, and one past its grace period may be on a node that is cut off.
	ended := r.pod.seen && r.status.phase == phaseEnded
	giveUp := f.givesUp(r, now)
	return Task{
		Action:       action,
		Name:         r.name,
		Set:          r.set,
		Secret:       f.describe(&r.secret),
		Pod:          f.describe(&r.pod),
		Registration: github.Registration{ID: r.id, JITConfig: r.jitConfig},
		Deregistered: r.registration == registrationGone,
		PodMayGo:     ended || giveUp,
		GiveUp:       giveUp,
		NameOnly:     r.state == v1alpha1.RunnerReserved,
		Anchor:       f.needsAnchor(r, now),
		Busy:         r.hasJob(now),
		Job:          r.job.event,
		Labelled:     r.status.labelled,
		Identity:     r.identity,
		Canary:       f.isCanary(r),
		Hooked:       f.usedHooks && (r.pod.uid != "" || r.secret.uid != ""),
		TemplateHash: r.templateHash,
	}
}

func (f *Fleet) describe(o *object) Object {
	return Object{UID: o.uid, Tried: o.tried, Delete: o.needsDeleting(), Adopt: f.needsAdopting(o)}
}

// Done takes a task's outcome.
func (f *Fleet) Done(t Task, o Outcome, now time.Time) {
	if t.Action == Start || t.Action == DryRun {
		f.launching--
	}
	if t.Action == DryRun {
		f.dryRunDone(t, o, now)
		return
	}
	r := f.byName[t.Name]
	if r == nil {
		return
	}
	if t.Action == Mark {
		f.markDone(r, t, o.Err, now)
		return
	}
	r.calls.running = false
	switch t.Action {
	case Start:
		f.startDone(r, t, o, now)
	case Verify:
		f.verifyDone(r, o, now)
	case Retire:
		f.retireDone(r, t, o, now)
	}
}
