package api

import corev1 "k8s.io/api/core/v1"

// Pod is the part of the runner pod that a team may set.
type Pod struct {
	// Image is the runner's image, which must hold /home/runner/run.sh. Defaults to the class's, or to
	// ghcr.io/actions/actions-runner:latest. Changing it replaces idle runners; busy ones finish first.
	// +optional
	Image Image `json:"image,omitempty"`

	// ImagePullSecrets name Secrets in this namespace with which the runner's and DinD's images are pulled,
	// and that of a RunnerScaleSet's dedicated listener. Changing them replaces idle runners. At most 10.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	ImagePullSecrets []PullSecret `json:"imagePullSecrets,omitempty"`

	// Resources are the runner container's requests and limits. Changing them replaces idle runners.
	// +optional
	Resources *Resources `json:"resources,omitempty"`

	// Env adds variables to the runner container. Changing it replaces idle runners. At most 100.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=100
	Env []EnvVar `json:"env,omitempty"`

	// EnvFrom adds a variable for each key of a Secret or a ConfigMap. It takes the place of the class's list.
	// Changing it replaces idle runners. At most 20.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	EnvFrom []EnvFromSource `json:"envFrom,omitempty"`

	// Files mounts Secrets and ConfigMaps in the runner container. Changing it replaces idle runners. At most 20.
	// +optional
	// +listType=map
	// +listMapKey=mountPath
	// +kubebuilder:validation:MaxItems=20
	Files []File `json:"files,omitempty"`

	// ServiceAccountName is an existing service account for the runners. Defaults to one that the provider
	// makes. It must start with gha-runner, so that only an account meant for runners can be borrowed.
	// Changing it replaces idle runners.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^gha-runner([-.a-z0-9]*[a-z0-9])?$')",message="serviceAccountName must start with gha-runner, which marks an account as meant for runners: create one such as gha-runner-deploy"
	ServiceAccountName string `json:"serviceAccountName,omitempty"`

	// PriorityClassName is the runners' PriorityClass, which the provider config's limits.priorityClasses must list.
	// +optional
	PriorityClassName ObjectName `json:"priorityClassName,omitempty"`

	// RuntimeClassName is the runners' RuntimeClass, which the provider config's limits.runtimeClasses must list.
	// +optional
	RuntimeClassName ObjectName `json:"runtimeClassName,omitempty"`

	// NodeSelector keeps runners to the nodes that have these labels. At most 50.
	// +optional
	// +kubebuilder:validation:MaxProperties=50
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// NodeAffinity requires or prefers nodes, as a pod's affinity.nodeAffinity does.
	// +optional
	NodeAffinity *corev1.NodeAffinity `json:"nodeAffinity,omitempty"`

	// Tolerations let runners onto tainted nodes, as a pod's do. At most 50.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// TopologySpreadConstraints spread runners over zones or nodes, as a pod's do. At most 10.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
}

// An Image is a container image's reference.
// +kubebuilder:validation:MaxLength=512
// +kubebuilder:validation:XValidation:rule="self.matches('^[!-~]+$')",message="must be an image reference such as ghcr.io/acme/runner:1.2, with no white space"
type Image string

// An ObjectName is the name of a Kubernetes object.
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$')",message="must be the name of an object: lower-case letters, digits, hyphens and dots"
type ObjectName string

// A PullSecret is a Secret of type kubernetes.io/dockerconfigjson.
type PullSecret struct {
	// Name is the Secret's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// Resources are a container's requests and limits.
type Resources struct {
	// Requests are reserved on the node, such as cpu: 0.5 or memory: 2Gi.
	// +optional
	Requests corev1.ResourceList `json:"requests,omitempty"`

	// Limits cannot be exceeded.
	// +optional
	Limits corev1.ResourceList `json:"limits,omitempty"`
}

// An EnvVar is an environment variable.
// +kubebuilder:validation:XValidation:rule="!has(self.valueFrom) || !has(self.value) || size(self.value) == 0",message="set either value or valueFrom"
type EnvVar struct {
	// Name is the variable's name.
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^[ -<>-~]+$')",message="name must be printable ASCII without '=': put the value in value"
	Name string `json:"name"`

	// Value is the variable's value. Defaults to the empty string.
	// +optional
	// +kubebuilder:validation:MaxLength=32768
	Value string `json:"value,omitempty"`

	// ValueFrom takes the value from a Secret or a ConfigMap, as each runner starts.
	// +optional
	ValueFrom EnvVarSource `json:"valueFrom,omitzero"`
}
