package object

import (
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// SetOrRemoveCondition sets a condition that is present only while it has a reason.
func SetOrRemoveCondition(status *xpv2.ConditionedStatus, c xpv2.Condition) {
	if c.Reason != "" {
		status.SetConditions(c)
		return
	}
	status.Conditions = slices.DeleteFunc(status.Conditions, func(have xpv2.Condition) bool { return have.Type == c.Type })
}
