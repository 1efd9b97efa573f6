package migrate

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// This file knows where each tool keeps a release's values, in which order it merges them, and what it calls the
// release. The name matters, because workflows ask for it unless runnerScaleSetName is set.

// An installer returns the releases that an object describes.
type installer func(*input, object) ([]*release, error)

// installerOf returns the installer for an object, or nil if it installs no chart.
func installerOf(o object) installer {
	switch o.group() + "/" + o.kind() {
	case "helm.toolkit.fluxcd.io/HelmRelease":
		return readFlux
	case "argoproj.io/Application":
		return readArgoCD
	case "helm.cattle.io/HelmChart":
		return readK3s
	case "helm.crossplane.io/Release", "helm.m.crossplane.io/Release":
		return readProviderHelm
	case "kustomize.config.k8s.io/Kustomization", "kustomize.config.k8s.io/Component":
		return readKustomization
	}
	// These files need not say what they are.
	switch {
	case o.kind() != "" || isSet(o):
		return nil
	case o.fields["helmCharts"] != nil:
		return readKustomization
	case o.get("releases[0].name") != nil:
		return readHelmfile
	case o.get("helm.chart") != nil:
		return readFleet
	}
	return nil
}

// A parameter is one `--set` of Helm's.
type parameter struct {
	Name        string `json:"name"`
	Value       scalar `json:"value"`
	ForceString bool   `json:"forceString"`
}

type fluxReference struct {
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	ValuesKey  string `json:"valuesKey"`
	TargetPath string `json:"targetPath"`
}

func readFlux(in *input, o object) ([]*release, error) {
	spec, err := decodeObject[struct {
		ValuesFrom []fluxReference `json:"valuesFrom"`
	}](o.child("spec"))
	if err != nil {
		return nil, err
	}
	name, target := o.text("metadata.name"), o.text("spec.targetNamespace")
	if target != "" && name != "" {
		name = target + "-" + name
	}
	r := &release{
		in: in, installer: o, pathsFromRoot: true,
		chart: cmp.Or(o.text("spec.chart.spec.chart"), o.text("spec.chartRef.name")),
		name:  cmp.Or(o.text("spec.releaseName"), name), namespace: cmp.Or(target, o.text("metadata.namespace")),
	}
	if strings.Contains(r.chart, "/") {
		r.requireFile("spec.chart.spec.chart", path.Join(r.chart, "values.yaml")) // A chart in Git has defaults of its own.
	}
	r.requireFiles("spec.chart.spec.valuesFiles")
	// A reference with a targetPath wins over the inline values, and they over any other.
	for i, ref := range spec.ValuesFrom {
		if ref.TargetPath == "" {
			r.mergeFluxReference(keyPath("spec.valuesFrom").index(i), ref)
		}
	}
	r.mergeOwn("spec.values")
	for i, ref := range spec.ValuesFrom {
		if ref.TargetPath != "" {
			r.mergeFluxReference(keyPath("spec.valuesFrom").index(i), ref)
		}
	}
	r.unread("spec.postRenderers")
	return []*release{r}, nil
}

func (r *release) mergeFluxReference(at keyPath, ref fluxReference) {
	o, _ := r.in.find(ref.Kind, r.installer.text("metadata.namespace"), ref.Name)
	key := cmp.Or(ref.ValuesKey, "values.yaml")
	text, found := storedText(o, key)
	isCredential := strings.Contains(ref.TargetPath, "githubConfigSecret.")
	switch {
	case isCredential:
		// The output names a Secret for it, so the value is not needed.
		r.set(at, ref.TargetPath, redacted, true)
		r.gap(at, "the credential in the key %s of the %s %s: copy it to the Secret that the ProviderConfig names",
			key, ref.Kind, ref.Name)
		return
	case !found:
		r.gap(at, "the values in the key %s of the %s %s: pass that object too, as `kubectl kustomize` prints it",
			key, ref.Kind, ref.Name)
		return
	case ref.TargetPath == "":
		r.mergeText(place(o.origin, o.at.field("data").key(key)), text)
	default:
		bare := strings.Trim(text, `"'`)
		r.set(at, ref.TargetPath, bare, bare != text)
		if ref.Kind == "Secret" && strings.Contains(strings.ToLower(ref.TargetPath), "template.") {
			r.credentials = append(r.credentials, bare)
		}
	}
	r.addFile(o.origin)
	if ref.Kind == "Secret" {
		r.gaps = append(r.gaps, r.placeOf(at)+": the output may show these values of a Secret: read it before you commit it")
	}
}

