//go:build kueue

// Package kueue runs examples/kueue with the real Kueue, Crossplane and provider. GitHub and the node are stand-ins.
package kueue

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

const capacityType = "karpenter.sh/capacity-type"

// A team has one of the example's claims.
type team struct {
	*harness.Test
	claim *unstructured.Unstructured
}

// A placement counts a team's pods: those that run by the flavor that Kueue gave them, and those behind its gate.
type placement struct{ Spot, OnDemand, Gated int }

func (m team) queue(n int) []githubsim.JobID {
	return m.GitHub.QueueN(n, githubsim.JobSpec{Scope: m.Scope, Labels: []string{m.claim.GetName()}, Hold: true})
}

func (m team) pods(ctx context.Context) ([]corev1.Pod, error) {
	var list corev1.PodList
	err := m.Client.List(ctx, &list, client.InNamespace(m.claim.GetNamespace()))
	return list.Items, err
}

// waitPlaced waits until the team has these pods and no others, and each that runs has a job.
func (m team) waitPlaced(want placement) {
	m.Eventually("the pods of "+m.claim.GetName(), func(ctx context.Context) error {
		pods, err := m.pods(ctx)
		var got placement
		for _, p := range pods {
			busy := p.Labels[v1alpha1.LabelBusy] == "true" && p.Status.Phase == corev1.PodRunning
			switch {
			case len(p.Spec.SchedulingGates) > 0:
				got.Gated++
			case busy && p.Spec.NodeSelector[capacityType] == "spot":
				got.Spot++
			case busy && p.Spec.NodeSelector[capacityType] == "on-demand":
				got.OnDemand++
			default:
				err = errors.Join(err, errors.New(p.Name+" is starting or ending"))
			}
		}
		return errors.Join(err, harness.Equal(want, got))
	})
}

// waitReason waits until the claim is Ready, with this reason and a message that has the text.
func (m team) waitReason(reason xpv2.ConditionReason, text string) {
	m.Eventually("the reason of "+m.claim.GetName(), func(ctx context.Context) error {
		err := m.Has(ctx, m.claim, harness.True(xpv2.TypeReady))
		got, _, _ := unstructured.NestedString(m.claim.Object, "status", "reason")
		message, _, _ := unstructured.NestedString(m.claim.Object, "status", "message")
		return errors.Join(err, harness.Equal(string(reason), got), harness.Equal(true, strings.Contains(message, text)))
	})
}

func TestTwoTeamsShareABudget(t *testing.T) {
	ctx := t.Context()
	env := harness.New(t, harness.Options{Crossplane: true, Provider: cluster.ProviderOptions{Debug: true}})
	h := env.Test(t, harness.SiteOptions{})
	kueue := startKueue(ctx, h)
	config := h.ClusterProviderConfig()
	config.Name = "default"
	h.Create(config)
	h.Must(errors.Join(h.AddNamespace(ctx, "team-a"), h.AddNamespace(ctx, "team-b")))

	queues, err := cluster.Read("examples/kueue/queues.yaml")
	h.Must(err)
	h.Must(kueue.Await(ctx, func(ctx context.Context) error { return h.Apply(ctx, queues...) }))
	claims, err := cluster.Read("examples/kueue/claims.yaml")
	h.Must(err)
	h.Must(h.Apply(ctx, claims...))
	a, b := team{h, claims[0]}, team{h, claims[1]}
	a.waitReason(xpv2.ReasonAvailable, "")
	b.waitReason(xpv2.ReasonAvailable, "")

	t.Log("team-a uses its two spot cores, and borrows team-b's")
	onSpot := a.queue(4)
	a.waitPlaced(placement{Spot: 4})

	t.Log("With spot used up, its next jobs run on demand, and the rest wait")
	rest := a.queue(4)
	a.waitPlaced(placement{Spot: 4, OnDemand: 2, Gated: 2})
	a.waitReason(v1alpha1.ReasonSchedulingGated, "kueue.x-k8s.io/admission")

	t.Log("team-b waits for what it lent, and stays Ready")
	ofB := b.queue(2)
	b.waitPlaced(placement{Gated: 2})
	b.waitReason(v1alpha1.ReasonSchedulingGated, "kueue.x-k8s.io/admission")

	t.Log("A restart of the provider costs no pod its place")
	h.Must(env.Provider.Stop())
	h.Must(env.Provider.Start(ctx))

	t.Log("As team-a's jobs end, the cores go back to team-b, although team-a's pods have waited longer")
	for i := 1; i <= 2; i++ {
		h.GitHub.Finish(onSpot[i-1])
		b.waitPlaced(placement{Spot: i, Gated: 2 - i})
		a.waitPlaced(placement{Spot: 4 - i, OnDemand: 2, Gated: 2})
	}
	h.WaitJobs(githubsim.JobRunning, ofB...)
	b.waitReason(xpv2.ReasonAvailable, "")

	t.Log("Every job finishes, on one registration each")
	jobs := slices.Concat(onSpot, rest, ofB)
	h.GitHub.FinishAll()
	h.WaitJobs(githubsim.JobFinished, jobs...)
	a.waitPlaced(placement{})
	b.waitPlaced(placement{})
	ledger := h.GitHub.Ledger()
	h.Must(harness.Equal(0, ledger.Jobs.Killed))
	h.Must(harness.Equal(githubsim.RegistrationCounts{Made: len(jobs)}, ledger.Registrations))
}
