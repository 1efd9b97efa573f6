package migrate

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

const (
	maxPathLength  = 1024
	chartCAVolume  = "github-server-tls-cert"
	providerCAFile = "github-server-ca.crt"
)

func (c *converter) convertCA() {
	tls := c.at("githubServerTLS")
	at := tls.field("certificateFrom.configMapKeyRef")
	ref := c.arc.TLS.CertificateFrom.ConfigMapKeyRef
	if ref.Name == "" && ref.Key == "" {
		c.drop(tls, "it has no certificateFrom.configMapKeyRef")
		return
	}
	name := c.required(at, "name", ref.Name, validation.DNS1123SubdomainMaxLength)
	if name != "" {
		name = c.objectRef(at.field("name"), ref.Name)
	}
	key := c.required(at, "key", ref.Key, validation.DNS1123SubdomainMaxLength)
	if notInKey.MatchString(key) {
		c.fail(at.field("key"), "must be a ConfigMap key: letters, digits, hyphens, underscores and dots")
	}
	ca := &v1alpha1.CABundle{ConfigMapKeyRef: &v1alpha1.KeyRef{ObjectRef: v1alpha1.ObjectRef{Name: name}, Key: key}}
	c.config.Spec.CABundle = ca

	mountAt := tls.field("runnerMountPath")
	directory := c.text(mountAt, c.arc.TLS.RunnerMountPath, maxPathLength)
	if c.isManifest {
		mountAt, directory = c.removeChartCA(key)
	}
	switch {
	case directory == "":
		c.note(tls, "ARC did not mount this bundle in the runners; they now get it in /usr/local/share/ca-certificates")
	case !path.IsAbs(directory):
		c.fail(mountAt, "must be an absolute path")
	default:
		ca.RunnerMountPath = path.Clean(directory)
		c.keepCAFile(tls, path.Join(directory, key), key)
	}
	c.keepCAVolume(name, key)
}

func isCAMount(m volumeMount) bool { return ptr.Deref(m.Name, "") == chartCAVolume }

// removeChartCA removes the mount and the variables that the chart gave the runner, which the provider adds
// itself. It returns the mount's path in the input, and the directory that it mounted the bundle in.
func (c *converter) removeChartCA(key string) (at keyPath, directory string) {
	runner := c.runner()
	i := slices.IndexFunc(runner.VolumeMounts, isCAMount)
	if i < 0 {
		return "", ""
	}
	at = c.runnerPath().field("volumeMounts").index(i).field("mountPath")
	file := c.text(at, scalar(ptr.Deref(runner.VolumeMounts[i].MountPath, "")), maxPathLength)
	if file == "" || path.Base(file) != key {
		return "", ""
	}
	runner.VolumeMounts = slices.Delete(runner.VolumeMounts, i, i+1)
	charts := map[string]string{"NODE_EXTRA_CA_CERTS": file, "RUNNER_UPDATE_CA_CERTS": "1"}
	runner.Env = slices.DeleteFunc(runner.Env, func(v envVar) bool {
		value, ok := charts[ptr.Deref(v.Name, "")]
		return ok && value == ptr.Deref(v.Value, "")
	})
	return at, path.Dir(file)
}

// keepCAFile mounts the bundle under ARC's file name too, if the runner's container names that file.
func (c *converter) keepCAFile(at keyPath, file, key string) {
	runner := c.runner()
	switch {
	case key == providerCAFile || mentions(runner.VolumeMounts, file):
	case mentions(runner, file):
		runner.WithVolumeMounts(corev1ac.VolumeMount().WithName(chartCAVolume).WithMountPath(file).WithSubPath(key))
	default:
		c.note(at, "the bundle was the file %s and is now %s beside it, as NODE_EXTRA_CA_CERTS says; "+
			"if a workflow or the image names the old file, mount the ConfigMap there too", file, providerCAFile)
	}
}

// mentions reports whether any text in a Kubernetes object contains file.
func mentions(object any, file string) bool {
	encodedObject, _ := json.Marshal(object) // What came from JSON goes back to it.
	encodedFile, _ := json.Marshal(file)
	return strings.Contains(string(encodedObject), strings.Trim(string(encodedFile), `"`))
}

// keepCAVolume leaves the chart's volume in the template only if a container mounts it.
func (c *converter) keepCAVolume(configMap, key string) {
	spec := podSpec(&c.arc.Template)
	mounted := slices.ContainsFunc(slices.Concat(spec.InitContainers, spec.Containers), func(c container) bool {
		return slices.ContainsFunc(c.VolumeMounts, isCAMount)
	})
	switch {
	case !mounted:
		spec.Volumes = slices.DeleteFunc(spec.Volumes, volumeNamed(chartCAVolume))
	case !slices.ContainsFunc(spec.Volumes, volumeNamed(chartCAVolume)):
		source := corev1ac.ConfigMapVolumeSource().WithName(configMap).WithItems(corev1ac.KeyToPath().WithKey(key).WithPath(key))
		spec.WithVolumes(corev1ac.Volume().WithName(chartCAVolume).WithConfigMap(source))
	}
}
