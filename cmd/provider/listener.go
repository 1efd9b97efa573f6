package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/alecthomas/kingpin/v2"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/provider-gha/provider-gha/apis"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/listener/poll"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/outage"
	"github.com/provider-gha/provider-gha/internal/metrics"
)

// dedicated holds the flags of a dedicated listener.
type dedicated struct {
	common
	key           client.ObjectKey
	settings, url string
}

func addListener(app *kingpin.Application) {
	var d dedicated
	cmd := app.Command("listener", "Run one dedicated listener. The provider starts this itself.")
	d.addFlags(cmd)
	cmd.Flag("namespace", "The Listener's namespace.").Required().StringVar(&d.key.Namespace)
	cmd.Flag("name", "The Listener's name.").Required().StringVar(&d.key.Name)
	cmd.Flag("settings", "Directory in which the listener's Secret is mounted.").Required().StringVar(&d.settings)
	cmd.Flag("url", "The scale set's repository, organisation or enterprise.").Required().StringVar(&d.url)
	cmd.Action(func(*kingpin.ParseContext) error {
		app.FatalIfError(d.run(ctrl.SetupSignalHandler()), "")
		return nil
	})
}

func (d *dedicated) run(ctx context.Context) error {
	log := d.logger()
	scope, err := github.ParseScope(d.url)
	if err != nil {
		return fmt.Errorf("--url is malformed: %w", err)
	}
	cfg, err := restConfig()
	if err != nil {
		return fmt.Errorf("cannot find the cluster: %w", err)
	}
	api, err := outage.NewMonitor(ctx, cfg, log)
	if err != nil {
		return err
	}
	mgr, err := d.manager(cfg, api)
	if err != nil {
		return fmt.Errorf("cannot start: %w", err)
	}
	host, _ := os.Hostname() // It only names the session.
	collector := metrics.NewCollector()
	ctrlmetrics.Registry.MustRegister(collector)
	pool := github.NewPool(d.github)
	listener := poll.Dedicated{
		Options: poll.Options{
			Kube: mgr.GetClient(), Metrics: collector, Log: log,
			Mode: v1alpha1.ListenerDedicated, Owner: host, Resync: d.resync(),
		},
		Cache:           mgr.GetCache(),
		Key:             d.key,
		Scope:           scope,
		Connect:         func(s github.Settings) poll.GitHub { return poll.Via(pool.Client(s)) },
		SecretDirectory: d.settings,
	}
	err = errors.Join(
		mgr.Add(manager.RunnableFunc(listener.Run)),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("ping", healthz.Ping),
	)
	if err != nil {
		return err
	}
	return restartAfterOutage(ctx, runManager(ctx, mgr, nil, api), nil, api, log)
}

// manager makes no call, so the listener also starts while the API server is away.
func (d *dedicated) manager(cfg *rest.Config, api *outage.Monitor) (ctrl.Manager, error) {
	scheme := runtime.NewScheme()
	if err := apis.AddToScheme(scheme); err != nil {
		return nil, err
	}
	patient, err := api.CacheClient(cfg)
	if err != nil {
		return nil, err
	}
	mapper := meta.NewDefaultRESTMapper(nil)
	mapper.Add(v1alpha1.ListenerGroupVersionKind, meta.RESTScopeNamespace)
	return ctrl.NewManager(cfg, ctrl.Options{
		Scheme:         scheme,
		MapperProvider: func(*rest.Config, *http.Client) (meta.RESTMapper, error) { return mapper, nil },
		// The listener's Role covers this one object.
		Cache: cache.Options{
			HTTPClient:           patient,
			DefaultNamespaces:    map[string]cache.Config{d.key.Namespace: {}},
			DefaultFieldSelector: fields.OneTermEqualSelector("metadata.name", d.key.Name),
		},
		Metrics: metricsserver.Options{BindAddress: d.metrics}, HealthProbeBindAddress: d.health,
	})
}
