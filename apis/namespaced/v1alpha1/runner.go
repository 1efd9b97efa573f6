package v1alpha1

// A RunnerState is where a runner is in its life. The provider keeps it in memory, and names it in its log.
type RunnerState string

// The states of a runner.
const (
	// RunnerReserved is a name that an earlier provider process may have registered, and that has no pod or Secret.
	RunnerReserved RunnerState = "Reserved"
	// RunnerLaunching is a runner whose registration, Secret and pod are being created.
	RunnerLaunching RunnerState = "Launching"
	// RunnerPending is a runner whose container has not started yet.
	RunnerPending RunnerState = "Pending"
	// RunnerIdle is a running runner with no known job.
	RunnerIdle RunnerState = "Idle"
	// RunnerBusy is a runner with a job.
	RunnerBusy RunnerState = "Busy"
	// RunnerStranded is a busy runner whose scale set is gone from GitHub. It is left to exit by itself.
	RunnerStranded RunnerState = "Stranded"
	// RunnerFinishing is a runner whose job GitHub has ended. It gets time to exit by itself.
	RunnerFinishing RunnerState = "Finishing"
	// RunnerRetiring is a runner that is being deregistered and deleted.
	RunnerRetiring RunnerState = "Retiring"
)

// A RetireReason is why a runner leaves service. The provider's log and metrics use these and no others.
type RetireReason string

// The reasons for which a runner leaves service.
const (
	// RetireJobFinished means that the runner exited after its job.
	RetireJobFinished RetireReason = "JobFinished"
	// RetireExited means that the runner exited with code 0 before GitHub had reported a job for it.
	RetireExited RetireReason = "Exited"
	// RetireJobInterrupted means that the runner crashed or was evicted during its job.
	RetireJobInterrupted RetireReason = "JobInterrupted"
	// RetireHung means that the runner did not exit after its job.
	RetireHung RetireReason = "Hung"

	// RetireSurplus means that the set has more runners than it needs.
	RetireSurplus RetireReason = "Surplus"
	// RetireOutdated means that the pod template or its service account has changed.
	RetireOutdated RetireReason = "Outdated"
	// RetireScaleSetChanged means that the runner is registered in a scale set that is no longer served.
	RetireScaleSetChanged RetireReason = "ScaleSetChanged"
	// RetireMaxIdleAge means that the runner has waited for a job for maxIdleAge.
	RetireMaxIdleAge RetireReason = "MaxIdleAge"
	// RetireCacheOutdated means that the cache has a newer generation than the runner's volume.
	RetireCacheOutdated RetireReason = "CacheOutdated"
	// RetireCacheUnusable means that the runner's cache volume came too late or was full, or that the cache was reset.
	RetireCacheUnusable RetireReason = "CacheUnusable"
	// RetireDraining means that the set is being deleted, or may no longer take jobs.
	RetireDraining RetireReason = "Draining"
	// RetireDrainTimeout means that a deleted set's drainTimeout has run out. It is the only reason that ends a job.
	RetireDrainTimeout RetireReason = "DrainTimeout"

	// RetireRegistrationFailed means that GitHub refused the registration, or did not answer.
	RetireRegistrationFailed RetireReason = "RegistrationFailed"
	// RetireNameTaken means that someone else's pod or Secret has the runner's name.
	RetireNameTaken RetireReason = "NameTaken"
	// RetirePodNotCreated means that the API server did not accept the pod in time.
	RetirePodNotCreated RetireReason = "PodNotCreated"
	// RetireStartupTimeout means that the container did not start within startupTimeout.
	RetireStartupTimeout RetireReason = "StartupTimeout"
	// RetireFailed means that the pod failed before the runner took a job.
	RetireFailed RetireReason = "Failed"
	// RetireNeverConnected means that the runner runs, but did not connect to GitHub within startupTimeout.
	RetireNeverConnected RetireReason = "NeverConnected"

	// RetireDisconnected means that an idle runner has lost its connection to GitHub.
	RetireDisconnected RetireReason = "Disconnected"
	// RetireNodeUnreachable means that the runner has no job, and Kubernetes has lost touch with its node.
	RetireNodeUnreachable RetireReason = "NodeUnreachable"
	// RetireUnregistered means that GitHub no longer knows the runner.
	RetireUnregistered RetireReason = "Unregistered"
	// RetirePodDeleted means that someone else deleted or evicted the pod.
	RetirePodDeleted RetireReason = "PodDeleted"
	// RetireSecretDeleted means that the runner's Secret was deleted before its container started.
	RetireSecretDeleted RetireReason = "SecretDeleted"
	// RetireOrphaned means that a registration or a Secret was found without a pod, usually after a restart.
	RetireOrphaned RetireReason = "Orphaned"
)

// RetireReasons returns every RetireReason.
func RetireReasons() []RetireReason {
	return []RetireReason{
		RetireJobFinished, RetireExited, RetireJobInterrupted, RetireHung,
		RetireSurplus, RetireOutdated, RetireScaleSetChanged, RetireMaxIdleAge, RetireDraining, RetireDrainTimeout,
		RetireCacheOutdated, RetireCacheUnusable,
		RetireRegistrationFailed, RetireNameTaken, RetirePodNotCreated, RetireStartupTimeout, RetireFailed,
		RetireNeverConnected, RetireDisconnected, RetireNodeUnreachable, RetireUnregistered, RetirePodDeleted,
		RetireSecretDeleted, RetireOrphaned,
	}
}
