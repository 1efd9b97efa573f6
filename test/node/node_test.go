package node_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/actions/scaleset"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/node"
	"github.com/provider-gha/provider-gha/test/runner"
)

var env *harness.Env

func TestMain(m *testing.M) {
	if err := os.Setenv(cluster.EnvProviderBinary, "test/node/testdata/listener"); err != nil {
		panic(err)
	}
	os.Exit(harness.Main(m, &env, harness.Options{NoProvider: true}))
}

// runnerPod does the provider's part by hand: it returns a held job, and a pod
// and Secret, not yet created, whose runner will take that job.
func runnerPod(t *testing.T, h *harness.Test) (githubsim.JobID, *corev1.Pod, *corev1.Secret) {
	t.Helper()
	set, err := h.GitHub.AddScaleSet(h.Scope, "", "linux")
	h.Must(err)
	github, err := scaleset.NewClientWithPersonalAccessToken(scaleset.NewClientWithPersonalAccessTokenConfig{GitHubConfigURL: h.URL(), PersonalAccessToken: h.Token})
	h.Must(err)
	job := h.GitHub.Queue(githubsim.JobSpec{Scope: h.Scope, Labels: []string{"linux"}, Hold: true})
	session, err := github.MessageSessionClient(t.Context(), set, "test")
	h.Must(err)
	_, err = session.GetMessage(t.Context(), 0, 1)
	h.Must(err)
	jit, err := github.GenerateJitRunnerConfig(t.Context(), &scaleset.RunnerScaleSetJitRunnerSetting{Name: "a"}, set)
	h.Must(err)

	meta := metav1.ObjectMeta{Namespace: h.Namespace, Name: "a", Labels: map[string]string{"app": "a"}}
	ref := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: meta.Name}, Key: "jit"}
	pod := &corev1.Pod{ObjectMeta: meta, Spec: corev1.PodSpec{
		RestartPolicy:  corev1.RestartPolicyNever,
		InitContainers: []corev1.Container{{Name: "init", Image: "init"}},
		Containers: []corev1.Container{
			{Name: "runner", Image: "runner", Env: []corev1.EnvVar{{Name: runner.EnvJITConfig, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: ref}}}},
			{Name: "sidecar", Image: "sidecar"},
		},
	}}
	return job, pod, &corev1.Secret{ObjectMeta: meta, StringData: map[string]string{"jit": jit.EncodedJITConfig}}
}

// waitState waits for a pod's phase and reason, followed by the state of each container.
func waitState(h *harness.Test, pod *corev1.Pod, want string) {
	h.Eventually("the pod's state", func(ctx context.Context) error {
		err := h.Refresh(ctx, pod)
		got := string(pod.Status.Phase) + " " + pod.Status.Reason
		for _, c := range pod.Status.Conditions {
			if c.Type == corev1.PodScheduled {
				got += c.Reason
			}
		}
		for _, c := range pod.Status.ContainerStatuses {
			switch {
			case c.State.Waiting != nil:
				got += " " + c.State.Waiting.Reason
			case c.State.Terminated != nil:
				got += fmt.Sprint(" exit", c.State.Terminated.ExitCode)
			default:
				got += " running"
			}
		}
		return errors.Join(err, harness.Equal(strings.Fields(want), strings.Fields(got)))
	})
}

func TestBehaviours(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		reason    string
		behaviour node.Behaviour
		runsJob   bool
		want      string
		releases  bool
	}{
		"Healthy":        {reason: "The pod ends with its job.", runsJob: true, want: "Succeeded exit0 exit0"},
		"HangAfterJob":   {reason: "The runner outlives its job.", behaviour: node.Behaviour{HangAfterJob: true}, runsJob: true, want: "Running running running"},
		"SidecarLingers": {reason: "The pod outlives its runner.", behaviour: node.Behaviour{SidecarLingers: true}, runsJob: true, want: "Running exit0 running"},
		"Exit":           {reason: "The exit code is reported.", behaviour: node.Behaviour{Exit: ptr.To(7)}, want: "Failed exit7 exit0"},
		"Evicted":        {reason: "The pod has a reason of its own.", behaviour: node.Behaviour{Evicted: true}, want: "Failed Evicted exit137 exit0"},
		"Rejected":       {reason: "No container has a status.", behaviour: node.Behaviour{Rejected: node.OutOfPods}, want: "Failed OutOfpods"},
		"InitFails":      {reason: "The runner never starts.", behaviour: node.Behaviour{InitFails: true}, want: "Failed PodInitializing PodInitializing"},
		"SlowStart":      {reason: "A slow pod can still be deleted.", behaviour: node.Behaviour{StartDelay: time.Hour}, want: "Pending ContainerCreating ContainerCreating"},
		"NeverConnects":  {reason: "The pod looks healthy.", behaviour: node.Behaviour{NeverConnects: true}, want: "Running running running"},
		"Unschedulable":  {reason: "A new script lets the pod go on.", behaviour: node.Behaviour{Unschedulable: true}, want: "Pending Unschedulable", releases: true},
		"Waiting":        {reason: "A new script lets the pod go on.", behaviour: node.Behaviour{Waiting: node.ImagePullBackOff}, want: "Pending ImagePullBackOff ContainerCreating", releases: true},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			t.Log(tc.reason)
			h := env.Test(t, harness.SiteOptions{})
			job, pod, secret := runnerPod(t, h)
			h.Script(node.NextRunners(1, tc.behaviour))
			h.Create(secret, pod)
			if tc.runsJob {
				h.GitHub.Finish(job)
				h.WaitJobs(githubsim.JobFinished, job)
			}
			waitState(h, pod, tc.want)
			if tc.releases {
				h.Script(nil)
				h.WaitJobs(githubsim.JobRunning, job)
				waitState(h, pod, "Running running running")
			}
			h.Delete(pod)
			h.WaitGone(pod)
			h.Must(harness.Equal(tc.runsJob || tc.releases, h.GitHub.Ledger().Jobs.Started == 1))
		})
	}
}

