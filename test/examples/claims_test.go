package examples_test

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1alpha1 "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

const claimKind, compositeKind = "RunnerScaleSetClaim", "RunnerScaleSet"

// A subject is a claim or composite named linux.
type subject struct {
	*harness.Test
	*unstructured.Unstructured

	// manifest is the object as it was written.
	manifest *unstructured.Unstructured
	// credential and listenerNamespace differ between the kinds.
	credential        *corev1.Secret
	listenerNamespace string
}

// forBothKinds creates a subject of each kind, with the given lines in its spec.
func forBothKinds(t *testing.T, spec string, test func(t *testing.T, s subject)) {
	t.Parallel()
	for _, kind := range []string{claimKind, compositeKind} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			h := env.Test(t, harness.SiteOptions{})
			s, configKind := subject{Test: h, credential: h.ClusterSecret(), listenerNamespace: cluster.SystemNamespace}, ""
			if kind == compositeKind {
				s.credential, s.listenerNamespace, configKind = h.Secret(), h.Namespace, ", kind: ProviderConfig"
			}
			objects, err := cluster.Parse(fmt.Sprintf(`{apiVersion: platform.gha.crossplane.io/v1alpha1, kind: %s,
				metadata: {name: linux, namespace: %[2]s}, spec: {providerConfigRef: {name: %[2]s%s}, %s}}`, kind, h.Namespace, configKind, spec))
			h.Must(err)
			s.manifest, s.Unstructured = objects[0], objects[0].DeepCopy()
			h.Create(s.Unstructured)
			test(t, s)
		})
	}
}

// waitDetails waits until the Secret holds exactly these keys, and returns its values.
func (s subject) waitDetails(keys string) map[string]string {
	details := map[string]string{}
	s.Eventually("the connection details", func(ctx context.Context) error {
		secret := &corev1.Secret{}
		if err := s.Client.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: "details"}, secret); err != nil {
			return err
		}
		for key, value := range secret.Data {
			details[key] = string(value)
		}
		return harness.Equal(sets.New(strings.Fields(keys)...), sets.KeySet(secret.Data))
	})
	return details
}

func TestJobsRunAndDetailsArrive(t *testing.T) {
	const spec = `labels: [x64], image: "example.com/runner:1", listener: {mode: Dedicated},
		containerMode: {type: KubernetesNoVolume}, writeConnectionSecretToRef: {name: details}`
	forBothKinds(t, spec, func(t *testing.T, s subject) {
		s.WaitReady(s.Unstructured)
		jobs := s.HoldJobs(2, "x64")
		pod := s.WaitRunnerPods(2)[0]
		set, _ := s.GitHub.FindScaleSet(s.Scope, "linux")

		details := s.waitDetails(`scaleSetId runsOn labels url runnerGroup runnerSet runnerNamespace runnerServiceAccount runnerRole
			listener listenerNamespace listenerServiceAccount listenerRole`)
		for key, want := range map[string]string{
			"scaleSetId": strconv.Itoa(set.ID), "runsOn": "linux", "labels": strings.Join(set.Labels, ","), "url": s.URL(),
			"runnerGroup": set.Group, "runnerSet": pod.Labels[v1alpha1.LabelRunnerSet], "runnerNamespace": pod.Namespace,
			"runnerServiceAccount": pod.Spec.ServiceAccountName, "listenerNamespace": s.listenerNamespace,
		} {
			if details[key] != want {
				t.Errorf("%s is %q, want %q", key, details[key], want)
			}
		}
		s.Must(s.Client.Get(t.Context(), client.ObjectKey{Namespace: s.Namespace, Name: details["runnerRole"]}, &rbacv1.Role{}))
		for key, o := range map[string]client.Object{
			"listener": &v1alpha1.Listener{}, "listenerServiceAccount": &corev1.ServiceAccount{}, "listenerRole": &rbacv1.Role{},
		} {
			s.Must(s.Client.Get(t.Context(), client.ObjectKey{Namespace: s.listenerNamespace, Name: details[key]}, o))
		}
		s.Must(harness.Equal("example.com/runner:1", pod.Spec.Containers[0].Image))

		s.Delete(s.Unstructured)
		s.Eventually("the session's end", func(context.Context) error { return harness.Equal(0, s.GitHub.Ledger().Sessions.Live) })
		s.GitHub.FinishAll()
		s.WaitJobs(githubsim.JobFinished, jobs...)
		s.WaitNothingLeft()
	})
}

