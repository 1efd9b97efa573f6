package integration

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp/cmpopts"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

// handWritten is Docker-in-Docker as ARC's users write it out to change the daemon.
const handWritten = `{
  serviceAccountName: mine, automountServiceAccountToken: false, restartPolicy: Never, terminationGracePeriodSeconds: 600,
  securityContext: {fsGroup: 1001}, hostAliases: [{ip: 192.0.2.1, hostnames: [cache]}],
  tolerations: [{key: ci, operator: Exists}], imagePullSecrets: [{name: registry}],
  initContainers: [{name: init-dind-externals, image: "runner:1", command: [cp, -r, a, b]}],
  containers: [
    {name: dind, image: "docker:dind-rootless", args: [--mtu=1400], securityContext: {privileged: true}, volumeMounts: [{name: dind-sock, mountPath: /run/user}]},
    {name: runner, image: "runner:1", command: [], resources: {limits: {cpu: 0.5, memory: 1024Mi}},
     env: [{name: DOCKER_HOST, value: "unix:///run/user/docker.sock"}, {name: EMPTY}, {name: TEXT, value: "$(HOME) <&> ü"}]}],
  volumes: [{name: dind-sock, emptyDir: {medium: Memory}}]}`

func TestHandWrittenTemplatePassesThrough(t *testing.T) {
	h := newSpecTest(t, harness.SiteOptions{})
	h.Create(&corev1.ServiceAccount{ObjectMeta: h.named("mine")})
	h.start(`template: {metadata: {labels: {app.kubernetes.io/name: mine}, annotations: {note: "1"}}, spec: ` + handWritten + `}`)
	got := h.busyPod(h.HoldJobs(1, "linux")[0])

	// The API server's defaults apply to both.
	want := &corev1.Pod{ObjectMeta: h.named("by-hand"), Spec: fromYAML[corev1.PodSpec](h, handWritten)}
	h.Must(h.Client.Create(t.Context(), want, client.DryRunAll))
	runner := &got.Spec.Containers[1]
	var added []string
	for _, variable := range runner.Env[3:] {
		added = append(added, variable.Name)
	}
	runner.Env, got.Spec.NodeName = runner.Env[:3], ""
	h.Must(harness.Equal(want.Spec, got.Spec, cmpopts.EquateEmpty()))
	matchYAML(h, `[ACTIONS_RUNNER_INPUT_JITCONFIG, GITHUB_ACTIONS_RUNNER_EXTRA_USER_AGENT, ACTIONS_RUNNER_RETURN_VERSION_DEPRECATED_EXIT_CODE]`, added)
	matchYAML(h, `[mine, "1"]`, []string{got.Labels["app.kubernetes.io/name"], got.Annotations["note"]})
}

func TestOwnServiceAccount(t *testing.T) {
	h := newSpecTest(t, harness.SiteOptions{})
	const mode = `containerMode: {type: KubernetesNoVolume}`
	s := h.start(mode)
	job := h.HoldJobs(1, "linux")[0]
	earlier := h.asRunner(h.busyPod(job))

	h.rewrite(s, `{`+mode+`, template: {spec: {serviceAccountName: mine}}, resourceMeta: {runnerServiceAccount: {labels: {a: b}}}}`)
	h.waitRefused(s, v1alpha1.ReasonRolloutFailed, `serviceaccount "mine" not found`)
	mine := &corev1.ServiceAccount{ObjectMeta: h.named("mine")}
	h.Create(mine)
	version := mine.ResourceVersion
	h.WaitFor(s, harness.True(xpv2.TypeSynced))
	pod := h.busyPod(h.HoldJobs(1, "linux")[0])
	h.Must(harness.Equal("mine", pod.Spec.ServiceAccountName))
	h.waitRights(h.asRunner(pod), h.Namespace, "")

	// The generated account lasts as long as its job.
	h.waitRights(earlier, h.Namespace, hookRights)
	h.GitHub.Finish(job)
	generated := childMeta(h.Test, s, "-runner")
	for _, o := range []client.Object{&corev1.ServiceAccount{ObjectMeta: generated}, &rbacv1.Role{ObjectMeta: generated}, &rbacv1.RoleBinding{ObjectMeta: generated}} {
		h.WaitGone(o)
	}
	h.GitHub.FinishAll()
	h.Delete(s)
	h.WaitNothingLeft()
	h.Get(mine)
	h.Must(harness.Equal(version, mine.ResourceVersion))
}

