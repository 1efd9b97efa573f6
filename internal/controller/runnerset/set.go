package runnerset

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/metrics"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

// One step of a runner causes several events, which one plan can serve. A plan looks at every runner, so a large
// fleet gathers events for longer. New demand waits for neither.
const (
	shortestReplan  = 25 * time.Millisecond
	replanPerRunner = 100 * time.Microsecond
	longestReplan   = 250 * time.Millisecond
)

// A set is the controller's memory of one RunnerSet. It outlives the object if that is deleted and made again.
type set struct {
	key      client.ObjectKey
	owner    v1alpha1.ScaleSetRef
	throttle *createThrottle
	log      logging.Logger
	metrics  *metrics.Slot
	jobs     *jobBook
	cache    setCache
	link     *Link

	// Only Reconcile uses the next fields, and it never runs twice at once for one set.

	// spec is the latest that the ScaleSet wrote. It stays in force while the RunnerSet holds any other.
	spec *Spec
	// unverifiedSince is when the set was first found without such a spec.
	unverifiedSince time.Time
	// orphaned is true once the API server has confirmed that the ScaleSet is gone.
	orphaned    bool
	listenerKey client.ObjectKey
	status      statusWriter
	identity    identity
	// desired is the number of runners that was last logged as wanted.
	desired int32

	inbox inbox
	// policyVersion counts the changes of the namespace's labels and quotas.
	policyVersion atomic.Int64
	// size is the fleet's, for those who must not wait for the lock.
	size atomic.Int64
	// atRest is what the latest plan said.
	atRest atomic.Bool
	// panicked is true after a panic, which may have left the fleet half changed.
	// The next reconcile then starts afresh, as after a crash.
	panicked atomic.Bool

	// mu guards the rest. Take it only through withLock.
	mu       sync.Mutex
	fleet    *fleet.Fleet
	executor *Executor
	workers  [fleet.Lanes]int
	// listenerUID names the Listener that is believed, and listenerVersion the latest version of it that was read.
	listenerUID     types.UID
	listenerVersion string
	// linkedReport is the latest that was taken from the Link.
	linkedReport *v1alpha1.ListenerReport
}

// A watchEvent is one state of a pod, a Secret or a Listener.
type watchEvent struct {
	object client.Object
	// report is set if a Listener has sent it through the Link.
	report *v1alpha1.ListenerReport
	gone   bool
	at     time.Time
}

// An inbox holds what the informers saw until the set's lock is next taken.
type inbox struct {
	mu     sync.Mutex
	events []watchEvent
}

func (i *inbox) add(e watchEvent) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.events = append(i.events, e)
}

func (i *inbox) take() []watchEvent {
	i.mu.Lock()
	defer i.mu.Unlock()
	taken := i.events
	i.events = nil
	return taken
}

// withLock runs f under the set's lock, once the fleet is up to date, and records what the fleet has decided.
// A panic becomes an error, and frees the lock.
func (s *set) withLock(f func()) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := fault.Contain(func() error {
		for _, e := range s.inbox.take() {
			s.see(e)
		}
		f()
		s.record(s.fleet.TakeDecisions())
		s.size.Store(int64(s.fleet.Size()))
		return nil
	})
	if err != nil {
		s.panicked.Store(true)
	}
	return err
}

