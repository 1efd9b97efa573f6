package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/node"
)

//go:embed workflow.yaml
var workflow []byte

// pause is added to each job, so that the demo can show the runners while they are busy.
var pause = githubsim.Step{Name: "Wait for the demo", Run: `until test -e "$DEMO_GATE"; do sleep 0.1; done`}

// gate is the file whose creation ends the pause.
func (d *demo) gate() string { return filepath.Join(d.Dir, "gate") }

// useRealRunners has the node start github-act-runner for each runner pod.
func (d *demo) useRealRunners(ctx context.Context) error {
	path, err := cluster.Tool(ctx, "github-act-runner")
	run := node.Runners(node.Behaviour{Program: &cluster.Command{
		Path: path, Args: []string{"run", "--terminal=false"}, Env: []string{"DEMO_GATE=" + d.gate()},
	}})
	d.Script(func(pod *corev1.Pod) node.Behaviour {
		if imageOf(pod) == misspeltImage {
			return node.Behaviour{Waiting: node.ImagePullBackOff}
		}
		return run(pod)
	})
	return err
}

func (d *demo) startJobs(ctx context.Context) error {
	heading("Queueing the jobs of test/demo/workflow.yaml")
	jobs, err := githubsim.ParseWorkflow(workflow)
	if err != nil {
		return err
	}
	for _, job := range jobs {
		job.Scope, job.Repository, job.Steps = d.Scope, d.Scope+"/web", append(job.Steps, pause)
		d.GitHub.Queue(job)
	}
	if err := d.awaitJobs(ctx, githubsim.JobRunning); err != nil {
		return err
	}
	return d.awaitRunners(ctx, len(jobs))
}

func (d *demo) finishJobs(ctx context.Context) error {
	heading("Letting the jobs end")
	if err := os.WriteFile(d.gate(), nil, 0o600); err != nil {
		return err
	}
	if err := d.awaitJobs(ctx, githubsim.JobFinished); err != nil {
		return err
	}
	if err := d.awaitRunners(ctx, 0); err != nil {
		return err
	}
	fmt.Println()
	say("All %d jobs finished. Only what minRunners asks for is left.", len(d.GitHub.Jobs()))
	return nil
}

func (d *demo) showOutput(context.Context) error {
	for _, job := range d.GitHub.Jobs() {
		heading(fmt.Sprintf("%s %s. Its log, as GitHub received it", jobTitle(job), job.Result))
		for _, line := range job.Output() {
			say("%s", line)
		}
		if job.Result != githubsim.ResultSucceeded || job.Log == "" {
			return fmt.Errorf("%s should have succeeded and sent a log", jobTitle(job))
		}
	}
	return nil
}
