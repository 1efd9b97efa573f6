package trust

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// ListenerDigest identifies l's name and spec.
func ListenerDigest(l *v1alpha1.Listener) string { return specDigest(l.Namespace, l.Name, l.Spec) }

// RunnerSetDigest identifies r's name and spec.
func RunnerSetDigest(r *v1alpha1.RunnerSet) string { return specDigest(r.Namespace, r.Name, r.Spec) }

// TemplateDigest identifies a pod template.
func TemplateDigest(t runtime.RawExtension) string { return specDigest("", "", t) }

// specDigest hashes canonical JSON, because the API server reorders the keys of embedded templates and drops nulls.
// No step can fail, since the spec was decoded from JSON or built from what was.
func specDigest[T v1alpha1.ListenerSpec | v1alpha1.RunnerSetSpec | runtime.RawExtension](namespace, name string, spec T) string {
	raw, _ := json.Marshal(spec)
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	_ = decoder.Decode(&tree)
	dropNulls(tree)
	canonical, _ := json.Marshal([]any{namespace, name, tree})
	sum := sha256.Sum256(canonical)
	return hex.EncodeToString(sum[:16])
}

func dropNulls(tree any) {
	switch node := tree.(type) {
	case map[string]any:
		for key, value := range node {
			if value == nil {
				delete(node, key)
			}
			dropNulls(value)
		}
	case []any:
		for _, value := range node {
			dropNulls(value)
		}
	}
}
