package v1alpha1

import xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

// Conditions beside Crossplane's Ready and Synced.
const (
	// TypeRunnersHealthy is false while any runner has trouble starting, even if jobs can still run.
	TypeRunnersHealthy xpv2.ConditionType = "RunnersHealthy"
	// TypeGitHubSynced is true if the scale set on GitHub is as the ScaleSet's spec says.
	// It is unknown while a rate limit that holds up no job keeps the provider from looking.
	TypeGitHubSynced xpv2.ConditionType = "GitHubSynced"
	// TypeChildrenSynced is true if the ScaleSet's children are as its spec says.
	TypeChildrenSynced xpv2.ConditionType = "ChildrenSynced"
	// TypeRunnerVersionExpiring is present, and true, from 30 days before GitHub stops accepting the runners' version.
	TypeRunnerVersionExpiring xpv2.ConditionType = "RunnerVersionExpiring"
	// TypeReconciling is present while the spec is not known to work, and may yet. Flux and Helm wait on it.
	TypeReconciling xpv2.ConditionType = "Reconciling"
	// TypeStalled is present while only an edit can make the spec work. Flux and Helm fail on it.
	TypeStalled xpv2.ConditionType = "Stalled"
)

// MessageCredentialAccepted is the message of a provider config's Ready condition once GitHub has let its users in.
const MessageCredentialAccepted = "GitHub accepts the credential"

// Reasons that are no fault.
const (
	ReasonListening       xpv2.ConditionReason = "Listening"
	ReasonStarting        xpv2.ConditionReason = "Starting"
	ReasonPaused          xpv2.ConditionReason = "Paused"
	ReasonDraining        xpv2.ConditionReason = "Draining"
	ReasonDrained         xpv2.ConditionReason = "Drained"
	ReasonObserveOnly     xpv2.ConditionReason = "ObserveOnly"
	ReasonFull            xpv2.ConditionReason = "Full"
	ReasonWaitingForQuota xpv2.ConditionReason = "WaitingForQuota"
	ReasonSchedulingGated xpv2.ConditionReason = "SchedulingGated"
)

// Faults in what the user wrote, or in the cluster.
const (
	ReasonInvalidSpec            xpv2.ConditionReason = "InvalidSpec"
	ReasonInvalidTemplate        xpv2.ConditionReason = "InvalidTemplate"
	ReasonProviderConfigNotFound xpv2.ConditionReason = "ProviderConfigNotFound"
	ReasonInvalidProviderConfig  xpv2.ConditionReason = "InvalidProviderConfig"
	ReasonRunnerClassNotFound    xpv2.ConditionReason = "RunnerClassNotFound"
	ReasonInvalidRunnerClass     xpv2.ConditionReason = "InvalidRunnerClass"
	ReasonReferenceNotFound      xpv2.ConditionReason = "ReferenceNotFound"
	ReasonSecretNotFound         xpv2.ConditionReason = "SecretNotFound"
	ReasonInvalidCredentials     xpv2.ConditionReason = "InvalidCredentials"
	ReasonNotAllowed             xpv2.ConditionReason = "NotAllowed"
	ReasonScopeChanged           xpv2.ConditionReason = "ScopeChanged"
	ReasonNamespaceNotFound      xpv2.ConditionReason = "NamespaceNotFound"
	ReasonMissingRights          xpv2.ConditionReason = "MissingRights"
	ReasonChildConflict          xpv2.ConditionReason = "ChildConflict"
	ReasonNotExpected            xpv2.ConditionReason = "NotExpected"
	ReasonListenerUnavailable    xpv2.ConditionReason = "ListenerUnavailable"
)

// Faults on GitHub's side, or on the way there.
const (
	ReasonCredentialsRejected xpv2.ConditionReason = "CredentialsRejected"
	ReasonAccessBlocked       xpv2.ConditionReason = "AccessBlocked"
	ReasonRateLimited         xpv2.ConditionReason = "RateLimited"
	ReasonGitHubUnreachable   xpv2.ConditionReason = "GitHubUnreachable"
	ReasonGitHubError         xpv2.ConditionReason = "GitHubError"
	ReasonRunnerGroupNotFound xpv2.ConditionReason = "RunnerGroupNotFound"
	ReasonRunnerGroupConflict xpv2.ConditionReason = "RunnerGroupConflict"
	ReasonScaleSetNotFound    xpv2.ConditionReason = "ScaleSetNotFound"
	ReasonScaleSetConflict    xpv2.ConditionReason = "ScaleSetConflict"
	ReasonSessionConflict     xpv2.ConditionReason = "SessionConflict"
	ReasonImportMismatch      xpv2.ConditionReason = "ImportMismatch"
	ReasonLabelsNotSupported  xpv2.ConditionReason = "LabelsNotSupported"
	ReasonCannotReplace       xpv2.ConditionReason = "CannotReplace"
)

// Faults of runners.
const (
	ReasonPodRefused            xpv2.ConditionReason = "PodRefused"
	ReasonUnschedulable         xpv2.ConditionReason = "Unschedulable"
	ReasonImagePullFailed       xpv2.ConditionReason = "ImagePullFailed"
	ReasonContainerCannotStart  xpv2.ConditionReason = "ContainerCannotStart"
	ReasonStartupTimeout        xpv2.ConditionReason = "StartupTimeout"
	ReasonRunnerNeverConnected  xpv2.ConditionReason = "RunnerNeverConnected"
	ReasonRunnerFailed          xpv2.ConditionReason = "RunnerFailed"
	ReasonRunnerVersionRejected xpv2.ConditionReason = "RunnerVersionRejected"
	ReasonBusyMarkRefused       xpv2.ConditionReason = "BusyMarkRefused"
	ReasonJobsNotDelivered      xpv2.ConditionReason = "JobsNotDelivered"
	ReasonRolloutFailed         xpv2.ConditionReason = "RolloutFailed"
	ReasonRunnerVersionExpiring xpv2.ConditionReason = "RunnerVersionExpiring"
	ReasonRunnerVersionExpired  xpv2.ConditionReason = "RunnerVersionExpired"
)
