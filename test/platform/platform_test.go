//go:build platform

// Package platform_test serves fifty teams from the config and classes of examples/platform, and edits a class
// under load. Run it with `make platform`.
package platform_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

const (
	teamCount = 50
	// spare is each set's minRunners, and so the number of idle runners that the edit must replace there.
	spare = 2

	editedClass        = "small"
	oldImage, newImage = "ghcr.io/actions/actions-runner:latest", "ghcr.io/acme/runner:next"
)

// A team has one claim. Its name is also that of its namespace, of the claim and in runs-on.
type team struct{ name, class string }

// memoryOf tells the example's classes apart in a pod.
var memoryOf = map[string]string{"small": "2Gi", "medium": "8Gi", "large": "32Gi"}

// newTeams gives most teams the default class. Only namespaces named team-data-* may use the large one.
func newTeams() (teams []team) {
	for i := range teamCount {
		switch i % 5 {
		case 0:
			teams = append(teams, team{fmt.Sprintf("team-data-%02d", i), "large"})
		case 1:
			teams = append(teams, team{fmt.Sprintf("team-%02d", i), "medium"})
		default:
			teams = append(teams, team{fmt.Sprintf("team-%02d", i), editedClass})
		}
	}
	return teams
}

// A platform is a cluster with its teams.
type platform struct {
	*harness.Test
	t     *testing.T
	teams []team
}

func TestFiftyTeams(t *testing.T) {
	env := harness.New(t, harness.Options{Crossplane: true})
	p := platform{Test: env.Test(t, harness.SiteOptions{}), t: t, teams: newTeams()}
	p.offerClasses()

	start := time.Now()
	p.onboard()
	t.Logf("%d claims are Ready, each with %d idle runners, after %.1f s", teamCount, spare, time.Since(start).Seconds())
	p.Must(harness.Equal(teamCount*spare, p.GitHub.Ledger().Registrations.Made))

	// One job of each team outlasts the whole roll-out.
	long := p.startJobs()
	p.checkRunners(long, oldImage)
	stopLoad := p.startLoad()
	p.Eventually("the load to build up", func(context.Context) error {
		return harness.Equal(true, p.GitHub.Ledger().Jobs.Finished >= 10)
	})
	untouched := p.generationsOfOtherClasses()

	p.rollOut()

	p.Must(harness.Equal(untouched, p.generationsOfOtherClasses()))
	p.WaitJobs(githubsim.JobRunning, long...)
	p.checkRunners(p.startJobs(), newImage)
	stopLoad()
	p.Eventually("every job to end", func(context.Context) error {
		p.GitHub.FinishAll()
		jobs := p.GitHub.Ledger().Jobs
		return harness.Equal(0, jobs.Queued+jobs.Assigned+jobs.Running)
	})

	ledger := p.GitHub.Ledger()
	t.Logf("%d jobs were queued, %d finished and %d were killed. GitHub made %d registrations and refused %d.",
		ledger.Jobs.Total, ledger.Jobs.Finished, ledger.Jobs.Killed, ledger.Registrations.Made, ledger.Registrations.Refused)
	all := ledger.Jobs.Total
	p.Must(harness.Equal(githubsim.JobCounts{Total: all, Started: all, Finished: all}, ledger.Jobs))
	p.Must(harness.Equal(0, ledger.Registrations.Refused))
}

// offerClasses applies the example's classes, and its config with the simulator in GitHub's place.
func (p platform) offerClasses() {
	objects, err := cluster.Read("examples/platform/platform/config.yaml", "examples/platform/platform/classes.yaml")
	p.Must(err)
	config := objects[0].Object
	p.Must(errors.Join(
		unstructured.SetNestedField(config, p.URL(), "spec", "url"),
		unstructured.SetNestedField(config, true, "spec", "allowHTTP"),
		unstructured.SetNestedField(config, p.ClusterSecret().Name, "spec", "credentials", "secretRef", "name"),
	))
	p.Must(p.Apply(p.t.Context(), objects...))
}

