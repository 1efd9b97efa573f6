package podspec

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

// A template has an emptyDir where the cache goes, so it makes a working pod by itself.
// WithCache puts one runner's volume in its place.

const (
	cachePath = "spec.forProvider.cache"
	// cacheName is that of the volume, and of the init container that checks it.
	cacheName       = "gha-cache"
	dockerStateName = "gha-docker-state"

	// exitCacheFull is ENOSPC.
	exitCacheFull = 28
	// CacheFullPercent is the share of a volume's blocks or inodes from which no job is started on it.
	CacheFullPercent = 90
)

// checkCacheScript fails only if df shows a full volume, so an image without df or grep still gets its runner.
var checkCacheScript = fmt.Sprintf(
	`{ df -P /%[1]s; df -Pi /%[1]s; } | grep -Eq ' (9[0-9]|100)%% ' && exit %[2]d; exit 0`, cacheName, exitCacheFull)

// dockerData are where the daemon keeps images. From Docker 29 on it may use containerd's directory.
var dockerData = []string{"/var/lib/docker", "/var/lib/containerd"}

// dockerState are the daemon's directories that no job may inherit. A container or network that one job leaves
// would take its name from every later job.
var dockerState = []string{"containers", "network", "volumes"}

// Cache is the part of a cache that shapes the pod. The zero value is no cache.
type Cache struct {
	Paths  []string
	Docker bool
}

// addCache mounts a directory of the cache's volume at each path.
func (r Runner) addCache(pod *corev1.PodSpec) error {
	if len(r.Cache.Paths) == 0 && !r.Cache.Docker {
		return nil
	}
	if err := r.checkCache(pod); err != nil {
		return err
	}
	runner := find(pod.Containers, RunnerContainer)
	for _, directory := range r.Cache.Paths {
		if err := mountCache(pod, runner, directory); err != nil {
			return err
		}
	}
	if r.Mode.Type == v1alpha1.ContainerModeDinD {
		if err := r.shareCacheWithDaemon(pod, runner); err != nil {
			return err
		}
	}
	addVolume(pod, cacheName, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})

	// A new disk belongs to root. OpenShift assigns the group itself.
	pod.SecurityContext = cmp.Or(pod.SecurityContext, &corev1.PodSecurityContext{})
	context := pod.SecurityContext
	if r.Security.Namespace == nil || r.Security.Namespace.Annotations[annotationUIDRange] == "" {
		context.FSGroup = cmp.Or(context.FSGroup, new(int64(runnerGID)))
	}
	// The kubelet would otherwise change the group and mode of every file of a clone, also those in Docker's images.
	context.FSGroupChangePolicy = cmp.Or(context.FSGroupChangePolicy, new(corev1.FSGroupChangeOnRootMismatch))
	return nil
}

func invalidCache(field, format string, args ...any) error {
	return fault.New(v1alpha1.ReasonInvalidSpec, "%s%s %s", cachePath, field, fmt.Sprintf(format, args...))
}

func (r Runner) checkCache(pod *corev1.PodSpec) error {
	switch {
	case hasVolume(pod, cacheName) || find(slices.Concat(pod.InitContainers, pod.Containers), cacheName) != nil:
		return invalidCache("", "needs the name %q, which the template gives to a volume or container: rename that", cacheName)
	case pod.OS != nil && pod.OS.Name == corev1.Windows:
		return invalidCache("", "works only on Linux: remove it, or set cache.disabled")
	case r.Cache.Docker && r.Mode.Type != v1alpha1.ContainerModeDinD:
		return invalidCache(".docker", "needs containerMode.type DinD: set that, or set cache.docker to false")
	}
	return nil
}

