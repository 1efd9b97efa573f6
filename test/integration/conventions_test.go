package integration

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

func TestScaleSetThatVanishesIsRegisteredAgain(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	s := h.ScaleSet("linux")
	s.Spec.ForProvider.MinRunners = ptr.To[int32](1)
	// No poll comes during the test, so it is the listener that must notice.
	meta.AddAnnotations(s, map[string]string{meta.AnnotationKeyPollInterval: "1h"})
	h.Create(s)
	h.WaitReady(s)
	h.WaitRunnerPods(1)
	gone := onGitHub(h, s).ID
	h.GitHub.DeleteScaleSet(gone)

	h.RunJobs(2, "linux")
	h.WaitReady(s)
	remote, _ := h.GitHub.FindScaleSet(h.Scope, "linux")
	if remote.ID == gone {
		t.Fatal("the scale set has its old id")
	}
	h.Must(harness.Equal(strconv.Itoa(remote.ID), meta.GetExternalName(s)))
}

// Argo CD's Replace=true wipes what the provider wrote into the manifest.
func TestReplacedManifestRecovers(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	s := h.ScaleSet("linux")
	h.Create(s)
	h.WaitReady(s)
	before, refs := onGitHub(h, s), listed(s)
	h.Update(s, func() { s.Annotations, s.Finalizers, s.Spec.ResourceRefs = nil, nil, nil })
	h.WaitReady(s)
	h.Must(harness.Equal(
		[]any{strconv.Itoa(before.ID), before.SessionID, refs, 1},
		[]any{meta.GetExternalName(s), onGitHub(h, s).SessionID, listed(s), len(s.Finalizers)}))
}

func TestOrphanedScaleSetIsAdoptedAgain(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	s := h.ScaleSet("linux")
	s.Spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionObserve, xpv2.ManagementActionCreate, xpv2.ManagementActionUpdate}
	s.Spec.ForProvider.MinRunners = ptr.To[int32](1)
	h.Create(s)
	h.WaitReady(s)
	id, held := s.Status.AtProvider.ID, h.HoldJobs(1, "linux")

	// The RunnerSet outlives its ScaleSet until the job ends.
	h.Delete(s)
	h.WaitGone(s)
	h.WaitFor(&v1alpha1.RunnerSet{ObjectMeta: childMeta(h, s, "")}, harness.False(xpv2.TypeReady, v1alpha1.ReasonDraining))
	h.WaitRunnerPods(1)
	h.GitHub.FinishAll()
	h.WaitJobs(githubsim.JobFinished, held...)
	h.Eventually("nothing is left in the cluster", h.LeftInCluster)
	h.Must(harness.Equal([]int{1, 0, 0}, []int{h.GitHub.Ledger().Sets.Live, h.GitHub.Ledger().Sessions.Live, len(h.GitHub.Runners())}))

	s = h.ScaleSet("linux")
	h.Create(s)
	h.WaitReady(s)
	h.Must(harness.Equal([]any{id, v1alpha1.OwnershipAdopted}, []any{s.Status.AtProvider.ID, s.Status.AtProvider.Ownership}))
	h.RunJobs(1, "linux")
}

func TestPolicyWithoutUpdateStillRunsJobs(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	s := h.ScaleSet("linux")
	s.Spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionObserve, xpv2.ManagementActionCreate, xpv2.ManagementActionDelete}
	h.Create(s)
	h.WaitReady(s)
	h.Update(s, func() { s.Spec.ForProvider.Labels = []string{"x64"} })
	h.WaitReady(s)
	h.RunJobs(1, "linux")
	h.Must(harness.Equal([]string{"linux"}, onGitHub(h, s).Labels))
}

