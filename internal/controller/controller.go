// Package controller wires the provider's controllers into a manager.
package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cluster "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/controller/children"
	"github.com/provider-gha/provider-gha/internal/controller/listener"
	"github.com/provider-gha/provider-gha/internal/controller/listener/poll"
	"github.com/provider-gha/provider-gha/internal/controller/ownership"
	"github.com/provider-gha/provider-gha/internal/controller/providerconfig"
	"github.com/provider-gha/provider-gha/internal/controller/restored"
	"github.com/provider-gha/provider-gha/internal/controller/runnerclass"
	"github.com/provider-gha/provider-gha/internal/controller/runnergroup"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/controller/scaleset"
	"github.com/provider-gha/provider-gha/internal/controller/unreadable"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/policy"
	"github.com/provider-gha/provider-gha/internal/kube/rights"
	"github.com/provider-gha/provider-gha/internal/kube/stoppable"
	"github.com/provider-gha/provider-gha/internal/metrics"
	"github.com/provider-gha/provider-gha/internal/podspec/fieldcheck"
	"github.com/provider-gha/provider-gha/internal/scaleset/credential"
)

// Options configure the controllers.
type Options struct {
	xpcontroller.Options
	// ScaleSetPoll is how often an idle ScaleSet is compared with GitHub, give or take PollJitter.
	ScaleSetPoll, PollJitter time.Duration

	Pool    *github.Pool
	Metrics *metrics.Collector
	// Pod names the provider's own pod.
	Pod client.ObjectKey
	// Lapsed reports whether another replica may lead by now.
	Lapsed func() bool

	// IdleResync is how long the embedded listener of an idle set goes without counts, or zero for Timing.Resync.
	IdleResync     time.Duration
	Timing         fleet.Timing
	CleanupTimeout time.Duration
	ListenerImage  string
	ListenerFlags  []string
}

