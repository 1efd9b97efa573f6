package inventory

import (
	"os"
	"regexp"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

func TestEachReasonOfTheAPIHasAdvice(t *testing.T) {
	source, err := os.ReadFile("../../../apis/namespaced/v1alpha1/conditions.go")
	reasons := regexp.MustCompile(`ConditionReason = "(\w+)"`).FindAllSubmatch(source, -1)
	if len(reasons) == 0 {
		t.Fatalf("found no reasons: %v", err)
	}
	for _, match := range reasons {
		reason := xpv2.ConditionReason(match[1])
		_, known := advice[reason]
		// Listening is a healthy Listener's, and no set's.
		if !known && reason != v1alpha1.ReasonListening {
			t.Errorf("advice.go lacks a cause and a fix for %s", reason)
		}
	}
}
