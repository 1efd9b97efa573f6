package config

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/ttl"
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
	entries     *ttl.Map[Ref, *entry]
}

// An entry is what the Resolver remembers of one config.
type entry struct {
	// usable is the latest read while that is a good one. It serves those who would otherwise wait for the next.
	usable atomic.Pointer[goodRead]

	// mu guards the rest, and is held during a read.
	mu sync.Mutex
	// The latest read of the config's Secrets was for this version. Its outcome, err, is reused until it expires.
	version version
	expires time.Time
	err     error
	// config holds the last settings that could be read, and is nil if none could.
	config *Config
}

type goodRead struct {
	version version
	config  *Config
	// until is when the next read must have ended, if that began as this one expired.
	until time.Time
}

// A version changes when a config's spec does, or the config is made again.
type version struct {
	uid        types.UID
	generation int64
}

// NewResolver returns a Resolver that reads configs from cache, and Secrets and ConfigMaps from live.
func NewResolver(cache, live client.Reader, c clock.PassiveClock) *Resolver {
	return &Resolver{cache: cache, live: live, clock: c, entries: ttl.NewMap[Ref, *entry](forgetAfter, c)}
}

// Resolve returns the config. Beside an error it returns the last config that could be read, if there
// is one: jobs and clean-up carry on with it when a Secret is deleted first.
func (r *Resolver) Resolve(ctx context.Context, ref Ref) (*Config, error) {
	e := r.entries.GetOrCreate(ref, func() *entry { return &entry{} })
	if !e.mu.TryLock() {
		// Every controller asks for each set, so a slow read would hold up all their workers.
		if c := r.unchanged(ctx, ref, e.usable.Load()); c != nil {
			return c, nil
		}
		e.mu.Lock()
	}
	defer e.mu.Unlock()

	c, v, err := r.get(ctx, ref)
	if err != nil {
		return e.config, err
	}
	now := r.clock.Now()
	if v == e.version && now.Before(e.expires) {
		return e.config, e.err
	}
	// Other callers reuse the outcome, so it must not be this caller's cancellation or deadline.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readTimeout)
	defer cancel()
	s := &source{kube: r.live, ref: ref}
	settings, err := s.settings(ctx, c.Spec)
	e.version, e.err = v, err
	if err != nil {
		e.usable.Store(nil)
		e.config, e.expires = withSettingsOf(c, e.config), now.Add(failedFor)
		return e.config, err
	}
	c.Settings, c.salt = settings, s.salt
	e.config, e.expires = c, now.Add(freshFor)
	e.usable.Store(&goodRead{version: v, config: c, until: e.expires.Add(readTimeout)})
	return c, nil
}

// unchanged returns the config of an earlier read, or nil if that is not recent or the config has been edited since.
func (r *Resolver) unchanged(ctx context.Context, ref Ref, earlier *goodRead) *Config {
	if earlier == nil || !r.clock.Now().Before(earlier.until) {
		return nil
	}
	if _, v, err := r.get(ctx, ref); err != nil || v != earlier.version {
		return nil
	}
	return earlier.config
}

// withSettingsOf returns c with the credential and network of the last good config, or nil if there was none.
// So new limits apply at once, even while the config's Secrets cannot be read.
func withSettingsOf(c, lastGood *Config) *Config {
	if lastGood == nil {
		return nil
	}
	out := *c
	out.Settings, out.salt = lastGood.Settings, lastGood.salt
	out.Spec.Proxy, out.Spec.CABundle = lastGood.Spec.Proxy, lastGood.Spec.CABundle
	return &out
}

// Scope returns the config's URL without reading its Secrets.
func (r *Resolver) Scope(ctx context.Context, ref Ref) (github.Scope, error) {
	c, _, err := r.get(ctx, ref)
	if err != nil {
		return github.Scope{}, err
	}
	return github.ParseScope(c.Spec.URL)
}

// get reads the config object itself, and none of its Secrets.
func (r *Resolver) get(ctx context.Context, ref Ref) (*Config, version, error) {
	key := client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}
	switch ref.Kind {
	case v1alpha1.ClusterProviderConfigKind:
		var o v1alpha1.ClusterProviderConfig
		err := r.cache.Get(ctx, key, &o)
		return &Config{
			Ref: ref, Spec: o.Spec.ProviderConfigSpec, Limits: o.Spec.Limits,
			ShareProxyCredentials:      o.Spec.ShareProxyCredentials,
			AllowRunnerGroupManagement: o.Spec.AllowRunnerGroupManagement,
		}, version{o.UID, o.Generation}, getError(ref, err)
	case v1alpha1.ProviderConfigKind:
		var o v1alpha1.ProviderConfig
		err := r.cache.Get(ctx, key, &o)
		return &Config{Ref: ref, Spec: o.Spec, ShareProxyCredentials: true, AllowRunnerGroupManagement: true},
			version{o.UID, o.Generation}, getError(ref, err)
	}
	return nil, version{}, fault.New(v1alpha1.ReasonInvalidSpec,
		"spec.providerConfigRef.kind is %q: set it to ProviderConfig or ClusterProviderConfig", ref.Kind)
}

func getError(ref Ref, err error) error {
	switch {
	case kerrors.IsNotFound(err):
		return fault.New(v1alpha1.ReasonProviderConfigNotFound,
			"%s does not exist: create it, or correct spec.providerConfigRef", ref)
	case err != nil:
		return fmt.Errorf("cannot read %s: %w", ref, err)
	}
	return nil
}