// requireFiles merges the values files in a list of the installer's.
func (r *release) requireFiles(at keyPath) {
	names, _ := r.installer.get(at).([]any)
	for i := range names {
		r.requireFile(at.index(i), r.installer.text(at.index(i)))
	}
}

// setAll applies a list of parameters of the installer's.
func (r *release) setAll(at keyPath, asText bool) {
	for i, o := range r.installer.children(at) {
		p, err := decodeObject[parameter](o)
		r.err = cmp.Or(r.err, err)
		if o.fields["value"] == nil {
			r.unread(at.index(i))
			continue
		}
		r.set(at.index(i), p.Name, string(p.Value), asText || p.ForceString)
	}
}

func readArgoCD(in *input, app object) ([]*release, error) {
	sources := app.children("spec.sources")
	if len(sources) == 0 {
		sources = []object{app.child("spec.source")}
	}
	var releases []*release
	for _, o := range sources {
		directory := o.text("path")
		if o.text("ref") != "" && directory == "" {
			continue // It only lends its files to the other sources.
		}
		r := &release{
			in: in, installer: o, pathsFromRoot: true, chart: cmp.Or(o.text("chart"), o.text("repoURL")),
			name:      cmp.Or(o.text("helm.releaseName"), app.text("metadata.name")),
			namespace: cmp.Or(o.text("helm.namespace"), app.text("spec.destination.namespace")),
		}
		// The path of a chart in an OCI registry is a dot.
		if directory != "" && !strings.HasPrefix(o.text("repoURL"), "oci://") {
			r.chart = directory
			r.requireFile("path", path.Join(directory, "values.yaml"))
		}
		r.mergeArgoCDValues(directory)
		releases = append(releases, r)
	}
	return releases, nil
}

func (r *release) mergeArgoCDValues(directory string) {
	const files = keyPath("helm.valueFiles")
	names, _ := r.installer.get(files).([]any)
	for i := range names {
		name := r.installer.text(files.index(i))
		// Such a path starts at the root of a repository: another source's after $REF, and else the chart's own.
		if hasPrefix(name, "$", "/") {
			_, name, _ = strings.Cut(name, "/")
		} else {
			name = path.Join(directory, name)
		}
		r.requireFile(files.index(i), name)
	}
	switch {
	case r.installer.get("helm.valuesObject") == nil:
		r.mergeOwn("helm.values")
	case r.installer.text("helm.values") != "":
		r.gap("helm.values", "Argo CD ignores it beside valuesObject")
		fallthrough
	default:
		r.mergeOwn("helm.valuesObject")
	}
	r.setAll("helm.parameters", false)
	r.unread("helm.fileParameters", "plugin", "kustomize")
}

func readKustomization(in *input, k object) ([]*release, error) {
	charts := k.children("helmCharts")
	if len(charts) == 0 {
		in.skip(k, "this Kustomization has no helmCharts: pass the output of `kubectl kustomize`")
	}
	var releases []*release
	for _, o := range charts {
		r := &release{
			in: in, installer: o, chart: o.text("name"),
			name: o.text("releaseName"), namespace: cmp.Or(k.text("namespace"), o.text("namespace")),
		}
		r.mergeKustomizeValues()
		for _, key := range []keyPath{"patches", "patchesStrategicMerge", "components", "replacements", "images"} {
			if !isEmpty(k.get(key)) {
				r.gaps = append(r.gaps, place(k.origin, k.at.join(key))+": not carried over: "+
					"pass the output of `kubectl kustomize --enable-helm`, in which it is applied")
			}
		}
		releases = append(releases, r)
	}
	return releases, nil
}