func (p platform) onboard() {
	var claims []*unstructured.Unstructured
	for _, team := range p.teams {
		p.Must(p.AddNamespace(p.t.Context(), team.name))
		class := "runnerClassName: " + team.class
		if team.class == editedClass {
			class = "" // It is the config's default.
		}
		objects, err := cluster.Parse(fmt.Sprintf(`
apiVersion: v1
kind: Namespace
metadata: {name: %[1]s, labels: {pod-security.kubernetes.io/enforce: restricted}}
---
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: RunnerScaleSetClaim
metadata: {name: %[1]s, namespace: %[1]s}
spec: {minRunners: %d, %s}`, team.name, spare, class))
		p.Must(err)
		p.Must(p.Apply(p.t.Context(), objects...))
		claims = append(claims, objects[1])
	}
	for i, claim := range claims {
		p.WaitReady(claim)
		class, _, _ := unstructured.NestedString(claim.Object, "status", "runnerClassName") // What is absent reads as empty.
		p.Must(harness.Equal(p.teams[i].class, class))
	}
	p.WaitRunnerPods(teamCount * spare)
}

// startJobs starts one job for each team, in the teams' order. They run until they are told to end.
func (p platform) startJobs() (jobs []githubsim.JobID) {
	for _, team := range p.teams {
		jobs = append(jobs, p.GitHub.Queue(githubsim.JobSpec{Scope: p.Scope, Labels: []string{team.name}, Hold: true}))
	}
	p.WaitJobs(githubsim.JobRunning, jobs...)
	return jobs
}

// checkRunners requires that each team's job runs in its namespace, on a runner of its class.
func (p platform) checkRunners(jobs []githubsim.JobID, editedImage string) {
	for i, team := range p.teams {
		pod := &corev1.Pod{}
		pod.Namespace, pod.Name = team.name, p.GitHub.Job(jobs[i]).RunnerName
		p.Get(pod)
		runner, image := pod.Spec.Containers[0], oldImage
		if team.class == editedClass {
			image = editedImage
		}
		if memory := runner.Resources.Requests.Memory().String(); runner.Image != image || memory != memoryOf[team.class] {
			p.t.Errorf("%s has class %s, but its job got %s and %s of memory", team.name, team.class, runner.Image, memory)
		}
	}
}

// startLoad queues short jobs for one team after the other. Two a second use 40% of GitHub's limit on registrations.
func (p platform) startLoad() (stop func()) {
	ctx, cancel := context.WithCancel(p.t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		tick := time.Tick(500 * time.Millisecond)
		for i := 0; ctx.Err() == nil; i++ {
			labels := []string{p.teams[i%teamCount].name}
			p.GitHub.Queue(githubsim.JobSpec{Scope: p.Scope, Labels: labels, Duration: 5 * time.Second})
			<-tick
		}
	}()
	return func() { cancel(); <-done }
}

// rollOut edits the class, and reports how long its sets take to follow.
func (p platform) rollOut() {
	class := &v1alpha1.RunnerClass{}
	class.Name = editedClass
	idle, err := p.idleOldRunners(p.t.Context())
	p.Must(err)
	before := p.GitHub.Ledger().Jobs

	start := time.Now()
	p.Update(class, func() {
		class.Spec.Template.Raw = []byte(strings.ReplaceAll(string(class.Spec.Template.Raw), oldImage, newImage))
	})
	sets := int32(len(p.namespacesOf(editedClass)))
	p.Eventually("each set to have the new template, and no idle runner of the old one", func(ctx context.Context) error {
		if err := p.Refresh(ctx, class); err != nil {
			return err
		}
		if s := class.Status; s.ObservedGeneration != class.Generation || s.Sets != sets || s.UpdatedSets != sets {
			return fmt.Errorf("the class's status is %+v", s)
		}
		left, err := p.idleOldRunners(ctx)
		return errors.Join(err, harness.Equal(0, left))
	})
	elapsed, after := time.Since(start), p.GitHub.Ledger().Jobs
	p.t.Logf("The edit of class %s reached %d sets with %d idle runners in %.1f s. %d jobs ran at the edit, and %d began meanwhile.",
		editedClass, sets, idle, elapsed.Seconds(), before.Running, after.Started-before.Started)
	if idle == 0 {
		p.t.Error("the edit had no idle runner to replace")
	}
}
