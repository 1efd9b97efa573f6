//go:build e2e

package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// A history holds what watches saw during the current step, however briefly it was true.
type history struct {
	mu sync.Mutex

	// failures and pruned must be empty at the end of a step.
	failures sets.Set[string]
	pruned   sets.Set[string]
	syncs    sets.Set[string]

	// states are the team Application's, as "Synced/Healthy".
	states sets.Set[string]

	// atGate are the runs whose step has asked at the gate.
	atGate sets.Set[string]

	// images are the runners', by pod name.
	images map[string]string

	// live and peak count the runner pods of each RunnerSet that are neither finished nor deleted.
	live map[string]sets.Set[types.UID]
	peak map[string]int
}

func (h *history) locked(f func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	f()
}

func (w *world) record() *history {
	h := &history{
		failures: sets.New[string](), pruned: sets.New[string](), syncs: sets.New[string](), states: sets.New[string](),
		atGate: sets.New[string](), images: map[string]string{}, live: map[string]sets.Set[types.UID]{}, peak: map[string]int{},
	}
	follow(w, h, informers.NewSharedInformerFactory(w.Clientset, 0).Core().V1().Pods().Informer(), h.sawPod)
	return h
}

func (w *world) watchApplications() {
	kube, err := dynamic.NewForConfig(w.Config)
	w.must(err)
	applications := schema.GroupVersionResource{Group: "argoproj.io", Version: "v1alpha1", Resource: "applications"}
	follow(w, w.seen, dynamicinformer.NewDynamicSharedInformerFactory(kube, 0).ForResource(applications).Informer(), w.seen.sawApplication)
}

func follow[T any](w *world, h *history, informer cache.SharedIndexInformer, saw func(o T, gone bool)) {
	handle := func(o any, gone bool) {
		if missed, ok := o.(cache.DeletedFinalStateUnknown); ok {
			o = missed.Obj
		}
		h.locked(func() { saw(o.(T), gone) })
	}
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(o any) { handle(o, false) },
		UpdateFunc: func(_, o any) { handle(o, false) },
		DeleteFunc: func(o any) { handle(o, true) },
	})
	w.must(err)
	go informer.RunWithContext(w.life)
}

func (h *history) sawPod(pod *corev1.Pod, gone bool) {
	if set := pod.Labels[v1alpha1.LabelRunnerSet]; set != "" {
		h.images[pod.Name] = pod.Spec.Containers[0].Image
		if h.live[set] == nil {
			h.live[set] = sets.New[types.UID]()
		}
		h.live[set].Insert(pod.UID)
		if gone || !alive(pod) {
			h.live[set].Delete(pod.UID)
		}
		h.peak[set] = max(h.peak[set], h.live[set].Len())
		return
	}
	if pod.Labels[v1alpha1.LabelListener] == "" && pod.Labels[labelProvider] == "" {
		return
	}
	for _, c := range pod.Status.ContainerStatuses {
		if end := c.State.Terminated; c.RestartCount > 0 || (end != nil && end.ExitCode != 0 && pod.DeletionTimestamp == nil) {
			h.failures.Insert("pod " + pod.Name + " crashed")
		}
	}
}

func alive(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed
}

func (h *history) sawApplication(u *unstructured.Unstructured, _ bool) {
	app, err := toApplication(u)
	if err != nil {
		h.failures.Insert(fmt.Sprintf("cannot read Application %s: %v", u.GetName(), err))
		return
	}
	if app.Name == strayTeam {
		return
	}
	if app.Name == teamApp {
		h.states.Insert(app.Status.Sync.Status + "/" + app.Status.Health.Status)
	}
	// An operation's result stays in the status until the next one, and must count once.
	operation := app.Status.OperationState
	if operation.RetryCount > 0 || operation.Phase == "Failed" || operation.Phase == "Error" {
		h.failures.Insert(fmt.Sprintf("a sync of %s failed: %s", app.Name, operation.Message))
	}
	for _, r := range operation.SyncResult.Resources {
		if key := operation.StartedAt + r.Kind + r.Name; r.Status == "Pruned" && !h.syncs.Has(key) {
			h.syncs.Insert(key)
			h.pruned.Insert(r.Kind + "/" + r.Name)
		}
	}
}

// mark starts a new window for states and peaks.
func (h *history) mark() {
	h.locked(func() {
		h.states.Clear()
		clear(h.peak)
	})
}

// staysGreen requires that the team's Application is Synced and Healthy from before f until after it.
func (w *world) staysGreen(f func()) {
	w.Helper()
	w.waitApp(teamApp, healthy)
	w.waitCompositesAtRest()
	w.seen.mark()
	f()
	_, err := w.refreshed(w.Context(), teamApp)
	w.must(err)
	w.seen.locked(func() {
		same(w, "the Application's states", []string{synced + "/" + healthy}, sets.List(w.seen.states))
	})
}

// waitCompositesAtRest outlasts a habit of Crossplane's. It applies a composite's conditions from its
// cache, so just after one turns Ready it can write the old condition back for a moment.
func (w *world) waitCompositesAtRest() {
	w.Helper()
	const quiet = 3 * time.Second
	var last string
	var since time.Time
	w.eventually("The composites are at rest", func(ctx context.Context) error {
		versions, err := w.shell(`kubectl get xrunnerscalesets,runnerscalesets -A -o jsonpath='{.items[*].metadata.resourceVersion}'`)
		app, appErr := w.application(ctx, teamApp)
		if now := versions + app.Status.Health.Status; now != last {
			last, since = now, time.Now()
		}
		if time.Since(since) < quiet {
			return fmt.Errorf("they have just changed to %s", last)
		}
		return errors.Join(err, appErr)
	})
}

// noHarmDone holds after every step.
func (w *world) noHarmDone() {
	w.Helper()
	if jobs := w.github.Ledger().Jobs; jobs.Killed != w.killed || jobs.Cancelled != w.cancelled {
		w.Errorf("jobs were killed or cancelled: %+v", jobs)
	}
	w.seen.locked(func() {
		same(w, "failures", nil, sets.List(w.seen.failures))
		same(w, "resources that Argo CD pruned", nil, sets.List(w.seen.pruned))
	})
}
