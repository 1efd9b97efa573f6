package runnerset

import (
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/records"
)

// trimWorkflow keeps no more of a job pod than its record needs. Its spec holds the job's secrets.
func trimWorkflow(in any) (any, error) {
	if pod, ok := in.(*corev1.Pod); ok {
		pod.Spec, pod.Annotations = records.TrimSpec(pod), nil
	}
	return cache.TransformStripManagedFields()(in)
}

// A workflowReader lists job pods as metadata, so that the cache needs no second watch for that form.
type workflowReader struct{ client.Reader }

func (w workflowReader) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	metadata, ok := list.(*metav1.PartialObjectMetadataList)
	if !ok || metadata.GroupVersionKind() != podKind {
		return w.Reader.List(ctx, list, options...)
	}
	var pods corev1.PodList
	err := w.Reader.List(ctx, &pods, options...)
	for _, pod := range pods.Items {
		metadata.Items = append(metadata.Items, metav1.PartialObjectMetadata{TypeMeta: metadata.TypeMeta, ObjectMeta: pod.ObjectMeta})
	}
	return err
}

// isJobPod reports whether the container hooks made o.
func isJobPod(o client.Object) bool {
	_, isPod := o.(*corev1.Pod)
	return isPod && o.GetLabels()[workflowLabel] != "" && o.GetLabels()[v1alpha1.LabelScaleSetUID] == ""
}

// jobPodIndex finds job pods by the name of their runner's RunnerSet.
func jobPodIndex(o client.Object) []string {
	runner := o.GetLabels()[workflowLabel]
	return []string{runner[:max(strings.LastIndex(runner, "-"), 0)]}
}

func (r *reconciler) seeJobPod(o client.Object, gone bool, q queue) {
	s := r.find(client.ObjectKey{Namespace: o.GetNamespace(), Name: jobPodIndex(o)[0]})
	if s == nil {
		return
	}
	s.inbox.add(watchEvent{object: o, gone: gone, at: time.Now()})
	s.replan(q)
}

// fillJobPods tells a new ledger of the job pods that exist. Like fill, which it follows, it needs no lock.
func (s *set) fillJobPods(ctx context.Context, workflows client.Reader) error {
	var pods corev1.PodList
	err := workflows.List(ctx, &pods, client.InNamespace(s.key.Namespace), client.MatchingFields{runnerIndex: s.key.Name})
	if err != nil {
		return fmt.Errorf("cannot list job pods: %w", err)
	}
	for i := range pods.Items {
		s.see(watchEvent{object: &pods.Items[i], at: time.Now()})
	}
	return nil
}
