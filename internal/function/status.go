package function

import (
	"regexp"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/function/api"
	"github.com/provider-gha/provider-gha/internal/kube/progress"
)

var errNotSeen = fault.New(v1alpha1.ReasonStarting, "the provider has not looked at the latest spec yet")

// unfinished returns why the spec with this digest is not known to work, or nil.
// The function sees the ScaleSet as it was before the call, so after an edit its status is about the earlier spec.
func unfinished(set *v1alpha1.ScaleSet, digest string) error {
	// A ScaleSet has no digest and no observed generation if it is new, and no digest just after an upgrade.
	composed, observed := set.Annotations[annotationSpecDigest], set.Status.ObservedGeneration
	if composed != "" && composed != digest || observed != 0 && observed != set.Generation {
		return errNotSeen
	}
	return progress.Unfinished(&set.Status.ConditionedStatus)
}

// readiness asks for more than Ready, which is also true while jobs run with an earlier spec.
func readiness(set *v1alpha1.ScaleSet, unfinished error) fnv1.Ready {
	ready := set.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue
	synced := set.GetCondition(xpv2.TypeSynced).Status == corev1.ConditionTrue
	if ready && synced && unfinished == nil {
		return fnv1.Ready_READY_TRUE
	}
	return fnv1.Ready_READY_FALSE
}

// compositeStatus is all that a function may set on a composite.
type compositeStatus struct {
	metav1.TypeMeta `json:",inline"`

	Status api.Status `json:"status,omitzero"`
}

// status picks what a team may see. The rest of the ScaleSet's status is the provider's bookkeeping.
func status(set *v1alpha1.ScaleSet, unfinished error) api.Status {
	at := set.Status.AtProvider
	// The reason of a ScaleSet that is paused or being deleted holds whatever its spec.
	halted := at.Reason == string(v1alpha1.ReasonPaused) || set.DeletionTimestamp != nil
	if unfinished != nil && at.Reason != "" && !halted {
		at.Reason, at.Message = string(fault.Reason(unfinished)), unfinished.Error()
	}
	s := api.Status{
		Reason:          at.Reason,
		Message:         inOwnFields(at.Message),
		ScaleSetID:      at.ID,
		RunsOn:          at.Name,
		Labels:          at.Labels,
		URL:             at.URL,
		RunnerGroup:     at.RunnerGroup,
		RunnerClassName: at.RunnerClassName,
		MinRunners:      at.MinRunners,
		MaxRunners:      at.MaxRunners,
		ScaleSetName:    set.Name,
	}
	for _, warning := range at.Warnings {
		s.Warnings = append(s.Warnings, inOwnFields(warning))
	}
	return s
}

// fileField matches the volume or the mount that an entry of files became. Each has that entry's index.
var fileField = regexp.MustCompile(`spec\.forProvider\.template\.spec\.(?:volumes|containers\[0]\.volumeMounts)(\[\d+])`)

// inOwnFields turns the fields that a ScaleSet's message names into those that the team wrote. It undoes template.go.
func inOwnFields(message string) string {
	return ownFields.Replace(fileField.ReplaceAllString(message, "spec.files$1"))
}

// Of two entries that match at one place, the first wins.
var ownFields = strings.NewReplacer(
	"spec.forProvider.template.metadata", "spec.resourceMeta.runnerPod",
	"spec.forProvider.template.spec.containers[0]", "spec",
	"spec.forProvider.template.spec.affinity", "spec",
	"spec.forProvider.template.spec", "spec",
	"spec.forProvider.template", "spec",
	"spec.forProvider.containerMode.workVolumeClaim.resources.requests.storage", "spec.containerMode.workVolume.size",
	"spec.forProvider.containerMode.workVolumeClaim", "spec.containerMode.workVolume",
	" or runnerGroupSelector", "",
	// A team chooses neither namespace.
	" (spec.forProvider.runnerNamespace)", "",
	" (spec.forProvider.listener.namespace)", "",
	"spec.forProvider.", "spec.",

	// The API server names the fields of the pod.
	"spec.containers[0].", "spec.",
	"spec.affinity.nodeAffinity", "spec.nodeAffinity",

	"correct listener.template or the", "correct the",
	"a composite's imagePullSecrets or in listener.template", "a composite's imagePullSecrets",
	"the template", "the spec",
	"create a new ScaleSet", "create a new object",
)
