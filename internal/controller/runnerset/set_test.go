package runnerset

import (
	"slices"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/records"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/volumes"
	"github.com/provider-gha/provider-gha/internal/scaleset/scaling"
)

func testSet() *set {
	return &set{
		cache: setCache{Keeper: volumes.New(volumes.Options{Clock: clock.RealClock{}}, nil)},
		key:   client.ObjectKey{Namespace: "team", Name: "linux"}, owner: v1alpha1.ScaleSetRef{UID: "owner"},
		log: logging.NewNopLogger(), fleet: fleet.New("linux", "series", fleet.Timing{}),
		link: &Link{},
		jobs: &jobBook{ledger: records.New("linux", fleet.Timing{}, nil)},
	}
}

func TestAPanicFreesTheLockAndMarksOnlyItsSet(t *testing.T) {
	s := testSet()
	if err := s.withLock(func() { panic("broken") }); err == nil || !s.panicked.Load() {
		t.Errorf("got error %v, and panicked is %t", err, s.panicked.Load())
	}
	if !s.mu.TryLock() {
		t.Error("the lock is still held")
	}
}

// A handler that waited would never return here.
func TestNoHandlerWaitsForASet(t *testing.T) {
	s := testSet()
	r := &reconciler{sets: map[client.ObjectKey]*set{s.key: s}}
	q := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
	defer q.ShutDown()
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "linux-series0", Labels: map[string]string{
		v1alpha1.LabelRunnerSet: "linux", v1alpha1.LabelScaleSetUID: "owner",
	}}}
	listener := &v1alpha1.Listener{ObjectMeta: metav1.ObjectMeta{Name: "linux"}}
	listener.Spec.RunnerNamespace = "team"
	var before, after int
	first := s.withLock(func() {
		r.seeRunner(pod, false, q)
		r.seeListener(listener, false, q)
		before = s.fleet.Size()
	})
	second := s.withLock(func() { after = s.fleet.Size() })
	if first != nil || second != nil || before != 0 || after != 1 {
		t.Errorf("the fleet had %d runners and then %d, want 0 and 1; errors: %v, %v", before, after, first, second)
	}
}

func TestOnlyTheLatestCountsOfTheSetsOwnListenerAreBelieved(t *testing.T) {
	s := testSet()
	s.listenerUID = "ours"
	var desired []int32
	for _, report := range []struct {
		uid     types.UID
		version string
		jobs    int32
	}{{"ours", "20", 2}, {"ours", "10", 1}, {"another", "30", 3}, {"ours", "40", 4}} {
		l := &v1alpha1.Listener{ObjectMeta: metav1.ObjectMeta{UID: report.uid, ResourceVersion: report.version}}
		l.Status.Statistics = &v1alpha1.Statistics{ScaleSetID: 1, AssignedJobs: report.jobs}
		s.hear(l, time.Time{})
		plan := s.fleet.Plan(fleet.Input{ScaleSetID: 1, Bounds: scaling.Bounds{Max: 10}}, time.Time{})
		desired = append(desired, plan.Counts.Desired)
	}
	if want := []int32{2, 2, 2, 4}; !slices.Equal(want, desired) {
		t.Errorf("desired runners: got %v, want %v", desired, want)
	}
}

func TestOnlyAnOrphanThatHasEndedIsDeleted(t *testing.T) {
	namespace, runnerSet := metav1.OwnerReference{Kind: "Namespace"}, metav1.OwnerReference{Kind: "RunnerSet"}
	for name, tc := range map[string]struct {
		phase  corev1.PodPhase
		owners []metav1.OwnerReference
		want   bool
	}{
		"Ended":      {corev1.PodSucceeded, []metav1.OwnerReference{namespace}, true},
		"StillRuns":  {corev1.PodRunning, []metav1.OwnerReference{namespace}, false},
		"StillOwned": {corev1.PodSucceeded, []metav1.OwnerReference{namespace, runnerSet}, false},
		"NoOwner":    {corev1.PodSucceeded, nil, false},
	} {
		pod := &corev1.Pod{Status: corev1.PodStatus{Phase: tc.phase}}
		pod.Labels, pod.OwnerReferences = map[string]string{v1alpha1.LabelRunnerSet: "linux"}, tc.owners
		kube := &script{}
		_, err := orphans{kube}.Reconcile(t.Context(), pod)
		if deleted := len(kube.calls) > 0; deleted != tc.want || err != nil {
			t.Errorf("%s: deleted is %t, error %v", name, deleted, err)
		}
	}
}
