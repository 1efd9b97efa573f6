package chaos

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/backoff"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

// finish lets the sets work off their jobs, deletes them, and judges the run. Nothing helps the provider
// along: each disturbance has ended by itself.
func (w *world) finish() {
	w.t.Helper()
	w.note("the disturbances are over")
	w.sites[0].Eventually("the trials that need a job to end", w.endBlindTrials)
	for _, s := range w.sites {
		s.Eventually("every job to end", func(context.Context) error {
			jobs := s.GitHub.Ledger().Jobs
			return harness.Equal(map[string]int{"queued": 0, "assigned": 0, "running": 0}, map[string]int{"queued": jobs.Queued, "assigned": jobs.Assigned, "running": jobs.Running})
		})
	}
	w.note("every job has ended")
	for _, gap := range w.gaps {
		gap.expire()
	}
	for _, s := range w.sets() {
		s.site.Eventually(s.name+" to come to rest", func(ctx context.Context) error { return w.atRest(ctx, s) })
	}
	w.note("every set is at rest")
	w.checkSecrets()

	for _, s := range w.sets() {
		s.site.Delete(s.object())
	}
	for _, s := range w.sets() {
		s.site.WaitGone(s.object())
	}
	w.sites[0].Eventually("the dead nodes to be removed", w.removeDeadNodes)
	for _, s := range w.sites {
		s.WaitNothingLeft()
		s.Eventually("no session or poll to be left", func(context.Context) error {
			l := s.GitHub.Ledger()
			return harness.Equal([]int{0, 0, 0}, []int{l.Sessions.Live, l.Polls, l.Registrations.Live})
		})
		w.checkLedger(s)
	}
	w.checkGenerations()
	w.sites[0].Eventually("the leader to let go of the sets", w.leader.forgotSets)
	w.checkSecrets()
	w.note("nothing is left")
	w.summarise()
}

// atRest requires that the set is ready, and has just its minimum of runners, each connected. A runner may
// lack its Secret, which the test deletes too, but no Secret may lack its runner.
func (w *world) atRest(ctx context.Context, s *set) error {
	o := s.object()
	if err := s.site.Has(ctx, o, harness.True("Synced"), harness.True("Ready"), harness.True(v1alpha1.TypeRunnersHealthy)); err != nil {
		return err
	}
	either := view.Of(o)
	remote, _ := s.site.GitHub.ScaleSet(int(either.Observed.ID))
	if want := append([]string{s.name}, either.Spec.Labels...); !slices.Equal(want, remote.Labels) || len(either.Observed.RetiringIDs) > 0 {
		return fmt.Errorf("its labels are %q, not %q, or the scale sets %v are still retiring", remote.Labels, want, either.Observed.RetiringIDs)
	}
	var (
		pods                            corev1.PodList
		secrets                         corev1.SecretList
		podNames, secretNames, onGitHub []string
	)
	for _, list := range []client.ObjectList{&pods, &secrets} {
		if err := s.site.Client.List(ctx, list, client.InNamespace(s.site.Namespace), client.MatchingLabels{v1alpha1.LabelRunnerSet: s.runnerSet()}); err != nil {
			return err
		}
	}
	for _, pod := range slices.DeleteFunc(pods.Items, w.stuck) {
		podNames = append(podNames, pod.Name)
	}
	for _, secret := range secrets.Items {
		secretNames = append(secretNames, secret.Name)
	}
	for _, r := range s.site.GitHub.Runners() {
		if int64(r.SetID) != either.Observed.ID {
			continue
		}
		if onGitHub = append(onGitHub, r.Name); !r.Connected {
			return fmt.Errorf("runner %s is registered but not connected", r.Name)
		}
	}
	slices.Sort(onGitHub)
	stray := slices.ContainsFunc(secretNames, func(name string) bool { return !slices.Contains(podNames, name) })
	if len(podNames) != int(*either.Spec.MinRunners) || !slices.Equal(podNames, onGitHub) || stray {
		return fmt.Errorf("minRunners is %d, with pods %q, Secrets %q and registrations %q", *either.Spec.MinRunners, podNames, secretNames, onGitHub)
	}
	return w.noStrayClaims(ctx, s, podNames)
}

