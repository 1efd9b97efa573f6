package integration

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/proxy"
)

const (
	proxyPassword = `p@ss:w/rd?#&%41 $(x)"`
	trustOwnCA    = `caBundle: {configMapKeyRef: {name: ca, key: pem}}`
)

// proxied starts a proxy, stores its login and GitHub's CA, and returns it with a config's proxy.https.
func (h specTest) proxied() (*proxy.Proxy, string) {
	p := proxy.New(h.t, proxy.Options{Username: `corp\ci`, Password: proxyPassword})
	h.Create(
		&corev1.Secret{ObjectMeta: h.named("login"), StringData: map[string]string{"username": `corp\ci`, "password": proxyPassword + "\n"}},
		&corev1.ConfigMap{ObjectMeta: h.named("ca"), Data: map[string]string{"pem": string(h.GitHub.CAPEM())}},
	)
	return p, fmt.Sprintf(`{url: %q, credentialsSecretRef: {namespace: %s, name: login}}`, p.URL(), h.Namespace)
}

// secretVariable returns the value that the kubelet would give a variable from a Secret.
func (h specTest) secretVariable(c corev1.Container, name string) string {
	h.t.Helper()
	from := variableOf(c, name).ValueFrom
	if from == nil {
		h.t.Fatalf("container %s takes no %s from a Secret", c.Name, name)
	}
	return secretText(h.Test, from.SecretKeyRef.Name)[from.SecretKeyRef.Key]
}

func TestEveryCallGoesThroughTheProxy(t *testing.T) {
	t.Parallel()
	for _, mode := range listenerModes {
		t.Run(string(mode), func(t *testing.T) {
			t.Parallel() // This may wait for minutes, so it comes before a port is chosen.
			// A decoy has GitHub's address, and only the proxy knows the way to the real one.
			decoy := httptest.NewUnstartedServer(nil)
			decoy.Config.ConnState = func(net.Conn, http.ConnState) { t.Error("a call went round the proxy") }
			decoy.Start()
			t.Cleanup(decoy.Close)
			front := decoy.Listener.Addr().String()
			back, err := cluster.FreeAddress()
			if err != nil {
				t.Fatal(err)
			}
			h := specTest{env.Test(t, harness.SiteOptions{Simulator: githubsim.Options{TLS: true, Addr: back, URL: "https://" + front}}), t}
			p, https := h.proxied()
			p.Route(front, back)
			h.configure(`proxy: {https: ` + https + `, noProxy: [.svc, 10.0.0.0/8]}`)
			s := h.set("linux", `{listener: {mode: `+string(mode)+`}, containerMode: {type: DinD}}`)
			h.Create(s)
			h.WaitFor(s, harness.False(xpv2.TypeReady, v1alpha1.ReasonGitHubUnreachable).Saying("caBundle"))
			h.configure(trustOwnCA)
			h.WaitReady(s)

			job := h.HoldJobs(1, "linux")[0]
			pod := h.busyPod(job)
			runner, dind := pod.Spec.Containers[0], pod.Spec.InitContainers[1]
			address := p.URL()
			address.User = url.UserPassword(`corp\ci`, proxyPassword)
			for _, c := range []corev1.Container{runner, dind} {
				h.Must(harness.Equal([]string{address.String(), ".svc,10.0.0.0/8"}, []string{h.secretVariable(c, "https_proxy"), h.secretVariable(c, "no_proxy")}))
			}
			h.Must(harness.Equal(string(h.GitHub.CAPEM()), h.mountedFile(pod, runner, variableOf(runner, "NODE_EXTRA_CA_CERTS").Value)))
			h.Must(harness.Equal(string(h.GitHub.CAPEM()), h.mountedFile(pod, dind, "/etc/ssl/certs/github-server-ca.crt")))

			h.GitHub.ExpireQueueTokens()
			h.GitHub.ExpireAdminTokens()
			h.RunJobs(1, "linux")
			h.GitHub.Finish(job)
			h.Delete(s)
			h.WaitNothingLeft()
			for _, r := range p.Requests() {
				h.Must(harness.Equal([]string{"CONNECT", front}, []string{r.Method, r.Host}))
			}
			h.Must(errors.Join(h.Leaked(t.Context(), proxyPassword), h.Leaked(t.Context(), address.User.String())))
		})
	}
}

func TestNetworkSettingsStayWithTheirConfig(t *testing.T) {
	h := newSpecTest(t, harness.SiteOptions{Simulator: githubsim.Options{TLS: true}})
	p, https := h.proxied()
	h.configure(`{` + trustOwnCA + `, proxy: {https: ` + https + `, noProxy: [127.0.0.0/8]}}`)
	s := h.start(`{minRunners: 1, listener: {mode: Dedicated}}`)
	h.RunJobs(1, "linux")

	// The same server and token, through a config with neither proxy nor CA.
	shared, other := h.ClusterProviderConfig(), h.ScaleSet("other")
	other.Spec.ProviderConfigReference = h.ClusterConfigRef()
	h.Create(other)
	h.WaitFor(other, harness.False(xpv2.TypeReady, v1alpha1.ReasonGitHubUnreachable).Saying("caBundle"))
	h.Must(harness.Equal(0, len(p.Requests())))

	// A change reaches the listener and replaces the idle runner.
	before := h.idlePod()
	h.configure(`proxy: {noProxy: []}`)
	h.WaitGone(before)
	h.Must(harness.Equal(corev1.EnvVar{}, variableOf(h.idlePod(before).Spec.Containers[0], "no_proxy")))
	h.RunJobs(1, "linux")
	h.Must(atLeast(1, len(p.Requests())))

	// Without the proxy only the second set, which has none, gets its jobs.
	p.Close()
	h.Update(shared, func() {
		shared.Spec.CABundle = fromYAML[*v1alpha1.CABundle](h, `configMapKeyRef: {namespace: `+h.Namespace+`, name: ca, key: pem}`)
	})
	h.Must(harness.Equal(corev1.EnvVar{}, variableOf(h.busyPod(h.HoldJobs(1, "other")[0]).Spec.Containers[0], "https_proxy")))
	listener := &v1alpha1.Listener{ObjectMeta: childMeta(h.Test, s, "")}
	h.WaitFor(listener, harness.False(xpv2.TypeReady, v1alpha1.ReasonGitHubUnreachable))

	h.configure(`proxy: null`)
	h.WaitGone(&corev1.Secret{ObjectMeta: childMeta(h.Test, s, "-proxy")})
	h.RunJobs(1, "linux")
}