// open returns the memory of a RunnerSet, filling a new one from the cache.
func (r *reconciler) open(ctx context.Context, rs *v1alpha1.RunnerSet) (*set, error) {
	key := client.ObjectKeyFromObject(rs)
	s := r.find(key)
	if s != nil && s.owner == rs.Spec.ScaleSetRef && !s.panicked.Load() {
		return s, nil
	}
	r.forget(key)
	s = &set{
		key:      key,
		owner:    rs.Spec.ScaleSetRef,
		throttle: newCreateThrottle(key, &r.launches),
		log:      r.Log.WithValues("runnerSet", key.String()),
		metrics:  r.Metrics.NewSlot(),
		jobs:     r.newJobBook(rs),
		link:     r.Link,
		fleet:    fleet.New(names.Base(rs.Name), names.NewSeries(), r.Timing),
	}
	s.cache = r.newCache(s, rs)

	// From here on, events wait in the inbox. They follow what is listed, so no state is missed.
	r.mu.Lock()
	r.sets[key] = s
	r.mu.Unlock()
	err := fault.Contain(func() error { return errors.Join(s.fill(ctx, r.kube, rs), s.fillJobPods(ctx, r.workflows)) })
	if err != nil {
		r.forget(key)
		return nil, fmt.Errorf("cannot list the runners: %w", err)
	}
	return s, nil
}

// fill tells a new fleet what the cluster holds. It needs no lock, since only the inbox is shared yet.
func (s *set) fill(ctx context.Context, kube client.Reader, rs *v1alpha1.RunnerSet) error {
	var (
		pods    corev1.PodList
		secrets corev1.SecretList
	)
	for _, list := range []client.ObjectList{&pods, &secrets} {
		err := kube.List(ctx, list,
			client.InNamespace(s.key.Namespace), client.MatchingFields{runnerIndex: s.key.Name}, client.UnsafeDisableDeepCopy)
		if err != nil {
			return err
		}
	}
	for i := range pods.Items {
		s.see(watchEvent{object: &pods.Items[i], at: time.Now()})
	}
	for i := range secrets.Items {
		s.see(watchEvent{object: &secrets.Items[i], at: time.Now()})
	}
	s.fleet.Recover(rs.Status.ReservedNames, time.Now())
	return nil
}

func (r *reconciler) find(key client.ObjectKey) *set {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.sets[key]
}

// setsIn returns the sets whose runners are in a namespace.
func (r *reconciler) setsIn(namespace string) (sets []*set) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for key, s := range r.sets {
		if key.Namespace == namespace {
			sets = append(sets, s)
		}
	}
	return sets
}

func (r *reconciler) forget(key client.ObjectKey) {
	r.mu.Lock()
	s := r.sets[key]
	delete(r.sets, key)
	r.mu.Unlock()
	if s != nil {
		s.pause()
		s.metrics.Clear()
		s.jobs.slot.Clear()
		s.cache.slot.Clear()
	}
}

// pause drops the tasks that wait. It also empties the inbox, which would otherwise grow while nothing is planned.
func (s *set) pause() {
	s.atRest.Store(false)
	_ = s.withLock(s.fleet.Pause) // After a panic the next reconcile starts afresh.
}

func (s *set) replan(q queue) {
	delay := min(max(time.Duration(s.size.Load())*replanPerRunner, shortestReplan), longestReplan)
	q.AddAfter(reconcile.Request{NamespacedName: s.key}, delay)
}

// The methods below need the lock.

func (s *set) see(e watchEvent) {
	if e.report != nil {
		s.hearJobs(e.object.GetUID(), e.report.Jobs, e.at)
		return
	}
	if l, ok := e.object.(*v1alpha1.Listener); ok {
		s.hear(l, e.at)
		return
	}
	if isJobPod(e.object) {
		s.jobs.ledger.SeeJobPod(e.object.GetLabels()[workflowLabel], e.object.(*corev1.Pod), e.gone, e.at)
		return
	}
	if e.object.GetLabels()[v1alpha1.LabelScaleSetUID] != string(s.owner.UID) {
		return
	}
	switch o := e.object.(type) {
	case *corev1.Pod:
		s.jobs.ledger.SeePod(o, e.gone, e.at)
		s.cache.SeePod(o, e.gone)
		if e.gone {
			s.fleet.PodGone(o.Name, e.at)
		} else {
			s.fleet.SeePod(o, e.at)
		}
	case *corev1.Secret:
		if e.gone {
			s.fleet.SecretGone(o.Name, e.at)
		} else {
			s.fleet.SeeSecret(o)
		}
	}
}
