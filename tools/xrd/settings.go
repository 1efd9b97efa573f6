package main

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/tools/bounds"
)

// withheld are the ScaleSet's settings that claims and composites do not offer, as patterns of path.Match.
// They offer every other one. A team that writes them may not be allowed to create pods, so list here any
// setting that names a namespace, a Secret to read or a Role rule.
var withheld = []string{
	// Each of these amounts to the right to create pods or to grant rights.
	"template",
	"listener.template",
	"containerMode.jobPodTemplate",
	"containerMode.workVolumeClaim",
	"containerMode.extraRoleRules",
	// A claim's listener can hold a shared credential.
	"resourceMeta.listener*",
	// These refer to other objects: a RunnerGroup in any namespace, or a resource claim in the template.
	// The namespaced composite has a runnerGroupRef of its own, with no namespace.
	"runnerGroupRef",
	"runnerGroupSelector",
	"containerMode.dind.resources.claims",
}

// reworded replaces the descriptions that are true only of a ScaleSet.
var reworded = map[string]string{
	"name": "Name is the scale set's name on GitHub, which workflows put in runs-on. Defaults to the name of\n" +
		"the claim or composite. Changing it replaces the scale set on GitHub; jobs that the old one has carry on.",
	"drainTimeout": "DrainTimeout ends the jobs that still run this long after deletion. Unset means that deletion\n" +
		"waits for every job. Once deletion has begun, it can be set only on the ScaleSet.",
	"containerMode.type": "Type is None (no container jobs), DinD (a privileged Docker sidecar), Kubernetes (job\n" +
		"containers as pods that share a volume) or KubernetesNoVolume. Defaults to the class's, or None.",
	"listener": "Listener configures the loop that receives jobs from GitHub.",
	"listener.mode": "Mode is Embedded (inside the provider; the default) or Dedicated (a Deployment). " +
		"A claim's Deployment\n" +
		"runs in the provider's namespace. A RunnerScaleSet's runs in its own, and needs a namespaced\n" +
		"ProviderConfig. Changing it leaves runners alone.",
}

// offeredSettings returns the part of a ScaleSet's forProvider that claims and composites offer.
func offeredSettings(forProvider extv1.JSONSchemaProps) (extv1.JSONSchemaProps, error) {
	offered := *forProvider.DeepCopy()
	if err := offer(&offered, ""); err != nil {
		return offered, err
	}
	for i, rule := range offered.XValidations {
		offered.XValidations[i].Message = strings.ReplaceAll(rule.Message, "a new ScaleSet", "a new object")
	}
	return offered, nil
}

// offer removes the withheld fields beneath s and rewords the others. The prefix is the path of s, with its dot.
func offer(s *extv1.JSONSchemaProps, prefix string) error {
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		field, fieldPath := s.Properties[name], prefix+name
		if isWithheld(fieldPath) {
			delete(s.Properties, name)
			continue
		}
		if ptr.Deref(field.XPreserveUnknownFields, false) && !bounds.IsQuantity(field) {
			return fmt.Errorf("%s takes any content, which a team may not write: add it to withheld", fieldPath)
		}
		field.Description = cmp.Or(reworded[fieldPath], field.Description)
		if err := offer(&field, fieldPath+"."); err != nil {
			return err
		}
		s.Properties[name] = field
	}
	if s.Items != nil {
		return offer(s.Items.Schema, prefix)
	}
	return nil
}

func isWithheld(fieldPath string) bool {
	return slices.ContainsFunc(withheld, func(pattern string) bool {
		matches, _ := path.Match(pattern, fieldPath) // A test checks that each pattern matches a field.
		return matches
	})
}

// join lays the fields of package api over the ScaleSet's. An object that both have gets the fields and the
// rules of both. For any other field that both have, the addition wins.
func join(settings, additions extv1.JSONSchemaProps) extv1.JSONSchemaProps {
	if len(settings.Properties) == 0 || len(additions.Properties) == 0 {
		return additions
	}
	joined := *settings.DeepCopy()
	joined.Description = additions.Description
	joined.Required = append(joined.Required, additions.Required...)
	joined.XValidations = append(joined.XValidations, additions.XValidations...)
	for name, addition := range additions.Properties {
		joined.Properties[name] = join(joined.Properties[name], addition)
	}
	return joined
}
