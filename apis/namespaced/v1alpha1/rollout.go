package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// A RolloutStrategy is a way to replace runners.
// +kubebuilder:validation:Enum=Verified;Immediate
type RolloutStrategy string

// The roll-out strategies.
const (
	RolloutVerified  RolloutStrategy = "Verified"
	RolloutImmediate RolloutStrategy = "Immediate"
)

// Rollout says how runners are replaced after a change of the template or the class.
type Rollout struct {
	// Strategy is Verified (the default) or Immediate. Under Verified, jobs keep starting on the last good template
	// until a runner of the new one has connected. Immediate gives up the old template at once, as a security fix needs.
	// +optional
	Strategy RolloutStrategy `json:"strategy,omitempty"`
}

// IsImmediate reports whether r, which may be nil, gives up the old template at once.
func (r *Rollout) IsImmediate() bool { return r != nil && r.Strategy == RolloutImmediate }

// A RolloutState is how far the trial of a new template has come.
type RolloutState string

// The states of a roll-out. In all but the last two, jobs start on the last good template.
const (
	// RolloutHeld means that an edit of the class is being tried on other sets first.
	RolloutHeld RolloutState = "Held"
	// RolloutWaiting means that there is no room for a runner of the new template.
	RolloutWaiting RolloutState = "Waiting"
	// RolloutVerifying means that a runner of the new template is starting.
	RolloutVerifying RolloutState = "Verifying"
	// RolloutFailed means that a runner of the new template did not connect. It is tried again from time to time.
	RolloutFailed RolloutState = "Failed"
	// RolloutSucceeded means that a runner of the new template has connected.
	RolloutSucceeded RolloutState = "Succeeded"
	// RolloutForced means that the new template is used untried, because a limit forbids the last good one or
	// GitHub refuses it.
	RolloutForced RolloutState = "Forced"
)

// Ended reports whether jobs start on the new template.
func (s RolloutState) Ended() bool { return s == RolloutSucceeded || s == RolloutForced }

// A RunnerSetRollout is present while a RunnerSet's template is on trial.
type RunnerSetRollout struct {
	// LastGoodTemplate is the complete pod template on which jobs start meanwhile.
	// +kubebuilder:pruning:PreserveUnknownFields
	LastGoodTemplate runtime.RawExtension `json:"lastGoodTemplate"`
	// Held keeps the trial from starting, while an edit of the class is tried on other sets.
	// +optional
	Held bool `json:"held,omitempty"`
}

// RunnerSetRolloutStatus is the outcome of a trial so far.
type RunnerSetRolloutStatus struct {
	// TemplateHash identifies the template that is on trial.
	TemplateHash string `json:"templateHash"`
	// State is Held, Waiting, Verifying, Failed, Succeeded or Forced.
	State RolloutState `json:"state"`
	// Reason is the kind of fault, if the trial has failed.
	// +optional
	Reason xpv2.ConditionReason `json:"reason,omitempty"`
	// Message says why the trial has failed, or what it waits for.
	// +optional
	Message string `json:"message,omitempty"`
}

// A TemplateRecord identifies a complete pod template that the provider wrote.
type TemplateRecord struct {
	// Hash is of the template that the spec called for.
	Hash string `json:"hash"`
	// Digest is of the template as it was stored, after any webhook.
	Digest string `json:"digest"`
	// Settings is a digest of the set's own part in it.
	// +optional
	Settings string `json:"settings,omitempty"`
}

// LastGood says what a set's last good template was made from, so that limits can bind it too.
type LastGood struct {
	// Template identifies it. The RunnerSet holds it.
	Template TemplateRecord `json:"template"`
	// RunnerClassName is its class.
	// +optional
	RunnerClassName string `json:"runnerClassName,omitempty"`
	// RunnerClassRevision is the revision of that class.
	// +optional
	RunnerClassRevision string `json:"runnerClassRevision,omitempty"`
	// ContainerMode is its container mode.
	// +optional
	ContainerMode ContainerModeType `json:"containerMode,omitempty"`
	// PodSecurity is the level that it was made for.
	// +optional
	PodSecurity PodSecurityLevel `json:"podSecurity,omitempty"`
	// Runner sums it up.
	// +optional
	Runner *RunnerSummary `json:"runner,omitempty"`
}

// ScaleSetRollout is present while a ScaleSet's template is on trial.
type ScaleSetRollout struct {
	// State is Held, Waiting, Verifying or Failed.
	State RolloutState `json:"state"`
	// OfClass is true if all that is on trial is an edit of the set's class.
	// +optional
	OfClass bool `json:"ofClass,omitempty"`
	// LastGood describes the template on which jobs start meanwhile.
	LastGood LastGood `json:"lastGood"`
}

// ClassRollout is present while an edit of a RunnerClass is tried on its first sets.
type ClassRollout struct {
	// Revision identifies the edit.
	Revision string `json:"revision"`
	// Sets are those that try it. The others wait until one of these has succeeded.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=3
	Sets []ScaleSetRef `json:"sets"`
	// ChosenAt is when that list last changed.
	ChosenAt metav1.Time `json:"chosenAt"`
}
