package v1alpha1

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// CommonParameters are the settings that ScaleSets of both scopes share.
// +kubebuilder:validation:XValidation:rule="has(self.url) == has(oldSelf.url) && (!has(self.url) || self.url == oldSelf.url)",message="url cannot change, because a scale set never changes scope: create a new ScaleSet for the other URL and delete this one"
type CommonParameters struct {
	// Name is the scale set's name on GitHub, which workflows put in runs-on.
	// Defaults to metadata.name. Changing it replaces the scale set on GitHub, so the id
	// changes; jobs that the old one has carry on. At most 255 characters.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self == self.trim()",message="name must not start or end with white space: remove it"
	Name string `json:"name,omitempty"`

	// URL is the repository, organisation or enterprise that the runners serve.
	// It must be the provider config's URL, which is the default, or lie beneath it. Immutable.
	// +optional
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="self.matches('^(?i)https?://([a-z0-9._-]+|\\\\[[0-9a-f:.]+\\\\])(:[0-9]{1,5})?(/[a-z0-9._-]+){1,2}/*$')",message="url must look like https://github.com/ORG, https://github.com/ORG/REPO or https://github.com/enterprises/NAME, with no credentials, query or further path"
	URL string `json:"url,omitempty"`

	// Labels are further runs-on labels; the name is always one. Changing them replaces the scale set
	// on GitHub, so the id changes; jobs that the old one has carry on. At most 100, of 255 characters each.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=255
	Labels []string `json:"labels,omitempty"`

	// RunnerGroup is the name of an existing runner group. Defaults to GitHub's default group.
	// Changing it moves the scale set, and running jobs carry on.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	RunnerGroup string `json:"runnerGroup,omitempty"`

	Scaling        `json:",inline"`
	RunnerLifetime `json:",inline"`

	// RunnerClassName names the RunnerClass that the runners are made from. Settings here win over the class's.
	// Defaults to the provider config's defaultRunnerClassName. Changing it replaces idle runners.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="runnerClassName must be a name from kubectl get runnerclasses: lower-case letters, digits, hyphens and dots"
	RunnerClassName string `json:"runnerClassName,omitempty"`

	// PodSecurity is the Pod Security Standard that the runners must meet: Privileged, Baseline or Restricted.
	// The strictest of this, the class's and the namespace's applies. Under Restricted, jobs cannot use sudo.
	// +optional
	PodSecurity PodSecurityLevel `json:"podSecurity,omitempty"`

	// ContainerMode adds what container jobs need to the runner pod.
	// Changing it replaces idle runners; busy ones finish first.
	// +optional
	ContainerMode *ContainerMode `json:"containerMode,omitempty"`

	// Template is the runners' pod template (metadata and spec). The container named
	// "runner" gets the registration; its image defaults to ghcr.io/actions/actions-runner:latest
	// and its command to /home/runner/run.sh. Changing it replaces idle runners; busy
	// ones finish first. At most 256 KiB.
	// +optional
	// +kubebuilder:pruning:PreserveUnknownFields
	Template *runtime.RawExtension `json:"template,omitempty"`

	// Rollout says how runners are replaced after a change of the template or the class.
	// +optional
	Rollout *Rollout `json:"rollout,omitempty"`

	// RerunLostJobs re-runs a job whose pod was evicted, preempted or deleted, or whose node was lost, once its
	// workflow run has ended. It is off unless present, and needs allowReruns in the provider config.
	// +optional
	RerunLostJobs *RerunLostJobs `json:"rerunLostJobs,omitempty"`

	// Cache keeps directories from one job to the next, on a volume for each runner. Only a job that succeeded on the
	// default branch can change what later jobs get. It cannot share a namespace with a Kubernetes container mode.
	// +optional
	Cache *Cache `json:"cache,omitempty"`

	// ResourceMeta adds labels and annotations to the children. They inherit none from the ScaleSet.
	// +optional
	ResourceMeta *ResourceMeta `json:"resourceMeta,omitempty"`
}

