package node

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// A source is a Secret or ConfigMap in the pod's namespace.
type source struct {
	secret bool
	name   string
}

// inputs reads what a pod refers to, each object once.
type inputs struct {
	w    *worker
	read map[source]map[string]string
}

// awaitInputs holds the pod until its volumes and its main container's
// environment can be had, and returns that environment.
func (w *worker) awaitInputs() (map[string]string, bool) {
	var reported string
	for {
		in := inputs{w: w, read: map[source]map[string]string{}}
		env, envErr := in.env(w.main())
		volumeErr := in.volumes()
		switch {
		case envErr == nil && volumeErr == nil:
			return env, w.wanted.Err() == nil
		case volumeErr != nil && reported != reasonCreating:
			reported = reasonCreating
			w.report(w.waiting(reasonCreating, ""))
		case volumeErr == nil && reported != envErr.Error():
			reported = envErr.Error()
			w.report(w.waiting(reasonConfigError, reported))
		}
		if !sleep(w.wanted, retryPause) {
			return nil, false
		}
	}
}

// data returns an object's keys, or none for an optional object that is missing.
func (in inputs) data(s source, optional *bool) (map[string]string, error) {
	if data, ok := in.read[s]; ok {
		return data, nil
	}
	data := map[string]string{}
	var err error
	in.w.call(func(ctx context.Context) error {
		if !s.secret {
			var cm *corev1.ConfigMap
			if cm, err = in.w.api.ConfigMaps(in.w.pod.Namespace).Get(ctx, s.name, metav1.GetOptions{}); err == nil {
				data = cm.Data
			}
			return err
		}
		var secret *corev1.Secret
		if secret, err = in.w.api.Secrets(in.w.pod.Namespace).Get(ctx, s.name, metav1.GetOptions{}); err == nil {
			for k, v := range secret.Data {
				data[k] = string(v)
			}
		}
		return err
	})
	if err == nil {
		in.read[s] = data
	}
	if apierrors.IsNotFound(err) && ptr.Deref(optional, false) {
		return data, nil
	}
	return data, err
}

func (in inputs) volumes() error {
	for _, v := range in.w.pod.Spec.Volumes {
		var err error
		switch {
		case v.Secret != nil:
			_, err = in.data(source{secret: true, name: v.Secret.SecretName}, v.Secret.Optional)
		case v.ConfigMap != nil:
			_, err = in.data(source{name: v.ConfigMap.Name}, v.ConfigMap.Optional)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (in inputs) env(c *corev1.Container) (map[string]string, error) {
	env := map[string]string{}
	for _, from := range c.EnvFrom {
		var data map[string]string
		var err error
		if ref := from.SecretRef; ref != nil {
			data, err = in.data(source{secret: true, name: ref.Name}, ref.Optional)
		} else {
			data, err = in.data(source{name: from.ConfigMapRef.Name}, from.ConfigMapRef.Optional)
		}
		if err != nil {
			return nil, err
		}
		for k, v := range data {
			env[from.Prefix+k] = v
		}
	}
	for _, e := range c.Env {
		var err error
		switch from := e.ValueFrom; {
		case from == nil:
			env[e.Name] = expand(e.Value, env)
		case from.SecretKeyRef != nil:
			env[e.Name], err = in.key(source{secret: true, name: from.SecretKeyRef.Name}, from.SecretKeyRef.Key, from.SecretKeyRef.Optional)
		case from.ConfigMapKeyRef != nil:
			env[e.Name], err = in.key(source{name: from.ConfigMapKeyRef.Name}, from.ConfigMapKeyRef.Key, from.ConfigMapKeyRef.Optional)
		case from.FieldRef != nil:
			env[e.Name] = podField(in.w.pod, from.FieldRef.FieldPath)
		}
		if err != nil {
			return nil, err
		}
	}
	return env, nil
}

func (in inputs) key(s source, key string, optional *bool) (string, error) {
	data, err := in.data(s, optional)
	value, ok := data[key]
	if err == nil && !ok && !ptr.Deref(optional, false) {
		err = fmt.Errorf("couldn't find key %s in %s/%s", key, in.w.pod.Namespace, s.name)
	}
	return value, err
}

func podField(pod *corev1.Pod, path string) string {
	return map[string]string{
		"metadata.name":           pod.Name,
		"metadata.namespace":      pod.Namespace,
		"metadata.uid":            string(pod.UID),
		"spec.nodeName":           Name,
		"spec.serviceAccountName": pod.Spec.ServiceAccountName,
	}[path]
}

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expand replaces $(NAME) and $$ as the kubelet does.
func expand(text string, env map[string]string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		if value, ok := env[strings.TrimSuffix(match[2:], ")")]; ok {
			return value
		}
		return match
	})
}
