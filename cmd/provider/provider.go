package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/alecthomas/kingpin/v2"
	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/provider-gha/provider-gha/apis"
	"github.com/provider-gha/provider-gha/internal/controller"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/inflight"
	"github.com/provider-gha/provider-gha/internal/kube/leader"
	"github.com/provider-gha/provider-gha/internal/kube/managedkind"
	"github.com/provider-gha/provider-gha/internal/kube/outage"
	"github.com/provider-gha/provider-gha/internal/metrics"
	"github.com/provider-gha/provider-gha/internal/version"
)

// leaseName is the same for every version, because two revisions overlap during an upgrade.
const leaseName = "crossplane-leader-election-provider-gha"

// gcPercent trades CPU time for memory: the provider is mostly idle, and most of its heap is long-lived.
const gcPercent = 50

const (
	// defaultPoll applies if --poll is unset. Children are checked that often, and RunnerGroups a fifth as often.
	defaultPoll = time.Minute
	// defaultScaleSetPoll can be long, since a listener notices at once when its scale set or credential has gone.
	defaultScaleSetPoll = 10 * time.Minute
)

// provider holds the flags of the command start.
type provider struct {
	common
	namespace, listenerImage, pprof  string
	elect, policies, changeLogs      bool
	changeLogSocket                  string
	rate                             int
	jitter                           uint8
	lease, sync, poll, pollState     time.Duration
	runnerGrace, githubCleanupWithin time.Duration
}

func addProvider(app *kingpin.Application) {
	var p provider
	cmd := app.Command("start", "Run the provider. This is the default.").Default()
	p.addFlags(cmd)
	p.addProcessFlags(cmd)
	p.addCrossplaneFlags(cmd)
	p.addRunnerFlags(cmd)
	cmd.Action(func(*kingpin.ParseContext) error {
		if p.jitter >= 100 {
			return errors.New("--poll-jitter-percentage must be below 100")
		}
		if os.Getenv("GOGC") == "" {
			debug.SetGCPercent(gcPercent)
		}
		app.FatalIfError(p.run(ctrl.SetupSignalHandler()), "")
		return nil
	})
}

func (p *provider) addProcessFlags(cmd *kingpin.CmdClause) {
	cmd.Flag("namespace", "The provider's namespace, for its lease and for cluster-scoped ScaleSets' listeners.").
		Envar("POD_NAMESPACE").Default("crossplane-system").StringVar(&p.namespace)
	flag(cmd, "listener-image", "Image of dedicated listeners. Defaults to the provider's own.").
		StringVar(&p.listenerImage)
	flag(cmd, "pprof-bind-address", "Address of /debug/pprof; 0 turns it off.").Default("0").StringVar(&p.pprof)
	flag(cmd, "leader-election", "Let one replica act at a time.").Short('l').Default("true").BoolVar(&p.elect)
	positive(flag(cmd, "leader-election-lease", "How long a leader that died keeps others waiting."),
		&p.lease, 15*time.Second)
}

// addCrossplaneFlags adds the flags that Crossplane's providers have in common.
func (p *provider) addCrossplaneFlags(cmd *kingpin.CmdClause) {
	positive(flag(cmd, "sync", "How often every cached object is reconciled again.").Short('s'), &p.sync, time.Hour)
	optionalPositive(flag(cmd, "poll", "How often a ScaleSet is compared with GitHub; "+
		"a RunnerGroup waits five times as long. Unset, they wait 10m and 5m."), &p.poll)
	flag(cmd, "poll-jitter-percentage", "How much each poll may come early or late.").Default("10").Uint8Var(&p.jitter)
	positive(flag(cmd, "poll-state-metric", "How often the crossplane_managed_resource_* gauges are updated."),
		&p.pollState, 5*time.Second)
	positive(flag(cmd, "max-reconcile-rate",
		"Managed resources reconciled each second, and at once. Runners are not bound by it."), &p.rate, 100)
	flag(cmd, "enable-management-policies", "Obey spec.managementPolicies.").Default("true").BoolVar(&p.policies)
	flag(cmd, "enable-changelogs", "Send changes to Crossplane's change log sidecar.").BoolVar(&p.changeLogs)
	flag(cmd, "changelogs-socket-path", "That sidecar's socket.").
		Default("/var/run/changelogs/changelogs.sock").StringVar(&p.changeLogSocket)
}

func (p *provider) addRunnerFlags(cmd *kingpin.CmdClause) {
	positive(flag(cmd, "registration-budget",
		"Runners that one URL may register in five minutes. The default is GitHub's limit."),
		&p.github.RegistrationBudget, github.DefaultRegistrationBudget)
	positive(flag(cmd, "runner-grace",
		"How long GitHub's view of a runner may differ from the cluster's before the runner is replaced."),
		&p.runnerGrace, 10*time.Second)
	positive(flag(cmd, "github-cleanup-timeout", "How long a deletion keeps trying GitHub once no job runs."),
		&p.githubCleanupWithin, 5*time.Minute)
}