func TestResourceMetaComesAndGoes(t *testing.T) {
	h := newSpecTest(t, harness.SiteOptions{})
	const base = `minRunners: 1, listener: {mode: Dedicated}, containerMode: {type: KubernetesNoVolume}`
	s := h.ScaleSet("linux")
	own, listener, runner := childMeta(h.Test, s, ""), childMeta(h.Test, s, "-listener"), childMeta(h.Test, s, "-runner")
	account := &corev1.ServiceAccount{ObjectMeta: runner}
	children := map[string]client.Object{
		"listener": &v1alpha1.Listener{ObjectMeta: own}, "listenerDeployment": &appsv1.Deployment{ObjectMeta: listener},
		"listenerSecret": &corev1.Secret{ObjectMeta: listener}, "listenerServiceAccount": &corev1.ServiceAccount{ObjectMeta: listener},
		"listenerRole": &rbacv1.Role{ObjectMeta: listener}, "listenerRoleBinding": &rbacv1.RoleBinding{ObjectMeta: listener},
		"runnerSet": &v1alpha1.RunnerSet{ObjectMeta: own}, "runnerServiceAccount": account,
		"runnerRole": &rbacv1.Role{ObjectMeta: runner}, "runnerRoleBinding": &rbacv1.RoleBinding{ObjectMeta: runner},
	}
	var meta []string
	for _, field := range append(slices.Collect(maps.Keys(children)), "runnerSecret") {
		meta = append(meta, fmt.Sprintf(`%s: {labels: {for: %[1]s}, annotations: {example.com/for: %[1]s}}`, field))
	}
	waitMarks := func(marked bool) {
		t.Helper()
		h.Eventually("the children's metadata", func(ctx context.Context) (err error) {
			for want, o := range children {
				if !marked {
					want = ""
				}
				err = errors.Join(err, h.Refresh(ctx, o), harness.Equal([]string{want, want}, []string{o.GetLabels()["for"], o.GetAnnotations()["example.com/for"]}))
			}
			return err
		})
	}
	s = h.start(`{` + base + `, resourceMeta: {` + strings.Join(meta, ", ") + `}}`)
	pod := h.idlePod()
	children["runnerSecret"] = &corev1.Secret{ObjectMeta: h.named(pod.Name)}
	waitMarks(true)
	delete(children, "runnerSecret")

	h.Update(account, func() { account.Annotations["example.com/added-by"] = "a webhook" })
	h.rewrite(s, `{`+base+`}`)
	waitMarks(false)
	h.Must(harness.Equal("a webhook", account.Annotations["example.com/added-by"]))
	// The account's annotations may carry a cloud identity, so the idle runner is replaced. The listener stays.
	h.idlePod(pod)
	h.Must(harness.Equal(1, onGitHub(h.Test, s).SessionsOpened))
}

func (h specTest) waitListenerPod(check func(*corev1.Pod) error) (pod *corev1.Pod) {
	h.t.Helper()
	h.Eventually("the listener's pod", func(ctx context.Context) error {
		var pods corev1.PodList
		err := h.Client.List(ctx, &pods, client.InNamespace(h.Namespace), client.HasLabels{v1alpha1.LabelListener})
		if err := errors.Join(err, harness.Equal(1, len(pods.Items))); err != nil {
			return err
		}
		pod = &pods.Items[0]
		return errors.Join(harness.Equal(corev1.PodRunning, pod.Status.Phase), check(pod))
	})
	return pod
}

func TestListenerTemplate(t *testing.T) {
	h := newSpecTest(t, harness.SiteOptions{})
	s := h.start(`
listener:
  mode: Dedicated
  template:
    metadata: {annotations: {prometheus.io/scrape: "true"}}
    spec:
      tolerations: [{key: system, operator: Exists}]
      containers:
        - {name: sidecar, image: shipper}
        - {name: listener, env: [{name: GOGC, value: "50"}], resources: {limits: {cpu: 5m}}, livenessProbe: {periodSeconds: 60}}`)
	pod := h.waitListenerPod(func(pod *corev1.Pod) error { return harness.Equal(2, len(pod.Spec.Containers)) })
	c := pod.Spec.Containers[0]
	matchYAML(h, `["true", system, shipper, "50", 5m, /healthz]`, []string{
		pod.Annotations["prometheus.io/scrape"], pod.Spec.Tolerations[0].Key, pod.Spec.Containers[1].Image,
		variableOf(c, "GOGC").Value, c.Resources.Limits.Cpu().String(), c.LivenessProbe.HTTPGet.Path,
	})
	job := h.HoldJobs(1, "linux")[0]

	h.rewrite(s, `listener: {mode: Dedicated, template: {spec: {serviceAccountName: default}}}`)
	h.waitRefused(s, v1alpha1.ReasonInvalidTemplate, "listener.template.spec.serviceAccountName cannot be set")

	// Some API servers turn an object that a server-side apply empties into null.
	h.rewrite(s, `listener: {mode: Dedicated, metrics: {maxLabelSets: 5}, template: {spec: {hostname: a}}}`)
	h.WaitReady(s)
	h.rewrite(s, `listener: {mode: Dedicated, metrics: {}, template: {spec: {}}}`)
	h.WaitReady(s)
	h.waitListenerPod(func(pod *corev1.Pod) error {
		return harness.Equal([]any{1, ""}, []any{len(pod.Spec.Containers), pod.Annotations["prometheus.io/scrape"]})
	})
	h.RunJobs(1, "linux")
	h.WaitJobs(githubsim.JobRunning, job)
}

// Network policies and dashboards that were written for ARC select pods like this.
func TestARCsSelectorsFindThePods(t *testing.T) {
	h := newSpecTest(t, harness.SiteOptions{Scope: "acme/web"})
	h.start(`{name: Linux_x64, minRunners: 1, listener: {mode: Dedicated}}`)
	runner := h.idlePod()
	shared := `app.kubernetes.io/part-of=gha-runner-scale-set,app.kubernetes.io/name=Linux_x64,app.kubernetes.io/instance=Linux_x64,
		actions.github.com/scale-set-name=Linux_x64,actions.github.com/scale-set-namespace=` + h.Namespace + `,
		actions.github.com/organization=acme,actions.github.com/repository=web,!actions.github.com/enterprise,`
	for selector, container := range map[string]string{
		"app.kubernetes.io/component=runner,actions-ephemeral-runner=True":                "runner",
		"app.kubernetes.io/component=runner-scale-set-listener,!actions-ephemeral-runner": "listener",
	} {
		pods, err := h.Clientset.CoreV1().Pods(h.Namespace).List(t.Context(), metav1.ListOptions{LabelSelector: shared + selector})
		h.Must(err)
		h.Must(harness.Equal(1, len(pods.Items)))
		h.Must(harness.Equal(container, pods.Items[0].Spec.Containers[0].Name))
	}
	matchYAML(h, `[Linux_x64, Default]`, []string{runner.Annotations["actions.github.com/runner-scale-set-name"], runner.Annotations["actions.github.com/runner-group-name"]})
}
