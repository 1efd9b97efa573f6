package runnerset

import (
	"errors"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

// While the spec has a last good template, jobs start on that and the fleet tries the new one. The outcome counts
// once it is in the status, so that a restart comes to the same choice. The ScaleSet then drops the last good one.

// A rollout is the choice between a spec's templates.
type rollout struct {
	// serving is the template on which jobs start, and candidate the one on trial, if any.
	serving, candidate *podspec.Template
	// ended is the outcome of a trial that is over, while the spec still has both templates.
	ended *v1alpha1.RunnerSetRolloutStatus
}

// chooseTemplates takes the spec, which may be nil during a drain, the stored status, and whether the last good
// template is forbidden.
func chooseTemplates(spec *Spec, stored *v1alpha1.RunnerSetStatus, lastGoodForbidden bool) rollout {
	if spec == nil {
		return rollout{}
	}
	if spec.LastGood == nil {
		return rollout{serving: spec.Pods}
	}
	forced := func(why string) rollout {
		return rollout{serving: spec.Pods, ended: &v1alpha1.RunnerSetRolloutStatus{
			TemplateHash: spec.Pods.Hash, State: v1alpha1.RolloutForced, Message: why,
		}}
	}
	switch before := stored.Rollout; {
	case before != nil && before.TemplateHash == spec.Pods.Hash && before.State.Ended():
		return rollout{serving: spec.Pods, ended: before}
	case spec.LastGood.Hash == spec.Pods.Hash:
		return forced("a webhook makes the new template the same as the last good one, so there is nothing to try")
	case lastGoodForbidden:
		return forced("the config's limits or the class forbid the last good template, so the new one is used untried")
	case gitHubRefuses(spec.LastGood, stored):
		return forced("GitHub refuses the runner version of the last good template, so the new one is used untried")
	}
	return rollout{serving: spec.LastGood, candidate: spec.Pods}
}

// gitHubRefuses reports whether GitHub no longer accepts the runner of the template on which jobs start.
func gitHubRefuses(serving *podspec.Template, stored *v1alpha1.RunnerSetStatus) bool {
	expired := stored.GetCondition(v1alpha1.TypeRunnerVersionExpiring).Reason == v1alpha1.ReasonRunnerVersionExpired
	if expired && stored.RunnerVersion != nil && stored.RunnerVersion.Image == serving.RunnerImage() {
		return true
	}
	return stored.GetCondition(xpv2.TypeReady).Reason == v1alpha1.ReasonRunnerVersionRejected
}

// status returns what the status should say, given the fleet's word on the trial and the stored one.
func (r rollout) status(planned, stored *v1alpha1.RunnerSetRolloutStatus) *v1alpha1.RunnerSetRolloutStatus {
	if planned == nil {
		return r.ended
	}
	failedBefore := stored != nil && stored.TemplateHash == planned.TemplateHash && stored.State == v1alpha1.RolloutFailed
	undecided := planned.State == v1alpha1.RolloutVerifying || planned.State == v1alpha1.RolloutWaiting
	if failedBefore && undecided {
		return stored // A restart makes the fleet forget the failure, and does not cure it.
	}
	return planned
}

// announceRollout records an event and a log line when a trial comes to a result.
func (c *reconcileState) announceRollout(before, after *v1alpha1.RunnerSetRolloutStatus) {
	if after == nil || before != nil && before.TemplateHash == after.TemplateHash && before.State == after.State {
		return
	}
	c.set.log.Info("The roll-out of a template has changed its state",
		"template", after.TemplateHash, "state", after.State, "reason", after.Reason)
	switch after.State {
	case v1alpha1.RolloutFailed:
		c.Recorder.Event(c.rs, event.Warning(event.Reason(v1alpha1.ReasonRolloutFailed), errors.New(after.Message)))
	case v1alpha1.RolloutForced:
		c.Recorder.Event(c.rs, event.Warning("RolloutForced", errors.New(after.Message)))
	case v1alpha1.RolloutSucceeded:
		c.Recorder.Event(c.rs, event.Normal("RolloutSucceeded", "a runner of the new template has connected"))
	}
}