// Setup adds every controller to mgr, which must use CacheOptions.
func Setup(ctx context.Context, mgr ctrl.Manager, o Options) error {
	configs := config.NewResolver(mgr.GetCache(), mgr.GetAPIReader(), clock.RealClock{})
	connector := credential.Connector{Configs: configs, Pool: o.Pool, Classes: mgr.GetClient()}
	usages := config.NewUsages(mgr.GetClient(), o.Pod.Namespace)
	// This recorder is deprecated, but Crossplane grants only the core group's events.
	recorder := event.NewAPIRecorder(mgr.GetEventRecorderFor("provider-gha"))
	gate := rights.NewGate(mgr.GetClient(), o.Logger)
	cleanup := ownership.Deadline{Timeout: o.CleanupTimeout, Clock: clock.RealClock{}}
	policies, err := watchPolicies(mgr, o.Logger)
	if err != nil {
		return fmt.Errorf("cannot watch namespaces and quotas: %w", err)
	}
	admitter := &children.Admitter{
		Kube: mgr.GetClient(), Live: mgr.GetAPIReader(), Configs: configs, Rights: gate, Namespaces: policies,
		Fields: fieldcheck.New(mgr.GetClient(), clock.RealClock{}), ProviderNamespace: o.Pod.Namespace,
	}

	err = providerconfig.Setup(ctx, mgr, queue(2), []providerconfig.User{
		{Object: &v1alpha1.ScaleSet{}, List: &v1alpha1.ScaleSetList{}},
		{Object: &cluster.ScaleSet{}, List: &cluster.ScaleSetList{}},
		{Object: &v1alpha1.RunnerGroup{}, List: &v1alpha1.RunnerGroupList{}},
		{Object: &cluster.RunnerGroup{}, List: &cluster.RunnerGroupList{}},
	})
	if err != nil {
		return err
	}
	err = children.Setup(ctx, mgr, queue(childWorkers), gate, children.Options{
		Admitter: admitter, Policies: policies, Metrics: o.Metrics, Cleanup: cleanup, Resync: o.PollInterval,
	})
	if err != nil {
		return err
	}
	if err := runnerclass.Setup(mgr, queue(2), admitter); err != nil {
		return err
	}
	err = scaleset.Setup(ctx, mgr, queue(o.MaxConcurrentReconciles), scaleset.Options{
		Options: o.Options, Poll: o.ScaleSetPoll, PollJitter: o.PollJitter,
		Admitter: admitter, Credentials: connector, Usages: usages, Recorder: recorder,
		Cleanup: cleanup, Clock: clock.RealClock{}, Owner: o.Pod.Name, ListenerRestart: 3 * o.Timing.Grace,
	})
	if err != nil {
		return err
	}
	err = runnergroup.Setup(mgr, runnergroup.Options{
		Options: o.Options, Resolver: configs, Usages: usages, Pool: o.Pool, Recorder: recorder,
		Clock: clock.RealClock{}, CleanupTimeout: o.CleanupTimeout, CacheSyncTimeout: cacheSyncTimeout,
	})
	if err != nil {
		return err
	}
	link := &runnerset.Link{}
	gate.OnOpen(func(ctx context.Context) error {
		return listener.Setup(ctx, mgr, listener.Options{
			Controller: queue(childWorkers), Connector: connector, Flags: o.ListenerFlags,
			Image: &listener.Image{Override: o.ListenerImage, Live: mgr.GetAPIReader(), Pod: o.Pod},
			Loop: poll.Options{
				Kube: mgr.GetClient(), Metrics: o.Metrics, Log: o.Logger, Runners: link, Turns: poll.NewTurns(),
				Mode: v1alpha1.ListenerEmbedded, Owner: o.Pod.Name, Resync: o.Timing.Resync, IdleResync: o.IdleResync,
			},
		})
	})
	gate.OnOpen(func(ctx context.Context) error {
		return runnerset.Setup(ctx, mgr, runnerset.Options{
			Controller: queue(childWorkers), Connector: connector, Policies: policies, Metrics: o.Metrics, Recorder: recorder,
			Log: o.Logger, Timing: o.Timing, CleanupTimeout: o.CleanupTimeout, Lapsed: o.Lapsed, Link: link,
		})
	})
	gate.OnOpen(func(context.Context) error { return restored.Setup(mgr) })
	reporter := unreadable.Reporter{Cache: mgr.GetCache(), Recorder: recorder, Log: o.Logger, Kinds: []client.Object{
		&v1alpha1.ScaleSet{}, &cluster.ScaleSet{}, &v1alpha1.RunnerGroup{}, &cluster.RunnerGroup{},
		&v1alpha1.Listener{}, &v1alpha1.RunnerSet{}, &v1alpha1.ProviderConfig{}, &v1alpha1.ClusterProviderConfig{},
		&v1alpha1.RunnerClass{},
	}}
	return errors.Join(mgr.Add(reporter), mgr.Add(gate))
}

func watchPolicies(mgr ctrl.Manager, log logging.Logger) (*policy.Watcher, error) {
	kube, err := corev1client.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	watcher, err := policy.NewWatcher(kube, log)
	if err != nil {
		return nil, err
	}
	return watcher, mgr.Add(watcher)
}

// childWorkers is enough, because these controllers never wait for GitHub while they reconcile.
const childWorkers = 16

// queue retries at least every 10 seconds, so that a fault that has cleared is noticed soon.
func queue(workers int) controller.Options {
	const firstRetry, longestRetry = 200 * time.Millisecond, 10 * time.Second
	retries := workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, longestRetry)
	return stoppable.WithQueue(controller.Options{
		MaxConcurrentReconciles: workers,
		RateLimiter:             retries,
		RecoverPanic:            ptr.To(true),
		CacheSyncTimeout:        cacheSyncTimeout,
	})
}

// cacheSyncTimeout lets Crossplane take its time to bind the provider's rights. Giving up would only
// turn the wait into a crash loop.
const cacheSyncTimeout = 24 * time.Hour
