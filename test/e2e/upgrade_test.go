//go:build e2e

package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
)

// TestUpgradeFromTheRelease has the last release's packages make the sets and start the jobs.
func TestUpgradeFromTheRelease(t *testing.T) {
	play(t, site{namespace: cluster.SystemNamespace, released: true}, []step{
		{"Boot", (*world).boot},
		{"InstallByTheManual", (*world).install},
		{"PlatformTakesOver", (*world).takeOver},
		{"UnseenObjectsAreNotHealthy", (*world).unseen},
		{"TemplateChange", (*world).changeTemplate},
		{"Upgrade", (*world).upgrade},
		{"RollBack", (*world).rollBack},
	})
}

// waitRunners waits until the images of a RunnerSet's pods are exactly the given ones, and all are online.
func (w *world) waitRunners(id identity, want ...string) {
	w.Helper()
	slices.Sort(want)
	w.eventually(fmt.Sprintf("The runners are %q", want), func(ctx context.Context) error {
		pods, err := w.pods(ctx, client.MatchingLabels{v1alpha1.LabelRunnerSet: id.RunnerSetName})
		var got []string
		for _, pod := range pods {
			if !slices.ContainsFunc(w.github.Runners(), func(r githubsim.Runner) bool { return r.Name == pod.Name && r.Connected }) {
				return fmt.Errorf("runner %s is not online", pod.Name)
			}
			got = append(got, pod.Spec.Containers[0].Image)
		}
		if slices.Sort(got); err == nil && !slices.Equal(want, got) {
			return fmt.Errorf("they are %q", got)
		}
		return err
	})
}

// waitTemplate waits until the next runner of a full set will have an image: its trial is over, or needs only a place.
func (w *world) waitTemplate(id identity, image string) {
	w.Helper()
	w.eventually("RunnerSet "+id.RunnerSetName+" has the image "+image, func(ctx context.Context) error {
		set := &v1alpha1.RunnerSet{}
		if err := w.Client.Get(ctx, client.ObjectKey{Namespace: team, Name: id.RunnerSetName}, set); err != nil {
			return err
		}
		if template := string(set.Spec.Template.Raw); !strings.Contains(template, image) {
			return fmt.Errorf("its template is %s", template)
		}
		if set.Status.ObservedGeneration != set.Generation {
			return errors.New("the provider has yet to read it")
		}
		if trial := set.Status.Rollout; trial != nil && !trial.State.Ended() && !strings.Contains(trial.Message, "when one ends") {
			return fmt.Errorf("its trial is %+v", trial)
		}
		return nil
	})
}

func (w *world) sessions() map[string]string {
	all := map[string]string{}
	for _, set := range w.github.ScaleSets() {
		all[set.Name] = fmt.Sprintf("%s, number %d", set.SessionID, set.SessionsOpened)
	}
	return all
}

func (w *world) sessionsOpened() map[string]int {
	all := map[string]int{}
	for _, set := range w.github.ScaleSets() {
		all[set.Name] = set.SessionsOpened
	}
	return all
}

// changeTemplate changes only the runner image, while the claim has two busy runners and a spare one.
func (w *world) changeTemplate() {
	ids, sessions := w.identifyAll(subjects...), w.sessions()
	jobs := slices.Concat(w.hold(2, claim), w.hold(1, composite))
	w.waitRunners(ids[claim.name], firstImage, firstImage, firstImage)
	w.waitRunners(ids[composite.name], firstImage)
	w.seen.mark()
	made := w.github.Ledger().Registrations.Made

	w.edit("team-a/*.yaml", firstImage, secondImage)
	w.commit("Change the runner image")
	w.waitRunners(ids[claim.name], firstImage, firstImage, secondImage)
	w.waitApp(teamApp, healthy)
	w.waitRunners(ids[composite.name], firstImage)

	// Each set starts one canary. The claim's starts beside the old spare, and then takes its place.
	w.eventually("Each set has registered one runner", func(context.Context) error {
		if got := w.github.Ledger().Registrations.Made - made; got != len(subjects) {
			return fmt.Errorf("there are %d new registrations", got)
		}
		return nil
	})
	w.seen.locked(func() { same(w, "the claim's most runners at once", 4, w.seen.peak[ids[claim.name].RunnerSetName]) })
	same(w, "sessions", sessions, w.sessions())
	same(w, "identities", ids, w.identifyAll(subjects...))
	w.release(jobs)
}

