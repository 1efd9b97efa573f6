package integration

import (
	"context"
	"errors"
	"fmt"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/harness"
)

func TestHolderKeepsItsScaleSetFromAnotherTenant(t *testing.T) {
	t.Parallel()
	const id = `metadata: {annotations: {crossplane.io/external-name: "%d"}}, `
	cases := map[string]struct {
		patch  string
		reason xpv2.ConditionReason
	}{
		"ByName":        {`spec: {managementPolicies: ["*"], forProvider: {name: LINUX, labels: [id-%d]}}`, v1alpha1.ReasonScaleSetConflict},
		"ByIDAsDeleter": {id + `spec: {managementPolicies: [Observe, Delete], forProvider: {name: linux}}`, v1alpha1.ReasonScaleSetConflict},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			holder := newTenant(t)
			other := holder.tenant(holder.NewNamespace("b"))
			// The other ScaleSet is the older one, which counts only in a tie.
			late := other.ask("late", `{}`, func(s *v1alpha1.ScaleSet) {
				s.Spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionObserve}
			})
			other.waitRefused(late, v1alpha1.ReasonScaleSetNotFound, "late")
			s := holder.ask("linux", `minRunners: 1`)
			holder.WaitReady(s)
			remote, idle := onGitHub(holder.Test, s), holder.idlePod()
			unchanged := holder.untouched(remote.ID)

			other.patch(late, `{`+fmt.Sprintf(tc.patch, remote.ID)+`}`)
			other.waitRefused(late, tc.reason, "ScaleSet "+holder.namespace+"/linux has the scale set")
			holder.Must(harness.Equal(nil, listed(late)))
			other.remove(late)

			holder.Must(unchanged(t.Context()))
			holder.Must(harness.Equal(idle.UID, holder.busyPod(holder.HoldJobs(1, "linux")[0]).UID))
			holder.Must(harness.Equal(remote.SessionID, onGitHub(holder.Test, s).SessionID))
		})
	}
}

func TestOfTenantsWhoAskAtOnceOneGetsTheName(t *testing.T) {
	h := newSpecTest(t, harness.SiteOptions{})
	users := []tenant{h.tenant(h.Namespace), h.tenant(h.NewNamespace("b")), h.tenant(h.NewNamespace("c"))}
	var asked []*v1alpha1.ScaleSet
	for _, u := range users {
		asked = append(asked, u.ask("linux", `{}`))
	}
	h.Eventually("one holder", func(ctx context.Context) (err error) {
		reasons := map[string]int{}
		for _, s := range asked {
			err = errors.Join(err, h.Refresh(ctx, s))
			reasons[s.Status.AtProvider.Reason]++
		}
		return errors.Join(err, harness.Equal(map[string]int{"Available": 1, "ScaleSetConflict": 2}, reasons))
	})
	h.RunJobs(1, "linux")
	h.Must(harness.Equal([]int{1, 1}, []int{h.GitHub.Ledger().Sets.Created, h.GitHub.Ledger().Sessions.Opened}))
}

func (h specTest) addScaleSet(group, name string) int {
	h.t.Helper()
	id, err := h.GitHub.AddScaleSet(h.Scope, group, name, "theirs")
	h.Must(err)
	return id
}
