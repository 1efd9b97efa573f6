package v1alpha1

// KeyPrefix starts every label and annotation key that the provider reserves.
const KeyPrefix = "gha.crossplane.io/"

// Labels that the provider sets.
const (
	// LabelScaleSetUID is on every descendant of a ScaleSet.
	LabelScaleSetUID = KeyPrefix + "scale-set-uid"
	// LabelRunnerSet is on each runner's pod and Secret, and names their RunnerSet.
	LabelRunnerSet = KeyPrefix + "runner-set"
	// LabelListener is on a dedicated listener's pod, and names its Listener.
	LabelListener = KeyPrefix + "listener"
	// LabelRevision is a digest of the template from which a runner was made.
	LabelRevision = KeyPrefix + "revision"
	// LabelBusy is "true" on a runner pod that has a job.
	LabelBusy = KeyPrefix + "busy"
)

// Annotations that say which job a busy runner pod serves.
const (
	AnnotationRepository  = KeyPrefix + "repository"
	AnnotationWorkflowRef = KeyPrefix + "workflow-ref"
	AnnotationJobName     = KeyPrefix + "job-name"
	AnnotationJobID       = KeyPrefix + "job-id"
	AnnotationRunID       = KeyPrefix + "run-id"
)

// AnnotationScaleSetID is the id of the scale set in which a runner was registered.
const AnnotationScaleSetID = KeyPrefix + "scale-set-id"

// AnnotationHolder is the UID of the ScaleSet or RunnerGroup for which the provider wrote the external name.
// An object that has another UID is a copy, as a restore makes one.
const AnnotationHolder = KeyPrefix + "holder"

// AnnotationIdentity is a digest of the service account as it was when a runner's pod was created.
const AnnotationIdentity = KeyPrefix + "identity"

// FinalizerDrain keeps a RunnerSet until its runners are gone.
const FinalizerDrain = KeyPrefix + "drain"

// FinalizerInUse keeps a RunnerClass until no set uses it.
const FinalizerInUse = KeyPrefix + "in-use"
