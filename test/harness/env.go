// Package harness puts the local cluster, the stand-in node, the provider and
// simulated GitHubs together. Env and Site serve any program; Test adds what
// only tests need.
package harness

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-gha/provider-gha/apis"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/node"
)

// Options configure an Env. The zero value is one provider with all its
// rights, and no Crossplane.
type Options struct {
	// Crossplane, Audit and Progress are as in cluster.Options.
	Crossplane bool
	Audit      bool
	Progress   func(step string)

	// Source is the tree whose CRDs, Configuration and rights are installed. It defaults to the checkout.
	Source string

	// Withhold lists manifests that are not granted to the provider:
	// cluster.InstallRights or cluster.KubernetesModeRights.
	Withhold []string

	// Volumes has claims bound to their volumes, and grants cluster.CacheRights. Package storage provisions them.
	Volumes bool

	// Provider configures the first replica.
	Provider cluster.ProviderOptions

	// DefaultLease leaves the first replica's lease at the provider's default. Otherwise it is ten minutes,
	// because nothing would restart the replica if a starved API server cost it the lease.
	DefaultLease bool

	// NoProvider leaves it to the caller to call StartProvider.
	NoProvider bool
}

// An Env is a running cluster with its node and provider.
type Env struct {
	*cluster.Cluster

	Node *node.Node

	// Provider is the first replica, or nil with Options.NoProvider.
	Provider *cluster.Provider

	options Options
	owners  owners

	// life ends with Stop, which then waits for background.
	life       context.Context
	cancel     context.CancelFunc
	background sync.WaitGroup
}

// Start boots an Env. The context bounds only the start-up; call Stop to end it.
func Start(ctx context.Context, o Options) (*Env, error) {
	if o.Progress == nil {
		o.Progress = func(string) {}
	}
	if !o.NoProvider && o.Provider.Binary == "" {
		// Build while the cluster boots. StartProvider waits for it and reports any error.
		go cluster.ProviderBinary() //nolint:errcheck // See above.
	}
	var controllers []string
	if o.Volumes {
		controllers = []string{cluster.VolumeControllers}
	}
	c, err := cluster.Start(ctx, cluster.Options{
		ControllerManagerArgs: controllers,
		CRDs:                  []string{filepath.Join(o.Source, cluster.ProviderCRDs)},
		Configuration:         filepath.Join(o.Source, cluster.ConfigurationPackage),
		AddToScheme:           apis.AddToScheme,
		Crossplane:            o.Crossplane,
		Audit:                 o.Audit,
		Progress:              o.Progress,
	})
	if err != nil {
		return nil, err
	}
	e := &Env{Cluster: c, options: o, owners: owners{namespaces: map[types.UID]string{}}}
	e.life, e.cancel = context.WithCancel(context.WithoutCancel(ctx))
	if err := e.start(ctx); err != nil {
		return nil, errors.Join(err, e.Stop())
	}
	return e, nil
}

func (e *Env) start(ctx context.Context) error {
	var err error
	e.options.Progress("Starting the stand-in node")
	if e.Node, err = node.Start(ctx, e.Cluster); err != nil {
		return err
	}
	if err := e.trackClusterSets(ctx); err != nil {
		return err
	}
	if err := e.installRights(ctx, e.options.Source); err != nil || e.options.NoProvider {
		return err
	}
	e.options.Progress("Building and starting the provider")
	first := e.options.Provider
	if !e.options.DefaultLease && !first.NoLeaderElection {
		first.Args = append([]string{"--leader-election-lease=10m"}, first.Args...)
	}
	e.Provider, err = e.StartProvider(ctx, first)
	return err
}

func (e *Env) installRights(ctx context.Context, source string) error {
	var rights []string
	for _, manifest := range []string{cluster.InstallRights, cluster.KubernetesModeRights} {
		if !slices.Contains(e.options.Withhold, manifest) {
			rights = append(rights, filepath.Join(source, manifest))
		}
	}
	if e.options.Volumes {
		rights = append(rights, cluster.CacheRights)
	}
	return e.InstallProvider(ctx, filepath.Join(source, cluster.ProviderCRDs), rights...)
}

// Install replaces the rights, the CRDs and any Configuration with those of another tree, or of the
// checkout if source is empty. The caller stops and starts the provider.
func (e *Env) Install(ctx context.Context, source string) error {
	if err := e.installRights(ctx, source); err != nil {
		return err
	}
	if err := e.InstallCRDs(ctx, filepath.Join(source, cluster.ProviderCRDs)); err != nil {
		return err
	}
	if !e.options.Crossplane {
		return nil
	}
	return e.InstallConfiguration(ctx, filepath.Join(source, cluster.ConfigurationPackage))
}

// Stop ends everything. It fails if a process reported a data race, or the node a fault of its own.
func (e *Env) Stop() error {
	e.cancel()
	e.background.Wait()
	var err error
	if e.Node != nil {
		err = e.Node.Stop()
	}
	return errors.Join(err, e.Cluster.Stop())
}
