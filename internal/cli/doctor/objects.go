package doctor

import (
	"fmt"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/cli/output"
)

// credentialFaults are the reasons of a config that belong to the check of credentials.
var credentialFaults = []xpv2.ConditionReason{
	v1alpha1.ReasonSecretNotFound, v1alpha1.ReasonInvalidCredentials,
	v1alpha1.ReasonCredentialsRejected, v1alpha1.ReasonAccessBlocked,
}

func title(kind string, o metav1.Object) string {
	return kind + " " + strings.TrimPrefix(o.GetNamespace()+"/"+o.GetName(), "/")
}

// problem words a reason that an object reports.
func problem(object string, reason xpv2.ConditionReason, message string) Result {
	return advised(object, reason, message, inventory.Advise(reason))
}

func advised(object string, reason xpv2.ConditionReason, message string, advice inventory.Advice) Result {
	r := Result{Verdict: Fault, Summary: fmt.Sprintf("%s: %s. %s", object, reason, advice.Cause), Detail: message, Fix: advice.Fix}
	if advice.Normal {
		r.Verdict = Warning
	}
	return r
}

// unready returns nothing if the condition is true.
func unready(object string, c xpv2.Condition) []Result {
	switch {
	case c.Status == corev1.ConditionTrue:
		return nil
	case c.Reason == "" || c.Reason == inventory.ReasonPending:
		return []Result{{
			Verdict: Fault, Summary: "The provider has not looked at " + object + ".", Fix: "If this lasts, see the provider's log.",
		}}
	}
	return []Result{problem(object, c.Reason, c.Message)}
}

// configs returns both kinds. The cluster's has every field of the other that is checked.
func (f facts) configs() []*v1alpha1.ClusterProviderConfig {
	return slices.Concat(
		inventory.Decode[v1alpha1.ClusterProviderConfig](f.Snapshot, inventory.ClusterConfigs),
		inventory.Decode[v1alpha1.ClusterProviderConfig](f.Snapshot, inventory.Configs))
}

func (f facts) checkConfigs() []Result {
	configs := f.configs()
	var results []Result
	for _, c := range configs {
		ready := c.Status.GetCondition(xpv2.TypeReady)
		if !slices.Contains(credentialFaults, ready.Reason) {
			results = append(results, unready(title(c.Kind, c), ready)...)
		}
		results = append(results, f.checkDefaultClass(c)...)
	}
	switch {
	case !f.Sees(inventory.ClusterConfigs, ""):
		return append(results, unseen("ClusterProviderConfigs")...)
	case len(configs) == 0:
		return []Result{{
			Verdict: Fault, Summary: "There is no provider config.",
			Fix: "Create the ClusterProviderConfig named default, as docs/install.md says.",
		}}
	}
	return orPassed(results, "No fault in %s.", output.Count(len(configs), "provider config"))
}

func (f facts) checkDefaultClass(c *v1alpha1.ClusterProviderConfig) []Result {
	name, allowed := c.Spec.DefaultRunnerClassName, c.Spec.Limits.RunnerClasses
	exists := slices.ContainsFunc(f.classes(), func(class *v1alpha1.RunnerClass) bool { return class.Name == name })
	start := fmt.Sprintf("The default class %s of %s ", name, title(c.Kind, c))
	switch {
	case name == "":
	case !exists && f.Sees(inventory.Classes, ""):
		return []Result{{Verdict: Fault, Summary: start + "does not exist.", Fix: "Create it, or correct defaultRunnerClassName."}}
	case len(allowed) > 0 && !slices.Contains(allowed, name):
		return []Result{{Verdict: Fault, Summary: start + "is outside its limits.", Fix: "Add it to limits.runnerClasses."}}
	}
	return nil
}

// checkCredentials goes by what the provider has found, so that no Secret is read and none leaves the cluster.
func (f facts) checkCredentials() []Result {
	var results []Result
	accepted := 0
	for _, c := range f.configs() {
		ready := c.Status.GetCondition(xpv2.TypeReady)
		name := title(c.Kind, c)
		switch {
		case slices.Contains(credentialFaults, ready.Reason):
			results = append(results, problem(name, ready.Reason, ready.Message))
		case ready.Status != corev1.ConditionTrue:
			results = append(results, Result{Verdict: Unknown, Summary: name + " is not ready, so its credential is untried."})
		case ready.Message == v1alpha1.MessageCredentialAccepted:
			accepted++
		default:
			results = append(results, Result{
				Verdict: Warning, Summary: "The credential of " + name + " is untried, or does not work for every set.",
				Detail: ready.Message, Fix: "kubectl gha check tries a credential.",
			})
		}
	}
	if !f.Sees(inventory.ClusterConfigs, "") {
		return append(results, unseen("shared credentials. A set that one fails says so")...)
	}
	if accepted > 0 {
		results = append(passed("GitHub accepts the credential of %s.", output.Count(accepted, "provider config")), results...)
	}
	return results
}

func (f facts) classes() []*v1alpha1.RunnerClass {
	return inventory.Decode[v1alpha1.RunnerClass](f.Snapshot, inventory.Classes)
}

func (f facts) checkClasses() []Result {
	if !f.Sees(inventory.Classes, "") {
		return unseen("RunnerClasses")
	}
	classes := f.classes()
	var results []Result
	for _, class := range classes {
		name, status := title("RunnerClass", class), class.Status
		ready := status.GetCondition(xpv2.TypeReady)
		switch {
		case class.DeletionTimestamp != nil:
			results = append(results, Result{
				Verdict: Warning, Summary: fmt.Sprintf("%s is deleted, and stays for %s.", name, output.Count(status.Sets, "set")),
				Fix: "Move those sets to another class.",
			})
		case ready.Status != corev1.ConditionTrue:
			results = append(results, unready(name, ready)...)
		case status.UpdatedSets < status.Sets:
			results = append(results, Result{
				Verdict: Warning, Summary: fmt.Sprintf("The last edit of %s has reached %d of %d sets.", name, status.UpdatedSets, status.Sets),
				Detail: ready.Message, Fix: "If this lasts, kubectl gha status -A shows the sets on which it failed.",
			})
		}
	}
	return orPassed(results, "No fault in %s.", output.Count(len(classes), "runner class"))
}

// checkGroups says nothing in a cluster without RunnerGroups. Both scopes have the same conditions.
func (f facts) checkGroups() []Result {
	groups := slices.Concat(
		inventory.Decode[v1alpha1.RunnerGroup](f.Snapshot, inventory.ClusterGroups),
		inventory.Decode[v1alpha1.RunnerGroup](f.Snapshot, inventory.Groups))
	if len(groups) == 0 {
		return nil
	}
	var results []Result
	for _, g := range groups {
		c := g.GetCondition(xpv2.TypeReady)
		synced := g.GetCondition(xpv2.TypeSynced)
		if c.Status == corev1.ConditionTrue && synced.Reason == xpv2.ReasonReconcileError {
			c = synced
		}
		results = append(results, unready(title("RunnerGroup", g), c)...)
	}
	return orPassed(results, "No fault in %s.", output.Count(len(groups), "RunnerGroup"))
}

// checkSets leaves out sets that are merely full.
func (f facts) checkSets() []Result {
	sets := f.Sets()
	var results []Result
	for _, set := range sets {
		for _, p := range set.Problems {
			if p.Reason != v1alpha1.ReasonFull {
				results = append(results, advised("Set "+set.String(), p.Reason, p.Message, set.AdviceFor(p)))
			}
		}
	}
	return orPassed(results, "No fault in %s.", output.Count(len(sets), "set"))
}