func (p *provider) run(ctx context.Context) error {
	log := p.logger()
	cfg, err := restConfig()
	if err != nil {
		return fmt.Errorf("cannot find the cluster: set KUBECONFIG: %w", err)
	}
	host, err := os.Hostname()
	if err != nil {
		return fmt.Errorf("cannot read the host name: %w", err)
	}
	lock, err := p.lock(cfg, host)
	if err != nil {
		return err
	}
	api, err := outage.NewMonitor(ctx, cfg, log)
	if err != nil {
		return err
	}
	var ready atomic.Bool
	if err := serveHealth(p.health, &ready); err != nil {
		return err
	}
	if _, stopped := api.Wait(ctx); stopped != nil {
		return nil
	}

	// The lock and the monitor have clients of their own, so their calls wait behind nothing.
	cfg.Wrap(inflight.NewLimit())
	mgr, err := p.manager(cfg, lock, api)
	if err == nil {
		err = p.addControllers(ctx, mgr, lock, host, log)
	}
	if err == nil {
		// A standby and a provider that lacks rights are ready too, or Crossplane would call the package unhealthy.
		ready.Store(true)
		log.Info("Starting", "version", version.Version)
		err = runManager(ctx, mgr, lock, api)
	}
	return restartAfterOutage(ctx, err, lock, api, log)
}

// lock returns nil without leader election.
func (p *provider) lock(cfg *rest.Config, host string) (*leader.Lock, error) {
	if !p.elect {
		return nil, nil
	}
	identity, err := leaseIdentity(host)
	if err != nil {
		return nil, err
	}
	return leader.NewLock(cfg, client.ObjectKey{Namespace: p.namespace, Name: leaseName}, identity, p.lease)
}

func (p *provider) addControllers(
	ctx context.Context, mgr ctrl.Manager, lock *leader.Lock, host string, log logging.Logger,
) (err error) {
	scaleSetPoll := cmp.Or(p.poll, defaultScaleSetPoll)
	o := controller.Options{
		ScaleSetPoll: scaleSetPoll, PollJitter: scaleSetPoll * time.Duration(p.jitter) / 100,
		Pool: github.NewPool(p.github), Metrics: metrics.NewCollector(),
		Pod: client.ObjectKey{Namespace: p.namespace, Name: host}, Lapsed: lock.Lapsed,
		Timing: fleet.Timing{Grace: p.runnerGrace, Resync: p.resync()}, IdleResync: p.idleResync(),
		CleanupTimeout: p.githubCleanupWithin,
		ListenerImage:  p.listenerImage, ListenerFlags: p.forListeners(),
	}
	if o.Options, err = p.crossplaneOptions(log); err != nil {
		return err
	}
	ctrlmetrics.Registry.MustRegister(o.Metrics, o.MetricOptions.MRMetrics, o.MetricOptions.MRStateMetrics)
	if err := controller.Setup(ctx, mgr, o); err != nil {
		return fmt.Errorf("cannot set up the controllers; are the provider's CRDs installed? %w", err)
	}
	return nil
}

func (p *provider) manager(cfg *rest.Config, lock *leader.Lock, api *outage.Monitor) (ctrl.Manager, error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), apis.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	o := ctrl.Options{
		Scheme:           scheme,
		Cache:            controller.CacheOptions(p.sync),
		NewClient:        managedkind.NewClient,
		Metrics:          metricsserver.Options{BindAddress: p.metrics},
		PprofBindAddress: p.pprof,
		// Sessions must be closed within the pod's 30 seconds of grace.
		GracefulShutdownTimeout: ptr.To(25 * time.Second),
	}
	if lock != nil {
		o.LeaderElection = true
		o.LeaderElectionResourceLockInterface = lock
		o.LeaderElectionID = leaseName
		o.LeaderElectionReleaseOnCancel = true
		// These keep the proportions of controller-runtime's defaults: 15, 10 and 2 seconds.
		o.LeaseDuration = &p.lease
		o.RenewDeadline = ptr.To(lock.RenewDeadline())
		o.RetryPeriod = ptr.To(p.lease * 2 / 15)
	}
	var err error
	if o.Cache.HTTPClient, err = api.CacheClient(cfg); err != nil {
		return nil, err
	}
	mgr, err := ctrl.NewManager(cfg, o)
	if err != nil {
		return nil, fmt.Errorf("cannot start: %w", err)
	}
	return mgr, nil
}

func (p *provider) crossplaneOptions(log logging.Logger) (xpcontroller.Options, error) {
	o := xpcontroller.Options{
		Logger: log, Features: &feature.Flags{}, PollInterval: cmp.Or(p.poll, defaultPoll),
		MaxConcurrentReconciles: p.rate, GlobalRateLimiter: ratelimiter.NewGlobal(p.rate),
		MetricOptions: &xpcontroller.MetricOptions{
			PollStateMetricInterval: p.pollState,
			MRMetrics:               managed.NewMRMetricRecorder(),
			MRStateMetrics:          statemetrics.NewMRStateMetrics(),
		},
	}
	if p.policies {
		o.Features.Enable(feature.EnableBetaManagementPolicies)
	}
	if !p.changeLogs {
		return o, nil
	}
	o.Features.Enable(feature.EnableAlphaChangeLogs)
	conn, err := grpc.NewClient("unix://"+p.changeLogSocket, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return o, fmt.Errorf("cannot use --changelogs-socket-path: %w", err)
	}
	sidecar := changelogs.NewChangeLogServiceClient(conn)
	o.ChangeLogOptions = &xpcontroller.ChangeLogOptions{
		ChangeLogger: managed.NewGRPCChangeLogger(sidecar, managed.WithProviderVersion("provider-gha:"+version.Version)),
	}
	return o, nil
}
