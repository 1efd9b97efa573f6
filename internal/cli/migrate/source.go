package migrate

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
)

const (
	chartName      = "gha-runner-scale-set"
	controllerName = chartName + "-controller"
)

// A source is the input for one scale set: an AutoscalingRunnerSet, or the values that ARC's chart got.
type source struct {
	object
	isManifest bool
	// isLive says that the object is what runs, so that no text in it is a placeholder.
	isLive bool
	// releaseName and namespace are the Helm release's, if the input tells.
	releaseName, namespace string
	// inUmbrella says that ARC's chart is a dependency of another, which may make objects of its own.
	inUmbrella bool
	// gaps name the values that the input lacks. They are the likely cause if the rest cannot be converted.
	gaps []string
	// credentials must not reach the output, although nothing in the values marks them.
	credentials []string
}

// withGaps adds the gaps to an error.
func (s source) withGaps(err error) error {
	return errors.New(strings.Join(slices.Concat([]string{err.Error()}, s.gaps), "\n"))
}

// sources returns every scale set of the input.
func (in *input) sources() ([]source, error) {
	var sources []source
	for _, o := range in.manifests {
		sources = append(sources, source{object: o, isManifest: true})
	}
	releases, err := in.releases()
	if err != nil {
		return nil, err
	}
	for _, r := range releases {
		if r.err != nil {
			return nil, r.err
		}
		sources = append(sources, in.setsOf(r)...)
	}

	loose := in.looseValues()
	switch {
	case loose == nil:
		return sources, nil
	case loose.err != nil:
		return nil, loose.err
	case len(sources) > 0:
		return nil, sources[0].withGaps(fmt.Errorf("%s: values cannot be mixed with the scale set in %s, which does not "+
			"name this file: pass one or the other, or the output of `kubectl kustomize`", loose.origin(), sources[0].origin))
	}
	return in.setsOf(loose), nil
}

// releases returns the Helm releases that the installers describe, and those whose values a ConfigMap holds.
func (in *input) releases() ([]*release, error) {
	var releases []*release
	for _, o := range in.installers {
		found, err := installerOf(o)(in, o)
		if err != nil {
			return nil, err
		}
		releases = append(releases, found...)
	}
	if len(in.manifests) > 0 {
		return releases, nil
	}
	for _, o := range in.others {
		if !in.read[o.place()] {
			releases = append(releases, in.storedValues(o)...)
		}
	}
	return releases, nil
}

// looseValues merges the values files that no release names, as `helm -f A -f B` does. It returns nil for none.
func (in *input) looseValues() *release {
	r := &release{in: in, chart: chartName}
	for _, f := range in.values {
		if f.named {
			continue
		}
		for _, d := range f.documents {
			// A document without values can still remove those of an earlier one.
			if isEmpty(d.fields) && r.values == nil {
				continue
			}
			earlier, later := object{fields: r.values}.text("runnerScaleSetName"), d.text("runnerScaleSetName")
			if earlier != "" && later != "" && earlier != later && d.text("githubConfigUrl") != "" {
				in.notes = append(in.notes, d.place()+": these values override those before them, as in Helm; "+
					"if they are another release's, migrate each file by itself")
			}
			r.merge(d.fields)
			r.addFile(f.name)
		}
	}
	if r.files == nil {
		return nil
	}
	return r
}

// setsOf returns the scale sets in a release's values: one for ARC's own chart, and any number for an umbrella chart.
func (in *input) setsOf(r *release) []source {
	values := object{r.origin(), r.valuesAt, r.values}
	dependencies, inUmbrella := in.dependencies(values)
	found := dependencies
	if !inUmbrella && (path.Base(r.chart) == chartName || isSet(values)) {
		found = []object{values}
	}
	if len(found) == 0 {
		in.skipRelease(r, values)
		return nil
	}

	in.notes = append(in.notes, r.gaps...)
	if inUmbrella {
		in.skipOtherValues(values, found)
	}
	if len(found) > 1 {
		in.notes = append(in.notes, fmt.Sprintf("%s: this release has %d scale sets, and uninstalling it deletes them all: "+
			"cut all over first", values.place(), len(found)))
	}
	var sources []source
	for _, o := range found {
		sources = append(sources, source{
			object: o, releaseName: r.name, namespace: r.namespace, inUmbrella: inUmbrella,
			gaps: r.gaps, credentials: r.credentials,
		})
	}
	return sources
}