func mountCache(pod *corev1.PodSpec, runner *corev1.Container, directory string) error {
	work := workFolderOf(runner)
	_, holdsWork := relative(directory, work)
	_, inWork := relative(work, directory)
	switch {
	case hidesRunner(runner, directory):
		return invalidCache(".paths", "has %q, which would hide the runner itself: name a directory in it, such as %s/.cache",
			directory, homeOf(runner))
	case holdsWork:
		return invalidCache(".paths", "has %q, which would pass a job's checkout and token on to later jobs: "+
			"name a directory in it, such as %s/_tool", directory, work)
	case slices.Contains(dockerData, directory):
		return invalidCache(".paths", "has %q, but the paths are the runner's: set cache.docker to true instead", directory)
	case mountAt(runner, directory) != nil:
		return invalidCache(".paths", "has %q, where the runner has a volume already: remove one of the two", directory)
	case inWork && innermost(runner, work) == nil:
		// The container runtime would create the work folder for root, and the runner could not write to it.
		addVolume(pod, workMount.Name, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
		location{volume: workMount.Name}.mount(runner, work)
	}
	cacheOf(directory).mount(runner, directory)
	return nil
}

// cacheOf returns where a directory is kept. An edit of the other paths does not move it.
func cacheOf(directory string) location {
	return location{volume: cacheName, path: names.Hash(directory)}
}

// shareCacheWithDaemon gives the daemon its own data, and the paths that a job's containers may bind.
func (r Runner) shareCacheWithDaemon(pod *corev1.PodSpec, runner *corev1.Container) error {
	dind := find(pod.InitContainers, dindContainer)
	for _, directory := range r.Cache.Paths {
		// A path elsewhere could hide the daemon's own files.
		_, inHome := relative(homeOf(runner), directory)
		_, inWork := relative(workFolderOf(runner), directory)
		if inHome || inWork {
			cacheOf(directory).mount(dind, directory)
		}
	}
	if !r.Cache.Docker {
		return nil
	}
	for _, directory := range dockerData {
		if mountAt(dind, directory) != nil {
			return invalidCache(".docker", "needs %s, where the daemon has a volume already: remove one of the two", directory)
		}
		cacheOf(directory).mount(dind, directory)
	}
	addVolume(pod, dockerStateName, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	for _, directory := range dockerState {
		location{volume: dockerStateName, path: directory}.mount(dind, "/var/lib/docker/"+directory)
	}
	return nil
}

// A CacheVolume is what one runner gets of its set's cache.
type CacheVolume struct {
	// Source is the value of v1alpha1.AnnotationCacheSource.
	Source string
	// ClaimName is empty if the pod keeps its emptyDir.
	ClaimName string
	// Nodes are those that can reach the generation, or nil for all.
	Nodes *corev1.NodeSelector
}

// HasCache reports whether the pods have a place for a cache volume.
func (t *Template) HasCache() bool { return hasVolume(&t.known.Spec, cacheName) }

// RunnerUser returns the id of the runner's user, or "" if that is left to the image.
func (t *Template) RunnerUser() string {
	var user *int64
	if pod := t.known.Spec.SecurityContext; pod != nil {
		user = pod.RunAsUser
	}
	if runner := find(t.known.Spec.Containers, RunnerContainer); runner != nil && runner.SecurityContext != nil {
		user = cmp.Or(runner.SecurityContext.RunAsUser, user)
	}
	if user == nil {
		return ""
	}
	return strconv.FormatInt(*user, 10)
}

// WithCache returns the template for the one runner that has this volume.
func (t *Template) WithCache(v CacheVolume) *Template {
	if v.Source == "" {
		return t
	}
	out := &Template{Hash: t.Hash, known: *t.known.DeepCopy(), stored: t.stored}
	addKeys(&out.known.Annotations, map[string]string{v1alpha1.AnnotationCacheSource: v.Source})
	if v.ClaimName == "" {
		return out
	}
	pod := &out.known.Spec
	i := slices.IndexFunc(pod.Volumes, func(volume corev1.Volume) bool { return volume.Name == cacheName })
	pod.Volumes[i].VolumeSource = corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: v.ClaimName},
	}
	if v.Source != v1alpha1.CacheSourceEmpty {
		pod.InitContainers = slices.Insert(pod.InitContainers, 0, cacheCheck(find(pod.Containers, RunnerContainer)))
		requireNodes(pod, v.Nodes)
	}
	return out
}

// cacheCheck returns the init container that keeps a runner from starting on a full volume.
// With the runner's image and settings, it passes every policy and quota that the runner does.
func cacheCheck(runner *corev1.Container) corev1.Container {
	return corev1.Container{
		Name:            cacheName,
		Image:           runner.Image,
		ImagePullPolicy: runner.ImagePullPolicy,
		Resources:       runner.Resources,
		SecurityContext: runner.SecurityContext,
		Command:         []string{"sh", "-c", checkCacheScript},
		VolumeMounts:    []corev1.VolumeMount{{Name: cacheName, MountPath: path.Join("/", cacheName)}},
	}
}

// CacheCheckFailed reports whether the pod ended in the check of its cache volume, and if so, whether that was full.
func CacheCheckFailed(pod *corev1.Pod) (failed, full bool) {
	for _, c := range pod.Status.InitContainerStatuses {
		exit := c.State.Terminated
		// A pod that the kubelet ends has a reason of its own.
		if c.Name == cacheName && exit != nil && pod.Status.Reason == "" {
			return exit.ExitCode != 0, exit.ExitCode == exitCacheFull
		}
	}
	return false, false
}

// requireNodes narrows the pod to some nodes. The scheduler does not look at the source of a clone,
// and most drivers clone only within a zone.
func requireNodes(pod *corev1.PodSpec, nodes *corev1.NodeSelector) {
	if nodes == nil {
		return
	}
	pod.Affinity = cmp.Or(pod.Affinity, &corev1.Affinity{})
	pod.Affinity.NodeAffinity = cmp.Or(pod.Affinity.NodeAffinity, &corev1.NodeAffinity{})
	affinity := pod.Affinity.NodeAffinity
	own := affinity.RequiredDuringSchedulingIgnoredDuringExecution
	if own == nil {
		affinity.RequiredDuringSchedulingIgnoredDuringExecution = nodes.DeepCopy()
		return
	}
	// A node must match one term of each list.
	var both []corev1.NodeSelectorTerm
	for _, theirs := range nodes.NodeSelectorTerms {
		for _, ours := range own.NodeSelectorTerms {
			both = append(both, corev1.NodeSelectorTerm{
				MatchExpressions: slices.Concat(ours.MatchExpressions, theirs.MatchExpressions),
				MatchFields:      slices.Concat(ours.MatchFields, theirs.MatchFields),
			})
		}
	}
	own.NodeSelectorTerms = both
}
