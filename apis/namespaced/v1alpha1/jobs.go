package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Bounds on the lists in a RunnerSet's status.
const (
	MaxLostJobs   = 50
	MaxActiveRuns = 100
)

// RerunLostJobs says which lost jobs are run again, and how often.
type RerunLostJobs struct {
	// MaxAttempts is how often a workflow run may be re-run. Re-runs by people count too. Defaults to 1.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10
	MaxAttempts int32 `json:"maxAttempts,omitempty"`

	// OutOfMemory also re-runs a job that ran out of memory, which it will probably do again.
	// +optional
	OutOfMemory bool `json:"outOfMemory,omitempty"`
}

// A LossCause is why a job lost its runner or its job pod. The log, events and metrics use these and no others.
type LossCause string

// The causes of a lost job.
const (
	// LossOutOfMemory means that the kernel killed a container for lack of memory.
	LossOutOfMemory LossCause = "OutOfMemory"
	// LossEvicted means that a drain, a taint or the kubelet removed the pod from its node.
	LossEvicted LossCause = "Evicted"
	// LossPreempted means that the pod had to make room for one of higher priority.
	LossPreempted LossCause = "Preempted"
	// LossNodeLost means that the node stopped answering, restarted or was removed.
	LossNodeLost LossCause = "NodeLost"
	// LossDeleted means that someone deleted the runner's pod, or that drainTimeout ran out.
	LossDeleted LossCause = "Deleted"
	// LossCrashed means that the runner died with no sign that the cluster ended it. Such a job is never re-run.
	LossCrashed LossCause = "Crashed"
)

// LossCauses returns every LossCause.
func LossCauses() []LossCause {
	return []LossCause{LossOutOfMemory, LossEvicted, LossPreempted, LossNodeLost, LossDeleted, LossCrashed}
}

// A LostJob is a job that ended because its runner or its job pod did.
type LostJob struct {
	// Repository is the job's repository, as owner/name.
	// +optional
	Repository string `json:"repository,omitempty"`
	// WorkflowRef is the workflow's file and Git ref.
	// +optional
	WorkflowRef string `json:"workflowRef,omitempty"`
	// JobName is the job's display name.
	// +optional
	JobName string `json:"jobName,omitempty"`
	// RunID is GitHub's id for the workflow run. It is absent until GitHub has said which job the runner had.
	// +optional
	RunID int64 `json:"runId,omitempty"`
	// Runner is the name of the runner and its pod.
	Runner string `json:"runner"`
	// JobPod is the pod that was lost, if that was a job pod of a Kubernetes mode and not the runner's own.
	// +optional
	JobPod string `json:"jobPod,omitempty"`
	// Node is where the lost pod ran.
	// +optional
	Node string `json:"node,omitempty"`
	// Time is when the pod was lost.
	Time metav1.Time `json:"time"`
	// Cause is OutOfMemory, Evicted, Preempted, NodeLost, Deleted or Crashed.
	Cause LossCause `json:"cause"`
	// Message is what Kubernetes said of the pod's end.
	// +optional
	Message string `json:"message,omitempty"`
	// Rerun is how far the job's re-run has come. It is absent if the set did not have rerunLostJobs.
	// +optional
	Rerun Rerun `json:"rerun,omitzero"`
}

// A RerunState is how far the re-run of a lost job has come.
type RerunState string

// The states of a re-run.
const (
	// RerunWaiting means that the workflow run has not ended yet, or that GitHub could not be asked.
	RerunWaiting RerunState = "Waiting"
	// RerunRequesting means that the request may have reached GitHub.
	RerunRequesting RerunState = "Requesting"
	// RerunStarted means that GitHub has started the new attempt.
	RerunStarted RerunState = "Started"
	// RerunSkipped means that the job must not be re-run.
	RerunSkipped RerunState = "Skipped"
	// RerunFailed means that GitHub refused the re-run.
	RerunFailed RerunState = "Failed"
)

// Open reports whether the provider still works on the re-run.
func (s RerunState) Open() bool { return s == RerunWaiting || s == RerunRequesting }

// A Rerun is the re-run of one lost job.
type Rerun struct {
	// State is Waiting, Requesting, Started, Skipped or Failed.
	State RerunState `json:"state"`
	// Message explains the state.
	// +optional
	Message string `json:"message,omitempty"`
	// Attempt is the number of the run's attempt that was asked for.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Attempt int32 `json:"attempt,omitempty"`
	// RequestedAt is when it was last asked for.
	// +optional
	RequestedAt metav1.Time `json:"requestedAt,omitzero"`
}

// An ActiveRun is a workflow run that has jobs in this set.
type ActiveRun struct {
	// RunID is GitHub's id for the workflow run.
	RunID int64 `json:"runId"`
	// Repository is the run's repository, as owner/name.
	// +optional
	Repository string `json:"repository,omitempty"`
	// Waiting is the number of its jobs that GitHub has given to this set, and that no runner has taken yet.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Waiting int32 `json:"waiting,omitempty"`
	// Running is the number of its jobs that run here.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Running int32 `json:"running,omitempty"`
}

// A WaitingJob is a job that GitHub has given to the scale set, and that no runner has taken yet.
type WaitingJob struct {
	// JobID is GitHub's id for the job.
	JobID string `json:"jobId"`
	// RunID is GitHub's id for the workflow run.
	// +optional
	RunID int64 `json:"runId,omitempty"`
	// Repository is the job's repository, as owner/name.
	// +optional
	Repository string `json:"repository,omitempty"`
}

// A RunnerVersion is the version of the runner program in a set's image.
type RunnerVersion struct {
	// Version is as in 2.337.0.
	Version string `json:"version"`
	// Image is the image that has this version.
	Image string `json:"image"`
	// SeenAt is when GitHub reported the version of a runner. It is absent if the version is the image's tag.
	// +optional
	SeenAt metav1.Time `json:"seenAt,omitzero"`
	// ExpiresAt is when GitHub stops accepting the version. It is absent if GitHub names no date.
	// +optional
	ExpiresAt metav1.Time `json:"expiresAt,omitzero"`
}
