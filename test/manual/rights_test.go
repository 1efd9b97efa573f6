package manual_test

import (
	"slices"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/test/cluster"
)

// The manual promises this of the rights that it asks an admin to grant.
func TestRightsHaveNoWildcardOrEscalation(t *testing.T) {
	for file, forbidden := range map[string][]string{
		cluster.InstallRights:        {"escalate", "bind", "impersonate", "pods/exec", "pods/log", "jobs"},
		cluster.CacheRights:          {"escalate", "bind", "impersonate"},
		cluster.KubernetesModeRights: {"escalate", "bind", "impersonate"},
	} {
		objects, err := cluster.Read(file)
		if err != nil {
			t.Fatal(err)
		}
		var words []string
		for _, u := range objects {
			var role rbacv1.ClusterRole
			if err := runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, &role); err != nil {
				t.Fatal(err)
			}
			for _, rule := range role.Rules {
				words = slices.Concat(words, rule.APIGroups, rule.Resources, rule.Verbs, rule.NonResourceURLs)
			}
		}
		if len(words) == 0 {
			t.Errorf("%s grants nothing", file)
		}
		for _, word := range words {
			if strings.Contains(word, "*") || slices.Contains(forbidden, word) {
				t.Errorf("%s grants %q", file, word)
			}
		}
	}
}
