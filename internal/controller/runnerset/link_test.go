package runnerset

import (
	"context"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
)

// listener returns the stored Listener, which counts no job.
func (w *world) listener() *v1alpha1.Listener {
	l := kubetest.Read(w.t, w.kube, &v1alpha1.Listener{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: w.rs.Name}})
	l.Spec.RunnerNamespace = "team"
	return l
}

func (w *world) report(assigned int32, jobs ...v1alpha1.JobEvent) *v1alpha1.ListenerReport {
	report := &v1alpha1.ListenerReport{Statistics: &v1alpha1.Statistics{ScaleSetID: 1, AssignedJobs: assigned}, Jobs: jobs}
	w.Link.Report(w.listener(), report)
	return report
}

func (w *world) storedDesired() int32 { return kubetest.Read(w.t, w.kube, w.rs).Status.Desired }

func TestALinkedReportCountsUntilItIsWithdrawn(t *testing.T) {
	inWorld(t, func(w *world) {
		earlier := w.report(1) // The set has yet to be opened.
		w.settle()
		w.expect(outlook{Ready: xpv2.ReasonAvailable, Launched: 2, Pods: 2})

		latest := w.report(2)
		w.Link.Withdraw(w.listener(), earlier)
		w.edit(w.listener(), func() {})
		w.settle()
		w.expect(outlook{Ready: xpv2.ReasonAvailable, Launched: 3, Pods: 3})

		w.Link.Withdraw(w.listener(), latest)
		w.settle()
		w.expect(outlook{Ready: xpv2.ReasonAvailable, Launched: 3, Pods: 1})
	})
}

func TestASetThatIsYetToBeOpenedIsQueuedOnlyForJobs(t *testing.T) {
	inWorld(t, func(w *world) {
		q := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
		defer q.ShutDown()
		w.queue = q
		w.report(0)
		kubetest.Equal(w.t, 0, q.Len())
		w.report(1)
		kubetest.Equal(w.t, 1, q.Len())
	})
}

func TestAnEventCountsThoughTheNextReportLacksIt(t *testing.T) {
	inWorld(t, func(w *world) {
		w.settle()
		w.report(0, v1alpha1.JobEvent{Runner: w.rs.Name + "-series0", Completed: true, RunID: 7, Result: "succeeded"})
		w.report(0)
		w.settle()
		kubetest.Equal(w.t, 1, w.countLines("runId=7"))
	})
}

func TestAListenerLearnsWhenAPodIsMarked(t *testing.T) {
	inWorld(t, func(w *world) {
		w.settle()
		marked := func() bool {
			ctx, cancel := context.WithTimeout(w.t.Context(), time.Second)
			defer cancel()
			return w.Link.AwaitMarks(ctx, w.listener(), w.github.names[:1])
		}
		kubetest.Equal(w.t, false, marked())
		w.report(1, v1alpha1.JobEvent{Runner: w.github.names[0]})
		w.run(time.Second)
		kubetest.Equal(w.t, true, marked())
	})
}

func TestCountsThatJobsMoveAreGatheredForLonger(t *testing.T) {
	inWorld(t, func(w *world) {
		w.settle()
		w.edit(w.rs, func() { w.rs.Spec.MinRunners = new(int32(2)) })
		w.run(6 * time.Second)
		kubetest.Equal(w.t, 2, kubetest.Read(w.t, w.kube, w.rs).Status.Current)

		w.report(1)
		w.run(12 * time.Second)
		kubetest.Equal(w.t, 2, w.storedDesired())
		w.run(3 * time.Second)
		kubetest.Equal(w.t, 3, w.storedDesired())
	})
}
