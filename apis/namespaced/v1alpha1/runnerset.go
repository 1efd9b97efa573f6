package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/lenient"
)

// RunnerSetSpec is written by the ScaleSet, and only as a whole.
// +structType=atomic
type RunnerSetSpec struct {
	// ScaleSetRef is the ScaleSet that this RunnerSet works for.
	ScaleSetRef ScaleSetRef `json:"scaleSetRef"`
	// ScaleSetID is GitHub's id for the scale set.
	ScaleSetID int64 `json:"scaleSetId"`
	// ScaleSetName is the scale set's name on GitHub, for metrics.
	// +optional
	ScaleSetName string `json:"scaleSetName,omitempty"`
	// URL is the scale set's scope. It serves only to deregister runners once the ScaleSet is gone.
	URL string `json:"url"`
	// ProviderConfigRef is the ScaleSet's config. It serves only to deregister runners once the ScaleSet is gone.
	ProviderConfigRef xpv2.ProviderConfigReference `json:"providerConfigRef"`

	Scaling        `json:",inline"`
	RunnerLifetime `json:",inline"`

	// Template is the complete pod template, with container mode, proxy and CA worked in.
	// +kubebuilder:pruning:PreserveUnknownFields
	Template runtime.RawExtension `json:"template"`
	// Rollout is present until a runner of that template has connected.
	// +optional
	Rollout *RunnerSetRollout `json:"rollout,omitempty"`
	// Cache is present if the runners get cache volumes.
	// +optional
	Cache *RunnerSetCache `json:"cache,omitempty"`
	// SecretMeta is added to each new runner's Secret.
	// +optional
	SecretMeta Metadata `json:"secretMeta,omitzero"`
}

// A NameRange is runner names that may be registered on GitHub with no Secret to show for it.
// Each is the RunnerSet's name, a hyphen, the series, and a number in base 36.
type NameRange struct {
	// Series is random, and new for each provider process.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]{6}$`
	Series string `json:"series"`
	// From is the first number.
	// +kubebuilder:validation:Minimum=0
	From int64 `json:"from"`
	// To is one past the last number.
	// +kubebuilder:validation:Minimum=0
	To int64 `json:"to"`
}

// A RunnerFailure is a runner that failed before it took a job.
type RunnerFailure struct {
	// Runner is the name of the runner and its pod.
	Runner string `json:"runner"`
	// Reason is the kind of failure.
	Reason xpv2.ConditionReason `json:"reason"`
	// Message describes it.
	Message string `json:"message"`
	// Time is when it was seen.
	Time metav1.Time `json:"time"`
}

// RunnerCounts are the runners by state.
type RunnerCounts struct {
	// Desired is the assigned jobs plus the spare runners, up to the maximum.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Desired int32 `json:"desired"`
	// Current is the runners that count towards the maximum.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Current int32 `json:"current"`
	// Pending is the runners that are starting.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Pending int32 `json:"pending"`
	// Idle is the running runners with no known job.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Idle int32 `json:"idle"`
	// Busy is the runners with a job.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Busy int32 `json:"busy"`
	// Outdated is the runners made from an earlier template.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Outdated int32 `json:"outdated"`
}

