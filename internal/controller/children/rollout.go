package children

import (
	"fmt"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/children/desired"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/podspec"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// rolloutFailure says which edit has failed and why, or returns nil. The RunnerSet may be nil.
func rolloutFailure(s *view.ScaleSet, rs *v1alpha1.RunnerSet) error {
	trial := desired.Trial(s, rs)
	if trial.State != v1alpha1.RolloutFailed || s.Observed.Rollout.State != v1alpha1.RolloutFailed {
		return nil
	}
	return fault.New(v1alpha1.ReasonRolloutFailed, "%s failed, so jobs start on the last good template (%s): %s",
		describeEdit(s, rs), trial.Reason, trial.Message)
}

// rolloutWarning says what an edit waits for, or returns "". The RunnerSet may be nil.
func rolloutWarning(s *view.ScaleSet, rs *v1alpha1.RunnerSet) string {
	trial := desired.Trial(s, rs)
	if trial.State != v1alpha1.RolloutHeld && trial.State != v1alpha1.RolloutWaiting {
		return ""
	}
	return fmt.Sprintf("%s is untried here, so jobs start on the last good template: %s", describeEdit(s, rs), trial.Message)
}

func describeEdit(s *view.ScaleSet, rs *v1alpha1.RunnerSet) string {
	fields := "the pod"
	if rs.Spec.Rollout != nil {
		fields = podspec.Changes(rs.Spec.Rollout.LastGoodTemplate, rs.Spec.Template)
	}
	switch now, before := s.Observed, s.Observed.Rollout; {
	case before.OfClass:
		return fmt.Sprintf("the edit of RunnerClass %q, which changes %s,", now.RunnerClassName, fields)
	case now.RunnerClassName != "" && now.RunnerClassName != before.LastGood.RunnerClassName:
		return fmt.Sprintf("the move to RunnerClass %q, which changes %s,", now.RunnerClassName, fields)
	}
	return "the edit of " + fields
}
