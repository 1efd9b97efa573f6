package runnerset

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/kube/object"
)

// workflowLabel is how the container hooks tie a job's pods, Secrets and batch Jobs to their runner.
const workflowLabel = "runner-pod"

var (
	// workflowKinds are the kinds that are cached.
	workflowKinds = []schema.GroupVersionKind{podKind, secretKind}
	jobKind       = batchv1.SchemeGroupVersion.WithKind("Job")
)

// watchWorkflows caches what the container hooks create, which bears none of our labels: pods in part,
// and the metadata of Secrets.
func watchWorkflows(ctx context.Context, mgr ctrl.Manager) (cache.Cache, error) {
	selector, _ := labels.Parse(workflowLabel + ",!" + v1alpha1.LabelScaleSetUID) // It is a constant.
	c, err := cache.New(mgr.GetConfig(), cache.Options{
		HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(),
		DefaultLabelSelector: selector, DefaultTransform: trimWorkflow,
	})
	if err != nil {
		return nil, fmt.Errorf("cannot watch workflow pods: %w", err)
	}
	err = errors.Join(
		c.IndexField(ctx, &corev1.Pod{}, workflowLabel, byLabel(workflowLabel)),
		c.IndexField(ctx, &corev1.Pod{}, runnerIndex, jobPodIndex),
		c.IndexField(ctx, object.Handle(secretKind, client.ObjectKey{}), workflowLabel, byLabel(workflowLabel)),
	)
	if err != nil {
		return nil, fmt.Errorf("cannot watch workflow pods: %w", err)
	}
	go func() { _ = c.Start(ctx) }() // It fails only if started twice.
	c.WaitForCacheSync(ctx)
	return c, nil
}

// usesHooks reports whether the set's runners have the container hooks, by a container mode or by hand.
func usesHooks(rs *v1alpha1.RunnerSet) bool {
	variable := []byte(`"ACTIONS_RUNNER_CONTAINER_HOOKS"`)
	inLastGood := rs.Spec.Rollout != nil && bytes.Contains(rs.Spec.Rollout.LastGoodTemplate.Raw, variable)
	return inLastGood || bytes.Contains(rs.Spec.Template.Raw, variable)
}

// deleteStepJobs deletes the batch Jobs in which the hooks run container steps. Their pods follow them.
// The right to Jobs is optional and does not include a watch, so they are listed from the API server.
func (x *Executor) deleteStepJobs(ctx context.Context, t fleet.Task) error {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(jobKind)
	err := x.Live.List(ctx, &list, client.InNamespace(x.RunnerSet.Namespace), client.MatchingLabels{workflowLabel: t.Name})
	if err != nil {
		return fmt.Errorf("cannot list the workflow's Jobs: %w", err)
	}
	for i := range list.Items {
		if err := deleteExactly(ctx, x.Kube, &list.Items[i]); err != nil {
			return err
		}
	}
	return nil
}

// deleteWorkflow deletes the Jobs, pods and Secrets that the container hooks made for a runner's job.
func (x *Executor) deleteWorkflow(ctx context.Context, t fleet.Task) error {
	if t.Hooked {
		// Without the right to Jobs, the rest of the runner must still go.
		if err := x.deleteStepJobs(ctx, t); err != nil && !kerrors.IsForbidden(err) {
			return err
		}
	}
	for _, kind := range workflowKinds {
		var list metav1.PartialObjectMetadataList
		list.SetGroupVersionKind(kind)
		err := x.Workflows.List(ctx, &list,
			client.InNamespace(x.RunnerSet.Namespace), client.MatchingFields{workflowLabel: t.Name})
		if err != nil {
			return fmt.Errorf("cannot list the workflow's objects: %w", err)
		}
		for i := range list.Items {
			if err := deleteExactly(ctx, x.Kube, &list.Items[i]); err != nil {
				return err
			}
		}
	}
	return nil
}
