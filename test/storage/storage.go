// Package storage stands in for a CSI driver that can clone. A volume is a directory, and a clone is a copy of one.
// It refuses the clones that Kubernetes' external-provisioner refuses, and those into another zone: here, onto another node.
package storage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/klog/v2"
	"sigs.k8s.io/sig-storage-lib-external-provisioner/v13/controller"
)

// The storage classes. Both wait for a claim's first consumer.
const (
	Class = "stand-in"
	// NoClonesClass is that of a driver that cannot clone. Such a claim stays pending.
	NoClonesClass = "stand-in-no-clones"

	provisionerName = "gha.crossplane.io/stand-in"
)

// A Provisioner makes local volumes. The controller manager must run cluster.VolumeControllers.
type Provisioner struct {
	Kube kubernetes.Interface
	// Dir holds the volumes.
	Dir string
	// Sized makes each volume a file system of its own, in memory, which can fill up. That needs root.
	Sized bool
}

// Start creates the storage classes, and provisions their claims until ctx ends.
func (p Provisioner) Start(ctx context.Context) error {
	for _, name := range []string{Class, NoClonesClass} {
		class := &storagev1.StorageClass{
			ObjectMeta: metav1.ObjectMeta{Name: name}, Provisioner: provisionerName,
			VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
		}
		if _, err := p.Kube.StorageV1().StorageClasses().Create(ctx, class, metav1.CreateOptions{}); err != nil {
			return fmt.Errorf("cannot create storage class %s: %w", name, err)
		}
	}
	// The library logs each step, and reports a failure in the claim's events too.
	ctx = klog.NewContext(ctx, klog.Logger{})
	retries := workqueue.NewTypedItemExponentialFailureRateLimiter[string](100*time.Millisecond, 2*time.Second)
	go controller.NewProvisionController(ctx, p.Kube, provisionerName, p,
		controller.LeaderElection(false), controller.RateLimiter(retries), controller.CreateProvisionedPVLimiter(retries),
		controller.FailedProvisionThreshold(0), controller.FailedDeleteThreshold(0),
	).Run(ctx)
	return nil
}

// Provision implements controller.Provisioner.
func (p Provisioner) Provision(
	ctx context.Context, o controller.ProvisionOptions,
) (*corev1.PersistentVolume, controller.ProvisioningState, error) {
	dir := filepath.Join(p.Dir, o.PVName)
	pv := &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: o.PVName},
		Spec: corev1.PersistentVolumeSpec{
			AccessModes:                   o.PVC.Spec.AccessModes,
			Capacity:                      o.PVC.Spec.Resources.Requests,
			PersistentVolumeReclaimPolicy: corev1.PersistentVolumeReclaimDelete,
			// The kubelet applies fsGroup to a local volume, and not to a hostPath.
			PersistentVolumeSource: corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: dir}},
			NodeAffinity:           onNode(o.SelectedNodeName),
		},
	}
	source, err := p.sourceOf(ctx, o.PVC, pv)
	if err == nil {
		err = p.create(ctx, pv, source)
	}
	return pv, controller.ProvisioningFinished, err
}

func onNode(name string) *corev1.VolumeNodeAffinity {
	hostname := corev1.NodeSelectorRequirement{
		Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{name},
	}
	return &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{
		NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{hostname}}},
	}}
}

// sourceOf returns the directory that a claim is cloned from, or "".
func (p Provisioner) sourceOf(
	ctx context.Context, claim *corev1.PersistentVolumeClaim, pv *corev1.PersistentVolume,
) (string, error) {
	if claim.Spec.DataSource == nil {
		return "", nil
	}
	claims := p.Kube.CoreV1().PersistentVolumeClaims(claim.Namespace)
	source, err := claims.Get(ctx, claim.Spec.DataSource.Name, metav1.GetOptions{})
	switch {
	case err != nil:
		return "", err
	case *claim.Spec.StorageClassName == NoClonesClass:
		return "", errors.New("this driver cannot clone")
	case source.Status.Phase != corev1.ClaimBound || source.DeletionTimestamp != nil:
		return "", errors.New("the source is not bound, or is being deleted")
	case *source.Spec.StorageClassName != *claim.Spec.StorageClassName:
		return "", errors.New("the source has another storage class")
	case source.Status.Capacity.Storage().Cmp(*claim.Spec.Resources.Requests.Storage()) > 0:
		return "", errors.New("the source is larger")
	}
	volume, err := p.Kube.CoreV1().PersistentVolumes().Get(ctx, source.Spec.VolumeName, metav1.GetOptions{})
	if err != nil {
		return "", err
	}
	if !reflect.DeepEqual(volume.Spec.NodeAffinity, pv.Spec.NodeAffinity) {
		return "", errors.New("the source is on another node")
	}
	return volume.Spec.Local.Path, nil
}

// create makes a volume's directory. An empty one belongs to the provisioner's user, as a new disk does to root.
func (p Provisioner) create(ctx context.Context, pv *corev1.PersistentVolume, source string) error {
	dir := pv.Spec.Local.Path
	err := os.MkdirAll(dir, 0o755)
	if err == nil && p.Sized {
		options := fmt.Sprintf("size=%d,mode=755", pv.Spec.Capacity.Storage().Value())
		err = run(ctx, "mount", "-t", "tmpfs", "-o", options, "tmpfs", dir)
	}
	if err == nil && source != "" {
		err = run(ctx, "cp", "-a", source+"/.", dir)
	}
	return err
}

// Delete implements controller.Provisioner.
func (p Provisioner) Delete(ctx context.Context, pv *corev1.PersistentVolume) error {
	dir := pv.Spec.Local.Path
	if p.Sized {
		_ = run(ctx, "umount", dir) // An earlier try may have done that. If it is still needed, the removal fails.
	}
	return os.RemoveAll(dir)
}

func run(ctx context.Context, program string, args ...string) error {
	if out, err := exec.CommandContext(ctx, program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", program, err, out)
	}
	return nil
}
