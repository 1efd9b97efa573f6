package providerconfig

import (
	"cmp"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	cluster "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// configFaults are the faults on GitHub whose cure lies in a config or its Secrets.
var configFaults = []xpv2.ConditionReason{
	v1alpha1.ReasonCredentialsRejected,
	v1alpha1.ReasonAccessBlocked,
	v1alpha1.ReasonGitHubUnreachable,
}

// An outcome is what one resource's last call to GitHub says of its config. The zero outcome says nothing.
type outcome struct {
	accepted bool
	refusal  fault.Error
}

// outcomeOf reads a resource's status, so that a config costs no call to GitHub of its own.
func outcomeOf(user resource.Managed) outcome {
	c := user.GetCondition(xpv2.TypeReady)
	switch user.(type) {
	case *v1alpha1.ScaleSet, *cluster.ScaleSet:
		s := view.Of(user)
		if s.Spec.URL != "" && s.Observed.ID == 0 {
			return outcome{} // The URL may be misspelt, and one tenant's mistake is not the config's.
		}
		// A listener is refused before the ScaleSet's next poll is.
		if !slices.Contains(configFaults, c.Reason) {
			c = user.GetCondition(v1alpha1.TypeGitHubSynced)
		}
	}
	switch {
	case c.ObservedGeneration != user.GetGeneration():
		return outcome{} // The resource may have used another config then.
	case slices.Contains(configFaults, c.Reason):
		return outcome{refusal: fault.Error{Reason: c.Reason, Message: c.Message}}
	}
	return outcome{accepted: c.Status == corev1.ConditionTrue}
}

// readiness returns a config's Ready condition. unusable is why the config or its Secrets cannot be read, if so.
//
// A config that nothing has tried is Ready, since Flux and Argo CD would otherwise wait for its first user.
// The message holds no count and no name, so that many resources with one fault cause few writes.
func readiness(unusable error, outcomes []outcome) xpv2.Condition {
	if unusable != nil {
		return fault.Condition(xpv2.TypeReady, unusable)
	}
	accepted := slices.Contains(outcomes, outcome{accepted: true})
	refusal := firstRefusal(outcomes)
	switch {
	case refusal != nil && accepted:
		return xpv2.Available().WithMessage("some resources reach GitHub with this config, but not all: " + refusal.Message)
	case refusal != nil:
		return fault.Condition(xpv2.TypeReady, refusal)
	case accepted:
		return xpv2.Available().WithMessage(v1alpha1.MessageCredentialAccepted)
	}
	return xpv2.Available().WithMessage("the credential is well formed; no resource has tried it on GitHub")
}

// firstRefusal does not depend on the order of the outcomes, which is a map's.
func firstRefusal(outcomes []outcome) *fault.Error {
	refused := slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return o.refusal.Reason == "" })
	if len(refused) == 0 {
		return nil
	}
	first := slices.MinFunc(refused, func(a, b outcome) int {
		return cmp.Or(cmp.Compare(a.refusal.Reason, b.refusal.Reason), cmp.Compare(a.refusal.Message, b.refusal.Message))
	})
	return &first.refusal
}
