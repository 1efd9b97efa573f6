package chaos

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/podspec"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/node"
)

const (
	badImages     = "local.invalid/bad-"
	missingImage  = badImages + "missing"
	crashingImage = badImages + "crashing"
)

// badPods are templates of which no runner comes. The API server refuses the last one's toleration.
var badPods = []string{
	`{"spec":{"containers":[{"name":"runner","image":"` + missingImage + `"}]}}`,
	`{"spec":{"containers":[{"name":"runner","image":"` + crashingImage + `"}]}}`,
	`{"spec":{"containers":[{"name":"runner","image":"` + badImages + `refused"}],"tolerations":[{"key":"a","operator":"exists"}]}}`,
}

// behaviourOfImage is the node's script.
func behaviourOfImage(pod *corev1.Pod) node.Behaviour {
	switch pod.Spec.Containers[0].Image {
	case missingImage:
		return node.Behaviour{Waiting: node.ImagePullBackOff}
	case crashingImage:
		return node.Behaviour{Exit: new(1)}
	}
	return node.Behaviour{}
}

// makeBadEdit takes its edit back once the trial has failed, and a further job has started.
func makeBadEdit(ctx context.Context, w *world, r *rand.Rand) error {
	s, bad := pick(r, w.lasting), pick(r, badPods)
	w.note("  of %s: %s", s.name, bad)
	good, err := w.swapTemplate(ctx, s, &runtime.RawExtension{Raw: []byte(bad)})
	if err != nil {
		return err
	}
	var state v1alpha1.RolloutState
	err = outlast(ctx, func(ctx context.Context) (err error) {
		state, err = w.outcomeOfBadEdit(ctx, s)
		return err
	})
	switch {
	case err != nil:
		return err
	case state.Ended():
		return fmt.Errorf("the trial of a bad edit of %s ended as %s", s.name, state)
	case state == v1alpha1.RolloutFailed:
		err = w.awaitJobOnLastGood(ctx, s)
	}
	_, undoErr := w.swapTemplate(ctx, s, good)
	return errors.Join(err, undoErr)
}

func (w *world) swapTemplate(ctx context.Context, s *set, template *runtime.RawExtension) (before *runtime.RawExtension, err error) {
	read := false
	err = insist(ctx, func(ctx context.Context) error {
		o := s.object()
		if err := w.Refresh(ctx, o); err != nil {
			return err
		}
		// An update that seemed to fail may have been stored.
		if !read {
			before, read = view.Of(o).Spec.Template, true
		}
		view.Of(o).Spec.Template = template
		return w.Client.Update(ctx, o)
	})
	return before, err
}

// outcomeOfBadEdit returns an error while there is none yet. It returns no state if the set has no last good
// template, as after a restore.
func (w *world) outcomeOfBadEdit(ctx context.Context, s *set) (v1alpha1.RolloutState, error) {
	rs := &v1alpha1.RunnerSet{}
	if err := w.Client.Get(ctx, view.Of(s.object()).RunnerSetKey(), rs); err != nil {
		return "", err
	}
	trial := rs.Status.Rollout
	switch {
	case !strings.Contains(string(rs.Spec.Template.Raw), badImages):
		return "", errors.New("the RunnerSet lacks the edit")
	case rs.Spec.Rollout == nil:
		w.note("  %s has no last good template", s.name)
		return "", nil
	case trial == nil || trial.TemplateHash != podspec.Hash(rs.Spec.Template):
		return "", errors.New("the trial has not begun")
	case trial.State != v1alpha1.RolloutFailed && !trial.State.Ended():
		return "", fmt.Errorf("the trial is %s: %s", trial.State, trial.Message)
	}
	return trial.State, nil
}

func (w *world) awaitJobOnLastGood(ctx context.Context, s *set) error {
	id := s.queueShortJob()
	return outlast(ctx, func(ctx context.Context) error {
		state, err := w.outcomeOfBadEdit(ctx, s)
		if lost := err == nil && state == ""; lost || !s.site.GitHub.Job(id).StartedAt.IsZero() {
			return nil
		}
		return fmt.Errorf("job %d has not started on the last good template of %s", id, s.name)
	})
}

// endBlindTrials sends jobs to the sets whose GitHub shows a canary's connection in no other way.
func (w *world) endBlindTrials(ctx context.Context) error {
	var errs []error
	for _, s := range w.lasting {
		o := s.object()
		if err := w.Refresh(ctx, o); err != nil {
			return err
		}
		if !s.site.blind || view.Of(o).Observed.Rollout == nil {
			continue
		}
		if jobs := s.site.GitHub.Ledger().Jobs; jobs.Queued+jobs.Assigned == 0 {
			s.queueShortJob()
		}
		errs = append(errs, fmt.Errorf("%s has an edit on trial", s.name))
	}
	return errors.Join(errs...)
}

func (s *set) queueShortJob() githubsim.JobID {
	return s.site.GitHub.Queue(githubsim.JobSpec{Scope: s.site.Scope, Labels: []string{s.name}, Duration: 200 * time.Millisecond})
}
