package integration

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/node"
)

func misspeltImagesFail(pod *corev1.Pod) node.Behaviour {
	if pod.Spec.Containers[0].Image == "misspelt" {
		return node.Behaviour{Waiting: node.ImagePullBackOff}
	}
	return node.Behaviour{}
}

func templateWith(image string) string {
	return `template: {spec: {containers: [{name: runner, image: ` + image + `}]}}`
}

func TestABadEditLeavesJobsRunningUntilALimitForbidsTheOldTemplate(t *testing.T) {
	u := newTenant(t)
	u.Script(misspeltImagesFail)
	s := u.ask("linux", `{minRunners: 1, maxRunners: 5, `+templateWith("old")+`}`)
	u.WaitReady(s)
	spare := u.idlePod()

	u.patch(s, `spec: {forProvider: {`+templateWith("misspelt")+`}}`)
	u.waitRefused(s, v1alpha1.ReasonRolloutFailed,
		`the edit of spec.containers[0].image failed, so jobs start on the last good template (ImagePullFailed): cannot pull image "misspelt"`)
	u.WaitFor(s, harness.True(xpv2.TypeReady), harness.True(v1alpha1.TypeStalled))
	u.WaitEvent(string(v1alpha1.ReasonRolloutFailed), "misspelt")
	u.Get(spare)
	u.RunJobs(3, "linux")

	// A set that can start nothing leaves all but one job to others.
	u.share(`limits: {images: [misspelt, new]}`)
	u.WaitFor(s, harness.False(xpv2.TypeReady, v1alpha1.ReasonImagePullFailed))
	u.Eventually("GitHub to be offered one place", func(context.Context) error { return harness.Equal(1, onGitHub(u.Test, s).Capacity) })

	u.patch(s, `spec: {forProvider: {`+templateWith("new")+`}}`)
	u.WaitReady(s)
	u.Eventually("GitHub to be offered every place", func(context.Context) error { return harness.Equal(5, onGitHub(u.Test, s).Capacity) })
}

func TestAClassEditIsTriedOnThreeSetsAndOneBrokenSetHoldsUpNoOther(t *testing.T) {
	u := newTenant(t)
	u.Script(func(pod *corev1.Pod) node.Behaviour {
		if pod.Labels["broken"] != "" && pod.Spec.Containers[0].Image == "new" {
			return node.Behaviour{Exit: new(1)}
		}
		return misspeltImagesFail(pod)
	})
	class := &v1alpha1.RunnerClass{ObjectMeta: metav1.ObjectMeta{Name: u.Namespace}}
	use := func(image string) { class.Spec = fromYAML[v1alpha1.RunnerClassSpec](u.specTest, templateWith(image)) }
	use("old")
	u.Create(class)
	sets := []*v1alpha1.ScaleSet{u.ask("a", `{runnerClassName: `+class.Name+`, template: {metadata: {labels: {broken: "yes"}}}}`)}
	for _, name := range []string{"b", "c", "d"} {
		sets = append(sets, u.ask(name, `{runnerClassName: `+class.Name+`}`))
	}
	for _, s := range sets {
		u.WaitReady(s)
	}
	waitStates := func(want ...v1alpha1.RolloutState) {
		u.Eventually(fmt.Sprint("the states ", want), func(ctx context.Context) (err error) {
			var got []v1alpha1.RolloutState
			for _, s := range sets {
				err = errors.Join(err, u.Has(ctx, s, harness.True(xpv2.TypeReady)))
				if trial := s.Status.AtProvider.Rollout; trial != nil {
					got = append(got, trial.State)
				}
			}
			slices.Sort(got)
			return errors.Join(err, harness.Equal(want, got))
		})
	}

	u.Update(class, func() { use("misspelt") })
	u.WaitFor(class, harness.False(xpv2.TypeSynced, v1alpha1.ReasonRolloutFailed).Saying("misspelt"), harness.True(xpv2.TypeReady))
	waitStates(v1alpha1.RolloutFailed, v1alpha1.RolloutFailed, v1alpha1.RolloutFailed, v1alpha1.RolloutHeld)

	u.Update(class, func() { use("new") })
	waitStates(v1alpha1.RolloutFailed)
	u.waitRefused(sets[0], v1alpha1.ReasonRolloutFailed, fmt.Sprintf("the edit of RunnerClass %q", class.Name))
	u.RunJobs(1, "a")
	u.Eventually("the class's counts", func(ctx context.Context) error {
		err := u.Has(ctx, class, harness.True(xpv2.TypeSynced))
		return errors.Join(err, harness.Equal([]int32{4, 3}, []int32{class.Status.Sets, class.Status.UpdatedSets}))
	})
}