func TestBusyRunner(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	job, pod, secret := runnerPod(t, h)
	h.Script(node.Runners(node.Behaviour{StuckTerminating: true}))
	h.Create(pod)
	waitState(h, pod, "Pending CreateContainerConfigError ContainerCreating")
	h.Create(secret)
	h.WaitJobs(githubsim.JobRunning, job)

	budget := &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: "a"},
		Spec:       policyv1.PodDisruptionBudgetSpec{MinAvailable: ptr.To(intstr.FromInt32(1)), Selector: &metav1.LabelSelector{MatchLabels: pod.Labels}},
	}
	h.Create(budget)
	h.WaitFor(budget, harness.False(policyv1.DisruptionAllowedCondition, policyv1.InsufficientPodsReason))
	evict := func(ctx context.Context) error {
		return h.Client.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{})
	}
	if err := evict(t.Context()); !apierrors.IsTooManyRequests(err) {
		t.Fatalf("eviction against the budget: want a refusal, got %v", err)
	}
	h.Delete(budget)
	h.Eventually("the eviction", evict)
	h.WaitJobs(githubsim.JobKilled, job)

	h.Consistently(300*time.Millisecond, "the stuck pod", func(ctx context.Context) error { return h.Refresh(ctx, pod) })
	h.Script(nil)
	h.Eventually("the node to see the pod go", func(context.Context) error {
		seen, present := h.Node.Count(h.Namespace)
		return harness.Equal([]int{1, 0}, []int{seen, present})
	})
}

func TestListener(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	meta := metav1.ObjectMeta{Namespace: h.Namespace, Name: "listener", Labels: map[string]string{"app": "listener"}}
	secret := &corev1.Secret{ObjectMeta: meta, StringData: map[string]string{"token": "old"}}
	deployment := &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: meta.Labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: meta.Labels}, Spec: corev1.PodSpec{
			ServiceAccountName: meta.Name,
			Volumes:            []corev1.Volume{{Name: "v", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: meta.Name}}}},
			Containers:         []corev1.Container{{Name: "listener", Image: "provider", Args: []string{"/etc/github"}, VolumeMounts: []corev1.VolumeMount{{Name: "v", MountPath: "/etc/github"}}}},
		}},
	}}
	h.Create(&corev1.ServiceAccount{ObjectMeta: meta}, secret, deployment)
	h.WaitFor(deployment, harness.True(appsv1.DeploymentAvailable))
	pod := h.Node.Seen(h.Namespace)[0].Last.DeepCopy()
	key := client.ObjectKeyFromObject(pod)
	listener, err := h.Node.Listener(key)
	h.Must(err)

	var kubeconfig, dir string
	h.Eventually("the listener's output", func(context.Context) error {
		log, logErr := listener.Log()
		_, err := fmt.Sscan(log, &kubeconfig, &dir)
		return errors.Join(logErr, err)
	})
	cfg, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	h.Must(err)
	kube, err := h.NewClient(cfg)
	h.Must(err)
	self := &authenticationv1.SelfSubjectReview{}
	h.Must(kube.Create(t.Context(), self))
	h.Must(harness.Equal("system:serviceaccount:"+h.Namespace+":listener", self.Status.UserInfo.Username))

	holds := func(want string) error {
		got, err := os.ReadFile(filepath.Join(dir, "token"))
		return errors.Join(err, harness.Equal(want, string(got)))
	}
	h.Must(holds("old"))
	h.Update(secret, func() { secret.Data["token"] = []byte("new") })
	h.Eventually("the new token", func(context.Context) error { return holds("new") })

	h.Must(h.Node.Crash(key))
	h.Eventually("a restart", func(ctx context.Context) error {
		if err := h.Has(ctx, pod, harness.True(corev1.PodReady)); err != nil {
			return err
		}
		return harness.Equal(1, pod.Status.ContainerStatuses[0].RestartCount)
	})
	listener, err = h.Node.Listener(key)
	h.Must(err)
	h.Delete(deployment)
	h.WaitNothingLeft()
	h.Must(harness.Equal(143, listener.ExitCode()))
}
