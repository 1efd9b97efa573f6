package inventory

import (
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// Advice is what a reason means to someone whose job does not run. It holds no text from the cluster.
type Advice struct {
	Cause, Fix string
	// Normal is true for what is no fault: a wait, a notice, or a state that the set's owner asked for.
	Normal bool
}

// Advise returns the advice for a reason, also for one that only a newer provider knows.
func Advise(reason xpv2.ConditionReason) Advice {
	a, known := advice[reason]
	if !known {
		return Advice{Cause: "The set reports a fault.", Fix: "See docs/troubleshooting.md for this reason."}
	}
	return a
}

func normal(cause, fix string) Advice { return Advice{Cause: cause, Fix: fix, Normal: true} }
func faulty(cause, fix string) Advice { return Advice{Cause: cause, Fix: fix} }

const (
	correctField = "Correct the field that the message names."
	askForDoctor = "Ask an admin to run kubectl gha doctor."
)

var advice = map[xpv2.ConditionReason]Advice{
	v1alpha1.ReasonFull: normal("The set is at its maximum.", "Wait for a job to end, or raise maxRunners."),
	v1alpha1.ReasonWaitingForQuota: normal("Runners wait for the namespace's quota.",
		"Wait for other pods to end, request less, or ask an admin to raise the ResourceQuota."),
	v1alpha1.ReasonSchedulingGated: normal("Runners wait at a scheduling gate.",
		"Wait for the gate's owner, such as Kueue, to admit them, or ask an admin for a larger share."),
	v1alpha1.ReasonUnschedulable: normal("Runners wait for a node.",
		"Wait for an autoscaler, add nodes, or relax the requests, node selector and tolerations."),
	v1alpha1.ReasonRunnerVersionExpiring: normal("GitHub will soon stop accepting the runners' version.",
		"Use a newer image before that day."),
	ReasonRollingOut: normal("An edit is not verified yet, so jobs start on the last good template.",
		"Wait for a runner of the new template to connect."),
	ReasonRolloutForced: normal("An edit was put to use untried, since the last good template was ruled out.",
		"If the new runners fail, correct the edit: there is nothing to fall back to."),
	v1alpha1.ReasonStarting: normal("The set is starting.", "Wait a moment."),
	v1alpha1.ReasonPaused: normal("The set is paused.",
		"Remove the crossplane.io/paused annotation, or give it management policies."),
	v1alpha1.ReasonObserveOnly: normal("The set only observes GitHub, and has no runners.",
		"Allow Create or Update in its managementPolicies."),
	xpv2.ReasonDeleting:     normal("The set is being deleted.", "Wait for its running jobs, or set drainTimeout."),
	v1alpha1.ReasonDraining: normal("The set takes no new jobs.", "Wait for its running jobs, or set drainTimeout."),
	v1alpha1.ReasonDrained:  normal("The set is being deleted.", "Wait a moment."),

	ReasonPending: faulty("The provider has not looked at the set.",
		"If this lasts, the provider or the function does not run. "+askForDoctor),
	ReasonNotComposed:         faulty("Crossplane cannot compose the set, so edits have no effect.", askForDoctor),
	xpv2.ReasonReconcileError: faulty("The provider failed to apply the set.", "It keeps trying. "+askForDoctor),

	v1alpha1.ReasonInvalidSpec:     faulty("The spec is refused.", correctField),
	v1alpha1.ReasonInvalidTemplate: faulty("The pod template is refused.", correctField),
	v1alpha1.ReasonNotAllowed: faulty("A limit forbids the spec.",
		"Change the field that the message names, or ask the limit's owner."),
	v1alpha1.ReasonProviderConfigNotFound: faulty("The provider config is missing.",
		"Correct providerConfigRef, or have the config created."),
	v1alpha1.ReasonInvalidProviderConfig: faulty("The provider config cannot be used.", correctField),
	v1alpha1.ReasonRunnerClassNotFound: faulty("The runner class is missing.",
		"Correct runnerClassName, or have the class created."),
	v1alpha1.ReasonInvalidRunnerClass: faulty("The runner class cannot be used.", "Have an admin correct the class."),
	v1alpha1.ReasonReferenceNotFound: faulty("The spec refers to something that is missing.",
		"Create what the message names, or correct the reference."),
	v1alpha1.ReasonSecretNotFound: faulty("A Secret or ConfigMap of the provider config is missing.",
		"Create the one that the message names."),
	v1alpha1.ReasonInvalidCredentials: faulty("The GitHub credential is malformed.",
		"Put either github_token or the three keys of an App in the config's Secret."),
	v1alpha1.ReasonScopeChanged: faulty("The provider config leads to another URL.",
		"Restore providerConfigRef, or create a new set."),
	v1alpha1.ReasonNamespaceNotFound: faulty("A namespace is missing.", "Create it."),
	v1alpha1.ReasonMissingRights: faulty("The provider lacks a right in the cluster.",
		"Have an admin apply the file that the message names."),
	v1alpha1.ReasonChildConflict: faulty("Another object has a name that the set needs.",
		"Delete that object, or rename the set."),
	v1alpha1.ReasonNotExpected: faulty("A child was edited by hand.", "Edit the set instead."),
	v1alpha1.ReasonListenerUnavailable: faulty("The listener does not run, so no job arrives.",
		"See the listener's Deployment."),

	v1alpha1.ReasonCredentialsRejected: faulty("GitHub rejects the credential.",
		"Replace it in the config's Secret, or give it the right to manage runners. kubectl gha check tries one."),
	v1alpha1.ReasonAccessBlocked: faulty("A policy on GitHub blocks the provider.",
		"Ask an owner of the organisation or enterprise to let it in."),
	v1alpha1.ReasonRateLimited: faulty("A rate limit holds up calls to GitHub.",
		"Wait. If it recurs, use a GitHub App or a credential that nothing else shares."),
	v1alpha1.ReasonGitHubUnreachable: faulty("The provider cannot reach GitHub.",
		"Check the config's URL, proxy and caBundle, and the egress policy."),
	v1alpha1.ReasonGitHubError: faulty("GitHub refuses a call.", "See GitHub's words in the message."),
	v1alpha1.ReasonRunnerGroupNotFound: faulty("The runner group is missing on GitHub.",
		"Create it, or correct runnerGroup."),
	v1alpha1.ReasonRunnerGroupConflict: faulty("Another RunnerGroup manages the group.", "Choose another name."),
	v1alpha1.ReasonScaleSetNotFound: faulty("The scale set is gone from GitHub.",
		"It is registered again if the management policies allow Create."),
	v1alpha1.ReasonScaleSetConflict: faulty("Someone else has a scale set of this name.",
		"Choose another name or runner group."),
	v1alpha1.ReasonSessionConflict: faulty("Another listener receives the set's jobs.",
		"A crashed one's session expires by itself. Otherwise stop the other."),
	v1alpha1.ReasonImportMismatch: faulty("The external name is another scale set's.", "Make the spec match it."),
	v1alpha1.ReasonLabelsNotSupported: faulty("The GitHub server drops extra labels.",
		"Remove labels, and use the set's name in runs-on."),
	v1alpha1.ReasonCannotReplace: faulty("The edit needs a new scale set, which cannot be made now.",
		"Allow Create and Delete, undo the edit, or wait."),

	v1alpha1.ReasonRolloutFailed: faulty("An edit failed, so the set stays on the last good template.",
		"Correct or undo the edit."),
	v1alpha1.ReasonRunnerVersionExpired: faulty("The runners' version has expired on GitHub.", "Use a newer image."),
	v1alpha1.ReasonPodRefused: faulty("The API server refuses the runners' pods.",
		"Change what the message names, in the set or in the namespace's policy."),
	v1alpha1.ReasonImagePullFailed: faulty("The runners' image cannot be pulled.",
		"Correct the image's name, or add imagePullSecrets."),
	v1alpha1.ReasonContainerCannotStart: faulty("A container of the runners cannot start.",
		"Create the Secret or ConfigMap that it needs, or correct its command."),
	v1alpha1.ReasonStartupTimeout: faulty("Runners do not start in time.",
		"See their pods' events, or raise startupTimeout."),
	v1alpha1.ReasonRunnerNeverConnected: faulty("Runners start, but do not connect to GitHub.",
		"See a runner's log, and check the network policy, proxy and CA."),
	v1alpha1.ReasonRunnerFailed:          faulty("Runners exit before they take a job.", "Check the image, command and resources."),
	v1alpha1.ReasonRunnerVersionRejected: faulty("GitHub no longer accepts the runners' version.", "Use a newer image."),
	v1alpha1.ReasonBusyMarkRefused: faulty("Busy runners cannot be protected from a drain.",
		"Have an admin allow the provider's patch of runner pods."),
	v1alpha1.ReasonJobsNotDelivered: faulty("GitHub counts jobs that it gives to no runner.",
		"Cancel the runs that are stuck in the queue."),
}

// AdviceFor is Advise, with what is known of the set.
func (s Set) AdviceFor(p Problem) Advice {
	a := Advise(p.Reason)
	switch {
	case p.Reason == v1alpha1.ReasonRolloutFailed && s.Rollout != nil && s.Rollout.Reason != "":
		a.Fix = Advise(s.Rollout.Reason).Fix + " Or undo the edit."
	case s.Ready && slices.Contains(refusedEdits, p.Reason):
		a.Cause += " Jobs run on the last spec that was accepted."
	}
	return a
}

// refusedEdits leave a set that is Ready on its earlier spec.
var refusedEdits = []xpv2.ConditionReason{
	v1alpha1.ReasonInvalidSpec, v1alpha1.ReasonInvalidTemplate, v1alpha1.ReasonNotAllowed, v1alpha1.ReasonScopeChanged,
	v1alpha1.ReasonRunnerClassNotFound, v1alpha1.ReasonInvalidRunnerClass, v1alpha1.ReasonReferenceNotFound,
	v1alpha1.ReasonImportMismatch, v1alpha1.ReasonCannotReplace, ReasonNotComposed,
}

// LeavesEditOut reports whether the problem means that jobs run without the latest edit.
func (s Set) LeavesEditOut(p Problem) bool {
	onTrial := p.Reason == v1alpha1.ReasonRolloutFailed || p.Reason == ReasonRollingOut
	return onTrial || s.Ready && slices.Contains(refusedEdits, p.Reason)
}

// DelaysJobs reports whether the problem can be why a job waits.
func (s Set) DelaysJobs(p Problem) bool {
	switch p.Reason {
	case ReasonRolloutForced, v1alpha1.ReasonRunnerVersionExpiring, v1alpha1.ReasonBusyMarkRefused:
		return false
	case v1alpha1.ReasonStarting:
		return !s.Ready // A set that is Ready is only taking up an edit.
	}
	return !s.LeavesEditOut(p)
}
