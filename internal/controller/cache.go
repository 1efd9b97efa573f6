package controller

import (
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/records"
)

// CacheOptions keep all but the provider's own children out of its memory.
func CacheOptions(sync time.Duration) cache.Options {
	ours, _ := labels.Parse(v1alpha1.LabelScaleSetUID) // It is a constant.
	o := cache.Options{SyncPeriod: &sync, DefaultTransform: trim, ByObject: map[client.Object]cache.ByObject{}}
	for _, kind := range []client.Object{
		&corev1.Pod{}, &corev1.Secret{}, &corev1.ConfigMap{}, &corev1.ServiceAccount{},
		&rbacv1.Role{}, &rbacv1.RoleBinding{}, &appsv1.Deployment{}, &policyv1.PodDisruptionBudget{},
	} {
		o.ByObject[kind] = cache.ByObject{Label: ours}
	}
	return o
}

// trim drops what is never read. Pods and runners' Secrets are only ever patched, so nothing is lost.
func trim(in any) (any, error) {
	if o, ok := in.(metav1.Object); ok && o.GetManagedFields() != nil {
		o.SetManagedFields(nil)
	}
	switch o := in.(type) {
	case *corev1.Pod:
		o.Spec = records.TrimSpec(o)
	case *corev1.Secret:
		if o.Labels[v1alpha1.LabelRunnerSet] != "" {
			o.Data = nil
		}
	}
	return in, nil
}
