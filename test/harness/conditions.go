package harness

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A Condition is a status condition to look for. Empty fields match anything,
// and Message matches any message that contains it.
type Condition struct {
	Type    string                 `json:"type"`
	Status  corev1.ConditionStatus `json:"status"`
	Reason  string                 `json:"reason"`
	Message string                 `json:"message"`
}

// True is a condition of the given type whose status is True.
func True[T ~string](conditionType T) Condition {
	return Condition{Type: string(conditionType), Status: corev1.ConditionTrue}
}

// False is a condition of the given type and reason whose status is False.
func False[T, R ~string](conditionType T, reason R) Condition {
	return Condition{Type: string(conditionType), Status: corev1.ConditionFalse, Reason: string(reason)}
}

// Saying adds a part of the message.
func (c Condition) Saying(text string) Condition {
	c.Message = text
	return c
}

func (c Condition) matches(got Condition) bool {
	return (c.Type == "" || c.Type == got.Type) && (c.Status == "" || c.Status == got.Status) &&
		(c.Reason == "" || c.Reason == got.Reason) && strings.Contains(got.Message, c.Message)
}

// Refresh replaces o with what the API server holds under its name.
func (e *Env) Refresh(ctx context.Context, o client.Object) error {
	// Decoding into o itself would keep the fields that have since been removed.
	fresh := reflect.New(reflect.TypeOf(o).Elem())
	into, _ := fresh.Interface().(client.Object)
	if u, ok := into.(*unstructured.Unstructured); ok {
		u.SetGroupVersionKind(o.GetObjectKind().GroupVersionKind())
	}
	if err := e.Client.Get(ctx, client.ObjectKeyFromObject(o), into); err != nil {
		return err
	}
	reflect.ValueOf(o).Elem().Set(fresh.Elem())
	return nil
}

// Has refreshes o, which may be of any kind, and checks that it has all the
// conditions. One that was observed for an older generation does not count.
func (e *Env) Has(ctx context.Context, o client.Object, want ...Condition) error {
	if err := e.Refresh(ctx, o); err != nil {
		return err
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
	if err != nil {
		return err
	}
	type observed struct {
		Condition          `json:",inline"`
		ObservedGeneration int64 `json:"observedGeneration"`
	}
	var object struct {
		Status struct {
			Conditions []observed `json:"conditions"`
		} `json:"status"`
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(content, &object); err != nil {
		return err
	}
	for _, w := range want {
		if !slices.ContainsFunc(object.Status.Conditions, func(got observed) bool {
			return w.matches(got.Condition) && (got.ObservedGeneration == 0 || got.ObservedGeneration == o.GetGeneration())
		}) {
			return fmt.Errorf("%s at generation %d lacks condition %+v; it has %+v", o.GetName(), o.GetGeneration(), w, object.Status.Conditions)
		}
	}
	return nil
}
