package integration

import (
	"context"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

func unresolved(text string) harness.Condition {
	return harness.False(xpv2.TypeSynced, "").Saying(text)
}

func TestRunnerGroupReference(t *testing.T) {
	t.Parallel()
	h := groupTest{env.Test(t, harness.SiteOptions{})}
	g, set := h.group("ci"), h.ScaleSet("linux")
	set.Spec.ForProvider.RunnerGroupRef = &xpv2.NamespacedReference{Name: g.Name, Policy: &xpv2.Policy{Resolve: new(xpv2.ResolvePolicyAlways)}}
	once := h.ScaleSet("once")
	once.Spec.ForProvider.RunnerGroupRef = &xpv2.NamespacedReference{Name: g.Name}
	h.Create(set, once)
	h.WaitFor(set, unresolved("not found"))

	// Until the group is on GitHub, the set must not land in the default group.
	held := h.GitHub.Inject(githubsim.Fault{Calls: []githubsim.Call{githubsim.CallCreateGroup}, Effect: githubsim.Status(503)})
	h.Create(g)
	h.WaitFor(set, unresolved("is not on GitHub yet"))
	h.Must(harness.Equal(0, h.calls(githubsim.CallCreateSet)))
	held.Clear()
	h.WaitReady(set)
	h.waitSetIn("linux", "ci")
	h.RunJobs(1, "linux")
	h.WaitReady(once)

	h.Update(g, func() { g.Spec.ForProvider.Name = new("renamed") })
	for _, s := range []*v1alpha1.ScaleSet{set, once} {
		h.Eventually(s.Name+" to follow the rename", func(ctx context.Context) error {
			if err := h.Has(ctx, s, harness.True(xpv2.TypeReady), harness.True(xpv2.TypeSynced)); err != nil {
				return err
			}
			return harness.Equal([2]string{"renamed", "renamed"}, [2]string{s.Spec.ForProvider.RunnerGroup, s.Status.AtProvider.RunnerGroup})
		})
	}
	h.Must(harness.Equal(2, h.calls(githubsim.CallCreateSet)))
	h.Delete(once)

	// A group that is deleted alone keeps serving its set, and takes no other.
	h.Delete(g)
	h.WaitFor(g, harness.False(xpv2.TypeReady, v1alpha1.ReasonDraining))
	late := h.ScaleSet("late")
	late.Spec.ForProvider.RunnerGroupRef = &xpv2.NamespacedReference{Name: g.Name}
	h.Create(late)
	h.WaitFor(late, unresolved("is being deleted"))
	h.RunJobs(1, "linux")

	h.Update(set, func() { set.Spec.ForProvider.RunnerGroupRef, set.Spec.ForProvider.RunnerGroup = nil, "" })
	h.waitSetIn("linux", "Default")
	h.WaitGone(g)
	h.Must(h.hasGroups())
}

func TestRunnerGroupReferenceKeepsToTheTenantsRules(t *testing.T) {
	t.Parallel()
	h := groupTest{env.Test(t, harness.SiteOptions{})}
	h.share(v1alpha1.Limits{})
	g, neighbours := h.group("ci"), h.tenantGroup("theirs")
	neighbours.Namespace = h.NewNamespace("b")
	h.Create(g, neighbours)
	h.WaitReady(g)
	h.WaitReady(neighbours)

	byRef, bySelector, limited := h.ScaleSet("by-ref"), h.ScaleSet("by-selector"), h.ScaleSet("limited")
	byRef.Spec.ForProvider.RunnerGroupRef = &xpv2.NamespacedReference{Name: neighbours.Name, Namespace: neighbours.Namespace}
	bySelector.Spec.ForProvider.RunnerGroupSelector = &xpv2.NamespacedSelector{Namespace: neighbours.Namespace}
	limited.Spec.ProviderConfigReference, limited.Spec.ForProvider.RunnerGroupRef = h.ClusterConfigRef(), &xpv2.NamespacedReference{Name: g.Name}
	h.share(v1alpha1.Limits{RunnerGroups: []string{"theirs"}})
	h.Create(byRef, bySelector, limited)
	h.WaitFor(byRef, unresolved("runnerGroupRef.namespace names another namespace"))
	h.WaitFor(bySelector, unresolved("runnerGroupSelector.namespace names another namespace"))
	h.WaitFor(limited, harness.False(xpv2.TypeReady, v1alpha1.ReasonNotAllowed).Saying("limits.runnerGroups"))
	h.Must(harness.Equal(0, h.calls(githubsim.CallCreateSet)))
}

// The examples are applied together, and then deleted together with their config and Secret while jobs run.
func TestRunnerGroupExamples(t *testing.T) {
	t.Parallel()
	for _, propagation := range []metav1.DeletionPropagation{metav1.DeletePropagationBackground, metav1.DeletePropagationForeground} {
		t.Run(string(propagation), func(t *testing.T) {
			t.Parallel()
			h := groupTest{env.Test(t, harness.SiteOptions{})}
			h.Delete(h.ClusterProviderConfig())
			h.WaitGone(h.ClusterProviderConfig())
			objects := h.applyExamples("namespaced", "cluster-scoped", "config")
			for _, o := range objects[:4] {
				h.WaitReady(o)
			}
			deploy, gpu := h.Namespace+"-deploy", h.Namespace+"-gpu"
			h.waitSetIn(deploy, deploy)
			h.waitSetIn(gpu, "GPU runners")
			jobs := append(h.HoldJobs(1, deploy), h.HoldJobs(1, gpu)...)

			objects = append(objects, h.ClusterSecret())
			for _, o := range objects {
				h.Delete(o, client.PropagationPolicy(propagation))
			}
			for _, g := range []client.Object{objects[0], objects[2]} {
				h.WaitFor(g, harness.False(xpv2.TypeReady, v1alpha1.ReasonDraining))
			}
			h.WaitJobs(githubsim.JobRunning, jobs...)
			h.GitHub.FinishAll()
			h.WaitJobs(githubsim.JobFinished, jobs...)
			for _, o := range objects {
				h.WaitGone(o)
			}
			h.WaitNothingLeft()
			h.Must(h.hasGroups())
		})
	}
}

// applyExamples applies files of examples/runnergroup with the test's own names, server and Secret.
func (h groupTest) applyExamples(files ...string) []client.Object {
	own := strings.NewReplacer(
		"team-a", h.Namespace, "name: groups", "name: "+h.Namespace, ": gpu", ": "+h.Namespace+"-gpu",
		"name: github\n", "name: "+h.ClusterSecret().Name+"\n", "url: https://github.com/acme", "allowHTTP: true\n  url: "+h.URL())
	var applied []client.Object
	for _, file := range files {
		objects, err := cluster.Read("examples/runnergroup/" + file + ".yaml")
		h.Must(err)
		for _, o := range objects {
			text, err := yaml.Marshal(o)
			h.Must(err)
			h.Must(yaml.Unmarshal([]byte(own.Replace(string(text))), o))
			h.Create(o)
			applied = append(applied, o)
		}
	}
	return applied
}
