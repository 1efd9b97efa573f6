package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/lenient"
)

// An ObjectRef names a Secret or a ConfigMap.
type ObjectRef struct {
	// Name is the object's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Namespace is the object's namespace. A ClusterProviderConfig must give it.
	// A ProviderConfig reads only its own namespace, which is the default.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`
}

// A KeyRef names one key of a Secret or a ConfigMap.
type KeyRef struct {
	ObjectRef `json:",inline"`

	// Key is the key that holds the value.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[-._a-zA-Z0-9]+$`
	Key string `json:"key"`
}

// Credentials say where the GitHub credential is.
type Credentials struct {
	// Source is always Secret.
	// +optional
	// +kubebuilder:validation:Enum=Secret
	// +kubebuilder:default=Secret
	Source xpv2.CredentialsSource `json:"source,omitempty"`

	// SecretRef names a Secret with the key github_token, or with github_app_id,
	// github_app_installation_id and github_app_private_key. Changes take effect without a restart.
	SecretRef ObjectRef `json:"secretRef"`
}

// A ProxyServer is an HTTP proxy.
type ProxyServer struct {
	// URL is the proxy's address, such as http://proxy.example.com:3128.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="self.matches('^(?i)https?://[^/?#@ ]+/?$')",message="url must look like http://HOST:PORT; put a user name and password in credentialsSecretRef"
	URL string `json:"url"`

	// CredentialsSecretRef names a Secret with the keys username and password.
	// +optional
	CredentialsSecretRef *ObjectRef `json:"credentialsSecretRef,omitempty"`
}

// Proxy routes the calls of the provider, the listeners and the runners.
type Proxy struct {
	// HTTP is the proxy for http:// URLs.
	// +optional
	HTTP *ProxyServer `json:"http,omitempty"`

	// HTTPS is the proxy for https:// URLs.
	// +optional
	HTTPS *ProxyServer `json:"https,omitempty"`

	// NoProxy lists what is reached directly: hosts and their subdomains, host:port, addresses, CIDR ranges or "*".
	// The runner program ignores addresses and ranges, so list GitHub's server by name.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=500
	NoProxy []string `json:"noProxy,omitempty"`
}

// A CABundle is PEM certificates that are trusted beside the system's.
// +kubebuilder:validation:XValidation:rule="has(self.configMapKeyRef) != has(self.secretKeyRef)",message="set exactly one of configMapKeyRef and secretKeyRef"
type CABundle struct {
	// ConfigMapKeyRef reads the bundle from a ConfigMap.
	// +optional
	ConfigMapKeyRef *KeyRef `json:"configMapKeyRef,omitempty"`

	// SecretKeyRef reads the bundle from a Secret. Only its certificates are passed on.
	// +optional
	SecretKeyRef *KeyRef `json:"secretKeyRef,omitempty"`

	// RunnerMountPath is the directory in which runners get the bundle.
	// Defaults to /usr/local/share/ca-certificates.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self.startsWith('/')",message="runnerMountPath must be an absolute path"
	RunnerMountPath string `json:"runnerMountPath,omitempty"`
}

// ProviderConfigSpec says how to reach GitHub.
// +kubebuilder:validation:XValidation:rule="!self.url.matches('^(?i)http://') || (has(self.allowHTTP) && self.allowHTTP)",message="an http:// url sends the credential in clear text: use https://, or set allowHTTP: true"
type ProviderConfigSpec struct {
	// URL is a GitHub server, organisation, repository or enterprise.
	// ScaleSets use it, or a URL beneath it. Immutable.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="self.matches('^(?i)https?://([a-z0-9._-]+|\\\\[[0-9a-f:.]+\\\\])(:[0-9]{1,5})?(/[a-z0-9._-]+){0,2}/*$')",message="url must look like https://github.com, https://github.com/ORG, https://github.com/ORG/REPO or https://github.com/enterprises/NAME, with no credentials, query or further path"
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="url cannot change, because a scale set never changes scope: create a new provider config for the other URL"
	URL string `json:"url"`

	// AllowHTTP permits an http:// URL, over which the credential travels in clear text.
	// +optional
	AllowHTTP bool `json:"allowHTTP,omitempty"`

	// Credentials say where the token or the GitHub App's key is.
	Credentials Credentials `json:"credentials"`

	// Proxy routes every call to GitHub, and is passed to runners. Without it no proxy is used,
	// whatever the provider's environment says.
	// +optional
	Proxy *Proxy `json:"proxy,omitempty"`

	// CABundle is trusted for every call to GitHub, and is passed to runners.
	// +optional
	CABundle *CABundle `json:"caBundle,omitempty"`

	// DefaultRunnerClassName names the RunnerClass of every set that names none.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="defaultRunnerClassName must be a name from kubectl get runnerclasses: lower-case letters, digits, hyphens and dots"
	DefaultRunnerClassName string `json:"defaultRunnerClassName,omitempty"`

	// AllowReruns lets sets use rerunLostJobs. The credential then needs write access to Actions in their repositories.
	// +optional
	AllowReruns bool `json:"allowReruns,omitempty"`

	// AllowedRoleRules bound containerMode.extraRoleRules. Unset allows none.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	AllowedRoleRules []rbacv1.PolicyRule `json:"allowedRoleRules,omitempty"`

	// AllowedListenerKeys are the label and annotation keys that resourceMeta.all of a claim or composite may put on
	// its dedicated listener's objects, which hold this credential. Unset allows none.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=100
	AllowedListenerKeys []string `json:"allowedListenerKeys,omitempty"`
}

