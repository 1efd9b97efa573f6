package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/test/githubsim"
)

// A narrator tells of each change on GitHub and among the runners, once.
type narrator struct {
	began time.Time
	// sets and runners are the names last seen.
	sets, runners []string
	jobs          map[githubsim.JobID]githubsim.JobState
}

func (n *narrator) tell(lines ...string) {
	for _, line := range lines {
		say("%5.1fs  %s", time.Since(n.began).Seconds(), line)
	}
}

// news returns what has changed since the last call, causes before effects.
func (n *narrator) news(sets []githubsim.ScaleSet, jobs []githubsim.Job, pods []corev1.Pod) []string {
	var setNames, runners []string
	for _, set := range sets {
		setNames = append(setNames, set.Name)
	}
	for _, pod := range pods {
		runners = append(runners, pod.Name)
	}
	var queued, moved []string
	states := map[githubsim.JobID]githubsim.JobState{}
	for _, job := range jobs {
		before, known := n.jobs[job.ID]
		states[job.ID] = job.State
		if !known {
			queued = append(queued, fmt.Sprintf("%s is queued with runs-on: %s", jobTitle(job), strings.Join(job.Labels, ", ")))
		}
		switch job.State {
		case before, githubsim.JobQueued, githubsim.JobAssigned:
		case githubsim.JobRunning:
			moved = append(moved, fmt.Sprintf("%s runs on %s", jobTitle(job), job.RunnerName))
		default:
			moved = append(moved, fmt.Sprintf("%s is %s", jobTitle(job), strings.ToLower(string(job.State))))
		}
	}
	lines := slices.Concat(
		missing("+ scale set %s on GitHub", setNames, n.sets), queued, missing("+ runner %s", runners, n.runners),
		moved, missing("- runner %s", n.runners, runners), missing("- scale set %s on GitHub", n.sets, setNames),
	)
	n.sets, n.runners, n.jobs = setNames, runners, states
	return lines
}

// missing formats each of names that others lacks.
func missing(format string, names, others []string) (lines []string) {
	for _, name := range names {
		if !slices.Contains(others, name) {
			lines = append(lines, fmt.Sprintf(format, name))
		}
	}
	return lines
}

func jobTitle(job githubsim.Job) string { return fmt.Sprintf("Job %d (%s)", job.ID, job.Name) }
