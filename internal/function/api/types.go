// Package api holds the fields that claims and composites have besides the ScaleSet's own settings.
// tools/xrd joins the two into the XRDs, so a setting of the ScaleSet is not repeated here.
//
// A team that may write these kinds may not be allowed to create pods. No field here may name a namespace,
// a Role rule or a Secret to read outside ReferencePrefix, or reach the objects of a claim's listener, which can
// hold a shared credential.
//
// +groupName=platform.gha.crossplane.io
// +versionName=v1alpha1
package api

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	gha "github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// An XRunnerScaleSet is what a RunnerScaleSetClaim creates: a GitHub Actions runner scale set with
// runners in the claim's namespace. It is Ready when a job could run now, also with no runner started.
type XRunnerScaleSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec describes the scale set. Every field is optional.
	Spec ClaimSpec `json:"spec"`

	// Status is the state of the ScaleSet.
	// +optional
	Status Status `json:"status"`
}

// A RunnerScaleSet is a GitHub Actions runner scale set with its listener and runners in this namespace.
// It is Ready when a job could run now, also with no runner started.
type RunnerScaleSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec describes the scale set. Every field is optional.
	Spec CompositeSpec `json:"spec"`

	// Status is the state of the ScaleSet.
	// +optional
	Status Status `json:"status"`
}

// ClaimSpec is the spec of a claim.
type ClaimSpec struct {
	Additions `json:",inline"`

	// ProviderConfigRef names the ClusterProviderConfig to use. Defaults to the one named default.
	// A new one must lead to the same GitHub scope.
	// +optional
	ProviderConfigRef *ConfigRef `json:"providerConfigRef,omitempty"`
}

// CompositeSpec is the spec of the namespaced composite.
// +kubebuilder:validation:XValidation:rule="!has(self.runnerGroup) || !has(self.runnerGroupRef)",message="set either runnerGroup or runnerGroupRef"
type CompositeSpec struct {
	Additions `json:",inline"`

	// RunnerGroupRef names a RunnerGroup in this namespace, in place of runnerGroup. The scale set waits until
	// that group exists on GitHub. Changing it moves the scale set, and running jobs carry on.
	// +optional
	RunnerGroupRef *GroupRef `json:"runnerGroupRef,omitempty"`

	// ProviderConfigRef names the provider config to use. Defaults to the ClusterProviderConfig
	// named default. A new one must lead to the same GitHub scope.
	// +optional
	ProviderConfigRef *TypedConfigRef `json:"providerConfigRef,omitempty"`

	// WriteConnectionSecretToRef names the Secret, in this namespace, that gets the connection details.
	// Defaults to this object's name followed by -connection.
	// +optional
	WriteConnectionSecretToRef *SecretRef `json:"writeConnectionSecretToRef,omitempty"`
}

// A GroupRef names a RunnerGroup.
type GroupRef struct {
	// Name is the RunnerGroup's name in Kubernetes.
	Name ObjectName `json:"name"`
}

