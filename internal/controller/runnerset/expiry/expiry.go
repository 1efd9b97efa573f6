// Package expiry finds out which version of the runner program a set's image holds, and when GitHub stops accepting it.
package expiry

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/backoff"
)

const (
	day        = 24 * time.Hour
	warnBefore = 30 * day
	// askEvery is how often an answer or a refusal is renewed, and retryAfter how soon a question that got neither.
	askEvery   = 12 * time.Hour
	retryAfter = 5 * time.Minute
	// latestHoldsFor is how long the tag latest is taken to have the version that its last runner had.
	latestHoldsFor = 2 * day
)

// versionTag matches the official image's tags, and others that start with one. Every release of the runner that
// knows scale sets is 2.3xx or later, which tells these tags from an image's own numbering.
var versionTag = regexp.MustCompile(`^v?(2\.[3-9]\d\d\.\d{1,3})($|[-_])`)

// GitHub is what a Watcher needs of a *github.Client.
type GitHub interface {
	RunnerVersion(ctx context.Context, runner string) (version string, found bool, err error)
	VersionExpiry(ctx context.Context, version string) (time.Time, error)
}

// A Watcher follows the version of one set. Its zero value is ready, and safe for concurrent use.
type Watcher struct {
	mu sync.Mutex
	// known has an empty Version if that is not known.
	known v1alpha1.RunnerVersion
	// identifyAt and datesAt are when GitHub is next asked for a runner's version, and for its dates.
	identifyAt, datesAt time.Time
	asking              bool
}

func tagOf(image string) (tag string, pinned bool) {
	name, _, pinned := strings.Cut(image, "@")
	_, tag, _ = strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
	return tag, pinned
}

// Version returns what is known of an image, or nil. It starts from the stored status, which may be nil.
func (w *Watcher) Version(image string, stored *v1alpha1.RunnerVersion, now time.Time) *v1alpha1.RunnerVersion {
	w.mu.Lock()
	defer w.mu.Unlock()
	tag, pinned := tagOf(image)
	if w.known.Image != image {
		w.known, w.identifyAt, w.datesAt = v1alpha1.RunnerVersion{Image: image}, time.Time{}, time.Time{}
		if stored != nil && stored.Image == image {
			w.known, w.identifyAt = *stored, stored.SeenAt.Add(askEvery)
		}
		if match := versionTag.FindStringSubmatch(tag); match != nil {
			w.known.Version = match[1]
		}
	}
	// The next runner pulls whatever is latest then, so a set that has stood idle has nothing to fear.
	moves := !pinned && (tag == "" || tag == "latest")
	if w.known.Version == "" || moves && now.Sub(w.known.SeenAt.Time) > latestHoldsFor {
		return nil
	}
	return w.known.DeepCopy()
}

// Question returns a function that asks GitHub what is due, or nil if nothing is. The caller must run it.
// connected names a runner of the present image that GitHub knows, or returns "".
func (w *Watcher) Question(gh GitHub, connected func() string, now time.Time) func(context.Context) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	known, runner := w.known, ""
	tag, _ := tagOf(known.Image)
	if !w.asking && !now.Before(w.identifyAt) && !versionTag.MatchString(tag) {
		runner = connected()
	}
	if w.asking || runner == "" && (known.Version == "" || now.Before(w.datesAt)) {
		return nil
	}
	w.asking = true
	return func(ctx context.Context) error {
		defer w.update(known.Image, nil)
		if runner != "" {
			return w.identify(ctx, gh, known.Image, runner)
		}
		return w.readDates(ctx, gh, known)
	}
}

// update applies an answer unless the image has changed since the question. Without one it ends the question.
func (w *Watcher) update(image string, apply func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case apply == nil:
		w.asking = false
	case w.known.Image == image:
		apply()
	}
}

func nextQuestion(answered bool, err error) time.Time {
	if answered || github.Denied(err) {
		return time.Now().Add(backoff.Jitter(askEvery))
	}
	return time.Now().Add(backoff.Jitter(retryAfter))
}

func (w *Watcher) identify(ctx context.Context, gh GitHub, image, runner string) error {
	version, found, err := gh.RunnerVersion(ctx, runner)
	w.update(image, func() {
		w.identifyAt = nextQuestion(found, err)
		if version == "" {
			return
		}
		if version != w.known.Version {
			w.known, w.datesAt = v1alpha1.RunnerVersion{Image: image, Version: version}, time.Time{}
		}
		w.known.SeenAt = metav1.Now().Rfc3339Copy()
	})
	return err
}

func (w *Watcher) readDates(ctx context.Context, gh GitHub, of v1alpha1.RunnerVersion) error {
	date, err := gh.VersionExpiry(ctx, of.Version)
	w.update(of.Image, func() {
		w.datesAt = nextQuestion(err == nil, err)
		if err == nil {
			w.known.ExpiresAt = metav1.NewTime(date.Truncate(time.Second))
		}
	})
	return err
}

// Next returns when a set that has no runners should next call Version and Question, or the zero time.
func (w *Watcher) Next(now time.Time) time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.known.Version == "" {
		return time.Time{}
	}
	next := w.datesAt
	for _, at := range []time.Time{w.known.ExpiresAt.Add(-warnBefore), w.known.ExpiresAt.Time} {
		if at.After(now) && at.Before(next) {
			next = at
		}
	}
	return next
}

// Condition returns the warning about a version, which may be nil. It has no reason if there is nothing to warn of.
func Condition(v *v1alpha1.RunnerVersion, now time.Time) xpv2.Condition {
	c := xpv2.Condition{Type: v1alpha1.TypeRunnerVersionExpiring}
	if v == nil || v.ExpiresAt.IsZero() || v.ExpiresAt.Sub(now) > warnBefore {
		return c
	}
	verb := "stops"
	c.Status, c.Reason, c.LastTransitionTime = corev1.ConditionTrue, v1alpha1.ReasonRunnerVersionExpiring, metav1.NewTime(now)
	if !now.Before(v.ExpiresAt.Time) {
		verb, c.Reason = "stopped", v1alpha1.ReasonRunnerVersionExpired
	}
	c.Message = fmt.Sprintf("GitHub %s accepting runner version %s on %s: replace image %q with a newer one",
		verb, v.Version, v.ExpiresAt.UTC().Format(time.DateOnly), v.Image)
	return c
}
