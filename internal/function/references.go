package function

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/internal/function/api"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

// fileVolumePrefix keeps a team's volumes apart from a class's and the provider's, which are merged by name.
// A change of it replaces idle runners.
const fileVolumePrefix = "gha-file-"

// checkReferences repeats the XRDs' naming rule, since the function may also serve an XRD that someone has edited.
func checkReferences(pod api.Pod) error {
	for _, ref := range references(pod) {
		if !strings.HasPrefix(ref.name, api.ReferencePrefix) {
			return fmt.Errorf("spec.%s is %q, but must start with %s, which marks an object as meant for runners",
				ref.field, ref.name, api.ReferencePrefix)
		}
	}
	return nil
}

type reference struct{ field, name string }

// references returns the objects whose content or rights a team's jobs would get.
func references(pod api.Pod) (all []reference) {
	add := func(ref *api.Reference, field string, index int) {
		if ref != nil {
			all = append(all, reference{fmt.Sprintf(field, index), string(ref.Name)})
		}
	}
	if pod.ServiceAccountName != "" {
		all = append(all, reference{"serviceAccountName", pod.ServiceAccountName})
	}
	for i, env := range pod.Env {
		if ref := env.ValueFrom.SecretKeyRef; ref != nil {
			add(&ref.Reference, "env[%d].valueFrom.secretKeyRef.name", i)
		}
		if ref := env.ValueFrom.ConfigMapKeyRef; ref != nil {
			add(&ref.Reference, "env[%d].valueFrom.configMapKeyRef.name", i)
		}
	}
	for i, source := range pod.EnvFrom {
		add(source.SecretRef, "envFrom[%d].secretRef.name", i)
		add(source.ConfigMapRef, "envFrom[%d].configMapRef.name", i)
	}
	for i, file := range pod.Files {
		add(file.SecretRef, "files[%d].secretRef.name", i)
		add(file.ConfigMapRef, "files[%d].configMapRef.name", i)
	}
	return all
}

// fileVolumes returns a volume and a mount for each file, in the files' order.
func fileVolumes(files []api.File) (volumes []corev1.Volume, mounts []corev1.VolumeMount) {
	for _, file := range files {
		name := fileVolumePrefix + names.Hash(file.MountPath)
		volumes = append(volumes, corev1.Volume{Name: name, VolumeSource: fileSource(file)})
		mounts = append(mounts,
			corev1.VolumeMount{Name: name, MountPath: file.MountPath, SubPath: string(file.Key), ReadOnly: true})
	}
	return volumes, mounts
}

func fileSource(file api.File) (source corev1.VolumeSource) {
	var items []corev1.KeyToPath
	if file.Key != "" {
		// With the key listed, a misspelt one fails the mount. Otherwise the kubelet would mount an empty directory.
		items = []corev1.KeyToPath{{Key: string(file.Key), Path: string(file.Key)}}
	}
	var mode *int32
	if file.Executable {
		mode = new(int32(0o755))
	}
	if ref := file.SecretRef; ref != nil {
		source.Secret = &corev1.SecretVolumeSource{SecretName: string(ref.Name), Items: items, DefaultMode: mode}
	}
	if ref := file.ConfigMapRef; ref != nil {
		source.ConfigMap = &corev1.ConfigMapVolumeSource{Items: items, DefaultMode: mode}
		source.ConfigMap.Name = string(ref.Name)
	}
	return source
}
