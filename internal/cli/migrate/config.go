package migrate

import (
	"net/url"
	"path"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
)

const (
	maxURLLength = 512
	maxNoProxy   = 500

	chartSecretAnnotation = "actions.github.com/cleanup-github-secret-name"
)

func (c *converter) convertURL() {
	at := c.at("githubConfigUrl")
	text := c.required(c.settingsPath, "githubConfigUrl", c.arc.URL, maxURLLength)
	if text == "" {
		return
	}
	scope, err := github.ParseScope(text)
	if err != nil {
		c.fail(at, "%v", err)
		return
	}
	if scope.IsServer() {
		c.fail(at, "must name an organisation, a repository or an enterprise, as in https://github.com/ORG")
	}
	// The spelling is kept, because pod labels and metrics show it.
	where := path.Join(scope.Organization, scope.Repository)
	if scope.Enterprise != "" {
		where = "enterprises/" + scope.Enterprise
	}
	c.config.Spec.URL = scope.Server + "/" + where
	if strings.HasPrefix(scope.Server, "http://") {
		c.config.Spec.AllowHTTP = true
		c.note(at, "http:// sends the credential in clear text, so the ProviderConfig has allowHTTP: true")
	}
}

func (c *converter) convertCredentials() {
	c.config.Spec.Credentials = v1alpha1.Credentials{
		Source:    xpv2.CredentialsSourceSecret,
		SecretRef: v1alpha1.ObjectRef{Name: c.credentialSecret()},
	}
}

// credentialSecret returns the name of the Secret that the ProviderConfig is to read.
func (c *converter) credentialSecret() string {
	at, newSecret := c.at("githubConfigSecret"), c.set.Name+"-github"
	c.drop(c.atEither("keyVault", "spec.vaultConfig"), "the provider reads only Secrets; "+
		"let External Secrets fill the one that the ProviderConfig names (docs/external-secrets.md)")
	switch {
	case !c.has(at):
		// Such values were completed by `helm --set`.
		c.note(at, "no credential is given; create the Secret %s with the key github_token, or the github_app_* keys",
			newSecret)
		return newSecret
	case c.arc.Secret.keys != nil:
		c.drop(at, "credentials are never printed; create the Secret %s with the same keys "+
			"(the chart's own Secret goes with the release)", newSecret)
		return newSecret
	case !isEmpty(c.arc.KeyVault["type"]):
		// The name is that of the vault's entry, which need not be valid in Kubernetes.
		return objectName(c.text(at, c.arc.Secret.name, validation.DNS1123SubdomainMaxLength))
	case c.isManifest && c.arc.Annotations[chartSecretAnnotation] != "":
		c.drop(at, "the Secret %s goes with the Helm release; copy it to %s, which the ProviderConfig names",
			c.arc.Annotations[chartSecretAnnotation], newSecret)
		return newSecret
	}
	return c.objectRef(at, c.arc.Secret.name)
}

func (c *converter) convertProxy() {
	proxy := v1alpha1.Proxy{
		HTTP:  c.proxyServer("http", c.arc.Proxy.HTTP),
		HTTPS: c.proxyServer("https", c.arc.Proxy.HTTPS),
	}
	at := c.at("proxy.noProxy")
	for _, entry := range c.arc.Proxy.NoProxy {
		for host := range strings.SplitSeq(c.text(at, entry, noLimit), ",") {
			host = strings.TrimSpace(host)
			if host != "" {
				proxy.NoProxy = append(proxy.NoProxy, host)
			}
		}
	}
	c.limitEntries(at, len(proxy.NoProxy), maxNoProxy)
	if proxy.HTTP != nil || proxy.HTTPS != nil || proxy.NoProxy != nil {
		c.config.Spec.Proxy = &proxy
	}
}

func (c *converter) proxyServer(protocol string, in proxyServer) *v1alpha1.ProxyServer {
	at := c.at("proxy." + protocol)
	if in.URL == "" {
		c.drop(at, "it has no url")
		return nil
	}
	scheme, host, user := splitProxyURL(string(in.URL))
	if _, password, ok := strings.Cut(user, ":"); ok {
		c.keepSecret(password)
	}
	u, err := url.Parse(scheme + "://" + host)
	if err != nil || u.Hostname() == "" || len(u.String()) > maxURLLength || c.holdsCredential(host) {
		c.fail(at.field("url"), "must look like http://HOST:PORT")
		return nil
	}
	if u.Scheme != "http" && u.Scheme != "https" {
		c.drop(at, "only http:// and https:// proxies are supported")
		return nil
	}

	server := &v1alpha1.ProxyServer{URL: u.Scheme + "://" + u.Host}
	switch {
	case in.Secret != "":
		server.CredentialsSecretRef = &v1alpha1.ObjectRef{Name: c.objectRef(at.field("credentialSecretRef"), in.Secret)}
	case user != "":
		server.CredentialsSecretRef = &v1alpha1.ObjectRef{Name: c.set.Name + "-" + protocol + "-proxy"}
	}
	if user != "" {
		c.drop(at.field("url"), "the user name and password in it; store them as username and password in the Secret %s",
			server.CredentialsSecretRef.Name)
	}
	return server
}

// splitProxyURL takes the user and password out by hand, since people do not escape them.
func splitProxyURL(text string) (scheme, host, user string) {
	scheme, host, ok := strings.Cut(strings.TrimSpace(text), "://")
	if !ok {
		scheme, host = "http", scheme
	}
	if i := strings.LastIndex(host, "@"); i >= 0 {
		user, host = host[:i], host[i+1:]
	}
	return scheme, host, user
}
