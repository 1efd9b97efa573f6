package migrate

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"helm.sh/helm/v3/pkg/strvals"
	kjson "sigs.k8s.io/json"
)

// A release is one installation of a Helm chart. Its methods gather the values in the order of their calls.
type release struct {
	in *input
	// installer is the object that describes the release. Plain values files have none.
	installer              object
	name, namespace, chart string
	// pathsFromRoot says that the installer names files from the root of a repository, and not from its own directory.
	pathsFromRoot bool

	values map[string]any
	// valuesAt is where the installer keeps its own values, and files are those that held any others.
	valuesAt keyPath
	files    []string
	// gaps are the notes about what the installer would apply and the input lacks.
	gaps []string
	// credentials are the values for a pod that came from a Secret.
	credentials []string
	// err is the first fault in any values.
	err error
}

// origin names every file that the values came from.
func (r *release) origin() string {
	if r.installer.fields == nil {
		return strings.Join(r.files, ", ")
	}
	return strings.Join(slices.Insert(slices.Clone(r.files), 0, r.installer.origin), ", ")
}

func (r *release) addFile(name string) {
	if !slices.Contains(r.files, name) && name != r.installer.origin {
		r.files = append(r.files, name)
	}
}

// placeOf names a setting of the installer.
func (r *release) placeOf(at keyPath) string {
	return place(r.installer.origin, r.installer.at.join(at))
}

func (r *release) gap(at keyPath, format string, args ...any) {
	r.gaps = append(r.gaps, redactPatterns(r.placeOf(at)+": not carried over: "+fmt.Sprintf(format, args...)))
}

// unread notes each of the installer's settings that changes the release in a way that only its own tool can follow.
func (r *release) unread(settings ...keyPath) {
	for _, at := range settings {
		if !isEmpty(r.installer.get(at)) {
			r.gap(at, "migrate does not apply this; %s", clusterAdvice)
		}
	}
}

// merge lays values over those so far. Helm's rules are those of a JSON merge patch: maps merge key by key,
// anything else replaces, and null removes.
func (r *release) merge(values map[string]any) {
	if values == nil {
		return
	}
	merged, err := mergePatch(r.values, values)
	if err != nil {
		r.err = cmp.Or(r.err, fmt.Errorf("%s: the values cannot be merged: %w", r.origin(), err))
	}
	r.values = merged
}

func mergePatch(base, patch map[string]any) (merged map[string]any, err error) {
	encode := func(fields map[string]any) []byte {
		if fields == nil {
			return []byte("{}")
		}
		return []byte(compactJSON(fields))
	}
	data, err := jsonpatch.MergePatch(encode(base), encode(patch))
	if err != nil {
		return nil, err
	}
	err = kjson.UnmarshalCaseSensitivePreserveInts(data, &merged)
	return merged, err
}

// mergeOwn merges the installer's own values, which are a map or a YAML text.
func (r *release) mergeOwn(at keyPath) {
	switch values := r.installer.get(at).(type) {
	case nil:
		return
	case string:
		r.mergeText(r.placeOf(at), values)
	case map[string]any:
		r.merge(values)
	default:
		r.err = cmp.Or(r.err, fmt.Errorf("%s: must be a map of keys and values", r.placeOf(at)))
	}
	r.valuesAt = r.installer.at.join(at)
}

func (r *release) mergeText(origin, text string) {
	documents, err := readDocuments(File{Name: origin, Content: strings.NewReader(text)})
	r.err = cmp.Or(r.err, err)
	for _, d := range documents {
		values, isMap := d.value.(map[string]any)
		if !isMap && d.value != nil {
			r.err = cmp.Or(r.err, fmt.Errorf("%s: must be a map of keys and values; if it is a template, %s",
				d.origin, renderAdvice))
		}
		r.merge(values)
	}
}

// requireFile merges the values file that a setting names.
func (r *release) requireFile(at keyPath, name string) {
	f := r.in.file(r.installer, name, r.pathsFromRoot)
	if f == nil {
		r.gap(at, "the values in %s: pass that file too", name)
		return
	}
	f.named = true
	r.addFile(f.name)
	for _, d := range f.documents {
		r.merge(d.fields)
	}
}

var comma = regexp.MustCompile(`\\?,`)

// set does what `helm --set` does, or with asText `--set-string`. A comma separates values only in a {list}.
func (r *release) set(at keyPath, key, value string, asText bool) {
	if !strings.HasPrefix(value, "{") || !strings.HasSuffix(value, "}") {
		value = comma.ReplaceAllLiteralString(value, `\,`)
	}
	parse := strvals.ParseInto
	if asText {
		parse = strvals.ParseIntoString
	}
	if r.values == nil {
		r.values = map[string]any{}
	}
	err := parse(key+"="+value, r.values)
	if err != nil {
		// Helm's own error quotes the value.
		r.err = cmp.Or(r.err, fmt.Errorf("%s: Helm cannot set this: name a key such as template.spec.containers[0].image, "+
			"that fits the other values", r.placeOf(at)))
	}
}

// storedText returns one key of a ConfigMap or a Secret. What SOPS has encrypted is as good as absent.
func storedText(o object, key string) (text string, found bool) {
	if o.fields["sops"] != nil {
		return "", false
	}
	text, found = o.child("stringData").fields[key].(string)
	if found {
		return text, true
	}
	text, found = o.child("data").fields[key].(string)
	if o.kind() != "Secret" {
		return text, found
	}
	data, err := base64.StdEncoding.DecodeString(text)
	return string(data), found && err == nil
}

// storedValues returns a release for each key of a ConfigMap that holds ARC's values.
func (in *input) storedValues(o object) []*release {
	if o.kind() != "ConfigMap" {
		return nil
	}
	var releases []*release
	for _, key := range slices.Sorted(maps.Keys(o.child("data").fields)) {
		text, _ := storedText(o, key)
		if !strings.Contains(text, "githubConfigUrl") {
			continue
		}
		in.read[o.place()] = true
		r := &release{in: in, installer: o}
		r.mergeOwn(keyPath("data").key(key))
		releases = append(releases, r)
	}
	return releases
}
