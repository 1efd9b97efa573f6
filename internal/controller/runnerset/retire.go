package runnerset

import (
	"context"
	"fmt"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/kube/object"
)

// retire removes a runner that the fleet has taken out of service (see fleet/retire.go for why it does).
//
// It holds the one rule that keeps jobs alive: a pod that may run one is deleted only after GitHub
// has removed its registration, which it refuses to do while a job runs.
func (x *Executor) retire(ctx context.Context, t fleet.Task, o *fleet.Outcome) error {
	refusal := x.deregister(ctx, t, o)
	if !o.Deregistered && !t.PodMayGo {
		return refusal
	}
	if x.keepEvidence != nil {
		x.keepEvidence(ctx, t.Name)
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if err := x.delete(ctx, podKind, t, t.Pod); err != nil {
		return err
	}
	o.PodDeleted = true
	if err := x.deleteWorkflow(ctx, t); err != nil {
		return err
	}
	// The Secret goes last: it is the record that a registration may be left.
	if o.Deregistered || t.GiveUp {
		if err := x.delete(ctx, secretKind, t, t.Secret); err != nil {
			return err
		}
		o.Cleaned = true
	}
	return refusal
}

// deregister removes a runner from GitHub. It looks an unknown id up by the runner's name, and takes none from
// the cluster, where a tenant could replace it with another set's.
func (x *Executor) deregister(ctx context.Context, t fleet.Task, o *fleet.Outcome) error {
	if t.Deregistered {
		o.Deregistered = true
		return nil
	}
	if x.GitHub == nil {
		return x.GitHubErr
	}
	id := t.Registration.ID
	if id == 0 {
		found, err := x.GitHub.FindRunner(ctx, t.Name)
		if err != nil {
			return err
		}
		id = found.ID
	}
	o.Found = id != 0
	if o.Found {
		if err := x.GitHub.RemoveRunner(ctx, id); err != nil {
			return err
		}
	}
	o.Deregistered = true
	return nil
}

// delete deletes a runner's pod or Secret, if it may exist.
func (x *Executor) delete(ctx context.Context, kind schema.GroupVersionKind, t fleet.Task, known fleet.Object) error {
	if !known.Delete {
		return nil
	}
	o := object.Handle(kind, x.key(t))
	o.UID = known.UID
	if o.UID == "" {
		// A create call got no answer, so only the API server knows whether there is one.
		uid, err := x.lookUp(ctx, kind, x.key(t))
		if uid == "" {
			return err
		}
		o.UID = uid
	}
	return deleteExactly(ctx, x.Kube, o)
}

// deleteExactly deletes o, and not a successor of the same name. One that is gone already is no error.
func deleteExactly(ctx context.Context, kube Writer, o client.Object) error {
	if o.GetDeletionTimestamp() != nil {
		return nil
	}
	err := kube.Delete(ctx, o,
		client.Preconditions{UID: new(o.GetUID())}, client.PropagationPolicy(metav1.DeletePropagationBackground))
	if err == nil || kerrors.IsNotFound(err) || kerrors.IsConflict(err) {
		return nil
	}
	return fmt.Errorf("cannot delete %s/%s: %w", o.GetNamespace(), o.GetName(), err)
}