// Limits confine the users of a shared config. An unset limit allows everything, unless it says otherwise.
type Limits struct {
	// Namespaces may use this config. A "*" in an entry stands for any text.
	// For a cluster-scoped ScaleSet the runners' namespace counts.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	Namespaces []string `json:"namespaces,omitempty"`

	// RunnerGroups may be used, by name. List Default to allow the default group.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	RunnerGroups []string `json:"runnerGroups,omitempty"`

	// ContainerModes may be used.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	ContainerModes []ContainerModeType `json:"containerModes,omitempty"`

	// RunnerClasses may be used. With this limit a set must have a class, its own or the default one.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	RunnerClasses []string `json:"runnerClasses,omitempty"`

	// MaxRunners bounds each set's minRunners and maxRunners, those of its schedules too.
	// It is also the maximum of a set that names none.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxRunners *int32 `json:"maxRunners,omitempty"`

	// Images are those that a set may name for a container of its own or of its class, such as ghcr.io/acme/*.
	// A "*" stands for any text, and an entry without a tag allows every tag. A class's own images are not bound.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=200
	// +kubebuilder:validation:items:MaxLength=512
	// +kubebuilder:validation:items:Pattern=`^[-_.:/@*A-Za-z0-9]+$`
	Images []string `json:"images,omitempty"`

	// MaxResources bounds the requests and the limits of each runner pod and job pod template, summed as the
	// scheduler sums them. The key storage bounds the volumes that are made for the pod, its cache included.
	// +optional
	MaxResources corev1.ResourceList `json:"maxResources,omitempty"`

	// PriorityClasses are those that a set may name. If unset, a ScaleSet may name any, and a claim or composite none.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	PriorityClasses []string `json:"priorityClasses,omitempty"`

	// RuntimeClasses are those that a set may name. If unset, a ScaleSet may name any, and a claim or composite none.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	RuntimeClasses []string `json:"runtimeClasses,omitempty"`

	// CacheStorageClasses are the storage classes that a set's cache may use. A class's own is not bound.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	CacheStorageClasses []string `json:"cacheStorageClasses,omitempty"`

	// RegistrationSharePercent is the most that the sets of one namespace may use of GitHub's limit on
	// runner registrations, which is 1,500 in 5 minutes for each URL. Further runners wait.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	RegistrationSharePercent int32 `json:"registrationSharePercent,omitempty"`

	// ForbidAdoption refuses to take over anything that already exists on GitHub.
	// +optional
	ForbidAdoption bool `json:"forbidAdoption,omitempty"`

	// RequireNamespacePrefix requires each name and label to be the namespace, or to start with
	// the namespace and a hyphen. Whoever shares a label gets its jobs.
	// +optional
	RequireNamespacePrefix bool `json:"requireNamespacePrefix,omitempty"`
}

// ClusterProviderConfigSpec says how to reach GitHub, and who may.
// +kubebuilder:validation:XValidation:rule="has(self.credentials.secretRef.__namespace__)",message="credentials.secretRef.namespace is required: name the Secret's namespace"
type ClusterProviderConfigSpec struct {
	ProviderConfigSpec `json:",inline"`

	// Limits confine the users of this config.
	// +optional
	Limits Limits `json:"limits,omitzero"`

	// ShareProxyCredentials copies the proxy's user name and password into the runners' namespaces.
	// Without it runners get the proxy's address only.
	// +optional
	ShareProxyCredentials bool `json:"shareProxyCredentials,omitempty"`

	// AllowRunnerGroupManagement lets RunnerGroups use this config, to read, create, change and delete groups.
	// +optional
	AllowRunnerGroupManagement bool `json:"allowRunnerGroupManagement,omitempty"`
}

