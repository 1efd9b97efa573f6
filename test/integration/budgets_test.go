package integration

import (
	"context"
	"errors"
	"fmt"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

// waitWaiting waits until s is Ready, says what it waits for, and is not Reconciling.
func (h faultTest) waitWaiting(s *v1alpha1.ScaleSet, reason xpv2.ConditionReason, text string) {
	h.t.Helper()
	h.Eventually(string(reason), func(ctx context.Context) error {
		return errors.Join(
			h.Has(ctx, s, harness.True(xpv2.TypeReady).Saying(text), harness.True(v1alpha1.TypeRunnersHealthy)),
			harness.Equal(string(reason), s.Status.AtProvider.Reason),
			harness.Equal(corev1.ConditionUnknown, s.GetCondition(v1alpha1.TypeReconciling).Status))
	})
}

func TestASetWaitsAtAQuotaThatAnotherWorkloadFills(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	cpu := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1")}
	other := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: "other"},
		Spec: corev1.PodSpec{
			Containers: []corev1.Container{{Name: "app", Image: "app", Resources: corev1.ResourceRequirements{Requests: cpu}}},
		},
	}
	h.Create(other, &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: "team"},
		Spec:       corev1.ResourceQuotaSpec{Hard: cpu},
	})
	s := h.sized("linux", 0, 5)
	s.Spec.ForProvider.Template = &runtime.RawExtension{
		Raw: []byte(`{"spec":{"containers":[{"name":"runner","resources":{"requests":{"cpu":"500m"}}}]}}`),
	}
	h.Create(s)
	h.waitWaiting(s, v1alpha1.ReasonWaitingForQuota, `ResourceQuota "team", which allows cpu=1`)

	jobs := h.GitHub.QueueN(5, githubsim.JobSpec{Scope: h.Scope, Labels: []string{"linux"}, Hold: true})
	h.waitRunnerSet(s, "the demand", func(status v1alpha1.RunnerSetStatus) error {
		return errors.Join(harness.Equal(5, status.Desired), harness.Equal(1, status.Pending))
	})
	h.Must(harness.Equal(1, h.GitHub.Ledger().Registrations.Made))
	h.Delete(other)
	h.finish(jobs...)
}

func TestAGatedPodOutlastsItsStartupTimeout(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	s := h.sized("linux", 1, 1)
	s.Spec.ForProvider.StartupTimeout = "1s" // A gate is reported only after half of --runner-grace, which is longer.
	s.Spec.ForProvider.Template = &runtime.RawExtension{Raw: []byte(`{"spec":{"schedulingGates":[{"name":"example.com/q"}]}}`)}
	h.Create(s)
	h.waitWaiting(s, v1alpha1.ReasonSchedulingGated, "example.com/q")
	h.Must(harness.Equal(1, h.podsSeen()))

	h.Update(s, func() { s.Spec.ForProvider.StartupTimeout = "" })
	h.waitRunnerSet(s, "the edit", func(status v1alpha1.RunnerSetStatus) error {
		return harness.Equal(2, status.ObservedGeneration)
	})
	pod := h.Node.Seen(h.Namespace)[0].First.DeepCopy()
	h.Update(pod, func() { pod.Spec.SchedulingGates = nil })
	job := h.HoldJobs(1, "linux")[0]
	h.Must(harness.Equal(pod.UID, h.podOf(job).UID))
	h.finish(job)
}

func TestANamespaceKeepsToItsShareOfRegistrations(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	config := h.ClusterProviderConfig()
	h.Update(config, func() { config.Spec.Limits.RegistrationSharePercent = 1 }) // That is 15.
	create := func(namespace, name string, runners int32) *v1alpha1.ScaleSet {
		s := h.sized(name, runners, runners)
		s.Namespace, s.Spec.ProviderConfigReference = namespace, h.ClusterConfigRef()
		h.Create(s)
		return s
	}
	create(h.Namespace, "first", 14)
	h.WaitRunnerPods(14)
	spent := harness.False(xpv2.TypeReady, v1alpha1.ReasonRateLimited).Saying(
		fmt.Sprintf("ask the owner of ClusterProviderConfig %q to raise limits.registrationSharePercent", config.Name))
	h.WaitFor(create(h.Namespace, "second", 5), spent)

	create(h.NewNamespace("other"), "other", 1)
	h.HoldJobs(1, "other")
	h.Must(harness.Equal(16, h.GitHub.Ledger().Registrations.Made))
}
