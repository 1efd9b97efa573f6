package podspec

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// An admin gives a container privileges for the sake of its image. A set that names another image gets none of them.

// runnerImages returns the image that these settings name for each container of the runner's pod.
func (s *decodedSettings) runnerImages() map[string]string {
	images := imagesByContainer(&s.runner)
	images[dindContainer] = cmp.Or(images[dindContainer], s.dind.Image)
	return images
}

// imagesByContainer returns the images that a pod names. A merge lets the last container of a name win, and so does this.
func imagesByContainer(pod *corev1.PodSpec) map[string]string {
	images := map[string]string{}
	for _, c := range slices.Concat(pod.InitContainers, pod.Containers) {
		images[c.Name] = cmp.Or(c.Image, images[c.Name])
	}
	return images
}

// replacedImages returns the containers that get another image from the set than from its class.
func replacedImages(class, set map[string]string) (containers []string) {
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if set[name] != "" && set[name] != class[name] {
			containers = append(containers, name)
		}
	}
	// The copier runs the runner's image unless it has its own.
	if slices.Contains(containers, RunnerContainer) && class[copierContainer] == "" {
		containers = append(containers, copierContainer)
	}
	return containers
}

// withholdPrivileges takes from a class's template all that would reach these containers. It returns those that lost any.
func withholdPrivileges(template jsonObject, containers []string) (lost []string) {
	spec := specOf(template)
	for _, name := range containers {
		before, _ := json.Marshal(template) // What came from JSON goes back to it.
		for _, c := range containersNamed(spec, name) {
			withholdFromContainer(spec, c)
		}
		withholdFromPod(spec)
		annotations := fieldOf(fieldOf(template, "metadata"), "annotations")
		deleteIf(annotations, corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix+name, "unconfined")
		if after, _ := json.Marshal(template); !slices.Equal(before, after) {
			lost = append(lost, name)
		}
	}
	return lost
}

func withholdFromContainer(spec, c jsonObject) {
	withholdFromContext(fieldOf(c, "securityContext"))
	delete(c, "volumeDevices")
	for _, port := range itemsOf(c, "ports") {
		delete(port, "hostPort")
	}
	for _, volume := range itemsOf(spec, "volumes") {
		switch {
		case volume["hostPath"] == nil:
		case slices.Contains([]any{workMount.Name, socketMount.Name, copyMount.Name}, volume["name"]):
			// The container modes mount these by themselves.
			delete(volume, "hostPath")
			volume["emptyDir"] = jsonObject{}
		default:
			removeItems(c, "volumeMounts", func(mount jsonObject) bool { return mount["name"] == volume["name"] })
		}
	}
}

// withholdFromPod removes the privileges that every container of a pod shares.
func withholdFromPod(spec jsonObject) {
	for _, key := range []string{"hostNetwork", "hostPID", "hostIPC", "shareProcessNamespace"} {
		deleteIf(spec, key, true)
	}
	withholdFromContext(fieldOf(spec, "securityContext"))
}

// withholdFromContext leaves in a pod's or container's security context only what confines it.
func withholdFromContext(context jsonObject) {
	deleteIf(context, "privileged", true)
	deleteIf(context, "allowPrivilegeEscalation", true)
	deleteIf(context, "runAsNonRoot", false)
	deleteIf(context, "runAsUser", json.Number("0"))
	deleteIf(context, "runAsGroup", json.Number("0"))
	deleteIf(context, "procMount", string(corev1.UnmaskedProcMount))
	delete(fieldOf(context, "capabilities"), "add")
	for _, key := range []string{"seLinuxOptions", "windowsOptions", "sysctls"} {
		delete(context, key)
	}
	for _, profile := range []string{"seccompProfile", "appArmorProfile"} {
		if fieldOf(context, profile)["type"] == "Unconfined" {
			delete(context, profile)
		}
	}
}

func deleteIf[T bool | string | json.Number](object jsonObject, key string, value T) {
	if got, ok := object[key].(T); ok && got == value {
		delete(object, key)
	}
}

// withUnprivilegedDaemon returns a class's template, which may be nil, with the daemon's default privilege turned off.
// A template may list the daemon only once, so a new entry goes where the set has its own.
func withUnprivilegedDaemon(template jsonObject, asInitContainer bool) jsonObject {
	if specOf(template) == nil {
		template = jsonObject{"metadata": template["metadata"], "spec": jsonObject{}}
	}
	spec := specOf(template)
	if len(containersNamed(spec, dindContainer)) == 0 {
		list := "containers"
		if asInitContainer {
			list = "initContainers"
		}
		containers, _ := spec[list].([]any)
		spec[list] = append(containers, jsonObject{"name": dindContainer})
	}
	daemon := containersNamed(spec, dindContainer)[0]
	context := jsonObject{"privileged": false}
	maps.Copy(context, fieldOf(daemon, "securityContext"))
	daemon["securityContext"] = context
	return template
}