func (in *input) skipRelease(r *release, values object) {
	switch {
	case r.installer.fields == nil:
		in.skip(values, "no scale set is switched on in these values")
	case path.Base(r.chart) == controllerName:
		in.skip(r.installer, "this installs ARC's controller, whose place the provider takes")
	case path.Base(r.chart) == "actions-runner-controller":
		in.skip(r.installer, "this chart %s", legacyReason)
	default:
		in.skip(r.installer, "found no githubConfigUrl in the values of this release%s",
			strings.Join(slices.Concat([]string{""}, r.gaps), "; "))
	}
}

// isSet reports whether a map has one of the keys that only ARC's chart has.
func isSet(o object) bool {
	return !isEmpty(o.fields["githubConfigUrl"]) || !isEmpty(o.fields["runnerScaleSetName"])
}

// dependencies returns the values of each copy of ARC's chart in an umbrella chart, and whether values are such a chart's.
func (in *input) dependencies(values object) (found []object, inUmbrella bool) {
	if !isEmpty(values.fields["githubConfigUrl"]) {
		return nil, false
	}
	for _, d := range in.declaredDependencies() {
		key := keyPath("").key(d.text("alias"))
		if d.text("alias") == "" {
			key = chartName
		}
		if values.get(key) == nil {
			continue
		}
		inUmbrella = true
		if isSwitchedOff(values, d.text("condition")) {
			in.skip(values.child(key), "its condition in Chart.yaml is false")
			continue
		}
		found = append(found, values.child(key))
	}
	if inUmbrella {
		return found, true
	}

	nested := nestedSets(values)
	for _, o := range nested {
		switch {
		case o.fields["enabled"] == false:
			in.skip(o, "enabled is false; pass Chart.yaml too if that is not this dependency's condition")
		case !slices.ContainsFunc(nested, o.isAnchorOf):
			found = append(found, o)
		}
	}
	return found, len(nested) > 0
}

// isAnchorOf reports whether o only holds values that a set takes over, as with YAML's <<.
func (o object) isAnchorOf(set object) bool {
	for key, value := range o.fields {
		if !reflect.DeepEqual(value, set.fields[key]) {
			return false
		}
	}
	return len(o.fields) < len(set.fields) && o.fields["runnerScaleSetName"] == nil
}

// declaredDependencies returns the entries for ARC's chart in each Chart.yaml of the input.
func (in *input) declaredDependencies() []object {
	var declared []object
	for _, chart := range in.charts {
		for _, d := range chart.children("dependencies") {
			isRepeated := slices.ContainsFunc(declared, func(o object) bool { return o.text("alias") == d.text("alias") })
			if d.text("name") == chartName && !isRepeated {
				declared = append(declared, d)
			}
		}
	}
	return declared
}

// isSwitchedOff evaluates a dependency's condition: the first of its paths that leads to a boolean decides.
func isSwitchedOff(values object, condition string) bool {
	for at := range strings.SplitSeq(condition, ",") {
		enabled, isBool := values.get(keyPath(strings.TrimSpace(at))).(bool)
		if isBool {
			return !enabled
		}
	}
	return false
}

// nestedSets returns the maps beneath o that look like the values of ARC's chart.
func nestedSets(o object) []object {
	var found []object
	for _, key := range slices.Sorted(maps.Keys(o.fields)) {
		// No chart can have such a name: people keep YAML anchors and shared values there.
		if key == "global" || hasPrefix(key, ".", "_") {
			continue
		}
		at := keyPath("").key(key)
		for _, child := range append(o.children(at), o.child(at)) {
			if isSet(child) {
				found = append(found, child)
				continue
			}
			found = append(found, nestedSets(child)...)
		}
	}
	return found
}

// skipOtherValues names the keys of an umbrella chart's values that lead to no scale set.
func (in *input) skipOtherValues(values object, sets []object) {
	for _, key := range slices.Sorted(maps.Keys(values.fields)) {
		other := object{origin: values.origin, at: values.at.key(key)}
		holdsSet := slices.ContainsFunc(sets, func(set object) bool { return set.at.within(other.at) })
		isExplained := slices.ContainsFunc(in.skipped, func(s skipped) bool { return s.place == other.place() })
		if !holdsSet && !isExplained && !isEmpty(values.fields[key]) {
			in.skip(other, "whatever the umbrella chart makes of this goes with the release; "+
				"if it is a scale set, pass Chart.yaml and the chart's values.yaml too")
		}
	}
}
