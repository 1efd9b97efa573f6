package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-gha/provider-gha/apis/lenient"
)

// A ScaleSetRef names the ScaleSet that a child works for.
type ScaleSetRef struct {
	// Name is the ScaleSet's name.
	Name string `json:"name"`
	// Namespace is the ScaleSet's namespace, or empty for the cluster-scoped kind.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// UID is the ScaleSet's UID.
	UID types.UID `json:"uid"`
}

// ListenerSpec is written by the ScaleSet, and only as a whole.
// +structType=atomic
type ListenerSpec struct {
	// ScaleSetRef is the ScaleSet that this Listener works for.
	ScaleSetRef ScaleSetRef `json:"scaleSetRef"`
	// ScaleSetID is GitHub's id for the scale set.
	ScaleSetID int64 `json:"scaleSetId"`
	// RetiringScaleSetIDs are scale sets that this one replaced. They get no new job, and are listened to until they are empty.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	RetiringScaleSetIDs []int64 `json:"retiringScaleSetIds,omitempty"`
	// ScaleSetName is the scale set's name on GitHub, for labels and metrics.
	// +optional
	ScaleSetName string `json:"scaleSetName,omitempty"`
	// RunnerNamespace is where the runners run, for labels and metrics.
	// +optional
	RunnerNamespace string `json:"runnerNamespace,omitempty"`

	ListenerSettings `json:",inline"`
	Scaling          `json:",inline"`

	// DeploymentMeta is added to a dedicated listener's Deployment.
	// +optional
	DeploymentMeta Metadata `json:"deploymentMeta,omitzero"`
	// SecretMeta is added to a dedicated listener's credential Secret.
	// +optional
	SecretMeta Metadata `json:"secretMeta,omitzero"`
	// ResourceRefs lists a dedicated listener's Deployment and Secret.
	// +optional
	// +listType=atomic
	ResourceRefs []ResourceRef `json:"resourceRefs,omitempty"`
}

// Session is the state of the scale set's one message session.
type Session struct {
	// ID is GitHub's id for the latest session. The next listener closes it if this one crashes.
	// +optional
	ID string `json:"id"`
	// Mode is the mode of the listener that wrote this.
	// +optional
	Mode ListenerMode `json:"mode,omitempty"`
	// Reason is Listening, or why no job is being received.
	// +optional
	Reason xpv2.ConditionReason `json:"reason"`
	// Message explains the reason.
	// +optional
	Message string `json:"message"`
}

// Statistics are GitHub's counts for a scale set.
type Statistics struct {
	// ScaleSetID is the scale set that was counted.
	ScaleSetID int64 `json:"scaleSetId"`
	// AssignedJobs is the demand: jobs that wait for a runner or run on one.
	// +kubebuilder:validation:Minimum=0
	AssignedJobs int32 `json:"assignedJobs"`
	// RunningJobs are the jobs that run.
	// +kubebuilder:validation:Minimum=0
	RunningJobs int32 `json:"runningJobs"`
	// RegisteredRunners are the runners that GitHub knows.
	// +kubebuilder:validation:Minimum=0
	RegisteredRunners int32 `json:"registeredRunners"`
	// BusyRunners are the runners that have a job.
	// +kubebuilder:validation:Minimum=0
	BusyRunners int32 `json:"busyRunners"`
	// IdleRunners are the connected runners without one.
	// +kubebuilder:validation:Minimum=0
	IdleRunners int32 `json:"idleRunners"`
}

