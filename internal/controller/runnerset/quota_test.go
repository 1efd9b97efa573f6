package runnerset

import (
	"errors"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

func forbiddenBecause(why string) error {
	return kerrors.NewForbidden(corev1.Resource("pods"), "linux-series0", errors.New(why))
}

func TestQuotaFault(t *testing.T) {
	waits, refused := v1alpha1.ReasonWaitingForQuota, v1alpha1.ReasonPodRefused
	exceeded := func(requested, used, limited string) error {
		return forbiddenBecause("exceeded quota: team, requested: " + requested + ", used: " + used + ", limited: " + limited)
	}
	cases := map[string]struct {
		err    error
		reason xpv2.ConditionReason
		says   string
	}{
		"Full":           {exceeded("pods=1", "pods=2", "pods=2"), waits, `"team", which allows pods=2`},
		"FitsExactlyOne": {exceeded("requests.cpu=1", "requests.cpu=100m", "requests.cpu=1000m"), waits, "requests.cpu"},
		"Lowered":        {exceeded("count/secrets=1", "count/secrets=9", "count/secrets=3"), waits, "count/secrets=3"},
		"Zero":           {exceeded("pods=1", "pods=0", "pods=0"), refused, "can never fit"},
		"OneOfTwoIsTooSmall": {
			exceeded("pods=1,requests.memory=1Gi", "pods=1,requests.memory=1M", "pods=1,requests.memory=1G"),
			refused, "needs requests.memory=1Gi where the quota allows requests.memory=1G",
		},
		"NotCountedYet": {forbiddenBecause("status unknown for quota: team, resources: pods"), waits, `"team"`},
		"Contended":     {kerrors.NewConflict(corev1.Resource("resourcequotas"), "team", errDown), waits, `"team"`},
		"NeedsRequests": {err: forbiddenBecause("failed quota: team: must specify requests.cpu for: runner")},
		"AWebhook":      {err: forbiddenBecause("the team has exceeded quota: ask again next month")},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got := quotaFault(tc.err)
			if got == nil && tc.reason == "" {
				return
			}
			if !fault.Is(got, tc.reason) || !strings.Contains(got.Error(), tc.says) {
				t.Errorf("want %q saying %q, got %v", tc.reason, tc.says, got)
			}
		})
	}
}
