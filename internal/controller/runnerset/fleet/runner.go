package fleet

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// A runner is a name, and whatever bears it: a registration, a Secret and a pod.
type runner struct {
	name string
	// number is the name's place in this process's series, or -1 if another process gave the name.
	number int64
	// reservation is the name's place in the series of an earlier process, if that process still had it reserved.
	reservation  v1alpha1.NameRange
	born         time.Time
	set          int64
	templateHash string
	// identity is the Input's Identity from when the pod was created, or empty if that is not known yet.
	identity string

	// state changes only through transition. reason is set while the runner is Retiring.
	state  v1alpha1.RunnerState
	reason v1alpha1.RetireReason

	// The rest is the evidence from which the state is decided.
	registration registration
	id           int64
	jitConfig    string
	secret, pod  object
	status       podStatus
	// podAt is when this process created the pod, first saw it or saw its last gate lift.
	// runningAt is when it first saw the pod run.
	podAt, runningAt time.Time
	// stopBy is set once the pod is being deleted, to when a node that works will have stopped a runner without a job.
	stopBy  time.Time
	job     jobEvidence
	lookUps lookUpEvidence
	calls   callRecord
}

// A registration is what is known of a runner's entry on GitHub.
type registration int

const (
	// registrationPossible is for a runner that this process has not registered: an earlier one may have.
	registrationPossible registration = iota
	// registrationInFlight follows a call that got no clear answer, and may yet arrive at GitHub.
	registrationInFlight
	registrationMade
	// registrationGone means that GitHub has confirmed that the runner can get no job.
	registrationGone
)

// A callRecord keeps one runner's tasks from overlapping, and spaces out those that fail.
type callRecord struct {
	// running is true while a task is out. A Mark may run beside another task, so it sets marking instead.
	running, marking bool
	// removalTried is true once a Retire has come back, unless GitHub refused it because of a job.
	removalTried bool
	// unansweredAt is when GitHub failed the runner's latest removal or look-up, or zero if it answered.
	unansweredAt time.Time
	failures     int
	// markFailures counts the Marks that failed in a row, and markErr is their error once that is worth reporting.
	markFailures int
	markErr      error
	// These are the earliest times for the next task of each kind. A zero verifyAt means that none is wanted.
	retireAt, verifyAt, markAt time.Time
}

// An object is a runner's pod or Secret.
type object struct {
	uid   types.UID
	owner types.UID
	// tried is true if a create call may have succeeded, and seen if the cache has shown the object.
	tried, seen bool
	// deleted is true once a delete call succeeded, and gone once the cache has shown that.
	deleted, gone bool
}

func (o *object) exists() bool { return o.uid != "" && !o.gone }

// needsDeleting reports whether the object may exist, and no delete call has succeeded.
func (o *object) needsDeleting() bool { return (o.uid != "" || o.tried) && !o.gone && !o.deleted }

// see takes the cache's copy of the object.
func (o *object) see(m metav1.Object) {
	// The cache may still show an object that a delete call has removed.
	o.deleted = o.deleted && o.uid == m.GetUID() || m.GetDeletionTimestamp() != nil
	o.uid, o.owner = m.GetUID(), controllerUID(m)
	o.seen, o.gone = true, false
}

// recordCreate takes the result of a task's create call.
func (o *object) recordCreate(got Object) {
	o.tried = o.tried || got.Tried
	if got.UID != "" {
		o.uid = got.UID
	}
}

// recordDelete notes that a task deleted the object that it was given. If the UID has changed since, a create
// call that had timed out went through after all, and that new object still needs deleting.
func (o *object) recordDelete(given Object) {
	if given.UID != o.uid {
		return
	}
	o.deleted = true
	// The cache may never report the deletion of an object that it has not shown.
	o.gone = o.gone || !o.seen
}

func controllerUID(o metav1.Object) types.UID {
	if c := metav1.GetControllerOfNoCopy(o); c != nil {
		return c.UID
	}
	return ""
}

// live reports whether a runner process runs in the pod, or may yet.
// On an unreachable node nothing will tell, so there the end of its registration counts as its end.
func (r *runner) live(now time.Time) bool {
	pastDeadline := r.status.terminating() && !now.Before(r.status.deadline)
	lost := r.status.unreachable && r.registration == registrationGone
	return r.pod.exists() && r.status.phase != phaseEnded && !pastDeadline && !lost
}

// slowToStop reports whether the pod is being deleted, and its node has had the time to stop it.
func (r *runner) slowToStop(now time.Time) bool {
	return r.status.terminating() && !now.Before(r.stopBy)
}

func (r *runner) running(now time.Time) bool { return r.live(now) && r.status.phase == phaseRunning }

// hasJob reports whether the runner is known to work on a job.
func (r *runner) hasJob(now time.Time) bool { return r.job.open() && r.live(now) }

// available reports whether the runner could take a job, now or once it has started.
// A healthy runner that is Retiring can, until GitHub has removed its registration.
func (r *runner) available(now time.Time) bool {
	if r.job.taken || r.registration == registrationGone || r.status.terminating() || r.status.unreachable {
		return false
	}
	switch r.state {
	case v1alpha1.RunnerLaunching:
		return true
	case v1alpha1.RunnerRetiring:
		return r.live(now) && retiresHealthy(r.reason)
	}
	return r.live(now)
}

// holdsSlot reports whether the runner counts towards the maximum. A registration that GitHub will not
// remove stops counting, so that no failure holds a slot for ever.
func (r *runner) holdsSlot(now time.Time) bool {
	switch r.state {
	case v1alpha1.RunnerLaunching:
		return true
	case v1alpha1.RunnerReserved, v1alpha1.RunnerStranded:
		return false
	}
	if r.live(now) {
		// A grace period can last hours, and a dead node uses all of it.
		return r.registration != registrationGone || !r.slowToStop(now)
	}
	podMayExist := r.pod.uid == "" && r.pod.needsDeleting()
	return r.registration != registrationGone && (!r.calls.removalTried || podMayExist)
}

// needsCleanUp reports whether a Retire would have anything to remove.
func (r *runner) needsCleanUp() bool {
	return r.registration != registrationGone || r.pod.needsDeleting() || r.secret.needsDeleting()
}

// removed reports whether nothing is left to do or wait for. A pod on a dead node may still exist.
func (r *runner) removed(now time.Time) bool {
	return !r.needsCleanUp() && !r.calls.running && !r.live(now)
}
