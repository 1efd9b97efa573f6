package runnerset

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/child"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/fleet"
	"github.com/provider-gha/provider-gha/internal/metrics"
	"github.com/provider-gha/provider-gha/internal/names"
)

// laneWorkers bounds the calls that one set makes at once.
var laneWorkers = [fleet.Lanes]int{fleet.LaneStart: 64, fleet.LaneMark: 8, fleet.LaneRetire: 32, fleet.LaneAudit: 8}

// A plan looks at every runner, so a large fleet gathers events for longer before the next.
const (
	replanPerRunner = 100 * time.Microsecond
	longestReplan   = 250 * time.Millisecond
)

// A set is the controller's memory of one RunnerSet. It outlives the object if that is deleted and made again.
type set struct {
	key   client.ObjectKey
	owner v1alpha1.ScaleSetRef
	turns *turns

	// These belong to the reconciler.
	spec        *vouchedSpec
	doubtedAt   time.Time
	orphaned    bool
	listenerKey client.ObjectKey
	status      statusWriter
	gauges      *metrics.Slot

	mu       sync.Mutex
	fleet    *fleet.Fleet
	executor *executor
	workers  [fleet.Lanes]int
	// listener is the UID of the Listener that is believed, and heard its latest version.
	listener types.UID
	heard    string
}

// open returns the memory of a RunnerSet, filling a new one from the cache.
func (r *reconciler) open(ctx context.Context, rs *v1alpha1.RunnerSet) (*set, error) {
	key := client.ObjectKeyFromObject(rs)
	if s := r.find(key); s != nil && s.owner == rs.Spec.ScaleSetRef {
		return s, nil
	}
	r.forget(key)
	s := &set{
		key: key, owner: rs.Spec.ScaleSetRef, turns: newTurns(key, &r.traffic), gauges: r.Metrics.NewSlot(),
		fleet: fleet.New(names.Base(rs.Name), names.NewSeries(), r.Timing),
	}

	// Events wait at the lock, and follow what is listed here.
	s.mu.Lock()
	r.mu.Lock()
	r.sets[key] = s
	r.mu.Unlock()
	err := s.fill(ctx, r.kube)
	s.fleet.Recover(rs.Status.ReservedNames, time.Now())
	s.mu.Unlock()
	if err != nil {
		r.forget(key)
		return nil, fmt.Errorf("cannot list the runners: %w", err)
	}
	return s, nil
}

func (s *set) fill(ctx context.Context, kube client.Reader) error {
	var (
		pods    corev1.PodList
		secrets corev1.SecretList
	)
	for _, list := range []client.ObjectList{&pods, &secrets} {
		if err := kube.List(ctx, list, client.InNamespace(s.key.Namespace), client.MatchingFields{runnerIndex: s.key.Name}, client.UnsafeDisableDeepCopy); err != nil {
			return err
		}
	}
	for i := range pods.Items {
		s.see(&pods.Items[i], false)
	}
	for i := range secrets.Items {
		s.see(&secrets.Items[i], false)
	}
	return nil
}

func (r *reconciler) forget(key client.ObjectKey) {
	r.mu.Lock()
	s := r.sets[key]
	delete(r.sets, key)
	r.mu.Unlock()
	if s != nil {
		s.pause()
		s.gauges.Clear()
	}
}

func (s *set) pause() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fleet.Pause()
}

// The methods below need the lock.

func (s *set) see(o client.Object, gone bool) {
	if o.GetLabels()[v1alpha1.LabelScaleSetUID] != string(s.owner.UID) {
		return
	}
	switch o := o.(type) {
	case *corev1.Pod:
		if gone {
			s.fleet.PodGone(o.Name)
		} else {
			s.fleet.SeePod(o, time.Now())
		}
	case *corev1.Secret:
		if gone {
			s.fleet.SecretGone(o.Name)
		} else {
			s.fleet.SeeSecret(o)
		}
	}
}

func (s *set) hear(l *v1alpha1.Listener) {
	if l.UID != s.listener || l.ResourceVersion == s.heard {
		return
	}
	report := l.Status.ListenerReport
	if child.Older(l, s.heard) {
		report.Statistics = nil // The cache was ahead of this event.
	} else {
		s.heard = l.ResourceVersion
	}
	s.fleet.Hear(&report, time.Now())
}

func (s *set) replan(q queue) {
	q.AddAfter(reconcile.Request{NamespacedName: s.key}, min(time.Duration(s.fleet.Size())*replanPerRunner, longestReplan))
}

func (r *reconciler) dispatch(s *set) {
	for lane := range fleet.Lanes {
		for range min(s.fleet.Waiting(lane), laneWorkers[lane]-s.workers[lane]) {
			s.workers[lane]++
			go r.work(s, lane)
		}
	}
}

// work carries out a lane's tasks until there is none.
func (r *reconciler) work(s *set, lane fleet.Lane) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer func() { s.workers[lane]-- }()
	for r.tasks.Err() == nil && !r.Lapsed() {
		task, ok := s.fleet.Next(lane, time.Now())
		if !ok {
			return
		}
		x := s.executor
		s.mu.Unlock()
		outcome := fleet.Outcome{Registration: task.Registration}
		outcome.Err = fault.Contain(func() error { return x.run(r.tasks, task, &outcome) })
		if outcome.Err != nil {
			r.Log.Debug("A runner's task failed", "runner", task.Name, "action", task.Action, "error", outcome.Err)
		}
		s.mu.Lock()
		s.fleet.Done(task, outcome, time.Now())
		s.replan(r.queue)
	}
}
