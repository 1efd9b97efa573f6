package integration

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

// A specTest states specs in YAML, as users write them.
type specTest struct {
	*harness.Test
	t *testing.T
}

// newSpecTest also makes t parallel.
func newSpecTest(t *testing.T, o harness.SiteOptions) specTest {
	t.Helper()
	t.Parallel()
	return specTest{env.Test(t, o), t}
}

// fromYAML returns the value that text describes.
func fromYAML[T any](h specTest, text string) (out T) {
	h.t.Helper()
	h.Must(yaml.UnmarshalStrict([]byte(text), &out))
	return out
}

// matchYAML ends the test unless got is what text describes.
func matchYAML[T any](h specTest, text string, got T) {
	h.t.Helper()
	h.Must(harness.Equal(fromYAML[T](h, text), got, cmpopts.EquateEmpty()))
}

// set returns a ScaleSet, not yet created, with this forProvider.
func (h specTest) set(name, forProvider string) *v1alpha1.ScaleSet {
	h.t.Helper()
	s := h.ScaleSet(name)
	s.Spec.ForProvider = fromYAML[v1alpha1.ScaleSetParameters](h, forProvider)
	return s
}

// start creates the ScaleSet "linux" and waits until it is ready.
func (h specTest) start(forProvider string) *v1alpha1.ScaleSet {
	h.t.Helper()
	s := h.set("linux", forProvider)
	h.Create(s)
	h.WaitReady(s)
	return s
}

// rewrite replaces the forProvider of s.
func (h specTest) rewrite(s *v1alpha1.ScaleSet, forProvider string) {
	h.t.Helper()
	h.Update(s, func() { s.Spec.ForProvider = fromYAML[v1alpha1.ScaleSetParameters](h, forProvider) })
}

// configure lays settings over the spec of the Site's ProviderConfig.
func (h specTest) configure(settings string) {
	h.t.Helper()
	c := h.ProviderConfig()
	h.Update(c, func() { h.Must(yaml.UnmarshalStrict([]byte(settings), &c.Spec)) })
}

func (h specTest) named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: h.Namespace, Name: name}
}

// waitRefused waits until s says that it cannot do as it was asked, and why.
func (h specTest) waitRefused(s *v1alpha1.ScaleSet, reason xpv2.ConditionReason, saying string) {
	h.t.Helper()
	h.Eventually("the refusal", func(ctx context.Context) error {
		if err := h.Has(ctx, s, harness.False(xpv2.TypeSynced, xpv2.ReasonReconcileError).Saying(saying)); err != nil {
			return err
		}
		return harness.Equal(string(reason), s.Status.AtProvider.Reason)
	})
}

// busyPod waits until the pod that runs the job says so, and returns it.
func (h specTest) busyPod(job githubsim.JobID) *corev1.Pod {
	h.t.Helper()
	h.WaitJobs(githubsim.JobRunning, job)
	pod := &corev1.Pod{ObjectMeta: h.named(h.GitHub.Job(job).RunnerName)}
	h.Eventually("the busy pod's marks", func(ctx context.Context) error {
		return errors.Join(h.Refresh(ctx, pod), harness.Equal(true, pod.Labels[v1alpha1.LabelBusy] == "true" && pod.Annotations[v1alpha1.AnnotationJobID] != ""))
	})
	return pod
}

// idlePod waits for a running pod without a job that is none of the given ones.
func (h specTest) idlePod(except ...*corev1.Pod) (idle *corev1.Pod) {
	h.t.Helper()
	h.Eventually("another idle runner", func(ctx context.Context) error {
		pods, err := h.RunnerPods(ctx)
		for _, pod := range pods {
			known := slices.ContainsFunc(except, func(p *corev1.Pod) bool { return p.UID == pod.UID })
			if !known && pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil && pod.Labels[v1alpha1.LabelBusy] == "" {
				idle = &pod
				return nil
			}
		}
		return errors.Join(err, fmt.Errorf("none of %d pods is", len(pods)))
	})
	return idle
}

// asRunner returns a client with the token that the pod has.
func (h specTest) asRunner(pod *corev1.Pod) client.Client {
	h.t.Helper()
	cfg, err := h.ServiceAccountConfig(h.t.Context(), pod.Namespace, pod.Spec.ServiceAccountName)
	h.Must(err)
	kube, err := h.NewClient(cfg)
	h.Must(err)
	return kube
}

func variableOf(c corev1.Container, name string) corev1.EnvVar {
	if i := slices.IndexFunc(c.Env, func(e corev1.EnvVar) bool { return e.Name == name }); i >= 0 {
		return c.Env[i]
	}
	return corev1.EnvVar{}
}

// mountedFile returns what a container of the pod finds at a path that a ConfigMap provides.
func (h specTest) mountedFile(pod *corev1.Pod, c corev1.Container, path string) string {
	h.t.Helper()
	for _, m := range c.VolumeMounts {
		source := pod.Spec.Volumes[slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == m.Name })].ConfigMap
		if source == nil {
			continue
		}
		files := &corev1.ConfigMap{ObjectMeta: h.named(source.Name)}
		h.Get(files)
		for key, content := range files.Data {
			if m.SubPath == key && m.MountPath == path || m.SubPath == "" && m.MountPath+"/"+key == path {
				return content
			}
		}
	}
	h.t.Fatalf("container %s has no file %q", c.Name, path)
	return ""
}

// workflowPod does with the runner's token what the container hooks do: it creates the job's pod, with the
// hook template's metadata.
func (h specTest) workflowPod(runner *corev1.Pod) *corev1.Pod {
	h.t.Helper()
	c := runner.Spec.Containers[0]
	template := fromYAML[corev1.PodTemplateSpec](h, h.mountedFile(runner, c, variableOf(c, "ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE").Value))
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "job", Image: "job"}}}}
	pod.Namespace, pod.Name = runner.Namespace, runner.Name+"-workflow"
	metav1.SetMetaDataLabel(&pod.ObjectMeta, "runner-pod", runner.Name)
	kube := h.asRunner(runner)
	h.Eventually("the runner's right to create a pod", func(ctx context.Context) error { return kube.Create(ctx, pod) })
	return pod
}
