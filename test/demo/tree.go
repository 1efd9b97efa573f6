package main

import (
	"cmp"
	"path"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// tree draws root and all that it owns among objects, a line for each.
func tree(root *unstructured.Unstructured, objects []unstructured.Unstructured) []string {
	var children []*unstructured.Unstructured
	for i := range objects {
		if owns(root, &objects[i]) {
			children = append(children, &objects[i])
		}
	}
	slices.SortFunc(children, func(a, b *unstructured.Unstructured) int { return cmp.Compare(title(a), title(b)) })
	lines := []string{title(root)}
	for i, child := range children {
		branch, trunk := "├─ ", "│  "
		if i == len(children)-1 {
			branch, trunk = "└─ ", "   "
		}
		for _, line := range tree(child, objects) {
			lines, branch = append(lines, branch+line), trunk
		}
	}
	return lines
}

// owns follows the controller among a child's owners. A claim cannot own its cluster-scoped composite,
// which names it instead.
func owns(parent, child *unstructured.Unstructured) bool {
	if ref := metav1.GetControllerOf(child); ref != nil {
		return ref.UID == parent.GetUID()
	}
	if refs := child.GetOwnerReferences(); len(refs) > 0 {
		return refs[0].UID == parent.GetUID()
	}
	claim := func(field string) string { return text(child, "spec", "claimRef", field) }
	return claim("kind") == parent.GetKind() && claim("namespace") == parent.GetNamespace() && claim("name") == parent.GetName()
}

func title(o *unstructured.Unstructured) string {
	return o.GetKind() + " " + path.Join(o.GetNamespace(), o.GetName())
}

func text(o *unstructured.Unstructured, field ...string) string {
	value, _, _ := unstructured.NestedString(o.Object, field...) // Absence reads as "".
	return value
}
