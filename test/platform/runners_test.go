//go:build platform

package platform_test

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/harness"
)

func (p platform) namespacesOf(class string) sets.Set[string] {
	namespaces := sets.New[string]()
	for _, team := range p.teams {
		if team.class == class {
			namespaces.Insert(team.name)
		}
	}
	return namespaces
}

// idleOldRunners counts the edited class's runners that have the old image and could still take a job.
// GitHub says which are idle, so the provider's own view has no part in it.
func (p platform) idleOldRunners(ctx context.Context) (int, error) {
	idle := sets.New[string]()
	for _, runner := range p.GitHub.Runners() {
		if !runner.Busy {
			idle.Insert(runner.Name)
		}
	}
	var pods corev1.PodList
	err := p.Client.List(ctx, &pods)
	count, edited := 0, p.namespacesOf(editedClass)
	for _, pod := range pods.Items {
		if edited.Has(pod.Namespace) && idle.Has(pod.Name) && pod.Spec.Containers[0].Image == oldImage {
			count++
		}
	}
	return count, err
}

// generationsOfOtherClasses returns the generation of each RunnerSet that the edit must leave alone.
func (p platform) generationsOfOtherClasses() map[string]int64 {
	var list v1alpha1.RunnerSetList
	p.Must(p.Client.List(p.t.Context(), &list))
	p.Must(harness.Equal(teamCount, len(list.Items)))
	generations, edited := map[string]int64{}, p.namespacesOf(editedClass)
	for _, set := range list.Items {
		if !edited.Has(set.Namespace) {
			generations[set.Namespace] = set.Generation
		}
	}
	return generations
}
