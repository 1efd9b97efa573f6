package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

const (
	// namespace is that of the examples.
	namespace = "team-a"
	// patience bounds each wait.
	patience = 2 * time.Minute
)

var exampleFiles = []string{"examples/claim.yaml", "examples/composite.yaml"}

type demo struct {
	*harness.Site

	// examples are the claim and the composite. Each one's name is also its runs-on label.
	examples []*unstructured.Unstructured
	narrator narrator
}

func (d *demo) play(ctx context.Context, keep bool) error {
	last := d.cleanUp
	if keep {
		last = d.stay
	}
	for _, step := range []func(context.Context) error{
		d.useRealRunners, d.connect, d.apply, d.startJobs, d.showTrees, d.finishJobs, d.showOutput, d.showDetails,
		d.editBadly, d.runDespiteEdit, last,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// connect replaces the Site's own configs with the one that the examples use.
func (d *demo) connect(ctx context.Context) error {
	config := d.ClusterProviderConfig()
	config.Name = "default"
	say("Pointing ClusterProviderConfig %s at the simulated GitHub, %s", config.Name, d.URL())
	return errors.Join(d.Client.Create(ctx, config),
		d.Client.Delete(ctx, d.ClusterProviderConfig()), d.Client.Delete(ctx, d.ProviderConfig()), d.Client.Delete(ctx, d.Secret()))
}

func (d *demo) apply(ctx context.Context) (err error) {
	heading("Asking for runners")
	if d.examples, err = cluster.Read(exampleFiles...); err != nil {
		return err
	}
	for i, o := range d.examples {
		say("Applying %s: %s, with its listener %s", exampleFiles[i], title(o), text(o, "spec", "listener", "mode"))
	}
	if err := d.Apply(ctx, d.examples...); err != nil {
		return err
	}
	fmt.Println()
	d.narrator.began = time.Now()
	for _, o := range d.examples {
		if err := d.await(ctx, title(o)+" to be Ready", func(ctx context.Context) error { return d.Has(ctx, o, harness.True("Ready")) }); err != nil {
			return err
		}
		d.narrator.tell(o.GetKind() + " " + o.GetName() + " is Ready")
	}
	return nil
}

func (d *demo) showTrees(ctx context.Context) error {
	heading("Who owns what, read from the cluster")
	objects, err := d.Objects(ctx)
	if err != nil {
		return err
	}
	for i, o := range d.examples {
		if i > 0 {
			fmt.Println()
		}
		for _, line := range tree(o, objects) {
			say("%s", line)
		}
	}
	return nil
}

func (d *demo) showDetails(ctx context.Context) error {
	for _, o := range d.examples {
		secret := &corev1.Secret{}
		key := client.ObjectKey{Namespace: o.GetNamespace(), Name: text(o, "spec", "writeConnectionSecretToRef", "name")}
		err := d.await(ctx, "Secret "+key.String(), func(ctx context.Context) error {
			if err := d.Client.Get(ctx, key, secret); err != nil {
				return err
			}
			return harness.Equal(o.GetName(), string(secret.Data["runsOn"]))
		})
		if err != nil {
			return err
		}
		heading("Connection details in Secret " + key.String())
		for _, name := range slices.Sorted(maps.Keys(secret.Data)) {
			say("%-24s%s", name, secret.Data[name])
		}
	}
	return nil
}

func (d *demo) cleanUp(ctx context.Context) error {
	heading("Deleting the claim and the composite")
	for _, o := range d.examples {
		if err := d.Client.Delete(ctx, o); err != nil {
			return err
		}
	}
	if err := d.await(ctx, "everything to go", d.Leftovers); err != nil {
		return err
	}
	fmt.Println()
	say("Nothing is left in the cluster or on GitHub.")
	return nil
}

// stay narrates until Ctrl-C, which is its normal end.
func (d *demo) stay(ctx context.Context) error {
	kubectl, err := cluster.Tool(ctx, "kubectl")
	if err != nil {
		return err
	}
	heading("The cluster is yours until Ctrl-C")
	say("In another terminal:\n")
	say(`  export KUBECONFIG=%q PATH="%s:$PATH"`, d.Kubeconfig, filepath.Dir(kubectl))
	say("  kubectl get runnerscalesetclaims,runnerscalesets,runnersets,pods -n %s\n", namespace)
	say("Queue jobs, and list them:\n")
	say(`  curl %s/_sim/jobs -d '{"scope": %q, "labels": [%q], "count": 3, "duration": "10s"}'`, d.GitHub.URL(), d.Scope, d.examples[0].GetName())
	say("  curl %s/_sim/jobs\n", d.GitHub.URL())
	say("The logs are in %s\n", d.LogDir())
	for tick := time.Tick(250 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
			if err := d.narrate(ctx); err != nil && ctx.Err() == nil {
				return err
			}
		}
	}
}

// await narrates until check succeeds. It gives up at once if a job is lost.
func (d *demo) await(ctx context.Context, what string, check func(context.Context) error) error {
	var failure error
	err := cluster.Poll(ctx, patience, func(ctx context.Context) error {
		// The check comes first, so that whatever satisfies it is told.
		err := errors.Join(check(ctx), d.narrate(ctx))
		if failure = lost(d.GitHub.Jobs()); failure != nil {
			return nil
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return failure
}

func (d *demo) narrate(ctx context.Context) error {
	pods, err := d.RunnerPods(ctx)
	if err == nil {
		d.narrator.tell(d.narrator.news(d.GitHub.ScaleSets(), d.GitHub.Jobs(), pods)...)
	}
	return err
}

func (d *demo) awaitJobs(ctx context.Context, state githubsim.JobState) error {
	return d.await(ctx, fmt.Sprintf("every job to be %s", state), func(context.Context) error {
		for _, job := range d.GitHub.Jobs() {
			if job.State != state {
				return fmt.Errorf("%s is %s", jobTitle(job), job.State)
			}
		}
		return nil
	})
}

// awaitRunners waits for one running pod for each job, and for the spare ones.
func (d *demo) awaitRunners(ctx context.Context, jobs int) error {
	want := jobs
	for _, o := range d.examples {
		spare, _, _ := unstructured.NestedInt64(o.Object, "spec", "minRunners")
		want += int(spare)
	}
	return d.await(ctx, fmt.Sprintf("%d runners", want), func(ctx context.Context) error {
		pods, err := d.RunnerPods(ctx)
		for _, pod := range pods {
			if pod.Status.Phase != corev1.PodRunning {
				return fmt.Errorf("pod %s is %s", pod.Name, pod.Status.Phase)
			}
		}
		return errors.Join(err, harness.Equal(want, len(pods)))
	})
}

// lost returns an error if a job has ended without finishing.
func lost(jobs []githubsim.Job) error {
	for _, job := range jobs {
		if job.State == githubsim.JobKilled || job.State == githubsim.JobCancelled {
			return fmt.Errorf("%s did not finish: it was %s", jobTitle(job), job.State)
		}
	}
	return nil
}
