//go:build e2e

package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

const platformAPI = "platform.gha.crossplane.io/v1alpha1"

// A subject is a claim or composite of the team. Its name is also its runs-on name.
type subject struct {
	kind, name string
	max        int
	dedicated  bool
}

var (
	claim     = subject{kind: "RunnerScaleSetClaim", name: "team-a-linux", max: 4, dedicated: true}
	composite = subject{kind: "RunnerScaleSet", name: "team-a-small", max: 4}
	own       = subject{kind: "RunnerScaleSet", name: "team-a-own", max: 2, dedicated: true}
	subjects  = []subject{claim, composite, own}
)

// An identity is what no upgrade may change.
type identity struct {
	Subject, Composite, ScaleSet, Listener, RunnerSet types.UID

	RunnerSetName string
	GitHub        int
}

func same[T any](w *world, what string, want, got T) {
	w.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		w.Errorf("%s: -want, +got:\n%s", what, diff)
	}
}

func (w *world) get(ctx context.Context, s subject) (*unstructured.Unstructured, error) {
	u := object(platformAPI, s.kind, team, s.name)
	return u, w.Client.Get(ctx, client.ObjectKeyFromObject(u), u)
}

func field(u *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(u.Object, path...) // What is absent reads as empty.
	return value
}

// scaleSet returns the ScaleSet that a subject's status names.
func (w *world) scaleSet(ctx context.Context, s subject) (*unstructured.Unstructured, error) {
	u, err := w.get(ctx, s)
	if err != nil {
		return nil, err
	}
	set := object(v1alpha1.SchemeGroupVersion.String(), "ScaleSet", team, field(u, "status", "scaleSetName"))
	if s.kind == claim.kind {
		set.SetAPIVersion("gha.crossplane.io/v1alpha1")
		set.SetNamespace("")
	}
	return set, w.Client.Get(ctx, client.ObjectKeyFromObject(set), set)
}

func ofSet(uid types.UID) client.ListOption {
	return client.MatchingLabels{v1alpha1.LabelScaleSetUID: string(uid)}
}

func (w *world) identify(s subject) identity {
	w.Helper()
	u, err := w.get(w.Context(), s)
	w.must(err)
	set, err := w.scaleSet(w.Context(), s)
	w.must(err)
	var listeners v1alpha1.ListenerList
	var runnerSets v1alpha1.RunnerSetList
	w.must(errors.Join(w.Client.List(w.Context(), &listeners, ofSet(set.GetUID())), w.Client.List(w.Context(), &runnerSets, ofSet(set.GetUID()))))
	onGitHub, found := w.github.FindScaleSet(scope, s.name)
	if len(listeners.Items) != 1 || len(runnerSets.Items) != 1 || !found {
		w.Fatalf("%s has %d Listeners and %d RunnerSets; on GitHub: %t", s.name, len(listeners.Items), len(runnerSets.Items), found)
	}
	return identity{
		Subject: u.GetUID(), Composite: metav1.GetControllerOf(set).UID, ScaleSet: set.GetUID(), Listener: listeners.Items[0].UID,
		RunnerSet: runnerSets.Items[0].UID, RunnerSetName: runnerSets.Items[0].Name, GitHub: onGitHub.ID,
	}
}

func (w *world) identifyAll(list ...subject) map[string]identity {
	w.Helper()
	all := map[string]identity{}
	for _, s := range list {
		all[s.name] = w.identify(s)
	}
	return all
}

func (w *world) pods(ctx context.Context, options ...client.ListOption) ([]corev1.Pod, error) {
	var list corev1.PodList
	err := w.Client.List(ctx, &list, options...)
	return list.Items, err
}

// traceKinds are all the kinds that Crossplane or the provider makes for a subject.
var traceKinds = map[string][]string{
	"v1":                           {"Pod", "Secret", "ConfigMap", "ServiceAccount"},
	"apps/v1":                      {"Deployment", "ReplicaSet"},
	"policy/v1":                    {"PodDisruptionBudget"},
	"rbac.authorization.k8s.io/v1": {"Role", "RoleBinding"},
	"gha.crossplane.io/v1alpha1":   {"ScaleSet"},
	"gha.m.crossplane.io/v1alpha1": {"ScaleSet", "Listener", "RunnerSet", "ProviderConfigUsage"},
	platformAPI:                    {"RunnerScaleSetClaim", "XRunnerScaleSet", "RunnerScaleSet"},
}

// waitNothingLeft waits until neither the cluster nor GitHub holds a trace of the subjects.
// It goes by names as well as labels, and so also finds what the provider forgot to label.
func (w *world) waitNothingLeft(gone map[string]identity) {
	w.Helper()
	belongs := func(o metav1.PartialObjectMetadata) bool {
		for name, id := range gone {
			marks := []string{name, string(id.Composite), string(id.ScaleSet)}
			if o.Labels[v1alpha1.LabelScaleSetUID] == string(id.ScaleSet) ||
				slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(o.Name, mark) }) {
				return true
			}
		}
		return false
	}
	w.eventually("Nothing is left in the cluster or on GitHub", func(ctx context.Context) error {
		var left []error
		for _, id := range gone {
			if set, _ := w.github.ScaleSet(id.GitHub); !set.Deleted {
				return fmt.Errorf("scale set %s is on GitHub", set.Name)
			}
			for _, r := range w.github.Runners() {
				if r.SetID == id.GitHub {
					return fmt.Errorf("runner %s is on GitHub", r.Name)
				}
			}
		}
		for apiVersion, kinds := range traceKinds {
			for _, kind := range kinds {
				list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: apiVersion, Kind: kind + "List"}}
				left = append(left, w.Client.List(ctx, list))
				for _, o := range list.Items {
					if belongs(o) {
						left = append(left, fmt.Errorf("%s %s/%s is left, with finalizers %q", kind, o.Namespace, o.Name, o.Finalizers))
					}
				}
			}
		}
		return errors.Join(left...)
	})
}
