package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/lenient"
	namespaced "github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// ScaleSetParameters configure a scale set whose children can live in any namespace.
type ScaleSetParameters struct {
	namespaced.CommonParameters `json:",inline"`

	// RunnerNamespace is the existing namespace in which the runners run. Immutable.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')",message="runnerNamespace must be the name of a namespace: lower-case letters, digits and hyphens"
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="runnerNamespace cannot change: create a new ScaleSet for the other namespace and delete this one"
	RunnerNamespace string `json:"runnerNamespace"`

	// RunnerGroupRef names a RunnerGroup whose name fills runnerGroup.
	// +optional
	RunnerGroupRef *xpv2.Reference `json:"runnerGroupRef,omitempty"`

	// RunnerGroupSelector selects a RunnerGroup whose name fills runnerGroup.
	// +optional
	RunnerGroupSelector *xpv2.Selector `json:"runnerGroupSelector,omitempty"`

	// Listener configures the loop that receives jobs from GitHub.
	// +optional
	Listener ListenerSettings `json:"listener,omitzero"`
}

// ListenerSettings configure the listener and say where it lives.
type ListenerSettings struct {
	namespaced.ListenerSettings `json:",inline"`

	// Namespace is the existing namespace of the Listener. Defaults to the provider's.
	// A dedicated listener's copy of the credential is stored there.
	// Changing it moves the listener and leaves runners alone.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')",message="namespace must be the name of a namespace: lower-case letters, digits and hyphens"
	Namespace string `json:"namespace,omitempty"`
}

// ScaleSetSpec is the desired state of a ScaleSet.
type ScaleSetSpec struct {
	xpv2.ClusterManagedResourceSpec `json:",inline"`

	// ForProvider describes the scale set. Only runnerNamespace is required.
	ForProvider ScaleSetParameters `json:"forProvider"`

	// ResourceRefs lists the children. The provider writes it; leave it out of manifests.
	// +optional
	// +listType=atomic
	ResourceRefs []namespaced.ResourceRef `json:"resourceRefs,omitempty"`
}

// ScaleSetStatus is the observed state of a ScaleSet.
type ScaleSetStatus struct {
	xpv2.ManagedResourceStatus `json:",inline"`

	// AtProvider is what the provider knows of the scale set.
	// +optional
	AtProvider namespaced.ScaleSetObservation `json:"atProvider,omitzero"`
}

// A ScaleSet is a GitHub Actions runner scale set that owns its listener, RBAC and runners in any namespace.
// Its providerConfigRef names a ClusterProviderConfig. It is Ready when a job could run now, also with no runner started.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories={crossplane,managed,gha}
// +kubebuilder:printcolumn:name="READY",type="string",JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="SYNCED",type="string",JSONPath=".status.conditions[?(@.type=='Synced')].status"
// +kubebuilder:printcolumn:name="EXTERNAL-NAME",type="string",JSONPath=".metadata.annotations.crossplane\\.io/external-name"
// +kubebuilder:printcolumn:name="RUNS-ON",type="string",JSONPath=".status.atProvider.name"
// +kubebuilder:printcolumn:name="REASON",type="string",JSONPath=".status.atProvider.reason"
// +kubebuilder:printcolumn:name="CLASS",type="string",JSONPath=".status.atProvider.runnerClassName"
// +kubebuilder:printcolumn:name="MIN",type="integer",JSONPath=".status.atProvider.minRunners"
// +kubebuilder:printcolumn:name="MAX",type="integer",JSONPath=".status.atProvider.maxRunners"
// +kubebuilder:printcolumn:name="AGE",type="date",JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="URL",type="string",JSONPath=".status.atProvider.url",priority=1
// +kubebuilder:printcolumn:name="GROUP",type="string",JSONPath=".status.atProvider.runnerGroup",priority=1
// +kubebuilder:printcolumn:name="MESSAGE",type="string",JSONPath=".status.atProvider.message",priority=1
type ScaleSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the desired state.
	Spec ScaleSetSpec `json:"spec"`

	// Status is the observed state.
	// +optional
	// +kubebuilder:default={conditions:{{type:Ready,status:Unknown,reason:Pending,message:"The provider has not looked at this object yet.",lastTransitionTime:"1970-01-01T00:00:00Z"}}}
	Status ScaleSetStatus `json:"status,omitzero"`

	lenient.Faults `json:"-"`
}

// GetLastHandledReconcileAt returns the latest crossplane.io/reconcile-requested-at that was acted on.
func (s *ScaleSet) GetLastHandledReconcileAt() string { return s.Status.LastHandledReconcileAt }

// SetLastHandledReconcileAt records that a crossplane.io/reconcile-requested-at was acted on.
func (s *ScaleSet) SetLastHandledReconcileAt(token string) { s.Status.LastHandledReconcileAt = token }

// ScaleSetList is a list of ScaleSets.
// +kubebuilder:object:root=true
type ScaleSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ScaleSet `json:"items"`
}

// ScaleSetGroupVersionKind identifies the cluster-scoped ScaleSet.
var ScaleSetGroupVersionKind = SchemeGroupVersion.WithKind("ScaleSet")

func init() { SchemeBuilder.Register(&ScaleSet{}, &ScaleSetList{}) }
