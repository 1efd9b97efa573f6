package migrate

import (
	"encoding/json"
	"errors"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
)

// This file has the settings of ARC that the converter knows. Any other key in the input gets a note.
// A field of type any is known, but is not carried over.

// Pod templates are apply configurations, whose fields are all optional. So they encode to what the user wrote,
// with no zero values added.
type (
	podTemplate = corev1ac.PodTemplateSpecApplyConfiguration
	container   = corev1ac.ContainerApplyConfiguration
	envVar      = corev1ac.EnvVarApplyConfiguration
	volume      = corev1ac.VolumeApplyConfiguration
	volumeMount = corev1ac.VolumeMountApplyConfiguration
)

// commonSettings are the same in the chart's values and in an AutoscalingRunnerSet's spec.
type commonSettings struct {
	URL          scalar       `json:"githubConfigUrl"`
	Secret       configSecret `json:"githubConfigSecret"`
	ScaleSetName scalar       `json:"runnerScaleSetName"`
	RunnerGroup  scalar       `json:"runnerGroup"`
	MinRunners   scalar       `json:"minRunners"`
	MaxRunners   scalar       `json:"maxRunners"`

	Proxy struct {
		HTTP    proxyServer `json:"http"`
		HTTPS   proxyServer `json:"https"`
		NoProxy hostList    `json:"noProxy"`
	} `json:"proxy"`

	TLS struct {
		CertificateFrom struct {
			ConfigMapKeyRef struct {
				Name scalar `json:"name"`
				Key  scalar `json:"key"`
			} `json:"configMapKeyRef"`
		} `json:"certificateFrom"`
		RunnerMountPath scalar `json:"runnerMountPath"`
	} `json:"githubServerTLS"`

	Template         podTemplate `json:"template"`
	ListenerTemplate podTemplate `json:"listenerTemplate"`
	// ListenerMetrics holds the metrics by section and name.
	ListenerMetrics map[string]map[string]metric `json:"listenerMetrics"`
}

// values are those of the gha-runner-scale-set chart.
type values struct {
	commonSettings
	metadata

	ScaleSetLabels    []scalar            `json:"scaleSetLabels"`
	KeyVault          map[string]any      `json:"keyVault"`
	NamespaceOverride scalar              `json:"namespaceOverride"`
	ResourceMeta      map[string]metadata `json:"resourceMeta"`

	ContainerMode struct {
		Type            scalar                                                `json:"type"`
		WorkVolumeClaim *corev1ac.PersistentVolumeClaimSpecApplyConfiguration `json:"kubernetesModeWorkVolumeClaim"`
		RoleRules       []rbacv1.PolicyRule                                   `json:"kubernetesModeAdditionalRoleRules"`
		// Earlier charts had this here, and not in resourceMeta.
		ServiceAccount metadata `json:"kubernetesModeServiceAccount"`
	} `json:"containerMode"`

	ControllerServiceAccount any `json:"controllerServiceAccount"`
	NameOverride             any `json:"nameOverride"`
	FullnameOverride         any `json:"fullnameOverride"`
}

// An autoscalingRunnerSet is what the chart renders.
type autoscalingRunnerSet struct {
	APIVersion any `json:"apiVersion"`
	Kind       any `json:"kind"`
	Status     any `json:"status"`

	Metadata struct {
		metadata
		Name      scalar `json:"name"`
		Namespace scalar `json:"namespace"`
	} `json:"metadata"`

	Spec struct {
		commonSettings
		ScaleSetLabels []scalar       `json:"runnerScaleSetLabels"`
		Vault          map[string]any `json:"vaultConfig"`

		Listener               metadata `json:"autoscalingListener"`
		ListenerServiceAccount metadata `json:"listenerServiceAccountMetadata"`
		ListenerRole           metadata `json:"listenerRoleMetadata"`
		ListenerRoleBinding    metadata `json:"listenerRoleBindingMetadata"`
		ListenerSecret         metadata `json:"listenerConfigSecretMetadata"`
		RunnerSet              metadata `json:"ephemeralRunnerSetMetadata"`
		Runner                 metadata `json:"ephemeralRunnerMetadata"`
		RunnerSecret           metadata `json:"ephemeralRunnerConfigSecretMetadata"`
	} `json:"spec"`
}

// asValues returns the values from which the chart would render a.
func (a *autoscalingRunnerSet) asValues() values {
	return values{
		commonSettings:    a.Spec.commonSettings,
		metadata:          a.Metadata.metadata,
		ScaleSetLabels:    a.Spec.ScaleSetLabels,
		KeyVault:          a.Spec.Vault,
		NamespaceOverride: a.Metadata.Namespace,
		ResourceMeta: map[string]metadata{
			"autoscalingListener":         a.Spec.Listener,
			"listenerServiceAccount":      a.Spec.ListenerServiceAccount,
			"listenerRole":                a.Spec.ListenerRole,
			"listenerRoleBinding":         a.Spec.ListenerRoleBinding,
			"listenerConfigSecret":        a.Spec.ListenerSecret,
			"ephemeralRunnerSet":          a.Spec.RunnerSet,
			"ephemeralRunner":             a.Spec.Runner,
			"ephemeralRunnerConfigSecret": a.Spec.RunnerSecret,
		},
	}
}

type metadata struct {
	Labels      map[string]scalar `json:"labels"`
	Annotations map[string]scalar `json:"annotations"`
}

type proxyServer struct {
	URL    scalar `json:"url"`
	Secret scalar `json:"credentialSecretRef"`
}

type metric struct {
	Labels  []scalar `json:"labels"`
	Buckets []scalar `json:"buckets"`
}

// A scalar is text, a number or a boolean, as text. The chart's templates print such values, so they need no quotes.
type scalar string

// UnmarshalJSON implements json.Unmarshaler.
func (s *scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '{', '[':
		return errors.New("not a single value")
	case '"', 'n':
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

func (s scalar) trimmed() string { return strings.TrimSpace(string(s)) }

// A hostList is a list, or one text with commas.
type hostList []scalar

// UnmarshalJSON implements json.Unmarshaler.
func (h *hostList) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[]scalar)(h))
	}
	*h = make(hostList, 1)
	return json.Unmarshal(data, &(*h)[0])
}

// A configSecret is the name of a Secret, or the keys of one that the chart makes.
type configSecret struct {
	name scalar
	keys map[string]scalar
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *configSecret) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, &c.keys)
	}
	return json.Unmarshal(data, &c.name)
}
