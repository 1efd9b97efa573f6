package main

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/cli/why"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

// misspeltImage is the one image that the stand-in node cannot pull.
const misspeltImage = "ghcr.io/actions/actions-runer:latest"

func imageOf(pod *corev1.Pod) string { return pod.Spec.Containers[0].Image }

// editBadly misspells the image of the composite. It has no runners now, so none of the old ones can help.
func (d *demo) editBadly(ctx context.Context) error {
	composite := d.examples[1]
	heading("A bad edit")
	say("Misspelling the image of %s: %s\n", title(composite), misspeltImage)
	patch := fmt.Appendf(nil, `{"spec": {"image": %q}}`, misspeltImage)
	if err := d.Client.Patch(ctx, composite.DeepCopy(), client.RawPatch(types.MergePatchType, patch)); err != nil {
		return err
	}

	var answer string
	err := d.await(ctx, "the edit to fail", func(ctx context.Context) (err error) {
		answer, err = d.why(ctx, composite.GetName())
		if err == nil && !strings.Contains(answer, "the edit of") {
			return fmt.Errorf("the plugin says %q", answer)
		}
		return err
	})
	if err != nil {
		return err
	}
	heading("kubectl gha why " + composite.GetName() + " -n " + namespace)
	for line := range strings.Lines(answer) {
		say("%s", strings.TrimSuffix(line, "\n"))
	}
	if !strings.HasPrefix(answer, string(v1alpha1.ReasonRolloutFailed)) {
		return fmt.Errorf("the plugin should have named %s first", v1alpha1.ReasonRolloutFailed)
	}
	return nil
}

// why runs the plugin's command in this process, which saves linking a third program.
func (d *demo) why(ctx context.Context, set string) (string, error) {
	var out strings.Builder
	cmd := why.Command()
	cmd.SetArgs([]string{set, "--namespace", namespace, "--kubeconfig", d.Kubeconfig})
	cmd.SetOut(&out)
	cmd.SilenceErrors, cmd.SilenceUsage = true, true
	err := cmd.ExecuteContext(ctx)
	return out.String(), err
}

// runDespiteEdit queues a job for the composite, which only a runner of the old image can take.
func (d *demo) runDespiteEdit(ctx context.Context) error {
	heading("Jobs still run, on the last good template")
	id := d.GitHub.Queue(githubsim.JobSpec{
		Scope: d.Scope, Repository: d.Scope + "/web", Name: "after-the-edit", Labels: []string{d.examples[1].GetName()},
		Steps: []githubsim.Step{{Name: "Succeed", Run: "true"}},
	})
	if err := d.awaitJobs(ctx, githubsim.JobFinished); err != nil {
		return err
	}
	return harness.Equal(githubsim.ResultSucceeded, d.GitHub.Job(id).Result)
}
