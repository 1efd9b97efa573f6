package fleet

import (
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

var (
	errPodUntried = fault.New(v1alpha1.ReasonStarting, "the API server has yet to accept a runner's pod")
	errNoneRuns   = fault.New(v1alpha1.ReasonStarting, "waiting for the first runner of this spec to start")
	errVerifying  = fault.New(v1alpha1.ReasonStarting,
		"jobs start on the last good template until a runner of the new one has connected")
)

// unproven returns why the present template is not known to work, or nil. A running runner proves it.
// If the set needs no runner, it is enough that the API server accepts the pod. So it is while the first runner
// waits for a quota, a gate or, if paced is true, the registration budget: any of these may take hours.
func (p *planner) unproven(paced bool) error {
	if p.in.Hold || p.in.Drain || p.in.Bounds.Max == 0 {
		return nil
	}
	if trial := p.trialStatus(); trial != nil {
		return unprovenCandidate(trial.State)
	}
	return p.unprovenTemplate(paced)
}

func (p *planner) unprovenTemplate(paced bool) error {
	expected := p.allowance.runners > 0 || p.booting.failures > 0
	delayed := paced || p.waiting() != nil
	for _, r := range p.runners {
		if p.current(r) && r.running(p.now) {
			return nil
		}
		// A runner without a job is starting, or is of an earlier template and about to be replaced.
		expected = expected || r.holdsSlot(p.now) && !r.job.taken
	}
	switch {
	case p.admission.hash != p.in.TemplateHash || !p.in.Listening:
		return errPodUntried
	case expected && !delayed:
		return errNoneRuns
	}
	return nil
}

// unprovenCandidate is nil for a trial that waits, which may take hours, and for one that has failed, which
// the ScaleSet reports.
func unprovenCandidate(state v1alpha1.RolloutState) error {
	if state == v1alpha1.RolloutVerifying || state == v1alpha1.RolloutSucceeded {
		return errVerifying
	}
	return nil
}
