package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/provider-gha/provider-gha/tools/bounds"
)

const header = "<!-- Generated from the CRDs, the XRDs and examples/ by `make generate`. DO NOT EDIT. -->\n"

// standard fields have Kubernetes' or Crossplane's own types, whose insides are documented there.
var standard = []string{
	"affinity", "allowedRoleRules", "conditions", "extraRoleRules", "policy", "resources", "tolerations", "topologySpreadConstraints",
}

func (v variant) scope() string {
	if v.namespaced {
		return "Namespaced"
	}
	return "Cluster-scoped"
}

func index(byKind map[string][]variant) string {
	var b strings.Builder
	b.WriteString(header + "# Reference\n\n| Kind | Scope | What it is |\n|---|---|---|\n")
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		var scopes []string
		for _, v := range byKind[kind] {
			scopes = append(scopes, v.scope())
		}
		summary, _, _ := strings.Cut(prose(byKind[kind][0].schema.Description), ". ")
		fmt.Fprintf(&b, "| [%s](%s) | %s | %s. |\n", kind, fileName(kind), strings.Join(scopes, ", "), strings.TrimSuffix(summary, "."))
	}
	return b.String()
}

func page(variants []variant, examples []example) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s# %s\n\n| API version | Scope | What it is |\n|---|---|---|\n", header, variants[0].Kind)
	for _, v := range variants {
		fmt.Fprintf(&b, "| `%s` | %s | %s |\n", v.APIVersion, v.scope(), prose(v.schema.Description))
	}
	if composite := variants[0].composite; composite != "" {
		fmt.Fprintf(&b, "\nThe cluster-scoped %s has the same fields.\n", composite)
	}
	if variants[0].composed {
		b.WriteString("\nCrossplane adds the fields and conditions that it gives every such object.\n")
	}

	b.WriteString("\n## Example\n")
	for _, v := range variants {
		writeExample(&b, v, examples)
	}
	writeFields(&b, "Fields", variants, func(name string) bool {
		return !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, name)
	})
	writeFields(&b, "Status", variants, func(name string) bool { return name == "status" })
	return b.String()
}

// writeExample shows the shortest example of the kind, and links to the rest.
func writeExample(b *strings.Builder, v variant, all []example) {
	examples := slices.DeleteFunc(slices.Clone(all), func(e example) bool { return !slices.Contains(e.kinds, v.TypeMeta) })
	if len(examples) == 0 {
		fmt.Fprintf(b, "\n```sh\nkubectl get %s --all-namespaces -o wide\n```\n", v.resource)
		return
	}
	slices.SortStableFunc(examples, func(x, y example) int { return cmp.Compare(len(x.text), len(y.text)) })
	var links []string
	for _, e := range examples {
		links = append(links, fmt.Sprintf("[%s](../../%s)", strings.TrimPrefix(e.path, "examples/"), e.path))
	}
	fmt.Fprintf(b, "\n```yaml\n%s\n```\n\nFrom %s.", strings.TrimSpace(examples[0].text), links[0])
	if len(links) > 1 {
		fmt.Fprintf(b, " See also %s.", strings.Join(links[1:], ", "))
	}
	b.WriteString("\n")
}

type row struct{ path, kind, description string }

// writeFields writes one table for all variants. A row that not all of them share names its scope.
func writeFields(b *strings.Builder, title string, variants []variant, include func(string) bool) {
	var rows []row
	scopes := map[row][]string{}
	for _, v := range variants {
		top := v.schema
		top.Properties = maps.Clone(top.Properties)
		maps.DeleteFunc(top.Properties, func(name string, _ extv1.JSONSchemaProps) bool { return !include(name) })
		for _, r := range fields("", top) {
			if scopes[r] == nil {
				rows = append(rows, r)
			}
			scopes[r] = append(scopes[r], v.scope())
		}
	}
	if len(rows) == 0 {
		return
	}
	slices.SortStableFunc(rows, func(x, y row) int { return slices.Compare(strings.Split(x.path, "."), strings.Split(y.path, ".")) })
	fmt.Fprintf(b, "\n## %s\n\n| Field | Type | Meaning |\n|---|---|---|\n", title)
	for _, r := range rows {
		only := ""
		if len(scopes[r]) < len(variants) {
			only = "*" + strings.Join(scopes[r], ", ") + ":* "
		}
		fmt.Fprintf(b, "| `%s` | %s | %s%s |\n", r.path, r.kind, only, r.description)
	}
}

func fields(prefix string, parent extv1.JSONSchemaProps) []row {
	var rows []row
	for name, s := range parent.Properties {
		r := row{path: prefix + name, kind: typeOf(s), description: prose(s.Description)}
		if slices.Contains(parent.Required, name) {
			r.kind += ", required"
		}
		if s.Default != nil && name != "status" {
			r.kind += fmt.Sprintf(", default `%s`", s.Default.Raw)
		}
		inner, step := s, "."
		if s.Items != nil && s.Items.Schema != nil {
			inner, step = *s.Items.Schema, "[]."
		}
		if prefix != "" || len(inner.Properties) == 0 { // "spec" and "status" say nothing.
			rows = append(rows, r)
		}
		if !slices.Contains(standard, name) && !isMetadata(s) {
			rows = append(rows, fields(r.path+step, inner)...)
		}
	}
	return rows
}

func isMetadata(s extv1.JSONSchemaProps) bool {
	return slices.Equal(slices.Sorted(maps.Keys(s.Properties)), []string{"annotations", "labels"})
}

func typeOf(s extv1.JSONSchemaProps) string {
	switch {
	case isMetadata(s):
		return "object with `labels` and `annotations`"
	case s.Items != nil && s.Items.Schema != nil:
		return "list of " + typeOf(*s.Items.Schema)
	case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
		return "map of " + typeOf(*s.AdditionalProperties.Schema)
	case len(s.Enum) > 0:
		var values []string
		for _, v := range s.Enum {
			values = append(values, "`"+strings.Trim(string(v.Raw), `"`)+"`")
		}
		return strings.Join(values, " or ")
	case bounds.IsQuantity(s):
		return "quantity"
	case s.XIntOrString:
		return "integer or string"
	case s.Format == "date-time":
		return "time"
	case s.Minimum != nil && s.Maximum != nil:
		return fmt.Sprintf("%s, %.0f to %.0f", s.Type, *s.Minimum, *s.Maximum)
	case s.Minimum != nil:
		return fmt.Sprintf("%s, %.0f or more", s.Type, *s.Minimum)
	}
	return s.Type
}

var markdown = strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`)

// prose fits a description into a table's cell.
func prose(description string) string {
	return markdown.Replace(strings.Join(strings.Fields(description), " "))
}