// Scaling decides how many runners there are: the assigned jobs plus the spare runners, up to the maximum.
// +kubebuilder:validation:XValidation:rule="!has(self.minRunners) || !has(self.maxRunners) || self.minRunners <= self.maxRunners",message="minRunners must not exceed maxRunners: lower minRunners or raise maxRunners"
type Scaling struct {
	// MinRunners is the number of idle runners kept ready on top of the jobs. Defaults to 0.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MinRunners *int32 `json:"minRunners,omitempty"`

	// MaxRunners caps the total, busy and idle. Unset means the provider config's limit, or no cap; 0 takes no jobs.
	// Lowering it never ends a running job. A job that is queued while it is 0 may need a re-run.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxRunners *int32 `json:"maxRunners,omitempty"`

	// SpareRunnersPercent keeps this percentage of the assigned jobs, rounded up, as idle
	// runners whenever that is more than minRunners. Defaults to 0.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	SpareRunnersPercent int32 `json:"spareRunnersPercent,omitempty"`

	// Schedules override minRunners and maxRunners at set times. The first one that is open wins.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50
	Schedules []Schedule `json:"schedules,omitempty"`
}

// A Schedule is a weekly window, in wall-clock time, with its own bounds.
// +kubebuilder:validation:XValidation:rule="has(self.minRunners) || has(self.maxRunners)",message="a schedule changes nothing without minRunners or maxRunners: set one"
// +kubebuilder:validation:XValidation:rule="!has(self.minRunners) || !has(self.maxRunners) || self.minRunners <= self.maxRunners",message="minRunners must not exceed maxRunners: lower minRunners or raise maxRunners"
type Schedule struct {
	// Name appears in the RunnerSet's status while the window is open.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name,omitempty"`

	// Days are the days on which the window opens. Defaults to every day.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=7
	Days []Weekday `json:"days,omitempty"`

	// Start is when the window opens, as "HH:MM".
	// +kubebuilder:validation:MaxLength=5
	// +kubebuilder:validation:XValidation:rule="self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')",message="start must be a time from \"00:00\" to \"23:59\""
	Start string `json:"start"`

	// End is when the window closes, as "HH:MM". A time at or before start means the next day.
	// +kubebuilder:validation:MaxLength=5
	// +kubebuilder:validation:XValidation:rule="self.matches('^(([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00)$')",message="end must be a time from \"00:00\" to \"24:00\""
	End string `json:"end"`

	// TimeZone is an IANA name such as Europe/Berlin. Defaults to UTC.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	TimeZone string `json:"timeZone,omitempty"`

	// MinRunners replaces the set's minRunners while the window is open.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MinRunners *int32 `json:"minRunners,omitempty"`

	// MaxRunners replaces the set's maxRunners while the window is open.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxRunners *int32 `json:"maxRunners,omitempty"`
}

// A Weekday is a day of the week.
// +kubebuilder:validation:Enum=Monday;Tuesday;Wednesday;Thursday;Friday;Saturday;Sunday
type Weekday string

// A Duration is a span of time in hours, minutes and seconds, such as "90s" or "1h30m".
// +kubebuilder:validation:MaxLength=18
// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}[smh]){1,3}$')",message="must be a duration in h, m and s, such as 90s, 10m or 1h30m"
type Duration string

// Or returns the duration, or fallback if it is unset.
func (d Duration) Or(fallback time.Duration) time.Duration {
	v, err := time.ParseDuration(string(d))
	if err != nil {
		return fallback
	}
	return v
}