func (r *release) mergeKustomizeValues() {
	file, how := r.installer.text("valuesFile"), r.installer.text("valuesMerge")
	if how == "merge" {
		r.mergeOwn("valuesInline")
	}
	isReplaced := how == "replace" && !isEmpty(r.installer.get("valuesInline"))
	if file != "" && !isReplaced {
		r.requireFile("valuesFile", file)
	}
	if how != "merge" {
		r.mergeOwn("valuesInline")
	}
	r.requireFiles("additionalValuesFiles")
}

func readHelmfile(in *input, file object) ([]*release, error) {
	var releases []*release
	for _, o := range file.children("releases") {
		if o.fields["installed"] == false {
			in.skip(o, "installed is false")
			continue
		}
		r := &release{in: in, installer: o, chart: o.text("chart"), name: o.text("name"), namespace: o.text("namespace")}
		entries, _ := o.fields["values"].([]any)
		for i, entry := range entries {
			at := keyPath("values").index(i)
			name, isFile := entry.(string)
			if isFile {
				r.requireFile(at, name)
			} else {
				r.mergeOwn(at)
			}
		}
		r.setAll("set", false)
		r.setAll("setString", true)
		r.unread("secrets", "inherit", "condition", "valuesTemplate", "setTemplate",
			"strategicMergePatches", "jsonPatches", "transformers")
		releases = append(releases, r)
	}
	return releases, nil
}

// readFleet reads the fleet.yaml of Rancher Fleet.
func readFleet(in *input, o object) ([]*release, error) {
	r := &release{
		in: in, installer: o, chart: o.text("helm.chart"),
		name: o.text("helm.releaseName"), namespace: cmp.Or(o.text("namespace"), o.text("defaultNamespace")),
	}
	r.mergeOwn("helm.values")
	r.requireFiles("helm.valuesFiles")
	r.unread("helm.valuesFrom", "targetCustomizations", "kustomize")
	return []*release{r}, nil
}

// readK3s reads the HelmChart of K3s and RKE2.
func readK3s(in *input, o object) ([]*release, error) {
	spec, err := decodeObject[struct {
		Set map[string]scalar `json:"set"`
	}](o.child("spec"))
	if err != nil {
		return nil, err
	}
	r := &release{
		in: in, installer: o, chart: o.text("spec.chart"),
		name: o.text("metadata.name"), namespace: cmp.Or(o.text("spec.targetNamespace"), o.text("metadata.namespace")),
	}
	r.mergeOwn("spec.valuesContent")
	r.mergeOwn("spec.values")
	for _, key := range slices.Sorted(maps.Keys(spec.Set)) {
		r.set(keyPath("spec.set").key(key), key, string(spec.Set[key]), false)
	}
	r.unread("spec.valuesSecrets")
	return []*release{r}, nil
}

// readProviderHelm reads the Release of Crossplane's provider-helm.
func readProviderHelm(in *input, o object) ([]*release, error) {
	r := &release{
		in: in, installer: o, chart: cmp.Or(o.text("spec.forProvider.chart.name"), o.text("spec.forProvider.chart.url")),
		name:      cmp.Or(o.text("metadata.annotations[crossplane.io/external-name]"), o.text("metadata.name")),
		namespace: cmp.Or(o.text("spec.forProvider.namespace"), o.text("metadata.namespace")),
	}
	r.mergeOwn("spec.forProvider.values")
	r.setAll("spec.forProvider.set", false)
	r.unread("spec.forProvider.valuesFrom", "spec.forProvider.patchesFrom")
	return []*release{r}, nil
}