// A cloud role trusts the runners' service account by its name.
func TestRecreationKeepsTheServiceAccount(t *testing.T) {
	forBothKinds(t, `maxRunners: 1`, func(_ *testing.T, s subject) {
		s.WaitReady(s.Unstructured)
		jobs := s.HoldJobs(1, "linux")
		before := s.WaitRunnerPods(1)[0]

		// Either kind vanishes at once, so that its successor meets a ScaleSet that still drains.
		own := &v1alpha1.ScaleSet{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "linux.composite"}}
		var draining client.Object = own
		if s.GetKind() == claimKind {
			draining = &clusterv1alpha1.ScaleSet{ObjectMeta: metav1.ObjectMeta{Name: "linux." + s.Namespace + ".claim"}}
			s.Update(s.Unstructured, func() { s.Must(unstructured.SetNestedField(s.Object, "Background", "spec", "compositeDeletePolicy")) })
		}
		s.Delete(s.Unstructured)
		s.WaitGone(s.Unstructured)
		s.WaitFor(draining, harness.False(xpv2.TypeReady, xpv2.ReasonDeleting))

		s.Unstructured = s.manifest
		s.Must(unstructured.SetNestedField(s.Object, "3h", "spec", "drainTimeout"))
		s.Create(s.Unstructured)
		if s.GetKind() == compositeKind {
			// Crossplane applies as a field manager named after the composite, so a namesake takes the ScaleSet over.
			s.waitStatus(corev1.ConditionFalse, xpv2.ReasonDeleting, "waiting for running jobs")
			s.Get(own)
			s.Must(harness.Equal(true, metav1.IsControlledBy(own, s.Unstructured)))
			s.Must(harness.Equal("3h", own.Spec.ForProvider.DrainTimeout))
		} else {
			// Each claim's composite has a name of its own, and is refused as a second controller.
			s.WaitFor(s.compositeOfClaim(), harness.False(xpv2.TypeSynced, ""))
			s.waitStatus(corev1.ConditionFalse, "Pending", "still waits for running jobs")
		}
		s.GitHub.FinishAll()
		s.WaitJobs(githubsim.JobFinished, jobs...)
		s.WaitReady(s.Unstructured)
		s.HoldJobs(1, "linux")
		s.Must(harness.Equal(before.Spec.ServiceAccountName, s.WaitRunnerPods(1)[0].Spec.ServiceAccountName))
		s.GitHub.FinishAll()
	})
}

// compositeOfClaim waits until the claim is bound, and returns its composite's kind and name.
func (s subject) compositeOfClaim() client.Object {
	ref := func(field string) string { return text(s.Unstructured, "spec", "resourceRef", field) }
	s.Eventually("the claim's composite", func(ctx context.Context) error {
		if err := s.Refresh(ctx, s.Unstructured); err != nil {
			return err
		}
		return harness.Equal(true, ref("name") != "")
	})
	composite := &unstructured.Unstructured{}
	composite.SetAPIVersion(ref("apiVersion"))
	composite.SetKind(ref("kind"))
	composite.SetName(ref("name"))
	return composite
}

func (s subject) waitStatus(ready corev1.ConditionStatus, reason xpv2.ConditionReason, saying string) {
	s.Eventually("status "+string(reason), func(ctx context.Context) error {
		if err := s.Has(ctx, s.Unstructured, harness.Condition{Type: string(xpv2.TypeReady), Status: ready}); err != nil {
			return err
		}
		got, message := text(s.Unstructured, "status", "reason"), text(s.Unstructured, "status", "message")
		if got != string(reason) || !strings.Contains(message, saying) {
			return fmt.Errorf("the status says %s: %s", got, message)
		}
		return nil
	})
}

func TestTheCauseReachesTheStatus(t *testing.T) {
	forBothKinds(t, `runnerGroup: builders`, func(_ *testing.T, s subject) {
		s.waitStatus(corev1.ConditionFalse, v1alpha1.ReasonRunnerGroupNotFound, "builders")
		s.GitHub.AddGroup(s.Scope, "builders")
		s.waitStatus(corev1.ConditionTrue, xpv2.ReasonAvailable, "")
		s.RunJobs(1, "linux")

		// The scale set stays where it is and takes jobs, but it is not what was asked for.
		move := func(group string) {
			s.Update(s.Unstructured, func() { s.Must(unstructured.SetNestedField(s.Object, group, "spec", "runnerGroup")) })
		}
		move("misspelt")
		s.waitStatus(corev1.ConditionFalse, v1alpha1.ReasonRunnerGroupNotFound, "misspelt")
		move("builders")
		s.waitStatus(corev1.ConditionTrue, xpv2.ReasonAvailable, "")

		s.Update(s.credential, func() { s.credential.Data[harness.TokenKey] = []byte("mistyped") })
		s.waitStatus(corev1.ConditionFalse, v1alpha1.ReasonCredentialsRejected, "")
		s.Update(s.credential, func() { s.credential.Data[harness.TokenKey] = []byte(s.Token) })
		s.waitStatus(corev1.ConditionTrue, xpv2.ReasonAvailable, "")
		s.RunJobs(1, "linux")
	})
}
