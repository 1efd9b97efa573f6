package migrate

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

// A claim is a RunnerScaleSet. Unlike a RunnerScaleSetClaim it can use a namespace's own ProviderConfig, so each
// credential stays where ARC had it.
type claim struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		v1alpha1.CommonParameters `json:",inline"`

		Listener          v1alpha1.ListenerSettings     `json:"listener,omitzero"`
		ResourceMeta      claimMeta                     `json:"resourceMeta,omitzero"`
		ProviderConfigRef *xpv2.ProviderConfigReference `json:"providerConfigRef"`
	} `json:"spec"`
}

// claimMeta is the part of a ScaleSet's resourceMeta that a claim may set, and the metadata of its pods.
type claimMeta struct {
	RunnerPod            v1alpha1.Metadata `json:"runnerPod,omitzero"`
	RunnerSet            v1alpha1.Metadata `json:"runnerSet,omitzero"`
	RunnerSecret         v1alpha1.Metadata `json:"runnerSecret,omitzero"`
	RunnerServiceAccount v1alpha1.Metadata `json:"runnerServiceAccount,omitzero"`
	RunnerRole           v1alpha1.Metadata `json:"runnerRole,omitzero"`
	RunnerRoleBinding    v1alpha1.Metadata `json:"runnerRoleBinding,omitzero"`
}

// A splitTemplate has the two halves of a pod template: the metadata is each set's own, and the spec may be shared.
type splitTemplate struct {
	Metadata v1alpha1.Metadata `json:"metadata,omitzero"`
	Spec     json.RawMessage   `json:"spec,omitempty"`
}

func templateOf(set *v1alpha1.ScaleSet) (t splitTemplate) {
	if set.Spec.ForProvider.Template != nil {
		_ = json.Unmarshal(set.Spec.ForProvider.Template.Raw, &t) // The converter encoded it.
	}
	return t
}

// raw returns the template for a spec, or nil if it is empty.
func (t splitTemplate) raw() *runtime.RawExtension {
	if t.Metadata.IsZero() && t.Spec == nil {
		return nil
	}
	return &runtime.RawExtension{Raw: []byte(compactJSON(t))}
}

// fitsAClaim reports whether a claim can say all that the set says about its listener.
func fitsAClaim(set *v1alpha1.ScaleSet) bool {
	p := set.Spec.ForProvider
	if p.Listener.Mode == v1alpha1.ListenerDedicated {
		return false
	}
	m := p.ResourceMeta
	return m == nil || m.Listener.IsZero() && m.ListenerSecret.IsZero() && m.ListenerServiceAccount.IsZero() &&
		m.ListenerRole.IsZero() && m.ListenerRoleBinding.IsZero()
}

// A class is a RunnerClass with the sets that share it.
type class struct {
	v1alpha1.RunnerClass
	members []*converter
}

// findClasses returns a class for each pod spec and container mode that several sets have in common.
func findClasses(sets []*converter) []*class {
	var classes []*class
	bySpec := map[string]*class{}
	for _, c := range sets {
		spec := v1alpha1.RunnerClassSpec{
			Template: splitTemplate{Spec: templateOf(&c.set).Spec}.raw(), ContainerMode: c.params.ContainerMode,
		}
		if !fitsAClaim(&c.set) || spec.Template == nil && spec.ContainerMode == nil {
			continue
		}
		key := compactJSON(spec)
		if bySpec[key] == nil {
			bySpec[key] = &class{RunnerClass: v1alpha1.RunnerClass{Spec: spec}}
			classes = append(classes, bySpec[key])
		}
		bySpec[key].members = append(bySpec[key].members, c)
	}
	classes = slices.DeleteFunc(classes, func(rc *class) bool { return len(rc.members) < 2 })

	taken := map[string]bool{}
	for _, rc := range classes {
		rc.complete(taken)
		taken[rc.Name] = true
	}
	return classes
}

// complete names a class after its first set, and opens it to the namespaces of all.
func (rc *class) complete(taken map[string]bool) {
	first := &rc.members[0].set
	rc.SetGroupVersionKind(v1alpha1.RunnerClassGroupVersionKind)
	// The prefix keeps it from replacing a class that the cluster has.
	rc.Name = objectName("arc-" + first.Name)
	if taken[rc.Name] {
		rc.Name = objectName(rc.Name + "-" + names.Hash(first.Namespace))
	}
	rc.Spec.Description = fmt.Sprintf("The runner that ARC had for %s/%s", first.Namespace, first.Name)
	namespaces := map[string]bool{}
	for _, c := range rc.members {
		namespaces[c.set.Namespace] = true
	}
	rc.Spec.Namespaces = slices.Sorted(maps.Keys(namespaces))
}

// asClaim returns the claim that gives the same runners as a set, with a class for their pod.
func asClaim(set *v1alpha1.ScaleSet, className string) *claim {
	c := &claim{
		TypeMeta:   metav1.TypeMeta{APIVersion: "platform.gha.crossplane.io/v1alpha1", Kind: "RunnerScaleSet"},
		ObjectMeta: set.ObjectMeta,
	}
	p := set.Spec.ForProvider
	m := p.ResourceMeta
	if m != nil {
		c.Spec.ResourceMeta = claimMeta{
			RunnerSet: m.RunnerSet, RunnerSecret: m.RunnerSecret, RunnerServiceAccount: m.RunnerServiceAccount,
			RunnerRole: m.RunnerRole, RunnerRoleBinding: m.RunnerRoleBinding,
		}
	}
	c.Spec.ResourceMeta.RunnerPod = templateOf(set).Metadata
	p.Template, p.ContainerMode, p.ResourceMeta, p.RunnerClassName = nil, nil, nil, className
	c.Spec.CommonParameters, c.Spec.Listener = p.CommonParameters, p.Listener
	c.Spec.ProviderConfigRef = set.Spec.ProviderConfigReference
	return c
}
