package desired

import (
	"cmp"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/podspec"
	"github.com/provider-gha/provider-gha/internal/scaleset/class"
	"github.com/provider-gha/provider-gha/internal/scaleset/trust"
)

// A Profile is what a set's runners are made from. It goes into the ScaleSet's status once the RunnerSet has it.
type Profile struct {
	class, classRevision string
	mode                 v1alpha1.ContainerModeType
	podSecurity          v1alpha1.PodSecurityLevel
	summary              v1alpha1.RunnerSummary
	template             v1alpha1.TemplateRecord
	// rollout is nil unless the template is on trial.
	rollout *v1alpha1.ScaleSetRollout
	// verifiedClassRevision is that of the latest roll-out that succeeded.
	verifiedClassRevision string
}

// Record writes the profile into a ScaleSet's status, given the template as the RunnerSet has stored it.
func (p Profile) Record(to *v1alpha1.ScaleSetObservation, stored runtime.RawExtension) {
	to.RunnerClassName, to.RunnerClassRevision = p.class, p.classRevision
	to.ContainerMode, to.PodSecurity, to.Runner = p.mode, p.podSecurity, &p.summary
	to.Template, to.Rollout = p.template, p.rollout
	to.Template.Digest = trust.TemplateDigest(stored)
	to.VerifiedClassRevision = cmp.Or(p.verifiedClassRevision, to.VerifiedClassRevision)
}

func (b builder) profile(runner podspec.Rendered, listener *v1alpha1.Listener) Profile {
	p := Profile{mode: cmp.Or(b.mode.Type, v1alpha1.ContainerModeNone), podSecurity: b.security().Level()}
	p.template.Hash = podspec.Hash(runtime.RawExtension{Raw: runner.JSON})
	spec := b.Set.Spec
	p.template.Settings = class.RevisionOf(spec.Template, spec.ContainerMode, spec.PodSecurity, spec.Cache)
	var inherited podspec.Pods
	if b.Class != nil {
		p.class, p.classRevision, inherited = b.Class.Name, class.Revision(b.Class.RunnerClass), b.Class.pods
	}
	own := podspec.Pods{Settings: b.ownSettings(), Listener: listener.Spec.Template, Runner: runner.Known.Spec, Mode: b.mode}
	p.summary = podspec.Summarise(inherited, own)
	p.summary.Unprivileged = b.unprivileged
	b.summariseCache(&p.summary)
	return p
}
