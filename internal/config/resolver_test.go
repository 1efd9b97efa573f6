package config_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	testingclock "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/apis"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
)

var (
	own    = config.Ref{Kind: v1alpha1.ProviderConfigKind, Namespace: "team", Name: "main"}
	shared = config.Ref{Kind: v1alpha1.ClusterProviderConfigKind, Name: "main"}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func secret(namespace, name string, pairs ...string) *corev1.Secret {
	s := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Data: map[string][]byte{}}
	for i := 0; i < len(pairs); i += 2 {
		s.Data[pairs[i]] = []byte(pairs[i+1])
	}
	return s
}

type world struct {
	*config.Resolver
	kube    client.Client
	clock   *testingclock.FakeClock
	cluster *v1alpha1.ClusterProviderConfig
}

// newWorld holds a config of each kind, both with the given settings.
func newWorld(t *testing.T, settings string) world {
	t.Helper()
	cluster := &v1alpha1.ClusterProviderConfig{ObjectMeta: metav1.ObjectMeta{Name: shared.Name}}
	cluster.Spec.URL = "https://github.example.com/acme"
	cluster.Spec.Credentials.SecretRef = v1alpha1.ObjectRef{Namespace: "team", Name: "github"}
	scheme := runtime.NewScheme()
	must(t, yaml.UnmarshalStrict([]byte(settings), &cluster.Spec))
	must(t, errors.Join(apis.AddToScheme(scheme), corev1.AddToScheme(scheme)))
	kube := fake.NewClientBuilder().WithScheme(scheme).WithObjects(
		cluster, &v1alpha1.ProviderConfig{
			ObjectMeta: metav1.ObjectMeta{Namespace: own.Namespace, Name: own.Name},
			Spec:       cluster.Spec.ProviderConfigSpec,
		},
		secret("team", "github", "github_token", "first"), secret("other", "github", "github_token", "others"),
		secret("team", "proxy", "username", "\ufeffu\r\n", "password", " p@ss/:%\n"),
	).Build()
	clock := testingclock.NewFakeClock(time.Now())
	return world{config.NewResolver(kube, kube, clock), kube, clock, cluster}
}

func TestResolveRefuses(t *testing.T) {
	const (
		elsewhere = `{namespace: other, name: github, key: k}`
		login     = `{url: "http://proxy:1", credentialsSecretRef: {namespace: other, name: github}}`
		confined  = "reads only its own namespace"
	)
	cases := map[string]struct {
		ref      config.Ref
		settings string
		reason   xpv2.ConditionReason
		saying   string
	}{
		"OthersCredential": {
			own, `credentials: {secretRef: {namespace: other, name: github}}`, v1alpha1.ReasonNotAllowed, confined,
		},
		"OthersHTTPLogin":  {own, `proxy: {http: ` + login + `}`, v1alpha1.ReasonNotAllowed, confined},
		"OthersHTTPSLogin": {own, `proxy: {https: ` + login + `}`, v1alpha1.ReasonNotAllowed, confined},
		"OthersCASecret":   {own, `caBundle: {secretKeyRef: ` + elsewhere + `}`, v1alpha1.ReasonNotAllowed, confined},
		"OthersCAMap":      {own, `caBundle: {configMapKeyRef: ` + elsewhere + `}`, v1alpha1.ReasonNotAllowed, confined},
		"OthersConfig": {
			config.Ref{Kind: own.Kind, Namespace: "other", Name: own.Name}, `{}`, v1alpha1.ReasonProviderConfigNotFound,
			`"main" does not exist`,
		},
		"UnknownKind":  {config.Ref{Kind: "Secret"}, `{}`, v1alpha1.ReasonInvalidSpec, "providerConfigRef.kind"},
		"NoSecret":     {own, `credentials: {secretRef: {name: absent}}`, v1alpha1.ReasonSecretNotFound, "team/absent"},
		"NoCredential": {own, `credentials: {secretRef: {name: proxy}}`, v1alpha1.ReasonInvalidCredentials, "team/proxy"},
		"NoLogin": {
			shared, `proxy: {http: ` + login + `}`, v1alpha1.ReasonInvalidProviderConfig, "username and password",
		},
		"NoNamespace": {
			shared, `caBundle: {secretKeyRef: {name: github, key: k}}`, v1alpha1.ReasonInvalidProviderConfig,
			"secretKeyRef.namespace",
		},
		"NoKey": {
			shared, `caBundle: {secretKeyRef: ` + elsewhere + `}`, v1alpha1.ReasonInvalidProviderConfig, `the key "k"`,
		},
		"TokenAsCA": {
			own, `caBundle: {secretKeyRef: {name: github, key: github_token}}`, v1alpha1.ReasonInvalidProviderConfig,
			"holds no certificate",
		},
	}
	for name, tc := range cases {
		c, err := newWorld(t, tc.settings).Resolve(t.Context(), tc.ref)
		expectFault(t, name, err, tc.reason, tc.saying)
		if c != nil {
			t.Errorf("%s: there is a config beside the refusal", name)
		}
	}
}

