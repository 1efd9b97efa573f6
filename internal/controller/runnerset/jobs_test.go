package runnerset

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
)

func (w *world) countLines(text string) int {
	return len(slices.DeleteFunc(slices.Clone(w.lines), func(line string) bool { return !strings.Contains(line, text) }))
}

func TestARecordCostsNoWrite(t *testing.T) {
	inWorld(t, func(w *world) {
		w.settle()
		before := kubetest.Read(w.t, w.kube, w.rs).ResourceVersion
		listener := &v1alpha1.Listener{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: w.rs.Name}}
		w.edit(listener, func() {
			listener.Status.WaitingJobs = []v1alpha1.WaitingJob{{RunID: 8}}
			listener.Status.Jobs = []v1alpha1.JobEvent{{
				Runner: w.rs.Name + "-series0", Completed: true, Repository: "acme/web", WorkflowRef: "ci.yaml", JobName: "build",
				RunID: 7, Result: "succeeded", StartupMillis: 1500, DurationMillis: 60000,
			}}
		})
		w.settle()
		kubetest.Equal(w.t, 1, w.countLines("repository=acme/web workflow=ci.yaml job=build runId=7 runner="+w.rs.Name+
			"-series0 node= result=succeeded startupSeconds=1.5 durationSeconds=60"))
		kubetest.Equal(w.t, before, kubetest.Read(w.t, w.kube, w.rs).ResourceVersion)
	})
}

func TestALostJobsPodStaysUntilTheLossIsStored(t *testing.T) {
	for name, recovers := range map[string]bool{"StatusIsWritten": true, "StatusIsNeverWritten": false} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.settle()
				pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: w.github.names[0]}}
				pod = kubetest.Read(w.t, w.kube, pod)
				pod.Labels[v1alpha1.LabelBusy] = "true"
				exit := &corev1.ContainerStateTerminated{ExitCode: 137, Reason: "OOMKilled", FinishedAt: metav1.Now()}
				pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "runner", State: corev1.ContainerState{Terminated: exit}}}
				w.seeRunner(pod, false, w.queue)
				exists := func() bool { return w.live.Get(w.t.Context(), client.ObjectKeyFromObject(pod), &corev1.Pod{}) == nil }

				working, refusal := w.kube, errors.New("no status today")
				w.kube = interceptor.NewClient(working.(client.WithWatch), interceptor.Funcs{
					SubResourcePatch: func(context.Context, client.Client, string, client.Object, client.Patch, ...client.SubResourcePatchOption) error {
						return refusal
					},
				})
				_, err := w.Reconcile(w.t.Context(), runnerSetOf(w.t.Context(), w.scaleSet)[0])
				synctest.Wait()
				kubetest.Equal(w.t, []bool{true, true}, []bool{errors.Is(err, refusal), exists()})

				if recovers {
					w.kube = working
					w.run(time.Second)
					kubetest.Equal(w.t, v1alpha1.LossOutOfMemory, kubetest.Read(w.t, w.kube, w.rs).Status.LostJobs[0].Cause)
				} else {
					time.Sleep(evidenceWait)
					synctest.Wait()
				}
				kubetest.Equal(w.t, false, exists())
			})
		})
	}
}
