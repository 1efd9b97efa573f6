package migrate

import (
	"maps"
	"regexp"
	"slices"
)

const (
	renderAdvice = "render it first, or pass what Helm got (`helm get values RELEASE`), " +
		"or run `kubectl gha migrate` with no file"
	placeholderAdvice = "looks like a placeholder: render the file first"
)

var (
	// templateSyntax is that of Helm, helmfile, Jinja, Terraform, Flux's substitutions and envsubst.
	templateSyntax = regexp.MustCompile(`\{\{|\{%|[$%]\{`)
	// wholePlaceholder is a variable, a reference to a secret store or a value that SOPS has encrypted.
	wholePlaceholder = regexp.MustCompile(`^(\$[A-Za-z_]\w*|<[^<>]+>|ref\+\w+://.*|ENC\[.*\])$`)
)

// placeholders returns the paths of the values that some tool would have replaced before Helm saw them.
func placeholders(at keyPath, value any) []keyPath {
	var found []keyPath
	switch value := value.(type) {
	case string:
		if templateSyntax.MatchString(value) || wholePlaceholder.MatchString(value) {
			return []keyPath{at}
		}
	case []any:
		for i, item := range value {
			found = append(found, placeholders(at.index(i), item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			// A script has variables of its own, and kubectl's annotation repeats the whole object.
			if key != "command" && key != "args" && !hasPrefix(key, "kubectl.kubernetes.io/") {
				found = append(found, placeholders(at.key(key), value[key])...)
			}
		}
	}
	return found
}

// reportPlaceholders notes each placeholder. One that caused an error takes that error's place, as the real cause.
func (c *converter) reportPlaceholders() {
	credential := c.at("githubConfigSecret")
	for _, at := range placeholders("", c.input) {
		for i := range c.errors {
			if c.errors[i].at == at {
				c.errors[i].text = placeholderAdvice + ", or " + clusterAdvice
			}
		}
		// The keys of a credential never reach the output.
		if at == credential || !at.within(credential) {
			c.note(at, "%s, or correct the output", placeholderAdvice)
		}
	}
}
