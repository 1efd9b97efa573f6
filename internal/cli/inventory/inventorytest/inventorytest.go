// Package inventorytest builds Snapshots from YAML, for tests.
package inventorytest

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

// Namespace is that of the claims which this package makes.
const Namespace = "team-a"

// Forbidden is the Listing of a resource that the user may not list.
var Forbidden = inventory.Listing{
	Namespace: Namespace, Err: kerrors.NewForbidden(schema.GroupResource{}, "", errors.New("no right")),
}

// Objects are manifests by their resource.
type Objects map[inventory.Resource][]string

// Snapshot returns the objects as someone would read them who may see them all.
func (o Objects) Snapshot(t *testing.T) inventory.Snapshot {
	t.Helper()
	s := inventory.Snapshot{}
	for resource, manifests := range o {
		var l inventory.Listing
		for _, manifest := range manifests {
			item := &unstructured.Unstructured{}
			if err := yaml.UnmarshalStrict([]byte(manifest), &item.Object); err != nil {
				t.Fatalf("%v in %s", err, manifest)
			}
			l.Items = append(l.Items, item)
		}
		s[resource] = l
	}
	return s
}

// Claim returns a claim with these fields in its status.
func Claim(name, status string) string {
	return fmt.Sprintf(`{kind: RunnerScaleSetClaim, metadata: {name: %s, namespace: %s}, status: {%s}}`, name, Namespace, status)
}

// Base returns the name of a claim's RunnerSet.
func Base(claim string) string {
	return string(names.For("", claim+"."+Namespace+".claim", Namespace))
}

// RunnerSet returns a claim's RunnerSet with these fields in its status. It is Ready unless they hold conditions.
func RunnerSet(claim, status string) string {
	if !strings.Contains(status, "conditions:") {
		status = `conditions: [{type: Ready, status: "True", reason: Available}], ` + status
	}
	return fmt.Sprintf(`{kind: RunnerSet, metadata: {name: %s, namespace: %s}, status: {%s},
  spec: {scaleSetRef: {name: %s.%[2]s.claim}, scaleSetName: %[4]s, url: "https://github.com/acme"}}`,
		Base(claim), Namespace, status, claim)
}
