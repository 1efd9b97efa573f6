package function

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/function/api"
)

// annotationResolvedGroup marks a ScaleSet whose runnerGroup the provider may have written.
const annotationResolvedGroup = v1alpha1.KeyPrefix + "resolved-group"

// groupReference leaves runnerGroup to the provider. By default that resolves a reference only once,
// and would not follow an edit of it.
func groupReference(ref *api.GroupRef) *xpv2.NamespacedReference {
	if ref == nil {
		return nil
	}
	always := &xpv2.Policy{Resolve: new(xpv2.ResolvePolicyAlways)}
	return &xpv2.NamespacedReference{Name: string(ref.Name), Policy: always}
}

// reclaimGroup takes runnerGroup back from the provider, once a composite has lost its runnerGroupRef.
//
// Crossplane's apply removes no field that the provider wrote, so the set would stay in a group that the composite
// no longer names. The field is therefore written even when it is empty, which the ScaleSet's Go type cannot do.
func reclaimGroup(desired *structpb.Struct, current *v1alpha1.ScaleSet) {
	forProvider := fieldsAt(desired, "spec", "forProvider")
	refers := forProvider["runnerGroupRef"] != nil
	if !refers && current.Annotations[annotationResolvedGroup] == "" {
		return
	}
	fieldsAt(desired, "metadata", "annotations")[annotationResolvedGroup] = structpb.NewStringValue("true")
	if !refers && forProvider["runnerGroup"] == nil {
		forProvider["runnerGroup"] = structpb.NewStringValue("")
	}
}

func fieldsAt(object *structpb.Struct, path ...string) map[string]*structpb.Value {
	for _, name := range path {
		object = object.GetFields()[name].GetStructValue()
	}
	return object.GetFields()
}
