// Package credential lends a ScaleSet's access to GitHub to its children.
package credential

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/scaleset/class"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// Access is a way to GitHub that a ScaleSet lends to its children.
type Access struct {
	Config   *config.Config
	Settings github.Settings
	Client   *github.Client
	// LastGoodForbidden is true if the ScaleSet has a last good template that the limits or its class no longer allow.
	LastGoodForbidden bool
}

// A Connector hands out Access.
type Connector struct {
	Configs *config.Resolver
	Pool    *github.Pool
	// Classes reads RunnerClasses from the cache.
	Classes client.Reader
}

// Connect returns access as s last applied it, so that a spec which is refused stops nothing. Access
// beside an error means that the config's limits no longer admit s: it is good only for cleaning up.
func (c Connector) Connect(ctx context.Context, s *view.ScaleSet) (*Access, error) {
	ref := config.RefIn(s.Object.GetNamespace(), s.Observed.ProviderConfigRef)
	a, err := c.connect(ctx, ref, s.Observed.URL)
	if err != nil {
		return nil, err
	}
	if err := checkLimits(a.Config, s); err != nil {
		return a, err
	}
	if r := s.Observed.Rollout; r != nil {
		a.LastGoodForbidden = c.forbids(ctx, a.Config, s, r.LastGood)
	}
	return a, c.checkRunners(ctx, a.Config, s, s.Observed.RunnerClassName, s.Observed.Runner)
}

// forbids reports whether jobs may no longer start on a last good template. Its class is asked too, since a set that
// moves to another class would otherwise escape a security fix by making that move fail.
func (c Connector) forbids(ctx context.Context, cfg *config.Config, s *view.ScaleSet, good v1alpha1.LastGood) bool {
	return cfg.CheckContainerMode(good.ContainerMode) != nil ||
		c.checkRunners(ctx, cfg, s, good.RunnerClassName, good.Runner) != nil ||
		class.Withdrawn(ctx, c.Classes, good.RunnerClassName, good.RunnerClassRevision)
}

// checkLimits holds what s has in force, which may differ from its spec, to the config's limits.
func checkLimits(cfg *config.Config, s *view.ScaleSet) error {
	if err := cfg.CheckNamespace(s.RunnerNamespace); err != nil {
		return err
	}
	if err := cfg.CheckGroup(s.Observed.RunnerGroup); err != nil {
		return err
	}
	if err := cfg.CheckContainerMode(s.Observed.ContainerMode); err != nil {
		return err
	}
	return cfg.CheckPrefix(s.RunnerNamespace, append([]string{s.Observed.Name}, s.Observed.Labels...)...)
}

// checkRunners does the same for what the runners of s are made from. A tenant could otherwise keep them as they are
// for good, with an edit that is refused.
func (c Connector) checkRunners(
	ctx context.Context, cfg *config.Config, s *view.ScaleSet, className string, summary *v1alpha1.RunnerSummary,
) error {
	hasRunnerSet := s.Observed.RunnerSetRevision != ""
	if !hasRunnerSet {
		return nil
	}
	if err := class.CheckInForce(ctx, c.Classes, s, cfg, className); err != nil {
		return err
	}
	if summary != nil {
		return cfg.CheckRunner(*summary, s.Composed())
	}
	// Release 25c8779 recorded no summary. One is added as soon as the spec is accepted.
	if cfg.LimitsRunners() {
		return fault.New(v1alpha1.ReasonNotAllowed, "the runners come from a spec that has not been checked against "+
			"the limits of %s: correct what keeps the ScaleSet from being Synced", cfg.Ref)
	}
	return nil
}

// ConnectOrphan returns access for a RunnerSet whose ScaleSet is gone. Its spec cannot be verified, so
// it gets only what a ScaleSet in its namespace could get.
func (c Connector) ConnectOrphan(ctx context.Context, r *v1alpha1.RunnerSet) (*Access, error) {
	a, err := c.connect(ctx, config.RefIn(r.Namespace, &r.Spec.ProviderConfigRef), r.Spec.URL)
	if err == nil {
		err = a.Config.CheckNamespace(r.Namespace)
	}
	if err != nil {
		return nil, err
	}
	return a, nil
}

func (c Connector) connect(ctx context.Context, ref config.Ref, url string) (*Access, error) {
	// Beside an error the resolver may return the last good config. Jobs carry on with it, and the ScaleSet reports the error.
	cfg, err := c.Configs.Resolve(ctx, ref)
	if cfg == nil {
		return nil, err
	}
	settings, err := cfg.For("")
	if settings.Scope.String() != url {
		settings, err = cfg.For(url)
	}
	if err != nil {
		return nil, err
	}
	return &Access{Config: cfg, Settings: settings, Client: c.Pool.Client(settings)}, nil
}
