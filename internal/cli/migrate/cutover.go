package migrate

import (
	"maps"
	"slices"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

const (
	cutOverSuffix     = "-cutover"
	labelScaleSetName = "actions.github.com/scale-set-name"
)

// besideARC returns the set as it must be while ARC still has the scale set of its name on GitHub. It has another
// name, and takes the same jobs because the old name is one of its labels.
func besideARC(final *v1alpha1.ScaleSet) *v1alpha1.ScaleSet {
	set := final.DeepCopy()
	p := &set.Spec.ForProvider
	if !slices.Contains(p.Labels, p.Name) {
		p.Labels = append(p.Labels, p.Name)
	}

	// Network policies select pods by the labels that hold the name, so those must not follow the temporary one.
	name, t := names.LabelValue(p.Name), templateOf(set)
	labels := map[string]string{labelScaleSetName: name, "app.kubernetes.io/name": name, "app.kubernetes.io/instance": name}
	maps.Copy(labels, t.Metadata.Labels)
	t.Metadata.Labels = labels
	p.Template = t.raw()

	p.Name += cutOverSuffix
	return set
}
