// Package providerconfig reconciles provider configs: it counts the resources that use each, says whether it works,
// and holds up the deletion of one that is in use.
package providerconfig

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/errors"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/providerconfig"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/backoff"
)

// finalizer is the one that every Crossplane provider uses.
const finalizer = "in-use.crossplane.io"

// Nothing watches a config's Secrets, so they are read again after these times.
const (
	recheckUsable   = time.Minute
	recheckUnusable = 5 * time.Second
)

// gather lets one reconcile serve the news of many users, since each reconcile reads them all.
const gather = time.Second

// A User is a kind of managed resource that can name a config. Its Object and List are empty.
type User struct {
	Object client.Object
	List   resource.ManagedList
}

// Setup adds the controllers of provider configs and of their usages, and indexes users by config.UserIndex.
func Setup(ctx context.Context, mgr ctrl.Manager, o controller.Options, users []User) error {
	// Both kinds of config share one queue: a request without a namespace is for a ClusterProviderConfig.
	b := ctrl.NewControllerManagedBy(mgr).
		Named("providerconfig").
		WithOptions(o).
		For(&v1alpha1.ProviderConfig{}).
		Watches(&v1alpha1.ClusterProviderConfig{}, &handler.EnqueueRequestForObject{})
	for _, user := range users {
		if err := mgr.GetFieldIndexer().IndexField(ctx, user.Object, config.UserIndex, configKey); err != nil {
			return fmt.Errorf("cannot index %T: %w", user.Object, err)
		}
		b.Watches(user.Object, handler.Funcs{
			CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) { q.Add(configRequest(e.Object)) },
			DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) { q.Add(configRequest(e.Object)) },
			UpdateFunc: userChanged,
		})
	}
	// The resolver is not the other controllers', which would be handed what it read before they asked.
	configs := config.NewResolver(mgr.GetCache(), mgr.GetAPIReader(), clock.RealClock{})
	if err := b.Complete(&reconciler{kube: mgr.GetClient(), configs: configs, users: users}); err != nil {
		return err
	}
	return setupSweeper(mgr, o)
}

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// userChanged queues the configs of a user that has moved from one to another, or has learnt something about its own.
func userChanged(_ context.Context, e event.UpdateEvent, q queue) {
	before, after := e.ObjectOld.(resource.Managed), e.ObjectNew.(resource.Managed)
	switch {
	case config.RefOf(before) != config.RefOf(after):
		q.Add(configRequest(before))
		q.Add(configRequest(after))
	case outcomeOf(before) != outcomeOf(after):
		q.AddAfter(configRequest(after), gather)
	}
}

// configKey is a user's entry in config.UserIndex.
func configKey(user client.Object) []string { return []string{config.RefOf(user).Key()} }

// configRequest names the config that a user refers to.
func configRequest(user client.Object) reconcile.Request {
	ref := config.RefOf(user)
	return reconcile.Request{NamespacedName: client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}}
}

// A reconciler counts the managed resources that name a config. Crossplane's own counts ProviderConfigUsages, but a
// foreground deletion removes a usage first, while its resource still needs the config to clean up.
type reconciler struct {
	kube    client.Client
	configs *config.Resolver
	users   []User
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	var pc resource.ProviderConfig = &v1alpha1.ProviderConfig{}
	if req.Namespace == "" {
		pc = &v1alpha1.ClusterProviderConfig{}
	}
	if err := r.kube.Get(ctx, req.NamespacedName, pc); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	outcomes, err := r.outcomes(ctx, pc)
	if err != nil {
		return reconcile.Result{}, err
	}
	_, unusable := r.configs.Resolve(ctx, config.RefTo(pc))
	wait := recheckUsable
	if unusable != nil {
		wait = recheckUnusable
	}
	ready := readiness(unusable, outcomes)
	if stored := pc.GetCondition(xpv2.TypeReady); keeps(stored, unusable, outcomes) {
		ready = stored
	}
	if err := r.update(ctx, pc, int64(len(outcomes)), ready); err != nil {
		return errors.SilentlyRequeueOnConflict(reconcile.Result{}, client.IgnoreNotFound(err))
	}
	return reconcile.Result{RequeueAfter: backoff.Jitter(wait)}, nil
}

// keeps reports whether the stored condition stands, because nothing new is known: the API server has failed to
// answer, or the config's users have been edited and have yet to try it again.
func keeps(stored xpv2.Condition, unusable error, outcomes []outcome) bool {
	if unusable != nil {
		return stored.Reason != "" && fault.Is(unusable, xpv2.ReasonReconcileError)
	}
	noNews := !slices.ContainsFunc(outcomes, func(o outcome) bool { return o != outcome{} })
	return stored.Status == corev1.ConditionTrue && len(outcomes) > 0 && noNews
}

// outcomes has one entry for each resource that names the config.
func (r *reconciler) outcomes(ctx context.Context, pc client.Object) ([]outcome, error) {
	var outcomes []outcome
	for _, user := range r.users {
		list := user.List.DeepCopyObject().(resource.ManagedList)
		if err := r.kube.List(ctx, list, config.UsersOf(pc), client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("cannot list the config's users: %w", err)
		}
		for _, o := range list.GetItems() {
			outcomes = append(outcomes, outcomeOf(o))
		}
	}
	return outcomes, nil
}

// update makes at most one write. A change of the finalizer brings another reconcile, which writes the status.
func (r *reconciler) update(ctx context.Context, pc resource.ProviderConfig, users int64, ready xpv2.Condition) error {
	deleted := pc.GetDeletionTimestamp() != nil
	// An update would rewrite "cpu: 16" in the limits as a string, and Argo CD would call the config OutOfSync.
	patch := client.MergeFromWithOptions(pc.DeepCopyObject().(client.Object), client.MergeFromWithOptimisticLock{})
	hasFinalizer := controllerutil.ContainsFinalizer(pc, finalizer)
	switch {
	case users == 0 && hasFinalizer:
		// An unused config has no finalizer, so that it can still be deleted after the provider has been.
		controllerutil.RemoveFinalizer(pc, finalizer)
		return errors.Wrap(r.kube.Patch(ctx, pc, patch), "cannot remove the finalizer")
	case users > 0 && !hasFinalizer && !deleted:
		controllerutil.AddFinalizer(pc, finalizer)
		return errors.Wrap(r.kube.Patch(ctx, pc, patch), "cannot add the finalizer")
	}

	blocked := providerconfig.Terminating().WithMessage(
		"the config is deleted once no resource uses it: delete them, or give them another providerConfigRef")
	lacksCondition := deleted && !pc.GetCondition(blocked.Type).Equal(blocked)
	if pc.GetUsers() == users && !lacksCondition && pc.GetCondition(xpv2.TypeReady).Equal(ready) {
		return nil
	}
	pc.SetUsers(users)
	pc.SetConditions(ready)
	if deleted {
		pc.SetConditions(blocked)
	}
	return errors.Wrap(r.kube.Status().Update(ctx, pc), "cannot write the status")
}