func TestSharedProxyPasswordStaysWithTheProvider(t *testing.T) {
	const (
		proxy    = `proxy: {https: {url: "http://proxy:1", credentialsSecretRef: {namespace: team, name: proxy}}, noProxy: [a, b]}`
		withAuth = "http://u:%20p%40ss%2F%3A%25@proxy:1"
	)
	cases := map[string]struct {
		ref            config.Ref
		settings, want string
	}{
		"Own":     {own, proxy, withAuth},
		"Shared":  {shared, proxy, "http://proxy:1"},
		"OptedIn": {shared, proxy + "\nshareProxyCredentials: true", withAuth},
	}
	digests := map[string]string{}
	for name, tc := range cases {
		c, err := newWorld(t, tc.settings).Resolve(t.Context(), tc.ref)
		must(t, err)
		n := c.RunnerNetwork()
		got := []string{c.Settings.Network.HTTPSProxy, n.HTTPSProxy, n.NoProxy}
		if diff := cmp.Diff([]string{withAuth, tc.want, "a,b"}, got); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", name, diff)
		}
		digests[name] = c.RunnerNetworkDigest()
	}
	if digests["Shared"] == digests["OptedIn"] {
		t.Error("opting in would not replace idle runners")
	}
}

func TestResolveFollowsTheSecretAndOutlastsIt(t *testing.T) {
	w := newWorld(t, `{}`)
	expect := func(token, saying string) *config.Config {
		t.Helper()
		c, err := w.Resolve(t.Context(), shared)
		expectFault(t, token, err, v1alpha1.ReasonSecretNotFound, saying)
		if got := string(c.Settings.Data()["github_token"]); got != token {
			t.Errorf("got token %q, want %q", got, token)
		}
		return c
	}
	expect("first", "")
	must(t, w.kube.Update(t.Context(), secret("team", "github", "github_token", "second")))
	expect("first", "")
	w.clock.Step(5 * time.Second)
	expect("second", "")

	// A limit applies at once, even while the credential is the last one that could be read.
	must(t, w.kube.Delete(t.Context(), secret("team", "github")))
	w.cluster.Generation, w.cluster.Spec.Limits.Namespaces = 2, []string{"other"}
	must(t, w.kube.Update(t.Context(), w.cluster))
	expectFault(
		t, "the new limit", expect("second", "team/github").CheckNamespace("team"), v1alpha1.ReasonNotAllowed,
		"limits.namespaces",
	)

	w.clock.Step(time.Hour)
	if c, _ := w.Resolve(t.Context(), shared); c != nil {
		t.Error("the credential of a config that was unused for an hour is still held")
	}
}

// A slowReader calls meanwhile, if that is set, during each read.
type slowReader struct {
	client.Reader
	meanwhile func()
}

func (r *slowReader) Get(ctx context.Context, key client.ObjectKey, o client.Object, _ ...client.GetOption) error {
	if r.meanwhile != nil {
		r.meanwhile()
	}
	return r.Reader.Get(ctx, key, o)
}

func TestASlowReadHoldsUpOnlyThoseWhoHaveNothingRecentToGoBy(t *testing.T) {
	for name, tc := range map[string]struct {
		age    time.Duration
		edited bool
		want   string
	}{
		"Recent": {age: 5 * time.Second, want: "first"},
		"Old":    {age: time.Minute, want: "second"},
		"Edited": {age: 5 * time.Second, edited: true, want: "second"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, `{}`)
			live := &slowReader{Reader: w.kube}
			resolver := config.NewResolver(w.kube, live, w.clock)
			token := func() string {
				c, _ := resolver.Resolve(t.Context(), shared)
				return string(c.Settings.Data()["github_token"])
			}
			token()
			must(t, w.kube.Update(t.Context(), secret("team", "github", "github_token", "second")))
			w.clock.Step(tc.age)

			got := make(chan string, 1)
			live.meanwhile = sync.OnceFunc(func() {
				if tc.edited {
					w.cluster.Generation++
					must(t, w.kube.Update(t.Context(), w.cluster))
				}
				answered := make(chan struct{})
				go func() {
					got <- token()
					close(answered)
				}()
				// A caller that is not held up must answer before the read ends. Any other gets the time to answer wrongly.
				var patience <-chan time.Time
				if tc.want == "second" {
					patience = time.After(50 * time.Millisecond)
				}
				select {
				case <-answered:
				case <-patience:
				}
			})
			token()
			if token := <-got; token != tc.want {
				t.Errorf("got token %q, want %q", token, tc.want)
			}
		})
	}
}

func TestScopeNeedsNoSecret(t *testing.T) {
	w := newWorld(t, `credentials: {secretRef: {name: absent}}`)
	scope, err := w.Scope(t.Context(), own)
	must(t, err)
	if scope.Organization != "acme" {
		t.Errorf("got %s", scope)
	}
	_, err = w.Scope(t.Context(), config.Ref{Kind: shared.Kind, Name: "absent"})
	expectFault(t, "an absent config", err, v1alpha1.ReasonProviderConfigNotFound, `"absent" does not exist`)
}