// RunnerLifetime decides when runners are given up, and how busy ones are protected.
type RunnerLifetime struct {
	// MaxIdleAge replaces a runner that has waited this long for a job. Unset or 0s means never.
	// +optional
	MaxIdleAge Duration `json:"maxIdleAge,omitempty"`

	// StartupTimeout replaces a runner that has not connected to GitHub after this long.
	// Defaults to 10m; 0s means never.
	// +optional
	StartupTimeout Duration `json:"startupTimeout,omitempty"`

	// DrainTimeout ends the jobs that still run this long after the ScaleSet was deleted.
	// Unset means that deletion waits for every job. It can be set during deletion.
	// +optional
	DrainTimeout Duration `json:"drainTimeout,omitempty"`

	// DisruptionProtection keeps node drains, Cluster Autoscaler and Karpenter from evicting
	// busy runners. Idle ones stay evictable. Defaults to true.
	// +optional
	DisruptionProtection *bool `json:"disruptionProtection,omitempty"`
}

// A ContainerModeType is a way to run container jobs.
// +kubebuilder:validation:Enum=None;DinD;Kubernetes;KubernetesNoVolume
type ContainerModeType string

// The container modes.
const (
	ContainerModeNone               ContainerModeType = "None"
	ContainerModeDinD               ContainerModeType = "DinD"
	ContainerModeKubernetes         ContainerModeType = "Kubernetes"
	ContainerModeKubernetesNoVolume ContainerModeType = "KubernetesNoVolume"
)

// UsesHooks reports whether the mode runs job containers as pods of their own.
func (t ContainerModeType) UsesHooks() bool {
	return t == ContainerModeKubernetes || t == ContainerModeKubernetesNoVolume
}

// ContainerMode says how container jobs run. Settings of another type than the chosen one have no effect.
type ContainerMode struct {
	// Type is None (the template as written), DinD (a privileged Docker sidecar), Kubernetes
	// (job containers as pods that share a volume) or KubernetesNoVolume. Defaults to the class's, or None.
	// +optional
	Type ContainerModeType `json:"type,omitempty"`

	// DinD tunes the Docker sidecar. A container named "dind" in the template merges over it.
	// +optional
	DinD *DinD `json:"dind,omitempty"`

	// WorkVolumeClaim is the PersistentVolumeClaim spec of the work directory in Kubernetes mode.
	// Defaults to 1Gi, ReadWriteOnce, in the default storage class. A template volume named "work" wins.
	// +optional
	// +kubebuilder:pruning:PreserveUnknownFields
	WorkVolumeClaim *runtime.RawExtension `json:"workVolumeClaim,omitempty"`

	// ExtraRoleRules are added to the runners' Role in the Kubernetes modes.
	// The provider config's allowedRoleRules must cover them.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50
	ExtraRoleRules []rbacv1.PolicyRule `json:"extraRoleRules,omitempty"`

	// JobPodTemplate is a pod template that the hooks merge into job pods in the Kubernetes modes.
	// Its container named "$job" is the job's. At most 256 KiB.
	// +optional
	// +kubebuilder:pruning:PreserveUnknownFields
	JobPodTemplate *runtime.RawExtension `json:"jobPodTemplate,omitempty"`
}

// DinD tunes the Docker sidecar.
type DinD struct {
	// Image is the Docker daemon's image. Defaults to docker:dind.
	// +optional
	Image string `json:"image,omitempty"`

	// RegistryMirror is the URL of a Docker Hub mirror.
	// +optional
	RegistryMirror string `json:"registryMirror,omitempty"`

	// Resources are the daemon's requests and limits, which the job's containers share.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
}

// A ListenerMode is where a listener runs.
// +kubebuilder:validation:Enum=Embedded;Dedicated
type ListenerMode string

// The listener modes.
const (
	ListenerEmbedded  ListenerMode = "Embedded"
	ListenerDedicated ListenerMode = "Dedicated"
)