func (w *world) upgrade() {
	w.must(w.published[newVersion]())
	w.underLoad(newVersion, thirdImage, func() {
		w.edit("platform/packages.yaml", oldVersion, newVersion)
		w.edit("team-a/*.yaml", secondImage, thirdImage)
		w.commit("Upgrade the provider and the runner image")
	})
}

func (w *world) rollBack() {
	w.underLoad(oldVersion, secondImage, func() {
		w.sh(`git -C "$REPO" show -R | git -C "$REPO" apply`, "REPO="+work("fleet.git"))
		w.commit("Revert the upgrade")
	})
}

// underLoad makes a commit while every set is at its cap and has two more jobs queued.
// One job of each ends as the providers change over, and the others outlast the change.
func (w *world) underLoad(version, image string, commit func()) {
	w.Helper()
	ids := w.identifyAll(subjects...)
	var early, late, long []githubsim.JobID
	for _, s := range subjects {
		jobs := w.queue(s.max, s)
		early, late, long = append(early, jobs[0]), append(late, jobs[1]), append(long, jobs[2:]...)
	}
	w.waitJobs(githubsim.JobRunning, slices.Concat(early, late, long))
	next, last := w.queue(1, subjects...), w.queue(1, subjects...)
	w.seen.mark()
	opened := w.sessionsOpened()

	commit()
	w.eventually("The next provider's pod exists", func(ctx context.Context) error {
		pods, err := w.pods(ctx, client.HasLabels{labelProvider})
		for _, pod := range pods {
			if pod.Spec.Containers[0].Image == providerImage(version) {
				return nil
			}
		}
		return errors.Join(err, errors.New("it does not"))
	})
	w.release(early)
	w.waitProvider(version)
	for _, s := range []subject{claim, own} {
		w.eventually("The listener of "+s.name+" is at "+version, func(ctx context.Context) error {
			return w.onlyPodRuns(ctx, providerImage(version), ofSet(ids[s.name].ScaleSet), client.HasLabels{v1alpha1.LabelListener})
		})
	}
	// No composite is composed while its function restarts, and its conditions do not show that.
	for _, s := range subjects {
		w.waitTemplate(ids[s.name], image)
	}
	w.waitApp(platformApp, healthy)
	w.waitApp(teamApp, healthy)
	w.waitJobs(githubsim.JobRunning, next)

	// Only one place comes free in each set. With more, a runner of the last good template would race the canary.
	w.release(late)
	w.waitJobs(githubsim.JobRunning, last)
	w.seen.locked(func() {
		for _, id := range last {
			same(w, "the image of a job that started after the change", image, w.seen.images[w.github.Job(id).RunnerName])
		}
		for _, s := range subjects {
			if peak := w.seen.peak[ids[s.name].RunnerSetName]; peak > s.max {
				w.Errorf("%s had %d runners at once, above its cap of %d", s.name, peak, s.max)
			}
		}
	})
	w.release(slices.Concat(long, next, last))
	for _, s := range subjects {
		// The old standby may lead for a moment before it is stopped too, and open an embedded listener's session.
		if n := w.sessionsOpened()[s.name] - opened[s.name]; n != 1 && (s.dedicated || n != 2) {
			w.Errorf("the listener of %s opened %d sessions", s.name, n)
		}
	}
	same(w, "identities", ids, w.identifyAll(subjects...))
}
