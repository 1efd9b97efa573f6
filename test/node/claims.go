package node

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/component-helpers/storage/volume"
)

// claimPause is the time between two looks at a claim that is being provisioned.
const claimPause = 50 * time.Millisecond

// bindClaims has the pod's claims provisioned for this node, and reports whether they were bound while it was wanted.
// It passes over a claim that does not exist or has no storage class, since most tests have no provisioner.
func (w *worker) bindClaims() bool {
	for _, v := range w.pod.Spec.Volumes {
		for v.PersistentVolumeClaim != nil {
			done := w.bindClaim(w.wanted, v.PersistentVolumeClaim.ClaimName)
			if done {
				break
			}
			if !sleep(w.wanted, claimPause) {
				return false
			}
		}
	}
	return true
}

func (w *worker) bindClaim(ctx context.Context, name string) (done bool) {
	claims := w.api.PersistentVolumeClaims(w.pod.Namespace)
	claim, err := claims.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return apierrors.IsNotFound(err)
	}
	if claim.Spec.StorageClassName == nil || claim.Status.Phase == corev1.ClaimBound {
		return true
	}
	if claim.Annotations[volume.AnnSelectedNode] == "" {
		patch := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %q}}}`, volume.AnnSelectedNode, Name)
		_, _ = claims.Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{}) // The next look tries again.
	}
	return false
}
