// Package class finds the RunnerClass of a ScaleSet, and decides whether the set may use it.
package class

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

const field = "spec.forProvider.runnerClassName"

// Wanted returns the class that the spec of s calls for, or nil if it calls for none. The result must not be changed.
func Wanted(ctx context.Context, kube client.Reader, s *view.ScaleSet, cfg *config.Config) (*v1alpha1.RunnerClass, error) {
	name := cmp.Or(s.Spec.RunnerClassName, cfg.Spec.DefaultRunnerClassName)
	class, err := get(ctx, kube, name)
	if err != nil {
		return nil, err
	}
	r := request{set: s, config: cfg, name: name}
	why := cmp.Or(r.forbidden(class), r.missing(class))
	if why == nil {
		return class, nil
	}
	return nil, r.explain(ctx, kube, why)
}

// CheckInForce refuses a class that the runners of s are made from, if s may no longer use it.
// One that has gone is no reason to stop them.
func CheckInForce(ctx context.Context, kube client.Reader, s *view.ScaleSet, cfg *config.Config, name string) error {
	r := request{set: s, config: cfg, name: name}
	class, _ := get(ctx, kube, r.name) // A class that cannot be read shuts nobody out.
	if why := r.forbidden(class); why != nil {
		return r.explain(ctx, kube, why)
	}
	return nil
}

// get returns nil if the class does not exist.
func get(ctx context.Context, kube client.Reader, name string) (class *v1alpha1.RunnerClass, err error) {
	if name == "" {
		return nil, nil
	}
	class = &v1alpha1.RunnerClass{}
	err = kube.Get(ctx, client.ObjectKey{Name: name}, class, client.UnsafeDisableDeepCopy)
	switch {
	case kerrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("cannot read RunnerClass %q: %w", name, err)
	}
	return class, nil
}

// A request is a set's wish for the class of some name, which is empty for no class.
type request struct {
	set    *view.ScaleSet
	config *config.Config
	name   string
}

// A refusal is a fault whose message still lacks the classes that the set could use.
type refusal struct {
	reason xpv2.ConditionReason
	// problem says what is wrong, and remedy who else can put it right.
	problem, remedy string
}

// forbidden returns why the set may not use the class, which may be nil.
func (r request) forbidden(class *v1alpha1.RunnerClass) *refusal {
	limit := fmt.Sprintf("limits.runnerClasses of %s", r.config.Ref)
	switch {
	case r.name == "" && !r.config.AllowsClass(""):
		return &refusal{v1alpha1.ReasonNotAllowed, limit + " requires a class", "ask that config's owner for a default class"}
	case !r.config.AllowsClass(r.name):
		return &refusal{v1alpha1.ReasonNotAllowed, r.subject() + " is not in " + limit, "ask that config's owner to add it"}
	case class != nil && !config.AdmitsNamespace(class.Spec.Namespaces, r.set.RunnerNamespace):
		problem := fmt.Sprintf("%s is not for namespace %q", r.subject(), r.set.RunnerNamespace)
		return &refusal{v1alpha1.ReasonNotAllowed, problem, "ask a cluster admin to add the namespace to its spec.namespaces"}
	}
	return nil
}

// missing returns why the class, which may be nil, is not there for the set. One that is being deleted keeps its users.
func (r request) missing(class *v1alpha1.RunnerClass) *refusal {
	const remedy = "ask a cluster admin to create it"
	switch {
	case r.name == "":
	case class == nil:
		return &refusal{v1alpha1.ReasonRunnerClassNotFound, r.subject() + " does not exist", remedy}
	case class.DeletionTimestamp != nil && r.set.Observed.RunnerClassName != r.name:
		return &refusal{v1alpha1.ReasonRunnerClassNotFound, r.subject() + " is being deleted", remedy + " again"}
	}
	return nil
}

func (r request) subject() string {
	if r.set.Spec.RunnerClassName == "" && r.name == r.config.Spec.DefaultRunnerClassName {
		return fmt.Sprintf("RunnerClass %q, the default of %s,", r.name, r.config.Ref)
	}
	return fmt.Sprintf("RunnerClass %q", r.name)
}

// explain completes a refusal with the classes that the set could use.
func (r request) explain(ctx context.Context, kube client.Reader, why *refusal) error {
	var all v1alpha1.RunnerClassList
	if err := kube.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil {
		return fmt.Errorf("cannot list RunnerClasses: %w", err)
	}
	var usable []string
	for i := range all.Items {
		class := &all.Items[i]
		other := request{set: r.set, config: r.config, name: class.Name}
		if other.forbidden(class) == nil && class.DeletionTimestamp == nil {
			usable = append(usable, class.Name)
		}
	}
	if len(usable) == 0 {
		return fault.New(why.reason, "%s, and no other class is open to %s in this namespace: %s", why.problem, field, why.remedy)
	}
	slices.Sort(usable)
	const listed = 30
	if len(usable) > listed {
		usable = append(usable[:listed], fmt.Sprintf("and %d more", len(usable)-listed))
	}
	return fault.New(why.reason, "%s: set %s to one of [%s], or %s", why.problem, field, strings.Join(usable, ", "), why.remedy)
}

// UserIndex is the cache index that UsersOf uses.
const UserIndex = "runner-class"

// IndexUsers fills UserIndex with the class that a ScaleSet names, and the one that it has in force.
func IndexUsers(o client.Object) []string {
	s := view.Of(o)
	names := []string{s.Spec.RunnerClassName, s.Observed.RunnerClassName}
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// UsersOf selects the ScaleSets that name a class or have it in force.
func UsersOf(name string) client.ListOption { return client.MatchingFields{UserIndex: name} }
