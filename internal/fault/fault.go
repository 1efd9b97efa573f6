// Package fault carries a condition's reason and message from where a fault is found to where it is reported.
package fault

import (
	"errors"
	"fmt"
	"runtime/debug"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/lenient"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// An Error is a fault that a user can act on. Its message names the cause and the fix, holds no
// secret, and stays the same while the fault does.
type Error struct {
	Reason  xpv2.ConditionReason
	Message string
}

func (e *Error) Error() string { return e.Message }

// New returns an Error.
func New(reason xpv2.ConditionReason, format string, args ...any) *Error {
	return &Error{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Unreadable returns the fault of an object whose spec could not be decoded whole, or nil.
func Unreadable(o runtime.Object) error {
	message := lenient.Of(o).SpecFault
	if message == "" {
		return nil
	}
	return New(v1alpha1.ReasonInvalidSpec, "%s", message)
}

// Reason returns the reason of the Error within err, or ReconcileError if there is none.
func Reason(err error) xpv2.ConditionReason {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Reason
	}
	return xpv2.ReasonReconcileError
}

// Is reports whether err is a fault with this reason.
func Is(err error, reason xpv2.ConditionReason) bool { return err != nil && Reason(err) == reason }

// Condition returns a false condition that describes err, or a true one if err is nil.
func Condition(t xpv2.ConditionType, err error) xpv2.Condition {
	c := xpv2.Condition{Type: t, Status: corev1.ConditionTrue, Reason: xpv2.ReasonAvailable}
	if err != nil {
		c = xpv2.Condition{Type: t, Status: corev1.ConditionFalse, Reason: Reason(err), Message: err.Error()}
	}
	c.LastTransitionTime = metav1.Now()
	return c
}

// Contain runs f and turns a panic into an error, so that one scale set cannot end the process for all.
func Contain(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("internal error, please report it: %v\n%s", p, debug.Stack())
		}
	}()
	return f()
}

// OfRunnerPod reports whether a reason says that no runner comes of the pod template.
func OfRunnerPod(reason xpv2.ConditionReason) bool {
	switch reason {
	case v1alpha1.ReasonPodRefused, v1alpha1.ReasonUnschedulable, v1alpha1.ReasonImagePullFailed,
		v1alpha1.ReasonContainerCannotStart, v1alpha1.ReasonStartupTimeout, v1alpha1.ReasonRunnerNeverConnected,
		v1alpha1.ReasonRunnerFailed, v1alpha1.ReasonRunnerVersionRejected:
		return true
	}
	return false
}
