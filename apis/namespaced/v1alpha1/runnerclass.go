package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/lenient"
)

// A PodSecurityLevel is one of Kubernetes' Pod Security Standards.
// +kubebuilder:validation:Enum=Privileged;Baseline;Restricted
type PodSecurityLevel string

// The levels, from the loosest to the strictest.
const (
	PodSecurityPrivileged PodSecurityLevel = "Privileged"
	PodSecurityBaseline   PodSecurityLevel = "Baseline"
	PodSecurityRestricted PodSecurityLevel = "Restricted"
)

// RunnerClassSpec describes a kind of runner. An edit replaces the idle runners of every set that uses it.
type RunnerClassSpec struct {
	// Description tells teams what the class is for. At most 200 characters.
	// +optional
	// +kubebuilder:validation:MaxLength=200
	Description string `json:"description,omitempty"`

	// Namespaces may run runners of this class. A "*" in an entry stands for any text. Unset allows all.
	// A set that is shut out takes no new jobs, and its running jobs finish.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:Pattern=`^[-a-z0-9*]+$`
	Namespaces []string `json:"namespaces,omitempty"`

	// Template is the runners' pod template (metadata and spec), over which a set's own is merged.
	// The Secrets and ConfigMaps that it names are those of each set's namespace. At most 256 KiB.
	// +optional
	// +kubebuilder:pruning:PreserveUnknownFields
	Template *runtime.RawExtension `json:"template,omitempty"`

	// ContainerMode adds what container jobs need to the runner pod. A set's own settings win.
	// +optional
	ContainerMode *ContainerMode `json:"containerMode,omitempty"`

	// PodSecurity is the Pod Security Standard that the runners must meet: Privileged (the default), Baseline or
	// Restricted. A set can tighten it, and cannot loosen it.
	// +optional
	PodSecurity PodSecurityLevel `json:"podSecurity,omitempty"`

	// Cache gives each set of the class a cache of its own. A set's own settings win.
	// +optional
	Cache *Cache `json:"cache,omitempty"`

	// Rollout says how an edit reaches the sets. Under Verified it is tried on up to three of them first.
	// Immediate wins over each set's own strategy.
	// +optional
	Rollout *Rollout `json:"rollout,omitempty"`
}

// RunnerClassStatus is the observed state of a RunnerClass.
type RunnerClassStatus struct {
	xpv2.ConditionedStatus `json:",inline"`

	// ObservedGeneration is the generation of the spec that the counts refer to.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Sets is the number of ScaleSets whose runners are made from this class.
	// +optional
	Sets int32 `json:"sets"`
	// UpdatedSets is the number of those that make new runners from the present spec.
	// +optional
	UpdatedSets int32 `json:"updatedSets"`
	// Rollout is present while an edit is tried on the first sets.
	// +optional
	Rollout *ClassRollout `json:"rollout,omitempty"`
	// VerifiedRevision identifies the latest edit that has given a connected runner in some set.
	// +optional
	VerifiedRevision string `json:"verifiedRevision,omitempty"`
}

// A RunnerClass is a kind of runner that an admin offers, as a StorageClass is a kind of volume.
// One that is deleted stays until no set uses it.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories={gha}
// +kubebuilder:printcolumn:name="READY",type="string",JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="SYNCED",type="string",JSONPath=".status.conditions[?(@.type=='Synced')].status"
// +kubebuilder:printcolumn:name="SETS",type="integer",JSONPath=".status.sets"
// +kubebuilder:printcolumn:name="UP-TO-DATE",type="integer",JSONPath=".status.updatedSets"
// +kubebuilder:printcolumn:name="DESCRIPTION",type="string",JSONPath=".spec.description"
// +kubebuilder:printcolumn:name="AGE",type="date",JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="MESSAGE",type="string",JSONPath=".status.conditions[?(@.type=='Synced')].message",priority=1
type RunnerClass struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec describes the runner. Every field is optional.
	// +optional
	Spec RunnerClassSpec `json:"spec,omitzero"`

	// Status is the observed state.
	// +optional
	Status RunnerClassStatus `json:"status,omitzero"`

	lenient.Faults `json:"-"`
}

// RunnerClassList is a list of RunnerClasses.
// +kubebuilder:object:root=true
type RunnerClassList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []RunnerClass `json:"items"`
}

// RunnerClassGroupVersionKind identifies the RunnerClass.
var RunnerClassGroupVersionKind = SchemeGroupVersion.WithKind("RunnerClass")

func init() { SchemeBuilder.Register(&RunnerClass{}, &RunnerClassList{}) }
