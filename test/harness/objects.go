package harness

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	clusterv1alpha1 "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
)

// Secret returns the ProviderConfig's Secret as NewSite created it.
func (s *Site) Secret() *corev1.Secret { return s.secret(s.Namespace, "github") }

// ClusterSecret returns the ClusterProviderConfig's Secret as NewSite created it.
func (s *Site) ClusterSecret() *corev1.Secret {
	return s.secret(cluster.SystemNamespace, "github-"+s.Namespace)
}

func (s *Site) secret(namespace, name string) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Data:       map[string][]byte{TokenKey: []byte(s.Token)},
	}
}

// ProviderConfig returns the Site's ProviderConfig as NewSite created it.
func (s *Site) ProviderConfig() *v1alpha1.ProviderConfig {
	return &v1alpha1.ProviderConfig{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: s.Namespace},
		Spec:       s.configSpec(v1alpha1.ObjectRef{Name: s.Secret().Name}),
	}
}

// ClusterProviderConfig returns the Site's ClusterProviderConfig as NewSite created it.
func (s *Site) ClusterProviderConfig() *v1alpha1.ClusterProviderConfig {
	secret := s.ClusterSecret()
	return &v1alpha1.ClusterProviderConfig{
		ObjectMeta: metav1.ObjectMeta{Name: s.Namespace},
		Spec:       v1alpha1.ClusterProviderConfigSpec{ProviderConfigSpec: s.configSpec(v1alpha1.ObjectRef{Namespace: secret.Namespace, Name: secret.Name})},
	}
}

func (s *Site) configSpec(secret v1alpha1.ObjectRef) v1alpha1.ProviderConfigSpec {
	return v1alpha1.ProviderConfigSpec{
		URL:         s.URL(),
		AllowHTTP:   true,
		Credentials: v1alpha1.Credentials{Source: xpv2.CredentialsSourceSecret, SecretRef: secret},
	}
}

// ConfigRef refers to the Site's ProviderConfig.
func (s *Site) ConfigRef() *xpv2.ProviderConfigReference {
	return &xpv2.ProviderConfigReference{Kind: v1alpha1.ProviderConfigKind, Name: s.Namespace}
}

// ClusterConfigRef refers to the Site's ClusterProviderConfig.
func (s *Site) ClusterConfigRef() *xpv2.ProviderConfigReference {
	return &xpv2.ProviderConfigReference{Kind: v1alpha1.ClusterProviderConfigKind, Name: s.Namespace}
}

// ScaleSet returns a namespaced ScaleSet, not yet created, that uses the Site's ProviderConfig.
func (s *Site) ScaleSet(name string) *v1alpha1.ScaleSet {
	set := &v1alpha1.ScaleSet{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: name}}
	set.Spec.ProviderConfigReference = s.ConfigRef()
	return set
}

// ClusterScaleSet returns a cluster-scoped ScaleSet, not yet created, with its
// runners in Namespace. Its runs-on name is name; the object's name also has
// the namespace in it, to be unique.
func (s *Site) ClusterScaleSet(name string) *clusterv1alpha1.ScaleSet {
	set := &clusterv1alpha1.ScaleSet{ObjectMeta: metav1.ObjectMeta{Name: s.Namespace + "-" + name}}
	set.Spec.ProviderConfigReference = &xpv2.Reference{Name: s.Namespace}
	set.Spec.ForProvider.Name = name
	set.Spec.ForProvider.RunnerNamespace = s.Namespace
	return set
}
