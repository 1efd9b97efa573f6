package runnergroup

import (
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/fault"
)

func TestIdentity(t *testing.T) {
	groups := []listed{
		{id: 1, name: "Default", isDefault: true},
		{id: 2, name: "gpu", inherited: true},
		{id: 3, name: "GPU"},
		{id: 4, name: "ci"},
		{id: 5, name: "enterprise", inherited: true},
	}
	created := func(id int64) v1alpha1.RunnerGroupRecord {
		return v1alpha1.RunnerGroupRecord{Ownership: v1alpha1.OwnershipCreated, ID: id}
	}
	type outcome struct {
		ID        int64
		Ownership v1alpha1.Ownership
		Refusal   xpv2.ConditionReason
	}
	for name, c := range map[string]struct {
		reason string
		wish   wish
		limits v1alpha1.Limits
		want   outcome
	}{
		"OwnBeforeInherited": {
			reason: "Of two groups with one name, the organisation's is meant.",
			wish:   wish{name: "gpu", manages: true},
			want:   outcome{ID: 3, Ownership: v1alpha1.OwnershipAdopted},
		},
		"InheritedNamesake": {
			reason: "An enterprise's group is never adopted by name.",
			wish:   wish{name: "enterprise", manages: true},
		},
		"StaleAnnotation": {
			reason: "Git may keep restoring the id of a group that was since created again.",
			wish:   wish{id: 99, name: "renamed", manages: true, record: created(4)},
			limits: v1alpha1.Limits{ForbidAdoption: true},
			want:   outcome{ID: 4, Ownership: v1alpha1.OwnershipCreated},
		},
		"RenamedWhilePending": {
			reason: "The group of an unanswered create call is found under the name that the call asked for.",
			wish:   wish{name: "renamed", manages: true, record: v1alpha1.RunnerGroupRecord{Ownership: v1alpha1.OwnershipPending, PendingName: "ci"}},
			limits: v1alpha1.Limits{ForbidAdoption: true},
			want:   outcome{ID: 4, Ownership: v1alpha1.OwnershipCreated},
		},
		"PendingCoversOneName": {
			reason: "A pending creation gives no right to another group.",
			wish:   wish{id: 3, name: "GPU", manages: true, record: v1alpha1.RunnerGroupRecord{Ownership: v1alpha1.OwnershipPending, PendingName: "ci"}},
			limits: v1alpha1.Limits{ForbidAdoption: true},
			want:   outcome{ID: 3, Refusal: v1alpha1.ReasonNotAllowed},
		},
		"ReplacedByAStranger": {
			reason: "A new group with our old group's name is not ours.",
			wish:   wish{id: 99, name: "ci", manages: true, record: created(99)},
			limits: v1alpha1.Limits{ForbidAdoption: true},
			want:   outcome{ID: 4, Refusal: v1alpha1.ReasonNotAllowed},
		},
		"ObserverTurnsManager": {
			reason: "Having observed a group is no way around forbidAdoption.",
			wish:   wish{id: 4, name: "ci", manages: true, record: v1alpha1.RunnerGroupRecord{Ownership: v1alpha1.OwnershipObserved, ID: 4}},
			limits: v1alpha1.Limits{ForbidAdoption: true},
			want:   outcome{ID: 4, Refusal: v1alpha1.ReasonNotAllowed},
		},
		"ObserverWithAWrongID": {
			reason: "An observer of one id is not shown another group.",
			wish:   wish{id: 99, name: "ci"},
		},
		"ObserverFollowsRecreation": {
			reason: "An observer finds its group again when that is created anew.",
			wish:   wish{id: 99, name: "ci", record: v1alpha1.RunnerGroupRecord{Ownership: v1alpha1.OwnershipObserved, ID: 99}},
			want:   outcome{ID: 4, Ownership: v1alpha1.OwnershipObserved},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var got outcome
			if found, ok := c.wish.find(groups); ok {
				ownership, err := c.wish.ownership(&config.Config{Limits: c.limits}, found, groups)
				if got = (outcome{ID: found.id, Ownership: ownership}); err != nil {
					got = outcome{ID: found.id, Refusal: fault.Reason(err)}
				}
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("%s\n-want, +got:\n%s", c.reason, diff)
			}
		})
	}
}

func TestAnObserverThatTurnsManagerIsJudgedAgain(t *testing.T) {
	w := wish{id: 4, record: v1alpha1.RunnerGroupRecord{Ownership: v1alpha1.OwnershipObserved, ID: 4}}
	if !w.settled() {
		t.Error("an observer lists all groups at each poll")
	}
	if w.manages = true; w.settled() {
		t.Error("an observer may change the group without adopting it")
	}
}
