package cluster

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/keyutil"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A User is one of the cluster's built-in users. All have every right; they
// differ so that the audit log tells them apart.
type User = string

// The built-in users.
const (
	UserAdmin             User = "admin"
	UserControllerManager User = "kube-controller-manager"
	UserCrossplane        User = "crossplane"
	UserNode              User = "stand-in-node"
)

const (
	certDir   = "certs"
	certFile  = "tls.crt"
	keyFile   = "tls.key"
	caFile    = "ca.crt"
	tokenFile = "tokens.csv"

	credentialLife = 30 * 24 * time.Hour
)

type credentials struct {
	cert   []byte
	tokens map[User]string
}

// writeCredentials makes the users' tokens, and one self-signed certificate
// that serves as the authority, server and client of every TLS connection.
func writeCredentials(dir string, api netip.Addr) (credentials, error) {
	cert, key, err := selfSigned(api)
	if err != nil {
		return credentials{}, err
	}
	creds := credentials{cert: cert, tokens: map[User]string{}}
	var csv []byte
	for _, u := range []User{UserAdmin, UserControllerManager, UserCrossplane, UserNode} {
		creds.tokens[u] = rand.Text()
		csv = fmt.Appendf(csv, "%s,%s,%s,system:masters\n", creds.tokens[u], u, u)
	}
	errs := []error{os.Mkdir(dir, 0o700)}
	for name, data := range map[string][]byte{certFile: cert, caFile: cert, keyFile: key, tokenFile: csv} {
		errs = append(errs, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	return creds, errors.Join(errs...)
}

func selfSigned(api netip.Addr) (certPEM, keyPEM []byte, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "provider-gha local cluster"},
		IPAddresses:           []net.IP{net.ParseIP(loopback), api.AsSlice()},
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().Add(credentialLife),
		KeyUsage:              x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
		IsCA:                  true,
		BasicConstraintsValid: true,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, nil, err
	}
	keyPEM, err = keyutil.MarshalPrivateKeyToPEM(key)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), keyPEM, err
}

// ConfigFor returns the client configuration of a built-in user.
func (c *Cluster) ConfigFor(u User) *rest.Config {
	cfg := c.configWithToken(c.creds.tokens[u])
	cfg.UserAgent = u // The API server takes the field manager's name from it.
	return cfg
}

func (c *Cluster) configWithToken(token string) *rest.Config {
	return &rest.Config{
		Host:            "https://" + c.apiAddress,
		BearerToken:     token,
		TLSClientConfig: rest.TLSClientConfig{CAData: c.creds.cert},
		QPS:             -1,
		WarningHandler:  rest.NoWarnings{},
	}
}

// NewClient returns an uncached client with the cluster's scheme.
func (c *Cluster) NewClient(cfg *rest.Config) (client.WithWatch, error) {
	return client.NewWithWatch(cfg, client.Options{Scheme: c.scheme})
}

// WriteKubeconfig writes cfg to a new file in Dir and returns its path.
func (c *Cluster) WriteKubeconfig(cfg *rest.Config, namespace string) (string, error) {
	const name = "local"
	path := c.file("kubeconfig-" + strings.ToLower(rand.Text()[:8]))
	return path, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: cfg.Host, CertificateAuthorityData: cfg.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: cfg.BearerToken, Impersonate: cfg.Impersonate.UserName}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name, Namespace: namespace}},
		CurrentContext: name,
	}, path)
}

// ServiceAccountConfig returns a configuration with a token of the service
// account. Like a pod's token, it stops working when the account is deleted.
func (c *Cluster) ServiceAccountConfig(ctx context.Context, namespace, name string) (*rest.Config, error) {
	req := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: ptr.To(int64(credentialLife.Seconds()))}}
	req, err := c.Clientset.CoreV1().ServiceAccounts(namespace).CreateToken(ctx, name, req, metav1.CreateOptions{})
	if err != nil {
		return nil, fmt.Errorf("cannot get a token for service account %s/%s: %w", namespace, name, err)
	}
	return c.configWithToken(req.Status.Token), nil
}
