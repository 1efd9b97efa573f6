package child

import (
	"cmp"
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/reference"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ReportLeft writes the LeftOnGitHub event before it returns. It is the last word on an object, and an
// event recorder drops events when it is behind, or when the object has had many. It also logs, since a
// terminating namespace takes no events.
func ReportLeft(ctx context.Context, kube client.Client, log logging.Logger, o client.Object, left error) {
	log.Info("Left something on GitHub", "object", Describe(o), "error", left)
	about, err := reference.GetReference(kube.Scheme(), o)
	if err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 20*time.Second)
	defer cancel()
	now := metav1.Now()
	_ = kube.Create(ctx, &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: cmp.Or(o.GetNamespace(), metav1.NamespaceDefault), GenerateName: string(o.GetUID()) + "-"},
		InvolvedObject: *about, Type: corev1.EventTypeWarning, Reason: "LeftOnGitHub", Message: left.Error(),
		Source: corev1.EventSource{Component: "provider-gha"}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
	})
}
