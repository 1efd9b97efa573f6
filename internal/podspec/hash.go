package podspec

import (
	"bytes"
	_ "embed" // For canonical.txt.
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

// Each runner's pod is labelled with the hash of its template, and an idle runner with another hash is replaced.
// So the hash must be the same in every version of the provider, whichever k8s.io/api that is built with.
// It is taken from the stored JSON, with the keys in a fixed order, and never from Go's types.

//go:embed canonical.txt
var canonicalText string

// A canonicalKey is one key of an object in the canonical form.
type canonicalKey struct {
	name string
	// typeName is the type of its object, or of its list's items. It is empty for scalars and maps.
	typeName string
	// absent is the JSON that stands for a missing value, or empty if the key is then left out.
	absent string
}

// canonicalTypes returns the keys of each type in canonical.txt.
var canonicalTypes = sync.OnceValue(func() map[string][]canonicalKey {
	types := map[string][]canonicalKey{}
	for line := range strings.Lines(strings.ReplaceAll(canonicalText, "\n ", " ")) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		words := strings.Fields(line)
		for _, word := range words[1:] {
			var key canonicalKey
			word, key.absent, _ = strings.Cut(word, "=")
			key.name, key.typeName, _ = strings.Cut(word, ":")
			types[words[0]] = append(types[words[0]], key)
		}
	}
	return types
})

// Hash returns the hash of a complete pod template, as ReadTemplate does.
func Hash(template runtime.RawExtension) string { return hashOf(parseObject(template.Raw)) }

// hashOf returns the hash of a pod template.
func hashOf(template jsonObject) string {
	var canonical bytes.Buffer
	writeObject(&canonical, template, "PodTemplateSpec")
	return names.Hash(canonical.String())
}

func writeValue(out *bytes.Buffer, value any, typeName string) {
	switch value := value.(type) {
	case jsonObject:
		writeObject(out, value, typeName)
	case []any:
		out.WriteByte('[')
		for i, item := range value {
			if i > 0 {
				out.WriteByte(',')
			}
			writeValue(out, item, typeName)
		}
		out.WriteByte(']')
	default:
		scalar, _ := json.Marshal(value) // What came from JSON goes back to it.
		out.Write(scalar)
	}
}

// writeObject writes the keys of the type in their order, and then any others alphabetically.
func writeObject(out *bytes.Buffer, object jsonObject, typeName string) {
	listed := canonicalTypes()[typeName]
	keys := slices.Clone(listed)
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if !slices.ContainsFunc(listed, func(key canonicalKey) bool { return key.name == name }) {
			keys = append(keys, canonicalKey{name: name})
		}
	}
	out.WriteByte('{')
	separator := ""
	for _, key := range keys {
		value := object[key.name]
		if value == nil && key.absent == "" {
			continue
		}
		out.WriteString(separator)
		separator = ","
		writeValue(out, key.name, "")
		out.WriteByte(':')
		switch {
		case value != nil:
			writeValue(out, value, key.typeName)
		case key.absent == "{}":
			writeObject(out, nil, key.typeName) // It may have keys of its own that are always written.
		default:
			out.WriteString(key.absent)
		}
	}
	out.WriteByte('}')
}
