package migrate

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	kjson "sigs.k8s.io/json"

	"github.com/provider-gha/provider-gha/apis/lenient"
)

// maxUnknownKeys is how many unknown keys the JSON decoder names.
const maxUnknownKeys = 100

// load decodes a source into the converter. An error goes to the report.
func (c *converter) load(s source) {
	// Merging removes each null, which means the same as no key.
	fields, err := mergePatch(nil, s.fields)
	if err != nil {
		c.fail("", "cannot be merged: %v", err)
		return
	}
	c.input = fields
	if s.inUmbrella {
		delete(c.input, "enabled") // By convention this is the dependency's condition.
	}
	data, _ := json.Marshal(c.input) // What came from JSON goes back to it.

	switch {
	case s.isManifest:
		manifest := decode[autoscalingRunnerSet](c.report, data, "metadata.")
		c.arc, c.settingsPath, c.manifestName = manifest.asValues(), "spec", manifest.Metadata.Name
		c.installedBy = c.arc.installedBy()
	case !c.has("githubConfigUrl") && c.has("auth.url"):
		c.fail("auth", "these are values of ARC's experimental chart: pass what it renders (`helm get manifest RELEASE`), "+
			"or run `kubectl gha migrate` with no file")
	default:
		c.arc = decode[values](c.report, data)
		c.noteIgnoredValues()
	}
}

// noteIgnoredValues names the values that the chart ignored without a word.
func (c *converter) noteIgnoredValues() {
	for _, at := range []keyPath{"minRunners", "maxRunners", "proxy.noProxy"} {
		if (object{fields: c.input}).text(at) != "" {
			c.note(at, "ARC's chart ignored this because it is text, and it now takes effect; remove it to keep what ran")
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.input)) {
		at := keyPath("").key(key)
		if isSet(object{fields: c.input}.child(at)) {
			c.note(at, "this looks like a second scale set: %s", clusterAdvice)
		}
	}
}

// quotingHint explains the refusal of a number that looks right, but is text to YAML because of its quotes.
func quotingHint(value any) string {
	text, _ := value.(string)
	_, err := strconv.Atoi(text)
	if err == nil {
		return " (its quotes make it text)"
	}
	return ""
}

// decode returns data as a T. Each key that T lacks gets a note, unless its path has one of the ignored prefixes.
func decode[T any](r *report, data []byte, ignored ...string) (out T) {
	// The decoder's own errors may quote a value, and it would work on some quantities for ever.
	bad := lenient.Check[T](data)
	if bad != nil {
		at := keyPath(strings.TrimPrefix(bad.Path, "."))
		value, _ := r.lookUp(at) // Without the value there is only no hint.
		r.fail(at, "%s%s", bad.Advice, quotingHint(value))
		return out
	}
	unknown, err := kjson.UnmarshalStrict(data, &out, kjson.DisallowUnknownFields)
	if err != nil {
		r.fail("", "cannot be decoded: %v", err)
		return out
	}
	for _, err := range unknown {
		field, ok := err.(kjson.FieldError) //nolint:errorlint // The decoder returns these unwrapped.
		if ok && !hasPrefix(field.FieldPath(), ignored...) {
			r.dropUnknown(keyPath(field.FieldPath()))
		}
	}
	if len(unknown) >= maxUnknownKeys {
		r.note("", "only the first %d unknown keys are named: remove them and run this again", maxUnknownKeys)
	}
	return out
}