func (w *world) checkLedger(s *site) {
	w.t.Helper()
	for _, job := range s.GitHub.Jobs() {
		if job.State != githubsim.JobFinished && (job.State != githubsim.JobKilled || !w.sacrificed[job.RunnerName]) {
			w.t.Errorf("job %d on runner %s was %s at %s", job.ID, job.RunnerName, job.State, job.EndedAt.Format(time.StampMilli))
		}
	}
	w.checkReruns(s)
	// A replaced scale set has lost its name, and so is counted among the others.
	made := map[string]int{}
	for id := range s.GitHub.Ledger().Sets.Created {
		remote, ok := s.GitHub.ScaleSet(id + 1)
		if made[remote.Name]++; !ok || remote.PeakConnected > w.transient.limit {
			w.t.Errorf("scale set %d (%s) had %d runners at once, and its cap is %d", id+1, remote.Name, remote.PeakConnected, w.transient.limit)
		}
	}
	replaced, edits := 0, 0
	for name, n := range made {
		if strings.HasPrefix(name, "retiring-") {
			replaced += n
		}
	}
	for _, set := range w.lasting {
		if set.site != s {
			continue
		}
		edits += w.relabelled[set.name]
		if made[set.name] != 1 {
			w.t.Errorf("%s was created on GitHub %d times", set.name, made[set.name])
		}
	}
	if replaced > edits {
		w.t.Errorf("%d scale sets were replaced after %d edits of labels", replaced, edits)
	}
}

// checkReruns requires that only lost jobs were re-run, and that no request came twice. GitHub refuses such a request
// if the first re-run still runs or has succeeded, so the simulator counts the refusals.
func (w *world) checkReruns(s *site) {
	w.t.Helper()
	reruns := 0
	for _, job := range s.GitHub.Jobs() {
		if job.RerunOf == 0 {
			continue
		}
		reruns++
		if lost := s.GitHub.Job(job.RerunOf); lost.State != githubsim.JobKilled {
			w.t.Errorf("job %d was %s, and was re-run", lost.ID, lost.State)
		}
	}
	l := s.GitHub.Ledger()
	if l.RefusedReruns > 0 {
		w.t.Errorf("%d requests for a re-run came too early or twice", l.RefusedReruns)
	}
	w.t.Logf("%d of %d lost jobs were re-run", reruns, l.Jobs.Killed)
}

// watchCaps counts pods, since the ledger knows only the runners that connect.
func (w *world) watchCaps(ctx context.Context) {
	for backoff.Sleep(ctx, 500*time.Millisecond) {
		var pods corev1.PodList
		if w.Client.List(ctx, &pods, client.HasLabels{v1alpha1.LabelRunnerSet}) != nil {
			continue // The API server is away.
		}
		live := map[string][]string{}
		for _, pod := range pods.Items {
			if pod.DeletionTimestamp == nil && pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed {
				set := pod.Labels[v1alpha1.LabelRunnerSet]
				live[set] = append(live[set], pod.Name)
			}
		}
		for _, s := range w.sets() {
			if names := live[s.runnerSet()]; len(names) > s.limit {
				w.note("%s is above its cap", s.name)
				w.t.Errorf("%s has the pods %q, and its cap is %d", s.name, names, s.limit)
				return
			}
		}
	}
}

// summarise prints the figures of a run.
func (w *world) summarise() {
	var jobs, finished, killed, registrations, sessions, disturbances, peak int
	for _, s := range w.sites {
		l := s.GitHub.Ledger()
		jobs, finished, killed = jobs+l.Jobs.Total, finished+l.Jobs.Finished, killed+l.Jobs.Killed
		registrations, sessions = registrations+l.Registrations.Made, sessions+l.Sessions.Opened
		for id := range l.Sets.Created {
			remote, _ := s.GitHub.ScaleSet(id + 1)
			peak = max(peak, remote.PeakConnected)
		}
	}
	delete(w.played, waiting)
	var counts []string
	for name, n := range w.played {
		disturbances += n
		counts = append(counts, name+": "+strconv.Itoa(n))
	}
	slices.Sort(counts)
	w.t.Logf("%d disturbances:\n%s", disturbances, strings.Join(counts, "\n"))
	w.t.Logf("%d jobs in %s: %d finished, %d on pods or nodes that the test took away; %d registrations, %d sessions; at most %d runners of a set at once (cap %d); the watched leader lived to the end: %t",
		jobs, time.Since(w.began).Round(time.Second), finished, killed, registrations, sessions, peak, w.transient.limit, w.leader.lives())
}
