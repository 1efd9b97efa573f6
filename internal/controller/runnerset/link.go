package runnerset

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// markCheckInterval is how often the cache is read while a listener waits for a pod's busy label.
const markCheckInterval = 10 * time.Millisecond

// A Link takes the reports of embedded listeners straight to this controller. It implements poll.Runners, which
// describes the methods. The zero value is ready for use, also before the controller is set up.
type Link struct {
	controller atomic.Pointer[reconciler]

	mu sync.Mutex
	// reports has each Listener's latest, by its UID.
	reports map[types.UID]*v1alpha1.ListenerReport
}

// Report keeps the report for the set's next plan, and asks for one.
func (k *Link) Report(l *v1alpha1.Listener, report *v1alpha1.ListenerReport) {
	k.mu.Lock()
	if k.reports == nil {
		k.reports = map[types.UID]*v1alpha1.ListenerReport{}
	}
	k.reports[l.UID] = report
	k.mu.Unlock()

	r, s := k.find(l)
	if s != nil {
		// A plan sees only the latest report, from which this one's job events may have dropped out.
		s.inbox.add(watchEvent{object: l, report: report, at: time.Now()})
	}
	// After a restart, a set that has jobs goes ahead of those that wait to be opened.
	hasJobs := report.Statistics != nil && report.Statistics.AssignedJobs > 0
	if s != nil || r != nil && hasJobs {
		r.queue.Add(reconcile.Request{NamespacedName: runnerSetKey(l)})
	}
}

// Withdraw forgets the report, if it is the latest.
func (k *Link) Withdraw(l *v1alpha1.Listener, report *v1alpha1.ListenerReport) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.reports[l.UID] == report {
		delete(k.reports, l.UID)
	}
}

// AwaitMarks goes by the cache, which shows only what the API server has stored.
func (k *Link) AwaitMarks(ctx context.Context, l *v1alpha1.Listener, runners []string) bool {
	r, s := k.find(l)
	if s == nil {
		return false
	}
	unmarked := func(name string) bool {
		var pod corev1.Pod
		err := r.kube.Get(ctx, client.ObjectKey{Namespace: s.key.Namespace, Name: name}, &pod, client.UnsafeDisableDeepCopy)
		return err != nil || pod.Labels[v1alpha1.LabelBusy] != "true"
	}
	err := wait.PollUntilContextCancel(ctx, markCheckInterval, false, func(context.Context) (bool, error) {
		return !slices.ContainsFunc(runners, unmarked), nil
	})
	return err == nil
}

// AtRest goes by the set's latest plan.
func (k *Link) AtRest(l *v1alpha1.Listener) bool {
	_, s := k.find(l)
	return s != nil && s.atRest.Load()
}

// find returns a nil set unless the controller has opened that of the Listener.
func (k *Link) find(l *v1alpha1.Listener) (*reconciler, *set) {
	r := k.controller.Load()
	if r == nil {
		return nil, nil
	}
	return r, r.find(runnerSetKey(l))
}

// latest returns the report that takes the place of the one in a Listener's status, or nil.
func (k *Link) latest(uid types.UID) *v1alpha1.ListenerReport {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.reports[uid]
}

func runnerSetKey(l *v1alpha1.Listener) client.ObjectKey {
	return client.ObjectKey{Namespace: l.Spec.RunnerNamespace, Name: l.Name}
}
