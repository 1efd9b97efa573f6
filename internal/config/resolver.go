package config

import (
	"context"
	"fmt"
	"sync"
	"time"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
)

const (
	// Secrets are read from the API server, since caching them would mean holding every Secret of the
	// cluster. These are the times for which a good and a failed read are reused.
	freshFor  = 3 * time.Second
	failedFor = time.Second
	// forgetAfter is how long the last good read of an unused config is kept.
	forgetAfter = 10 * time.Minute
	readTimeout = 10 * time.Second
)

// A Resolver turns references into Configs.
type Resolver struct {
	cache, live client.Reader
	clock       clock.PassiveClock

	mu      sync.Mutex
	swept   time.Time
	entries map[Ref]*entry
}

type entry struct {
	used time.Time // Guarded by the Resolver's lock.

	mu      sync.Mutex
	version version
	expires time.Time
	config  *Config
	err     error
}

type version struct {
	uid        types.UID
	generation int64
}

// NewResolver returns a Resolver that reads configs from cache, and Secrets and ConfigMaps from live.
func NewResolver(cache, live client.Reader, c clock.PassiveClock) *Resolver {
	return &Resolver{cache: cache, live: live, clock: c, entries: map[Ref]*entry{}}
}

// Resolve returns the config. Beside an error it returns the last config that could be read, if there
// is one: jobs and clean-up carry on with it when a Secret is deleted first.
func (r *Resolver) Resolve(ctx context.Context, ref Ref) (*Config, error) {
	e := r.entry(ref)
	e.mu.Lock()
	defer e.mu.Unlock()

	c, v, err := r.get(ctx, ref)
	if err != nil {
		return e.config, err
	}
	now := r.clock.Now()
	if v == e.version && now.Before(e.expires) {
		return e.config, e.err
	}
	// The outcome is shared, so it must not depend on this caller's patience.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readTimeout)
	defer cancel()
	e.version, e.expires = v, now.Add(freshFor)
	s := &source{kube: r.live, ref: ref}
	if c.Settings, e.err = s.settings(ctx, c.Spec); e.err == nil {
		c.salt, e.config = s.salt, c
		return c, nil
	}
	e.expires = now.Add(failedFor)
	if e.config != nil {
		// New limits apply at once, even while the old credential does.
		c.Settings, c.salt = e.config.Settings, e.config.salt
		c.Spec.Proxy, c.Spec.CABundle = e.config.Spec.Proxy, e.config.Spec.CABundle
		e.config = c
	}
	return e.config, e.err
}

// Scope returns the config's URL without reading its Secrets.
func (r *Resolver) Scope(ctx context.Context, ref Ref) (github.Scope, error) {
	c, _, err := r.get(ctx, ref)
	if err != nil {
		return github.Scope{}, err
	}
	return github.ParseScope(c.Spec.URL)
}

func (r *Resolver) entry(ref Ref) *entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := r.clock.Now()
	if now.Sub(r.swept) > time.Minute {
		r.swept = now
		for key, e := range r.entries {
			if now.Sub(e.used) > forgetAfter {
				delete(r.entries, key)
			}
		}
	}
	e := r.entries[ref]
	if e == nil {
		e = &entry{}
		r.entries[ref] = e
	}
	e.used = now
	return e
}

func (r *Resolver) get(ctx context.Context, ref Ref) (*Config, version, error) {
	key := client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}
	switch ref.Kind {
	case v1alpha1.ClusterProviderConfigKind:
		var o v1alpha1.ClusterProviderConfig
		err := r.cache.Get(ctx, key, &o)
		return &Config{
			Ref: ref, Spec: o.Spec.ProviderConfigSpec, Limits: o.Spec.Limits,
			ShareProxyCredentials: o.Spec.ShareProxyCredentials, AllowRunnerGroupManagement: o.Spec.AllowRunnerGroupManagement,
		}, version{o.UID, o.Generation}, getError(ref, err)
	case v1alpha1.ProviderConfigKind:
		var o v1alpha1.ProviderConfig
		err := r.cache.Get(ctx, key, &o)
		return &Config{Ref: ref, Spec: o.Spec, ShareProxyCredentials: true, AllowRunnerGroupManagement: true},
			version{o.UID, o.Generation}, getError(ref, err)
	}
	return nil, version{}, fault.New(v1alpha1.ReasonInvalidSpec, "spec.providerConfigRef.kind is %q: set it to ProviderConfig or ClusterProviderConfig", ref.Kind)
}

func getError(ref Ref, err error) error {
	switch {
	case kerrors.IsNotFound(err):
		return fault.New(v1alpha1.ReasonProviderConfigNotFound, "%s does not exist: create it, or correct spec.providerConfigRef", ref)
	case err != nil:
		return fmt.Errorf("cannot read %s: %w", ref, err)
	}
	return nil
}
