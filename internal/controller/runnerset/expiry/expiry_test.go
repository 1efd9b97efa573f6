package expiry

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
)

// A world is a Watcher that is consulted every minute, and the GitHub that it asks.
type world struct {
	Watcher
	t                      *testing.T
	image, runner, version string
	expires                time.Time
	err                    error
	status                 *v1alpha1.RunnerVersion
	calls                  int
}

func (w *world) RunnerVersion(context.Context, string) (string, bool, error) {
	w.calls++
	return w.version, true, nil
}

func (w *world) VersionExpiry(context.Context, string) (time.Time, error) {
	w.calls++
	return w.expires, w.err
}

// after returns the reason of the condition once d has passed.
func (w *world) after(d time.Duration) string {
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(time.Minute) {
		w.status = w.Version(w.image, w.status, time.Now())
		if ask := w.Question(w, func() string { return w.runner }, time.Now()); ask != nil {
			_ = ask(w.t.Context())
		}
	}
	return string(Condition(w.status, time.Now()).Reason)
}

func TestVersionInATag(t *testing.T) {
	for image, want := range map[string]string{
		"ghcr.io/actions/actions-runner:2.336.0":        "2.336.0",
		"registry.test:5000/runner:v2.336.1-noble":      "2.336.1",
		"ghcr.io/acme/runner:2.336.0@sha256:0123456789": "2.336.0",
		"ghcr.io/acme/runner:2.4.0":                     "",
		"ghcr.io/acme/runner:2.336.0.1":                 "",
		"registry.test:5000/runner":                     "",
	} {
		got := new(Watcher).Version(image, nil, time.Now())
		kubetest.Equal(t, want, ptr.Deref(got, v1alpha1.RunnerVersion{}).Version)
	}
}

func TestWatcher(t *testing.T) {
	const expiring, expired = "RunnerVersionExpiring", "RunnerVersionExpired"
	for name, story := range map[string]func(*testing.T, *world){
		"TagNeedsNoRunner": func(t *testing.T, w *world) {
			w.image, w.expires = "runner:2.336.0", time.Now().Add(32*day)
			kubetest.Equal(t, "", w.after(day))
			if w.calls > 3 || w.Next(time.Now()).IsZero() {
				t.Errorf("an idle set made %d calls in a day, and next wakes at %s", w.calls, w.Next(time.Now()))
			}
			kubetest.Equal(t, expiring, w.after(2*day))
			kubetest.Equal(t, expired, w.after(30*day))
			w.image, w.expires = "runner:2.337.0", time.Time{}
			kubetest.Equal(t, "", w.after(time.Minute))
		},
		"OwnTagIsKnownFromARunnerAndRemembered": func(t *testing.T, w *world) {
			kubetest.Equal(t, "", w.after(day))
			kubetest.Equal(t, 0, w.calls)
			w.runner = "a"
			kubetest.Equal(t, expiring, w.after(time.Hour))
			kubetest.Equal(t, 2, w.calls)
			w.Watcher, w.runner, w.err = Watcher{}, "", errors.New("no answer")
			kubetest.Equal(t, expiring, w.after(time.Minute))
			kubetest.Equal(t, expiring, w.after(5*day))
		},
		"LatestIsForgottenWithoutRunners": func(t *testing.T, w *world) {
			w.image, w.runner = "runner:latest", "a"
			kubetest.Equal(t, expiring, w.after(3*day))
			w.runner = ""
			kubetest.Equal(t, "", w.after(3*day))
		},
		"ImageIsRebuilt": func(t *testing.T, w *world) {
			w.runner = "a"
			kubetest.Equal(t, expiring, w.after(time.Hour))
			w.version, w.expires = "2.337.0", time.Time{}
			kubetest.Equal(t, "", w.after(13*time.Hour))
			kubetest.Equal(t, "2.337.0", w.status.Version)
		},
		"ServerNamesNoVersion": func(t *testing.T, w *world) {
			w.runner, w.version = "a", ""
			kubetest.Equal(t, "", w.after(8*time.Hour))
			kubetest.Equal(t, 1, w.calls)
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				story(t, &world{t: t, image: "runner:noble", version: "2.336.0", expires: time.Now().Add(20 * day)})
			})
		})
	}
}