// ProviderConfigStatus is the observed state of a provider config.
type ProviderConfigStatus struct {
	xpv2.ProviderConfigStatus `json:",inline"`
}

// A ProviderConfig gives the resources of one namespace a GitHub credential from that namespace.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Namespaced,categories={crossplane,provider,gha}
// +kubebuilder:printcolumn:name="READY",type="string",JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="REASON",type="string",JSONPath=".status.conditions[?(@.type=='Ready')].reason"
// +kubebuilder:printcolumn:name="URL",type="string",JSONPath=".spec.url"
// +kubebuilder:printcolumn:name="SECRET",type="string",JSONPath=".spec.credentials.secretRef.name"
// +kubebuilder:printcolumn:name="USERS",type="integer",JSONPath=".status.users"
// +kubebuilder:printcolumn:name="AGE",type="date",JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="MESSAGE",type="string",JSONPath=".status.conditions[?(@.type=='Ready')].message",priority=1
type ProviderConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says how to reach GitHub.
	Spec ProviderConfigSpec `json:"spec"`

	// Status is the observed state.
	// +optional
	Status ProviderConfigStatus `json:"status,omitzero"`

	lenient.Faults `json:"-"`
}

// ProviderConfigList is a list of ProviderConfigs.
// +kubebuilder:object:root=true
type ProviderConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ProviderConfig `json:"items"`
}

// A ClusterProviderConfig shares one GitHub credential among resources of both scopes.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories={crossplane,provider,gha}
// +kubebuilder:printcolumn:name="READY",type="string",JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="REASON",type="string",JSONPath=".status.conditions[?(@.type=='Ready')].reason"
// +kubebuilder:printcolumn:name="URL",type="string",JSONPath=".spec.url"
// +kubebuilder:printcolumn:name="SECRET",type="string",JSONPath=".spec.credentials.secretRef.name"
// +kubebuilder:printcolumn:name="USERS",type="integer",JSONPath=".status.users"
// +kubebuilder:printcolumn:name="AGE",type="date",JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="MESSAGE",type="string",JSONPath=".status.conditions[?(@.type=='Ready')].message",priority=1
type ClusterProviderConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says how to reach GitHub, and who may.
	Spec ClusterProviderConfigSpec `json:"spec"`

	// Status is the observed state.
	// +optional
	Status ProviderConfigStatus `json:"status,omitzero"`

	lenient.Faults `json:"-"`
}

// ClusterProviderConfigList is a list of ClusterProviderConfigs.
// +kubebuilder:object:root=true
type ClusterProviderConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ClusterProviderConfig `json:"items"`
}

// A ProviderConfigUsage records that a resource uses a config of either kind, which cannot be deleted meanwhile.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Namespaced,categories={crossplane,provider,gha}
// +kubebuilder:printcolumn:name="CONFIG-KIND",type="string",JSONPath=".providerConfigRef.kind"
// +kubebuilder:printcolumn:name="CONFIG-NAME",type="string",JSONPath=".providerConfigRef.name"
// +kubebuilder:printcolumn:name="RESOURCE-KIND",type="string",JSONPath=".resourceRef.kind"
// +kubebuilder:printcolumn:name="RESOURCE-NAME",type="string",JSONPath=".resourceRef.name"
// +kubebuilder:printcolumn:name="AGE",type="date",JSONPath=".metadata.creationTimestamp"
type ProviderConfigUsage struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	xpv2.TypedProviderConfigUsage `json:",inline"`
}

// ProviderConfigUsageList is a list of ProviderConfigUsages.
// +kubebuilder:object:root=true
type ProviderConfigUsageList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ProviderConfigUsage `json:"items"`
}

// The kinds that a providerConfigRef can name.
const (
	ProviderConfigKind        = "ProviderConfig"
	ClusterProviderConfigKind = "ClusterProviderConfig"
)

func init() {
	SchemeBuilder.Register(
		&ProviderConfig{}, &ProviderConfigList{},
		&ClusterProviderConfig{}, &ClusterProviderConfigList{},
		&ProviderConfigUsage{}, &ProviderConfigUsageList{},
	)
}