// RunnerSetStatus is the observed state of a RunnerSet.
type RunnerSetStatus struct {
	xpv2.ConditionedStatus `json:",inline"`
	RunnerCounts           `json:",inline"`

	// ObservedGeneration is the generation of the spec that the counts refer to.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Queued is the jobs that GitHub has given to the set, and that no runner has taken yet. In a healthy set it is
	// written only together with another change. GitHub does not tell of jobs beyond maxRunners.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Queued int32 `json:"queued,omitempty"`
	// MaxRunners is the maximum in force now. It is absent if there is none.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxRunners *int32 `json:"maxRunners,omitempty"`
	// ActiveSchedule is the schedule that is open now.
	// +optional
	ActiveSchedule string `json:"activeSchedule,omitempty"`
	// LastFailure is the latest runner that failed before it took a job.
	// +optional
	LastFailure *RunnerFailure `json:"lastFailure,omitempty"`
	// Runs are up to 100 workflow runs with jobs that wait or run here. They are written only together with
	// another change, such as one of the counts. GitHub does not tell of jobs beyond maxRunners.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	Runs []ActiveRun `json:"runs,omitempty"`
	// LostJobs are up to 50 jobs of the last week that lost their runner or job pod, oldest first.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50
	LostJobs []LostJob `json:"lostJobs,omitempty"`
	// RunnerVersion is the version of the runner program, if it is known.
	// +optional
	RunnerVersion *RunnerVersion `json:"runnerVersion,omitempty"`
	// Rollout is the outcome of the template's trial so far. It is absent if there is none.
	// +optional
	Rollout *RunnerSetRolloutStatus `json:"rollout,omitempty"`
	// Cache is present while the set has a cache, or volumes that are left of one.
	// +optional
	Cache *CacheStatus `json:"cache,omitempty"`
	// ReservedNames lets the provider find a registration that a crash left without a Secret.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	ReservedNames []NameRange `json:"reservedNames,omitempty"`
	// DrainedScaleSetIDs are the retiring scale sets that have no job and no runner left, and so can be deleted.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	DrainedScaleSetIDs []int64 `json:"drainedScaleSetIds,omitempty"`
	// DrainStartedAt is when the runners began to wind down for good.
	// +optional
	DrainStartedAt *metav1.Time `json:"drainStartedAt,omitempty"`
}

// A RunnerSet turns its Listener's demand into runner pods.
// A ScaleSet creates it; one written by hand does nothing.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Namespaced,categories={gha}
// +kubebuilder:printcolumn:name="READY",type="string",JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="REASON",type="string",JSONPath=".status.conditions[?(@.type=='Ready')].reason"
// +kubebuilder:printcolumn:name="DESIRED",type="integer",JSONPath=".status.desired"
// +kubebuilder:printcolumn:name="CURRENT",type="integer",JSONPath=".status.current"
// +kubebuilder:printcolumn:name="PENDING",type="integer",JSONPath=".status.pending"
// +kubebuilder:printcolumn:name="IDLE",type="integer",JSONPath=".status.idle"
// +kubebuilder:printcolumn:name="BUSY",type="integer",JSONPath=".status.busy"
// +kubebuilder:printcolumn:name="MAX",type="integer",JSONPath=".status.maxRunners"
// +kubebuilder:printcolumn:name="AGE",type="date",JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="OUTDATED",type="integer",JSONPath=".status.outdated",priority=1
// +kubebuilder:printcolumn:name="ROLLOUT",type="string",JSONPath=".status.rollout.state",priority=1
// +kubebuilder:printcolumn:name="SCHEDULE",type="string",JSONPath=".status.activeSchedule",priority=1
// +kubebuilder:printcolumn:name="SCALESET",type="string",JSONPath=".spec.scaleSetRef.name",priority=1
type RunnerSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is written by the ScaleSet.
	Spec RunnerSetSpec `json:"spec"`

	// Status is the observed state.
	// +optional
	// +kubebuilder:default={conditions:{{type:Ready,status:Unknown,reason:Pending,message:"The provider has not looked at this object yet.",lastTransitionTime:"1970-01-01T00:00:00Z"}}}
	Status RunnerSetStatus `json:"status,omitzero"`

	lenient.Faults `json:"-"`
}

// RunnerSetList is a list of RunnerSets.
// +kubebuilder:object:root=true
type RunnerSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []RunnerSet `json:"items"`
}

// RunnerSetGroupVersionKind identifies the RunnerSet.
var RunnerSetGroupVersionKind = SchemeGroupVersion.WithKind("RunnerSet")

func init() { SchemeBuilder.Register(&RunnerSet{}, &RunnerSetList{}) }
