package desired

import (
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/podspec"
	"github.com/provider-gha/provider-gha/internal/scaleset/trust"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// After an edit the RunnerSet holds two templates, until a runner of the new one has connected. The ScaleSet's status
// has the digest of the last good one. So that template is found again after a crash between the two writes, and one
// that someone else has put into the RunnerSet is never taken for it.

// KeepLastGood gives the wanted RunnerSet the last good template of the existing one, which may be nil, if the
// wanted template is to be tried first.
func (c *Children) KeepLastGood(existing *v1alpha1.RunnerSet) {
	s := c.in.Set
	if c.RunnerSet == nil || existing == nil {
		return
	}
	outcome := Trial(s, existing)
	if outcome.State == v1alpha1.RolloutSucceeded {
		c.Profile.verifiedClassRevision = s.Observed.RunnerClassRevision
	}
	good := lastGood(s, existing, outcome.State)
	if good == nil || good.Template.Hash == c.Profile.template.Hash || !c.mayFallBackTo(good) {
		return
	}
	template, found := findTemplate(existing, good.Template.Digest)
	if !found {
		return
	}

	c.Profile.rollout = c.describeTrial(good, outcome.State)
	held := c.Profile.rollout.State == v1alpha1.RolloutHeld
	c.RunnerSet.Spec.Rollout = &v1alpha1.RunnerSetRollout{LastGoodTemplate: template, Held: held}
}

// describeTrial returns the ScaleSet's record of a trial, given what the RunnerSet last reported.
func (c *Children) describeTrial(good *v1alpha1.LastGood, reported v1alpha1.RolloutState) *v1alpha1.ScaleSetRollout {
	s, p := c.in.Set, c.Profile
	ofClass := p.class != "" && p.class == good.RunnerClassName && p.classRevision != good.RunnerClassRevision &&
		p.template.Settings == good.Template.Settings
	trial := &v1alpha1.ScaleSetRollout{State: v1alpha1.RolloutVerifying, OfClass: ofClass, LastGood: *good}
	sameTrial := s.Observed.Template.Hash == p.template.Hash
	switch {
	case ofClass && !isTurnOf(s, c.in.Class.Status, p.classRevision):
		trial.State = v1alpha1.RolloutHeld
	case sameTrial && (reported == v1alpha1.RolloutFailed || reported == v1alpha1.RolloutWaiting):
		trial.State = reported
	}
	return trial
}

// Trial returns what a RunnerSet says of the template that s last gave it. It is the zero value if there is no word.
func Trial(s *view.ScaleSet, rs *v1alpha1.RunnerSet) v1alpha1.RunnerSetRolloutStatus {
	if s.Observed.Rollout == nil || rs == nil || rs.Status.Rollout == nil {
		return v1alpha1.RunnerSetRolloutStatus{}
	}
	template, found := findTemplate(rs, s.Observed.Template.Digest)
	if !found || podspec.Hash(template) != rs.Status.Rollout.TemplateHash {
		return v1alpha1.RunnerSetRolloutStatus{}
	}
	return *rs.Status.Rollout
}

// lastGood describes the template on which jobs start now. It returns nil if that is known not to work.
// A set's first template counts as good, since a set at zero runners may never have tried it.
func lastGood(s *view.ScaleSet, rs *v1alpha1.RunnerSet, outcome v1alpha1.RolloutState) *v1alpha1.LastGood {
	seen := s.Observed
	if seen.Rollout != nil && !outcome.Ended() {
		return &seen.Rollout.LastGood
	}
	// One stuck pod also makes a set not Ready. A template with a runner that runs is better than an untried one.
	noneRuns := rs.Status.Idle+rs.Status.Busy <= rs.Status.Outdated
	if seen.Rollout == nil && noneRuns && fault.OfRunnerPod(rs.Status.GetCondition(xpv2.TypeReady).Reason) {
		return nil
	}
	record := seen.Template
	// Earlier releases recorded no template.
	if record.Digest == "" && trust.RunnerSet(s, rs) {
		record = v1alpha1.TemplateRecord{Hash: podspec.Hash(rs.Spec.Template), Digest: trust.TemplateDigest(rs.Spec.Template)}
	}
	return &v1alpha1.LastGood{
		Template: record, RunnerClassName: seen.RunnerClassName, RunnerClassRevision: seen.RunnerClassRevision,
		ContainerMode: seen.ContainerMode, PodSecurity: seen.PodSecurity, Runner: seen.Runner,
	}
}

// mayFallBackTo reports whether jobs may start on an earlier template. The config's limits are not asked here but
// with each loan of the credential, since they must also bind a set whose spec is refused.
func (c *Children) mayFallBackTo(good *v1alpha1.LastGood) bool {
	immediate := c.in.Set.Spec.Rollout.IsImmediate() || c.in.Class != nil && c.in.Class.Spec.Rollout.IsImmediate()
	enforced := podspec.Security{Namespace: c.in.Namespace}.Level()
	refusedByNamespace := enforced == v1alpha1.PodSecurityRestricted && good.PodSecurity != enforced
	return !immediate && !refusedByNamespace
}

func findTemplate(rs *v1alpha1.RunnerSet, digest string) (template runtime.RawExtension, found bool) {
	if r := rs.Spec.Rollout; r != nil && trust.TemplateDigest(r.LastGoodTemplate) == digest {
		return *r.LastGoodTemplate.DeepCopy(), true
	}
	return *rs.Spec.Template.DeepCopy(), trust.TemplateDigest(rs.Spec.Template) == digest
}

// isTurnOf reports whether s may try this revision of its class: it is among the first, or one of those has succeeded.
func isTurnOf(s *view.ScaleSet, class v1alpha1.RunnerClassStatus, revision string) bool {
	first := class.Rollout
	return class.VerifiedRevision == revision || first != nil && first.Revision == revision && slices.Contains(first.Sets, s.Ref())
}
