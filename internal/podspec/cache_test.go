package podspec_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

func cached(t *testing.T, mode, template string, cache podspec.Cache) podspec.Runner {
	t.Helper()
	r := runner(t, mode, template)
	r.Cache = cache
	return r
}

var homeCache = podspec.Cache{Paths: []string{"/home/runner/.cache"}}

func podWithCache(template *podspec.Template, v podspec.CacheVolume) *corev1.Pod {
	return template.WithCache(v).Pod(metav1.ObjectMeta{Name: "a", Annotations: map[string]string{}}).(*corev1.Pod)
}

// cacheMounts returns the directory of the cache's volume for each path.
func cacheMounts(c corev1.Container) map[string]string {
	mounts := map[string]string{}
	for _, m := range c.VolumeMounts {
		if m.Name == "gha-cache" {
			mounts[m.MountPath] = m.SubPath
		}
	}
	return mounts
}

func TestEachRunnerGetsItsOwnCacheVolume(t *testing.T) {
	r := cached(t, `{}`, `spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
		{matchExpressions: [{key: spot, operator: Exists}]}, {matchExpressions: [{key: spare, operator: Exists}]}]}}}}`, homeCache)
	r.Security.Required = v1alpha1.PodSecurityRestricted
	template := stored(t, r)
	zone := parse[*corev1.NodeSelector](t, `nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]`)

	clone := podWithCache(template, podspec.CacheVolume{Source: "g", ClaimName: "a-cache", Nodes: zone})
	expect(t, `[{name: gha-cache, persistentVolumeClaim: {claimName: a-cache}}]`, clone.Spec.Volumes)
	expect(t, `{fsGroup: 123, fsGroupChangePolicy: OnRootMismatch, runAsNonRoot: true, runAsUser: 1001,
		seccompProfile: {type: RuntimeDefault}}`, clone.Spec.SecurityContext)
	expect(t, `{allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}`, clone.Spec.InitContainers[0].SecurityContext)
	expect(t, `nodeSelectorTerms: [
		{matchExpressions: [{key: spot, operator: Exists}, {key: zone, operator: In, values: [a]}]},
		{matchExpressions: [{key: spare, operator: Exists}, {key: zone, operator: In, values: [a]}]}]`,
		clone.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	kubetest.Equal(t, "g", clone.Annotations[v1alpha1.AnnotationCacheSource])

	cold := podWithCache(template, podspec.CacheVolume{Source: v1alpha1.CacheSourceNone})
	expect(t, `[{name: gha-cache, emptyDir: {}}]`, cold.Spec.Volumes)
	expect(t, `[]`, cold.Spec.InitContainers)
}

func TestOpenShiftChoosesTheCachesGroup(t *testing.T) {
	r := cached(t, `{}`, `{}`, homeCache)
	r.Security.Namespace = parse[*corev1.Namespace](t, `metadata: {annotations: {openshift.io/sa.scc.uid-range: 1000/10}}`)
	expect(t, `{fsGroupChangePolicy: OnRootMismatch}`, build(t, r).Spec.SecurityContext)
}

func TestTheDaemonGetsItsDataAndWhatJobsMayBind(t *testing.T) {
	const tools = "/home/runner/_work/_tool"
	pod := build(t, cached(t, `type: DinD`, `{}`, podspec.Cache{Paths: []string{tools, "/usr/local/bin"}, Docker: true})).Spec
	ofRunner, ofDaemon := cacheMounts(pod.Containers[0]), cacheMounts(pod.InitContainers[1])
	kubetest.Equal(t, []int{2, 3}, []int{len(ofRunner), len(ofDaemon)})
	kubetest.Equal(t, ofRunner[tools], ofDaemon[tools])
	if ofDaemon["/var/lib/docker"] == "" || ofDaemon["/var/lib/docker"] == ofDaemon["/var/lib/containerd"] {
		t.Errorf("the daemon mounts %v", ofDaemon)
	}
	mounts := pod.InitContainers[1].VolumeMounts
	expect(t, `[{name: gha-docker-state, mountPath: /var/lib/docker/containers, subPath: containers},
		{name: gha-docker-state, mountPath: /var/lib/docker/network, subPath: network},
		{name: gha-docker-state, mountPath: /var/lib/docker/volumes, subPath: volumes}]`, mounts[len(mounts)-3:])
}

func TestTheRunnersUser(t *testing.T) {
	for template, want := range map[string]string{
		`{}`: "",
		`spec: {securityContext: {runAsUser: 5}}`: "5",
		`spec: {securityContext: {runAsUser: 5}, containers: [{name: runner, securityContext: {runAsUser: 0}}]}`: "0",
	} {
		kubetest.Equal(t, want, stored(t, cached(t, `{}`, template, homeCache)).RunnerUser())
	}
}

func TestACacheInTheWorkFolderLeavesThatWritable(t *testing.T) {
	pod := build(t, cached(t, `{}`, `{}`, podspec.Cache{Paths: []string{"/home/runner/_work/_tool"}})).Spec
	expect(t, `{name: work, mountPath: /home/runner/_work}`, pod.Containers[0].VolumeMounts[0])
	expect(t, `{name: work, emptyDir: {}}`, pod.Volumes[0])
}

func TestACacheThatCannotWorkIsRefused(t *testing.T) {
	at := func(path string) podspec.Cache { return podspec.Cache{Paths: []string{path}} }
	const ownMount = `volumeMounts: [{name: own, mountPath: /var/lib/docker}, {name: own, mountPath: /data}]`
	for saying, r := range map[string]podspec.Runner{
		"would hide the runner":      cached(t, `{}`, `{}`, at("/home")),
		"checkout and token":         cached(t, `{}`, `{}`, at("/home/runner/_work")),
		"set cache.docker to true":   cached(t, `type: DinD`, `{}`, at("/var/lib/docker")),
		"needs containerMode.type":   cached(t, `{}`, `{}`, podspec.Cache{Docker: true}),
		"the runner has a volume":    cached(t, `{}`, `spec: {containers: [{name: runner, `+ownMount+`}]}`, at("/data")),
		"the daemon has a volume":    cached(t, `type: DinD`, `spec: {initContainers: [{name: dind, `+ownMount+`}]}`, podspec.Cache{Docker: true}),
		`needs the name "gha-cache"`: cached(t, `{}`, `spec: {volumes: [{name: gha-cache, emptyDir: {}}]}`, homeCache),
		"works only on Linux":        cached(t, `{}`, `spec: {os: {name: windows}}`, homeCache),
	} {
		_, err := r.Build()
		kubetest.Fault(t, err, v1alpha1.ReasonInvalidSpec, saying)
	}
}

func TestOnlyAFullVolumeFailsItsCheck(t *testing.T) {
	pod := podWithCache(stored(t, cached(t, `{}`, `{}`, homeCache)), podspec.CacheVolume{Source: "g", ClaimName: "a-cache"})
	command := pod.Spec.InitContainers[0].Command
	for df, want := range map[string]bool{
		`echo "/dev/a 100 89 11 89% /gha-cache"`:                  false,
		`echo "/dev/a 100 9 91 9% /gha-cache"`:                    false,
		`exit 127`:                                                false,
		`echo "/dev/a 100 90 10 90% /gha-cache"`:                  true,
		`[ $1 = -Pi ] && echo "/dev/a 100 100 0 100% /gha-cache"`: true,
	} {
		dir := t.TempDir()
		kubetest.Must(t, os.WriteFile(filepath.Join(dir, "df"), []byte("#!/bin/sh\n"+df), 0o700))
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		cmd.Env = []string{"PATH=" + dir + ":" + os.Getenv("PATH")}
		_ = cmd.Run() // The exit code is looked at.
		exit := &corev1.ContainerStateTerminated{ExitCode: int32(cmd.ProcessState.ExitCode())}
		pod.Status.InitContainerStatuses = []corev1.ContainerStatus{{Name: "gha-cache", State: corev1.ContainerState{Terminated: exit}}}
		if failed, full := podspec.CacheCheckFailed(pod); failed != want || full != want {
			t.Errorf("with a df that does %s, the check exits with %d", df, exit.ExitCode)
		}
	}
}