// A ConfigRef names a provider config.
type ConfigRef struct {
	// Name is the config's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// A TypedConfigRef names a provider config of either kind.
type TypedConfigRef struct {
	ConfigRef `json:",inline"`

	// Kind is ClusterProviderConfig (the default), or ProviderConfig for one in this namespace.
	// +optional
	// +kubebuilder:validation:Enum=ClusterProviderConfig;ProviderConfig
	Kind string `json:"kind,omitempty"`
}

// A SecretRef names a Secret.
type SecretRef struct {
	// Name is the Secret's name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')",message="name must be the name of a Secret: lower-case letters, digits, hyphens and dots"
	Name string `json:"name"`
}

// Additions take the place of the ScaleSet's templates, which a team may not write.
type Additions struct {
	Pod `json:",inline"`

	// +optional
	ContainerMode ContainerMode `json:"containerMode,omitzero"`

	// +optional
	ResourceMeta ResourceMeta `json:"resourceMeta,omitzero"`
}

// ResourceMeta adds labels and annotations to the runners' objects. They inherit none from this one.
type ResourceMeta struct {
	// RunnerPod is for the runners' pods. Changing it replaces idle runners.
	// +optional
	RunnerPod *gha.Metadata `json:"runnerPod,omitempty"`
}

// ContainerMode adds what container jobs need to the runner pod.
// Changing it replaces idle runners; busy ones finish first.
type ContainerMode struct {
	// DinD tunes the Docker sidecar.
	// +optional
	DinD *DinD `json:"dind,omitempty"`

	// WorkVolume is the work directory in Kubernetes mode.
	// +optional
	WorkVolume *WorkVolume `json:"workVolume,omitempty"`
}

// DinD gives two of the ScaleSet's settings stricter rules.
type DinD struct {
	// Image is the Docker daemon's image. Defaults to the class's, or docker:dind.
	// +optional
	Image Image `json:"image,omitempty"`

	// RegistryMirror is the URL of a Docker Hub mirror.
	// +optional
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="self.matches('^https?://[!-~]+$')",message="registryMirror must be a URL such as https://mirror.example.com"
	RegistryMirror string `json:"registryMirror,omitempty"`
}

// A WorkVolume is a volume that lives as long as its runner.
type WorkVolume struct {
	// Size is the volume's size. Defaults to the runner class's, or 1Gi.
	// +optional
	// +kubebuilder:validation:MaxLength=16
	// +kubebuilder:validation:XValidation:rule="self.matches('^[0-9]+([.][0-9]+)?(Ki|Mi|Gi|Ti|k|M|G|T)$')",message="size must be a number with a unit, such as 10Gi"
	Size string `json:"size,omitempty"`

	// StorageClassName is the volume's storage class. Defaults to the runner class's, or the cluster's default.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	StorageClassName string `json:"storageClassName,omitempty"`

	// OmitFSGroup leaves out the pod's fsGroup of 123, which lets the runner write to the volume.
	// Set it on OpenShift, which refuses that group and assigns one itself.
	// +optional
	OmitFSGroup bool `json:"omitFSGroup,omitempty"`
}

// Status repeats what the ScaleSet reports. Runner counts are on the RunnerSet.
type Status struct {
	// Reason is Available, or what is wrong in one word. Crossplane stops updating it when a deletion begins:
	// the RunnerSet in the same namespace then shows the jobs that are waited for.
	// +optional
	// +kubebuilder:default=Pending
	Reason string `json:"reason,omitempty"`

	// Message explains the reason and says what to do.
	// +optional
	// +kubebuilder:default="The provider has not looked at the ScaleSet yet, or an earlier one of its name still waits for running jobs."
	Message string `json:"message,omitempty"`

	// Warnings name settings that have no effect or hardly the meant one, and trouble that does not stop jobs.
	// +optional
	// +listType=atomic
	Warnings []string `json:"warnings,omitempty"`

	// ScaleSetID is GitHub's id for the scale set.
	// +optional
	ScaleSetID int64 `json:"scaleSetId,omitempty"`

	// RunsOn is the scale set's name on GitHub, which workflows put in runs-on.
	// +optional
	RunsOn string `json:"runsOn,omitempty"`

	// Labels are its runs-on labels on GitHub.
	// +optional
	// +listType=atomic
	Labels []string `json:"labels,omitempty"`

	// URL is the scope in which the scale set lives.
	// +optional
	URL string `json:"url,omitempty"`

	// RunnerGroup is the name of its group on GitHub.
	// +optional
	RunnerGroup string `json:"runnerGroup,omitempty"`

	// RunnerClassName is the class that new runners are made from, which may be the provider config's default.
	// +optional
	RunnerClassName string `json:"runnerClassName,omitempty"`

	// MinRunners is the minimum in force outside schedules.
	// +optional
	MinRunners *int32 `json:"minRunners,omitempty"`

	// MaxRunners is the maximum in force outside schedules, which may be the provider config's.
	// It is absent if there is none.
	// +optional
	MaxRunners *int32 `json:"maxRunners,omitempty"`

	// ScaleSetName is the name of the ScaleSet object.
	// +optional
	ScaleSetName string `json:"scaleSetName,omitempty"`
}
