package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A Cache gives each runner a volume of its own, cloned from the one that the last trusted job left.
// Every job of the set can read it. Each field that a set leaves out is its class's.
type Cache struct {
	// Disabled turns the cache off, also that of the class, and deletes its volumes.
	// +optional
	Disabled bool `json:"disabled,omitempty"`

	// Paths are the directories of the runner container that are kept, such as /home/runner/.cache.
	// Each hides what the image has there. Changing them replaces idle runners. At most 20.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:MaxLength=512
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^(/[^/:[:cntrl:]]+)+/?$') && !self.matches('/[.][.]?(/|$)') && self == self.trim()",message="must be an absolute path such as /home/runner/.cache, with no '~', ':', '.' or '..' part and no space at its end"
	Paths []string `json:"paths,omitempty"`

	// Docker also keeps the Docker daemon's images and build cache, in the container mode DinD. Defaults to false.
	// +optional
	Docker *bool `json:"docker,omitempty"`

	// Size is the size of each volume. Defaults to 10Gi. Changing it empties the cache.
	// +optional
	// +kubebuilder:validation:MaxLength=16
	// +kubebuilder:validation:XValidation:rule="self.matches('^[1-9][0-9]{0,5}([.][0-9]{1,3})?(Mi|Gi|Ti|M|G|T)$')",message="size must be a number from 1 with one of the units Mi, Gi, Ti, M, G and T, such as 20Gi"
	Size string `json:"size,omitempty"`

	// StorageClassName names a storage class whose driver can clone volumes. Defaults to the cluster's default.
	// Changing it empties the cache.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="storageClassName must be a name from kubectl get storageclasses: lower-case letters, digits, hyphens and dots"
	StorageClassName string `json:"storageClassName,omitempty"`

	// TrustedRepositories, as owner/name, are those whose default branch may fill the cache, and so put files into
	// every job of the set. Defaults to the repository in the set's URL. A set for an organisation or an enterprise
	// keeps nothing without it. Changing it empties the cache. At most 50.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:items:MaxLength=140
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^[-_.A-Za-z0-9]+/[-_.A-Za-z0-9]+$')",message="must be a repository as owner/name, such as acme/app, with no server or wildcard"
	TrustedRepositories []string `json:"trustedRepositories,omitempty"`

	// MaxAge is how long files may pile up. That long after an empty volume was first published, the cache starts
	// empty again. Defaults to 168h; 0s means never.
	// +optional
	MaxAge Duration `json:"maxAge,omitempty"`

	// MaxWait is how long a runner's pod may wait for its volume and a node beside it. Then a runner without a cache
	// takes its place. Defaults to 1m. Raise it where nodes are started on demand.
	// +optional
	// +kubebuilder:validation:XValidation:rule="self.matches('[1-9]')",message="maxWait must be above 0, such as 1m"
	MaxWait Duration `json:"maxWait,omitempty"`
}

// A RunnerSetCache is a set's cache with its class's settings and the defaults. Its paths are in the template.
type RunnerSetCache struct {
	// Size is the size of each volume.
	Size resource.Quantity `json:"size"`
	// StorageClassName is absent for the cluster's default.
	// +optional
	StorageClassName string `json:"storageClassName,omitempty"`
	// TrustedRepositories are those that may publish, in lower case.
	// +optional
	// +listType=atomic
	TrustedRepositories []string `json:"trustedRepositories,omitempty"`
	// MaxAge is how long files may pile up.
	// +optional
	MaxAge Duration `json:"maxAge,omitempty"`
	// MaxWait is how long a runner's pod may wait for its volume.
	// +optional
	MaxWait Duration `json:"maxWait,omitempty"`
	// Labels are added to each volume's claim.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
}

// CacheStatus is the state of a set's cache.
type CacheStatus struct {
	// Generation is what new runners' volumes are cloned from. It is absent while the cache is empty.
	// +optional
	Generation *CacheGeneration `json:"generation,omitempty"`
	// Hits is the number of jobs whose runner had a clone of a generation.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Hits int64 `json:"hits,omitempty"`
	// Misses is the number of jobs whose runner started empty.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Misses int64 `json:"misses,omitempty"`
	// LastDiscard is the latest job whose volume was not published.
	// +optional
	LastDiscard *CacheDiscard `json:"lastDiscard,omitempty"`
}