func TestPause(t *testing.T) {
	t.Parallel()
	for _, mode := range listenerModes {
		t.Run(string(mode), func(t *testing.T) {
			t.Parallel()
			h := env.Test(t, harness.SiteOptions{})
			s := h.ScaleSet("linux")
			s.Spec.ForProvider.Listener.Mode = mode
			h.Create(s)
			h.WaitReady(s)
			held := h.HoldJobs(1, "linux")

			h.Update(s, func() { meta.AddAnnotations(s, map[string]string{meta.AnnotationKeyReconciliationPaused: "true"}) })
			paused := harness.False(xpv2.TypeReady, v1alpha1.ReasonPaused)
			h.WaitFor(s, harness.False(xpv2.TypeSynced, xpv2.ReasonReconcilePaused), paused)
			h.WaitFor(&v1alpha1.Listener{ObjectMeta: childMeta(h, s, "")}, paused)
			h.WaitFor(&v1alpha1.RunnerSet{ObjectMeta: childMeta(h, s, "")}, paused)
			h.Eventually("the session is closed", func(context.Context) error { return harness.Equal("", onGitHub(h, s).SessionID) })

			queued := h.GitHub.Queue(githubsim.JobSpec{Scope: h.Scope, Labels: []string{"linux"}})
			h.GitHub.Finish(held[0])
			h.WaitJobs(githubsim.JobFinished, held...)
			h.Consistently(2*time.Second, "no runner is started or cleaned up", func(ctx context.Context) error {
				pods, err := h.RunnerPods(ctx)
				return errors.Join(err, harness.Equal([]int{1, 1}, []int{len(pods), h.GitHub.Ledger().Registrations.Made}))
			})

			h.Update(s, func() { meta.RemoveAnnotations(s, meta.AnnotationKeyReconciliationPaused) })
			h.WaitJobs(githubsim.JobFinished, queued)
			h.WaitReady(s)
			h.WaitRunnerPods(0)
		})
	}
}

func TestConfigInUseIsKept(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	own, shared := h.ScaleSet("own"), h.ClusterScaleSet("shared")
	h.Create(own, shared)
	h.WaitReady(own)
	h.WaitReady(shared)
	for _, want := range []struct {
		user      client.Object
		namespace string
		config    *xpv2.ProviderConfigReference
	}{{own, h.Namespace, h.ConfigRef()}, {shared, cluster.SystemNamespace, h.ClusterConfigRef()}} {
		usage := &v1alpha1.ProviderConfigUsage{ObjectMeta: metav1.ObjectMeta{Namespace: want.namespace, Name: string(want.user.GetUID())}}
		h.Get(usage)
		h.Must(harness.Equal(*want.config, usage.ProviderConfigReference))
	}

	pc, cpc := h.ProviderConfig(), h.ClusterProviderConfig()
	h.Eventually("both count their user", func(ctx context.Context) error {
		return errors.Join(h.Refresh(ctx, pc), h.Refresh(ctx, cpc), harness.Equal([]int64{1, 1}, []int64{pc.Status.Users, cpc.Status.Users}))
	})
	h.Delete(pc)
	h.Delete(cpc)
	h.WaitFor(pc, harness.True("Terminating"))
	h.WaitFor(cpc, harness.True("Terminating"))
	h.RunJobs(1, "shared")
	h.Delete(own, client.PropagationPolicy(metav1.DeletePropagationForeground))
	h.Delete(shared)
	h.WaitNothingLeft()
	h.WaitGone(pc)
	h.WaitGone(cpc)
}

