package api

// ReferencePrefix starts the name of every Secret, ConfigMap and service account that a team's runners may use.
// The rules in this package's markers spell it out.
const ReferencePrefix = "gha-runner"

// A ReferenceName names a Secret or a ConfigMap that is meant for runners.
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:XValidation:rule="self.matches('^gha-runner([-.a-z0-9]*[a-z0-9])?$')",message="must start with gha-runner, which marks a Secret or ConfigMap as meant for runners: create one such as gha-runner-npm"
type ReferenceName string

// A Key is a key of a Secret or a ConfigMap.
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:XValidation:rule="self.matches('^[-._a-zA-Z0-9]+$') && self != '.' && !self.startsWith('..')",message="must be a key of the Secret or ConfigMap: letters, digits, hyphens, underscores and dots"
type Key string

// A Reference names a Secret or a ConfigMap. It must exist, so there is no field "optional" as in a pod.
type Reference struct {
	// Name is that of an object in this namespace. It must start with gha-runner.
	Name ReferenceName `json:"name"`
}

// A KeyReference names one key of a Secret or a ConfigMap.
type KeyReference struct {
	Reference `json:",inline"`

	// Key is the key whose value is used.
	Key Key `json:"key"`
}

// An EnvVarSource is where a variable's value comes from.
// +kubebuilder:validation:XValidation:rule="has(self.secretKeyRef) != has(self.configMapKeyRef)",message="set either secretKeyRef or configMapKeyRef"
type EnvVarSource struct {
	// SecretKeyRef is a key of a Secret.
	// +optional
	SecretKeyRef *KeyReference `json:"secretKeyRef,omitempty"`

	// ConfigMapKeyRef is a key of a ConfigMap.
	// +optional
	ConfigMapKeyRef *KeyReference `json:"configMapKeyRef,omitempty"`
}

// An EnvFromSource makes a variable of each key of a Secret or a ConfigMap.
// +kubebuilder:validation:XValidation:rule="has(self.secretRef) != has(self.configMapRef)",message="set either secretRef or configMapRef"
type EnvFromSource struct {
	// Prefix is put before each variable's name.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^[ -<>-~]*$')",message="prefix must be printable ASCII without '='"
	Prefix string `json:"prefix,omitempty"`

	// SecretRef is a Secret.
	// +optional
	SecretRef *Reference `json:"secretRef,omitempty"`

	// ConfigMapRef is a ConfigMap.
	// +optional
	ConfigMapRef *Reference `json:"configMapRef,omitempty"`
}

// A File is a Secret or a ConfigMap that is mounted read-only in the runner container.
// +kubebuilder:validation:XValidation:rule="has(self.secretRef) != has(self.configMapRef)",message="set either secretRef or configMapRef"
type File struct {
	// MountPath is a directory that gets a file for each key, and hides what the image has there.
	// With key it is the path of that one file.
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self.matches('^(/[^/[:cntrl:]]+)+$') && !self.matches('/[.][.]?(/|$)')",message="mountPath must be an absolute path such as /home/runner/.npmrc, with no '.' or '..' part and no slash at its end"
	MountPath string `json:"mountPath"`

	// SecretRef is a Secret.
	// +optional
	SecretRef *Reference `json:"secretRef,omitempty"`

	// ConfigMapRef is a ConfigMap.
	// +optional
	ConfigMapRef *Reference `json:"configMapRef,omitempty"`

	// Key picks one key, so that the rest of the directory stays as the image has it.
	// +optional
	Key Key `json:"key,omitempty"`

	// Executable gives the files mode 0755 in place of 0644.
	// +optional
	Executable bool `json:"executable,omitempty"`
}