// A JobEvent says that a runner started or completed its job.
type JobEvent struct {
	// Runner is the name of the runner and its pod.
	Runner string `json:"runner"`
	// Completed is true once the job has ended.
	// +optional
	Completed bool `json:"completed,omitempty"`
	// Repository is the job's repository, as owner/name.
	// +optional
	Repository string `json:"repository,omitempty"`
	// WorkflowRef is the workflow's file and Git ref.
	// +optional
	WorkflowRef string `json:"workflowRef,omitempty"`
	// JobName is the job's display name.
	// +optional
	JobName string `json:"jobName,omitempty"`
	// JobID is GitHub's id for the job.
	// +optional
	JobID string `json:"jobId,omitempty"`
	// RunID is GitHub's id for the workflow run.
	// +optional
	RunID int64 `json:"runId,omitempty"`
	// Result is how the job ended, such as succeeded, failed or canceled.
	// +optional
	Result string `json:"result,omitempty"`
	// StartedAt is when the runner took the job.
	// +optional
	StartedAt metav1.Time `json:"startedAt,omitzero"`
	// QueueMillis is the time from the job's queueing until its start. github.com does not tell it.
	// +optional
	QueueMillis int64 `json:"queueMillis,omitempty"`
	// StartupMillis is the time from the job's assignment to the scale set until its start.
	// +optional
	StartupMillis int64 `json:"startupMillis,omitempty"`
	// DurationMillis is the time from the job's start until its end.
	// +optional
	DurationMillis int64 `json:"durationMillis,omitempty"`
}

// ListenerReport is the part of a Listener's status that the poll loop writes.
type ListenerReport struct {
	// Session is the state of the message session.
	// +optional
	Session Session `json:"session,omitzero"`
	// Statistics are GitHub's latest counts. They are absent until GitHub has answered once, and may lag by 15 seconds.
	// +optional
	Statistics *Statistics `json:"statistics,omitempty"`
	// CountedBy identifies the process that got the statistics from GitHub.
	// +optional
	CountedBy string `json:"countedBy,omitempty"`
	// Jobs are the latest job events, oldest first. Those of jobs that go well may wait for another change.
	// +optional
	// +listType=atomic
	Jobs []JobEvent `json:"jobs,omitempty"`
	// WaitingJobs are the first 100 jobs that wait for a runner. They are written only together with another change.
	// +optional
	// +listType=atomic
	WaitingJobs []WaitingJob `json:"waitingJobs,omitempty"`
	// OfferedJobs are request ids that GitHub offered and that will be acquired when there is room.
	// +optional
	// +listType=atomic
	OfferedJobs []int64 `json:"offeredJobs,omitempty"`
}

// ListenerStatus is the observed state of a Listener.
type ListenerStatus struct {
	xpv2.ConditionedStatus `json:",inline"`
	ListenerReport         `json:",inline"`

	// Retiring has a report for each retiring scale set, by its id.
	// +optional
	Retiring map[string]ListenerReport `json:"retiring,omitempty"`
}

// A Listener holds a scale set's message session and reports GitHub's demand.
// A ScaleSet creates it; one written by hand does nothing.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Namespaced,categories={gha}
// +kubebuilder:printcolumn:name="READY",type="string",JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="REASON",type="string",JSONPath=".status.conditions[?(@.type=='Ready')].reason"
// +kubebuilder:printcolumn:name="SCALESET",type="string",JSONPath=".spec.scaleSetRef.name"
// +kubebuilder:printcolumn:name="MODE",type="string",JSONPath=".spec.mode"
// +kubebuilder:printcolumn:name="ASSIGNED",type="integer",JSONPath=".status.statistics.assignedJobs"
// +kubebuilder:printcolumn:name="RUNNING",type="integer",JSONPath=".status.statistics.runningJobs"
// +kubebuilder:printcolumn:name="AGE",type="date",JSONPath=".metadata.creationTimestamp"
type Listener struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is written by the ScaleSet.
	Spec ListenerSpec `json:"spec"`

	// Status is the observed state.
	// +optional
	// +kubebuilder:default={conditions:{{type:Ready,status:Unknown,reason:Pending,message:"The provider has not looked at this object yet.",lastTransitionTime:"1970-01-01T00:00:00Z"}}}
	Status ListenerStatus `json:"status,omitzero"`

	lenient.Faults `json:"-"`
}

// ListenerList is a list of Listeners.
// +kubebuilder:object:root=true
type ListenerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Listener `json:"items"`
}

// ListenerGroupVersionKind identifies the Listener.
var ListenerGroupVersionKind = SchemeGroupVersion.WithKind("Listener")

func init() { SchemeBuilder.Register(&Listener{}, &ListenerList{}) }
