package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-gha/provider-gha/apis/lenient"
)

// ScaleSetParameters configure a scale set whose children all live in its own namespace.
type ScaleSetParameters struct {
	CommonParameters `json:",inline"`

	// RunnerGroupRef names a RunnerGroup whose name fills runnerGroup.
	// +optional
	RunnerGroupRef *xpv2.NamespacedReference `json:"runnerGroupRef,omitempty"`

	// RunnerGroupSelector selects a RunnerGroup whose name fills runnerGroup.
	// +optional
	RunnerGroupSelector *xpv2.NamespacedSelector `json:"runnerGroupSelector,omitempty"`

	// Listener configures the loop that receives jobs from GitHub.
	// A dedicated listener needs a namespaced ProviderConfig.
	// +optional
	Listener ListenerSettings `json:"listener,omitzero"`
}

// A ResourceRef names a child.
type ResourceRef struct {
	// APIVersion is the child's group and version.
	APIVersion string `json:"apiVersion"`
	// Kind is the child's kind.
	Kind string `json:"kind"`
	// Name is the child's name.
	Name string `json:"name"`
	// Namespace is the child's namespace.
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// ScaleSetSpec is the desired state of a ScaleSet.
type ScaleSetSpec struct {
	xpv2.ManagedResourceSpec `json:",inline"`

	// ForProvider describes the scale set. Every field is optional.
	ForProvider ScaleSetParameters `json:"forProvider"`

	// ResourceRefs lists the children. The provider writes it; leave it out of manifests.
	// +optional
	// +listType=atomic
	ResourceRefs []ResourceRef `json:"resourceRefs,omitempty"`
}

// Ownership is a ScaleSet's right to the scale set on GitHub.
type Ownership string

// The states of ownership.
const (
	// OwnershipPending records that a create call may have reached GitHub.
	OwnershipPending Ownership = "Pending"
	// OwnershipCreated is for a scale set that this object created.
	OwnershipCreated Ownership = "Created"
	// OwnershipAdopted is for a scale set that this object took over.
	OwnershipAdopted Ownership = "Adopted"
	// OwnershipConflict is for a scale set that had another listener at first sight.
	OwnershipConflict Ownership = "Conflict"
	// OwnershipObserved is for a scale set that this object only reads.
	OwnershipObserved Ownership = "Observed"
)

// Held reports whether the scale set may be changed and deleted.
func (o Ownership) Held() bool { return o == OwnershipCreated || o == OwnershipAdopted }

// MaxRetiringScaleSets is how many replaced scale sets may wait for their jobs at once.
const MaxRetiringScaleSets = 10

// A Successor is a scale set that is being created to replace another.
type Successor struct {
	// Name is its name on GitHub.
	Name string `json:"name"`
	// RunnerGroup is the name of its group.
	RunnerGroup string `json:"runnerGroup"`
}

// A ChildVersion identifies one state of a child's spec.
type ChildVersion struct {
	// UID is the child's uid.
	UID types.UID `json:"uid"`
	// Generation is the child's generation, which rises with each edit of its spec.
	Generation int64 `json:"generation"`
}

// ScaleSetObservation is what the provider knows of the scale set. Runner counts are on the RunnerSet.
type ScaleSetObservation struct {
	// ID is GitHub's id for the scale set.
	// +optional
	ID int64 `json:"id,omitempty"`
	// URL is the scope in which the scale set lives, normalised.
	// +optional
	URL string `json:"url,omitempty"`
	// Name is the scale set's name on GitHub.
	// +optional
	Name string `json:"name,omitempty"`
	// Labels are its runs-on labels on GitHub.
	// +optional
	// +listType=atomic
	Labels []string `json:"labels,omitempty"`
	// RunnerGroup is the name of its group on GitHub.
	// +optional
	RunnerGroup string `json:"runnerGroup,omitempty"`
	// Ownership is Created or Adopted if this object manages the scale set, else Pending, Conflict or Observed.
	// +optional
	Ownership Ownership `json:"ownership,omitempty"`
	// AwaitingSession is true while a Conflict may be with a session that nobody uses, and that will expire.
	// +optional
	AwaitingSession bool `json:"awaitingSession,omitempty"`
	// UnsupportedLabels are labels that GitHub did not keep in full at creation. They are not asked for again.
	// +optional
	// +listType=atomic
	UnsupportedLabels []string `json:"unsupportedLabels,omitempty"`
	// Successor is set while a call that creates this scale set's replacement may have reached GitHub.
	// +optional
	Successor *Successor `json:"successor,omitempty"`
	// RetiringIDs are the scale sets that were replaced after an edit of name or labels. Each is deleted once its jobs have ended.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	RetiringIDs []int64 `json:"retiringIds,omitempty"`
	// ProviderConfigRef is the config through which the children reach GitHub.
	// +optional
	ProviderConfigRef *xpv2.ProviderConfigReference `json:"providerConfigRef,omitempty"`
	// ContainerMode is the container mode that new runners get.
	// +optional
	ContainerMode ContainerModeType `json:"containerMode,omitempty"`
	// RunnerClassName is the class that new runners are made from.
	// +optional
	RunnerClassName string `json:"runnerClassName,omitempty"`
	// RunnerClassRevision is a digest of what that class said about pods when they were last built from it.
	// +optional
	RunnerClassRevision string `json:"runnerClassRevision,omitempty"`
	// PodSecurity is the strictest of the levels that the set, its class and its namespace ask of new runners.
	// +optional
	PodSecurity PodSecurityLevel `json:"podSecurity,omitempty"`
	// Runner sums up new runners, so that a tighter limit also binds a set whose present spec is refused.
	// +optional
	Runner *RunnerSummary `json:"runner,omitempty"`
	// Template identifies the template that the RunnerSet was last given.
	// +optional
	Template TemplateRecord `json:"template,omitzero"`
	// Rollout is present until a runner of that template has connected.
	// +optional
	Rollout *ScaleSetRollout `json:"rollout,omitempty"`
	// VerifiedClassRevision is the revision of the class with which a roll-out last succeeded here.
	// +optional
	VerifiedClassRevision string `json:"verifiedClassRevision,omitempty"`
	// MinRunners is the minimum in force outside schedules.
	// +optional
	MinRunners *int32 `json:"minRunners,omitempty"`
	// MaxRunners is the maximum in force outside schedules, which may be the provider config's. It is absent if there is none.
	// +optional
	MaxRunners *int32 `json:"maxRunners,omitempty"`
	// ListenerVersion is the Listener as the provider last wrote it. A Listener with another spec is not obeyed.
	// +optional
	ListenerVersion ChildVersion `json:"listenerVersion,omitzero"`
	// RunnerSetVersion is the RunnerSet as the provider last wrote it. A RunnerSet with another spec is not obeyed.
	// +optional
	RunnerSetVersion ChildVersion `json:"runnerSetVersion,omitzero"`
	// ListenerRevision is a digest of the Listener's spec as the provider last wrote it.
	// +optional
	ListenerRevision string `json:"listenerRevision,omitempty"`
	// RunnerSetRevision is a digest of the RunnerSet's spec as the provider last wrote it.
	// +optional
	RunnerSetRevision string `json:"runnerSetRevision,omitempty"`
	// CleanupStartedAt is when deletion stopped waiting for jobs. Clean-up on GitHub is given up some time after it.
	// +optional
	CleanupStartedAt *metav1.Time `json:"cleanupStartedAt,omitempty"`
	// Reason sums up the conditions in one word: Available, or what is wrong.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Message explains the reason and says what to do.
	// +optional
	Message string `json:"message,omitempty"`
	// Warnings name settings that have no effect or hardly the meant one, and trouble that does not stop jobs.
	// +optional
	// +listType=atomic
	Warnings []string `json:"warnings,omitempty"`
}

// ScaleSetStatus is the observed state of a ScaleSet.
type ScaleSetStatus struct {
	xpv2.ManagedResourceStatus `json:",inline"`

	// AtProvider is what the provider knows of the scale set.
	// +optional
	AtProvider ScaleSetObservation `json:"atProvider,omitzero"`
}

// A ScaleSet is a GitHub Actions runner scale set, with its listener, RBAC and runners in this namespace.
// It is Ready when a job could run now, also with no runner started.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Namespaced,categories={crossplane,managed,gha}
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

// ScaleSetGroupVersionKind identifies the namespaced ScaleSet.
var ScaleSetGroupVersionKind = SchemeGroupVersion.WithKind("ScaleSet")

func init() { SchemeBuilder.Register(&ScaleSet{}, &ScaleSetList{}) }