// A CacheGeneration is a volume that a trusted job left.
type CacheGeneration struct {
	// ClaimName names its PersistentVolumeClaim.
	ClaimName string `json:"claimName"`
	// PublishedAt is when it became a generation.
	PublishedAt metav1.Time `json:"publishedAt"`
	// Repository is that of the job, as owner/name.
	// +optional
	Repository string `json:"repository,omitempty"`
	// RunID is GitHub's id for the job's workflow run.
	// +optional
	RunID int64 `json:"runId,omitempty"`
}

// A CacheDiscard is a job's volume that was not published.
type CacheDiscard struct {
	// Runner is the name of the job's runner.
	Runner string `json:"runner"`
	// Reason is why, in one word.
	Reason DiscardReason `json:"reason"`
	// Message explains the reason.
	Message string `json:"message"`
	// Time is when the volume was deleted.
	Time metav1.Time `json:"time"`
}

// A DiscardReason is why a job's volume was not published. The log, status and metrics use these and no others.
type DiscardReason string

// The reasons for which a job's volume is not published.
const (
	// DiscardUntrustedRepository means that the job's repository may not publish.
	DiscardUntrustedRepository DiscardReason = "UntrustedRepository"
	// DiscardUntrustedEvent means that the run was not started by a push, a schedule or a person's workflow_dispatch.
	DiscardUntrustedEvent DiscardReason = "UntrustedEvent"
	// DiscardNotDefaultBranch means that the run was for a fork, a tag or another branch.
	DiscardNotDefaultBranch DiscardReason = "NotDefaultBranch"
	// DiscardJobFailed means that the job failed, was cancelled or was lost.
	DiscardJobFailed DiscardReason = "JobFailed"
	// DiscardUnverified means that GitHub's REST API did not show in time what the job was.
	DiscardUnverified DiscardReason = "Unverified"
	// DiscardSuperseded means that the latest generation holds the work of longer jobs.
	DiscardSuperseded DiscardReason = "Superseded"
	// DiscardReset means that the cache was emptied while the job ran.
	DiscardReset DiscardReason = "Reset"
)

// DiscardReasons returns every DiscardReason.
func DiscardReasons() []DiscardReason {
	return []DiscardReason{
		DiscardUntrustedRepository, DiscardUntrustedEvent, DiscardNotDefaultBranch, DiscardJobFailed,
		DiscardUnverified, DiscardSuperseded, DiscardReset,
	}
}

// TypeCacheReady is present on the RunnerSet of a set with a cache. While it is false, runners may start empty.
const TypeCacheReady xpv2.ConditionType = "CacheReady"

// Reasons that only CacheReady has.
const (
	ReasonCacheEmpty          xpv2.ConditionReason = "CacheEmpty"
	ReasonCacheFull           xpv2.ConditionReason = "CacheFull"
	ReasonNoTrustedRepository xpv2.ConditionReason = "NoTrustedRepository"
	ReasonVolumeRefused       xpv2.ConditionReason = "VolumeRefused"
	ReasonVolumeTimeout       xpv2.ConditionReason = "VolumeTimeout"
)

// LabelCache is on each volume claim of a cache, with one of the two values below.
const LabelCache = KeyPrefix + "cache"

// The values of LabelCache.
const (
	CacheOfRunner  = "runner"
	CachePublished = "generation"
)

// AnnotationCacheReset empties the cache of a ScaleSet, claim or composite whenever its value changes.
const AnnotationCacheReset = KeyPrefix + "cache-reset"

// AnnotationCacheSource is on each runner's pod in a set with a cache. It names the generation that the pod's volume
// was cloned from, or has one of the two values below.
const AnnotationCacheSource = KeyPrefix + "cache-source"

// The values of AnnotationCacheSource that name no generation.
const (
	// CacheSourceEmpty is for a new volume, which can be published.
	CacheSourceEmpty = "empty"
	// CacheSourceNone is for an emptyDir in the volume's place.
	CacheSourceNone = "none"
)