func TestChildrenAreRepaired(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	s := h.ScaleSet("linux")
	s.Spec.ForProvider.Listener.Mode, s.Spec.ForProvider.MaxRunners = v1alpha1.ListenerDedicated, ptr.To[int32](3)
	s.Spec.WriteConnectionSecretToReference = &xpv2.LocalSecretReference{Name: "details"}
	h.Create(s)
	h.WaitReady(s)
	held := h.HoldJobs(1, "linux")

	var (
		listener   = &v1alpha1.Listener{ObjectMeta: childMeta(h, s, "")}
		runnerSet  = &v1alpha1.RunnerSet{ObjectMeta: childMeta(h, s, "")}
		role       = &rbacv1.Role{ObjectMeta: childMeta(h, s, "-listener")}
		binding    = &rbacv1.RoleBinding{ObjectMeta: childMeta(h, s, "-listener")}
		deployment = &appsv1.Deployment{ObjectMeta: childMeta(h, s, "-listener")}
		credential = &corev1.Secret{ObjectMeta: childMeta(h, s, "-listener")}
		account    = &corev1.ServiceAccount{ObjectMeta: childMeta(h, s, "-runner")}
		budget     = &policyv1.PodDisruptionBudget{ObjectMeta: childMeta(h, s, "-busy")}
		details    = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: "details"}}
	)
	edits := []struct {
		object client.Object
		edit   func()
		read   func() string
	}{
		{listener, func() { listener.Spec.MaxRunners = ptr.To[int32](0) }, func() string { return fmt.Sprint(*listener.Spec.MaxRunners) }},
		{runnerSet, func() { runnerSet.Spec.MinRunners = ptr.To[int32](2) }, func() string { return fmt.Sprint(runnerSet.Spec.MinRunners) }},
		{runnerSet, func() { runnerSet.OwnerReferences = runnerSet.OwnerReferences[:1] }, func() string { return fmt.Sprint(len(runnerSet.OwnerReferences)) }},
		{role, func() { role.Rules = role.Rules[:1] }, func() string { return fmt.Sprint(role.Rules) }},
		{binding, func() { binding.Subjects[0].Name = "default" }, func() string { return fmt.Sprint(binding.Subjects) }},
		{deployment, func() { deployment.Spec.Replicas = ptr.To[int32](0) }, func() string { return fmt.Sprint(*deployment.Spec.Replicas) }},
		{credential, func() { credential.Data["extra"] = []byte("x") }, func() string { return fmt.Sprint(len(credential.Data)) }},
		{account, func() { account.Labels = nil }, func() string { return fmt.Sprint(account.Labels) }},
		{budget, func() { budget.Spec.MinAvailable.IntVal = 0 }, func() string { return budget.Spec.MinAvailable.String() }},
		{details, func() { details.Data["runsOn"] = []byte("x") }, func() string { return string(details.Data["runsOn"]) }},
	}
	for _, e := range edits {
		h.Get(e.object)
		want := e.read()
		h.Update(e.object, e.edit)
		h.Eventually(fmt.Sprintf("the edit of %T is undone", e.object), func(ctx context.Context) error {
			return errors.Join(h.Refresh(ctx, e.object), harness.Equal(want, e.read()))
		})
	}
	h.Must(harness.Equal(1, h.GitHub.Ledger().Registrations.Made))

	for _, o := range []client.Object{details, budget, account, credential, deployment, binding, role, runnerSet, listener} {
		h.Get(o)
		uid := o.GetUID()
		h.Delete(o, client.PropagationPolicy(metav1.DeletePropagationForeground))
		h.Eventually(fmt.Sprintf("%T is made again", o), func(ctx context.Context) error {
			return errors.Join(h.Refresh(ctx, o), harness.Equal(false, o.GetUID() == uid))
		})
	}
	h.RunJobs(1, "linux")
	h.Eventually("the busy runner has the new RunnerSet as its owner", func(ctx context.Context) error { return checkOwnership(ctx, h, s, listed(s)) })
	h.GitHub.FinishAll()
	h.WaitJobs(githubsim.JobFinished, held...)
}

func TestListenerMovesAndChangesMode(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	s := h.ClusterScaleSet("linux")
	h.Create(s)
	h.WaitReady(s)
	held := h.HoldJobs(1, "linux")
	for _, step := range []struct {
		mode      v1alpha1.ListenerMode
		namespace string
	}{{v1alpha1.ListenerDedicated, ""}, {v1alpha1.ListenerDedicated, h.NewNamespace("listeners")}, {v1alpha1.ListenerEmbedded, h.Namespace + "-listeners"}} {
		opened := h.GitHub.Ledger().Sessions.Opened
		h.Update(s, func() {
			s.Spec.ForProvider.Listener.Mode, s.Spec.ForProvider.Listener.Namespace = step.mode, step.namespace
		})
		h.Eventually("a new listener has the session", func(context.Context) error { return atLeast(opened+1, h.GitHub.Ledger().Sessions.Opened) })
		h.WaitReady(s)
		h.RunJobs(1, "linux")
		h.Eventually("only the listed children exist", func(ctx context.Context) error { return checkOwnership(ctx, h, s, listed(s)) })
	}
	h.WaitGone(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace + "-listeners", Name: string(view.Of(s).Base()) + "-listener"}})
	h.GitHub.FinishAll()
	h.WaitJobs(githubsim.JobFinished, held...)
}