// ListenerSettings configure the loop that receives jobs from GitHub.
type ListenerSettings struct {
	// Mode is Embedded (inside the provider; the default) or Dedicated (a Deployment with a
	// copy of the credential). Changing it leaves runners alone.
	// +optional
	Mode ListenerMode `json:"mode,omitempty"`

	// Template is a pod template for a dedicated listener. Its container named "listener" merges
	// over the default; others are sidecars. The service account cannot be changed. At most 256 KiB.
	// +optional
	// +kubebuilder:pruning:PreserveUnknownFields
	Template *runtime.RawExtension `json:"template,omitempty"`

	// Metrics shapes the job metrics.
	// +optional
	Metrics *ListenerMetrics `json:"metrics,omitempty"`
}

// A JobLabel is a metric label that describes a job.
// +kubebuilder:validation:Enum=repository;event_name;job_name;job_workflow_ref;job_workflow_name;job_workflow_target
type JobLabel string

// ListenerMetrics shapes the job metrics. Changing it resets them.
type ListenerMetrics struct {
	// JobLabels are the labels that describe the job. Defaults to repository and event_name.
	// +optional
	// +listType=set
	JobLabels []JobLabel `json:"jobLabels,omitempty"`

	// Buckets are the histograms' upper bounds in seconds, such as "0.5". Defaults to 45 bounds up to an hour.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:Pattern=`^[0-9]{1,9}(\.[0-9]{1,6})?$`
	Buckets []string `json:"buckets,omitempty"`

	// MaxLabelSets bounds the combinations of job labels. Further ones count as "other". Defaults to 100.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2000
	MaxLabelSets int32 `json:"maxLabelSets,omitempty"`
}

// ResourceMeta holds labels and annotations for each kind of child. Pods also take those of their template.
type ResourceMeta struct {
	// All is for every child and every pod. An entry for one kind of child, or in a pod's template, wins.
	// The dedicated listener of a claim or composite gets only the keys in the provider config's allowedListenerKeys.
	// +optional
	All Metadata `json:"all,omitzero"`
	// Listener is for the Listener.
	// +optional
	Listener Metadata `json:"listener,omitzero"`
	// ListenerDeployment is for a dedicated listener's Deployment.
	// +optional
	ListenerDeployment Metadata `json:"listenerDeployment,omitzero"`
	// ListenerSecret is for a dedicated listener's credential Secret.
	// +optional
	ListenerSecret Metadata `json:"listenerSecret,omitzero"`
	// ListenerServiceAccount is for a dedicated listener's ServiceAccount.
	// +optional
	ListenerServiceAccount Metadata `json:"listenerServiceAccount,omitzero"`
	// ListenerRole is for a dedicated listener's Role.
	// +optional
	ListenerRole Metadata `json:"listenerRole,omitzero"`
	// ListenerRoleBinding is for a dedicated listener's RoleBinding.
	// +optional
	ListenerRoleBinding Metadata `json:"listenerRoleBinding,omitzero"`
	// RunnerSet is for the RunnerSet.
	// +optional
	RunnerSet Metadata `json:"runnerSet,omitzero"`
	// RunnerSecret is for the Secret of each new runner.
	// +optional
	RunnerSecret Metadata `json:"runnerSecret,omitzero"`
	// RunnerServiceAccount is for the runners' ServiceAccount, where cloud identity is attached.
	// +optional
	RunnerServiceAccount Metadata `json:"runnerServiceAccount,omitzero"`
	// RunnerRole is for the runners' Role.
	// +optional
	RunnerRole Metadata `json:"runnerRole,omitzero"`
	// RunnerRoleBinding is for the runners' RoleBinding.
	// +optional
	RunnerRoleBinding Metadata `json:"runnerRoleBinding,omitzero"`
}

// Metadata is the labels and annotations of a child.
type Metadata struct {
	// Labels are added to the child. Keys under gha.crossplane.io/ are reserved.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations are added to the child. Keys under gha.crossplane.io/ are reserved.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}

// IsZero reports whether m adds nothing.
func (m Metadata) IsZero() bool { return len(m.Labels) == 0 && len(m.Annotations) == 0 }
