package podspec

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// The kinds of object that a Reference can name.
const (
	KindSecret         = "Secret"
	KindConfigMap      = "ConfigMap"
	KindServiceAccount = "ServiceAccount"
)

// A Reference names an object in the runners' namespace that a job gets to read or to act as.
type Reference struct {
	Kind, Name string
	// Field is where the template first names it.
	Field string
}

// References returns the objects that a template gives to its runner, in the fields that claims and composites can set.
func References(template *runtime.RawExtension) []Reference {
	t, _, _ := decode[corev1.PodTemplateSpec](templatePath, template) // Render reports what cannot be decoded.
	var refs []Reference
	seen := map[Reference]bool{}
	add := func(kind, name, format string, indexes ...any) {
		if key := (Reference{Kind: kind, Name: name}); name != "" && !seen[key] {
			seen[key] = true
			refs = append(refs, Reference{kind, name, templatePath + ".spec." + fmt.Sprintf(format, indexes...)})
		}
	}
	add(KindServiceAccount, t.Spec.ServiceAccountName, "serviceAccountName")
	for i, c := range t.Spec.Containers {
		for j, e := range c.Env {
			if from := e.ValueFrom; from != nil && from.SecretKeyRef != nil {
				add(KindSecret, from.SecretKeyRef.Name, "containers[%d].env[%d]", i, j)
			}
			if from := e.ValueFrom; from != nil && from.ConfigMapKeyRef != nil {
				add(KindConfigMap, from.ConfigMapKeyRef.Name, "containers[%d].env[%d]", i, j)
			}
		}
		for j, from := range c.EnvFrom {
			if from.SecretRef != nil {
				add(KindSecret, from.SecretRef.Name, "containers[%d].envFrom[%d]", i, j)
			}
			if from.ConfigMapRef != nil {
				add(KindConfigMap, from.ConfigMapRef.Name, "containers[%d].envFrom[%d]", i, j)
			}
		}
	}
	for i, v := range t.Spec.Volumes {
		if v.Secret != nil {
			add(KindSecret, v.Secret.SecretName, "volumes[%d]", i)
		}
		if v.ConfigMap != nil {
			add(KindConfigMap, v.ConfigMap.Name, "volumes[%d]", i)
		}
	}
	return refs
}
