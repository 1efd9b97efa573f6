// Package volumes keeps one set's cache. Each runner gets a claim of its own, cloned from the latest generation.
// Once its pod has gone, the claim is deleted, or becomes the next generation if its job passes the rule.
//
//	claim.go   what a claim stores
//	state.go   what is known of runners, from their pods and GitHub's messages
//	start.go   which runners get a volume, and which are replaced for its sake
//	rule.go    which jobs may publish; verify.go asks GitHub for the evidence
//	sweep.go   what becomes of each claim
//	keeper.go  the calls to the API server
//
// Only keeper.go and verify.go do I/O. Claims are listed and not watched, so a set without a cache costs nothing.
package volumes

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/metrics"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

const (
	// claimTimeout is the longest that a launch waits for the API server on the cache's account.
	claimTimeout = 5 * time.Second
	// workTimeout bounds a sweep, and the questions about one job.
	workTimeout = 2 * time.Minute
)

var errMissingRights = fault.New(v1alpha1.ReasonMissingRights,
	"runners get no cache, because the provider lacks the rights to its volumes: apply cluster/cache.yaml")

// Options configure a Keeper.
type Options struct {
	Kube client.Writer
	// Live reads from the API server.
	Live      client.Reader
	RunnerSet client.ObjectKey
	ScaleSet  types.UID
	Timing    fleet.Timing
	Clock     clock.PassiveClock
	Log       logging.Logger
	Counters  *metrics.Cache
	// Background runs work that may take long, and has Update called after it.
	Background func(work func(context.Context))
}

// A Keeper keeps one set's cache. It is safe for concurrent use, and only Claim waits for I/O.
type Keeper struct {
	Options
	// swept is closed once the first sweep has ended.
	swept     chan struct{}
	markSwept func()

	mu    sync.Mutex
	state state
	// active is true while the set has a cache, or may have claims that are left of one.
	active              bool
	sweeping, verifying bool
	// sweptAt is when the last sweep ended, and sweepAt when the next is due if nothing changes.
	sweptAt, sweepAt time.Time
}

// New returns a Keeper that carries on from a stored status, which may be nil.
func New(o Options, stored *v1alpha1.CacheStatus) *Keeper {
	k := &Keeper{Options: o, swept: make(chan struct{}), active: stored != nil}
	k.markSwept = sync.OnceFunc(func() { close(k.swept) })
	k.state = state{timing: o.Timing, counters: o.Counters, runners: map[string]*runner{}, condemned: map[string]bool{}}
	if stored != nil {
		k.state.status = *stored.DeepCopy()
	}
	return k
}

func (k *Keeper) locked(f func(s *state, now time.Time)) {
	k.mu.Lock()
	defer k.mu.Unlock()
	f(&k.state, k.Clock.Now())
}

// SeePod takes a state of a runner's pod.
func (k *Keeper) SeePod(pod *corev1.Pod, gone bool) {
	if pod.Annotations[v1alpha1.AnnotationCacheSource] == "" {
		return
	}
	k.locked(func(s *state, now time.Time) {
		k.active = true
		s.seePod(pod, gone, now)
	})
}

// Hear takes a Listener's job events.
func (k *Keeper) Hear(jobs []v1alpha1.JobEvent) {
	k.locked(func(s *state, _ time.Time) {
		for _, job := range jobs {
			s.hear(job)
		}
	})
}

// Expose gives up every volume, because a job may be able to mount it. It reports whether Update has work to do.
func (k *Keeper) Expose() (due bool) {
	k.locked(func(s *state, _ time.Time) {
		due = k.active && s.ExposedTo == ""
		if due {
			s.expose()
		}
	})
	return due
}

// A Report is the state of a cache. It is the zero value for a set that has none, and no volume left.
type Report struct {
	Runners   fleet.Caches
	Status    *v1alpha1.CacheStatus
	Condition xpv2.Condition
	// Wake is when to call Update again if nothing happens before, or zero.
	Wake time.Time
}

// Update takes the latest settings, and starts the work that is due. GitHub is nil if there is no way to it.
func (k *Keeper) Update(settings Settings, gh GitHub) (report Report) {
	k.locked(func(s *state, now time.Time) {
		k.active = k.active || settings.Spec != nil
		if !k.active {
			s.Settings = settings
			return
		}
		s.apply(settings)
		report.Runners, report.Wake = s.review(now)
		report.Wake = sooner(report.Wake, sooner(k.startSweep(now), k.startQuestion(gh, now)))
		report.Status = s.status.DeepCopy()
		// Until the first sweep, what an earlier process stored is the better guess.
		if k.sweptAt.IsZero() {
			return
		}
		report.Status.Generation = nil
		if source := s.source(now); source != nil {
			report.Status.Generation = source.describe()
		}
		if settings.Spec != nil {
			report.Condition = fault.Condition(v1alpha1.TypeCacheReady, s.problem(now))
		}
	})
	return report
}

// Claim makes the volume of the runner with this metadata. If it cannot, the runner gets none.
func (k *Keeper) Claim(ctx context.Context, meta metav1.ObjectMeta) (volume podspec.CacheVolume) {
	ctx, cancel := context.WithTimeout(ctx, claimTimeout)
	defer cancel()
	k.awaitFirstSweep(ctx)
	var (
		r      *runner
		wanted claim
	)
	k.locked(func(s *state, now time.Time) {
		r = s.runners[meta.Name]
		switch {
		case s.Spec == nil:
			return
		case r != nil && (r.hasClaim() || r.seen):
			r.since, volume = now, r.volume // This is another try at its pod.
			return
		}
		var source *generation
		r, source = s.grant(meta.Name, now)
		volume = r.volume
		if r.hasClaim() {
			wanted = newClaim(meta, s.Spec, r.epoch, source)
		}
	})
	if wanted.PersistentVolumeClaim == nil {
		return volume
	}
	err := k.Kube.Create(ctx, wanted.PersistentVolumeClaim)
	k.locked(func(s *state, now time.Time) {
		s.claimErr = claimError(err, meta.Name)
		if err == nil {
			return
		}
		if ctx.Err() != nil {
			// A refusal costs the next launch nothing, but a call that hangs would.
			s.fail(r, s.claimErr, now)
		}
		volume = podspec.CacheVolume{Source: v1alpha1.CacheSourceNone}
		r.volume, r.unusable = volume, false
	})
	return volume
}

// awaitFirstSweep lets the first runners of a process get the generation too.
func (k *Keeper) awaitFirstSweep(ctx context.Context) {
	var enabled bool
	k.locked(func(s *state, _ time.Time) { enabled = s.enabled() })
	if !enabled {
		return
	}
	select {
	case <-k.swept:
	case <-ctx.Done():
	}
}

func claimError(err error, runner string) error {
	if err == nil {
		return nil
	}
	// The message must stay the same from one runner to the next, and a quota's figures do not.
	message, _, _ := strings.Cut(strings.ReplaceAll(err.Error(), runner, "RUNNER"), ", requested: ")
	return fault.New(v1alpha1.ReasonVolumeRefused, "runners start without a cache, because their volumes cannot be "+
		"created; see the namespace's quota and policies: %.500s", message)
}

// startQuestion returns when to call it again, or zero. The caller holds the lock.
func (k *Keeper) startQuestion(gh GitHub, now time.Time) time.Time {
	if k.verifying || gh == nil {
		return time.Time{}
	}
	r, wake := k.state.nextQuestion(now)
	if r == nil {
		return wake
	}
	k.verifying = true
	job := r.job
	k.Background(func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, workTimeout)
		defer cancel()
		v, err := verify(ctx, gh, job)
		if err != nil {
			k.Log.Debug("Cannot find out whether a job may fill the cache", "runner", job.Runner, "error", err)
		}
		k.locked(func(s *state, now time.Time) {
			k.verifying = false
			s.answer(r, v, err, now)
		})
	})
	return time.Time{}
}

// startSweep returns when to call it again, or zero. The caller holds the lock.
func (k *Keeper) startSweep(now time.Time) time.Time {
	due := k.sweepAt
	if k.state.changed {
		// A busy set's changes are gathered, since each sweep lists all its claims.
		due = k.sweptAt.Add(k.Timing.Grace / 10)
	}
	if k.sweeping {
		return time.Time{}
	}
	if now.Before(due) {
		return due
	}
	k.sweeping, k.state.changed = true, false
	k.Background(func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, workTimeout)
		defer cancel()
		wake, err := k.sweep(ctx)
		k.locked(func(s *state, now time.Time) {
			k.sweeping, k.sweptAt, k.sweepAt = false, now, sooner(wake, now.Add(s.newsWait()))
			if err != nil {
				k.Log.Debug("Cannot look after the cache's volumes", "error", err)
				k.sweepAt = now.Add(k.Timing.Grace)
			}
		})
		k.markSwept()
	})
	return time.Time{}
}

// sweep lists the set's claims, and publishes or deletes those that are due. It returns when the next is, or zero.
func (k *Keeper) sweep(ctx context.Context) (time.Time, error) {
	var exposures int
	k.locked(func(s *state, _ time.Time) { exposures = s.exposures })
	listedAt := k.Clock.Now()
	own, restored, err := k.list(ctx)
	if err != nil {
		k.locked(func(s *state, now time.Time) {
			s.sweepErr = sweepError(err)
			s.forgetUnlisted(now)
			k.active = s.Spec != nil || !kerrors.IsForbidden(err)
		})
		return time.Time{}, err
	}
	var p sweep
	k.locked(func(s *state, now time.Time) { p = s.plan(own, listedAt, now) })

	adoptErr := k.adopt(ctx, p.generations)
	k.locked(func(s *state, _ time.Time) { s.sweepErr = sweepError(adoptErr) })
	errs := []error{k.publish(ctx, p.publish)}
	for _, c := range p.spoil {
		errs = append(errs, k.patch(ctx, c, c.asSpoilt()))
	}
	for _, d := range append(p.discards, restored...) {
		errs = append(errs, k.discard(ctx, d))
	}
	err = errors.Join(errs...)
	k.locked(func(s *state, _ time.Time) {
		if err == nil {
			s.purged = exposures
		}
		if s.Spec == nil && len(own) == 0 && len(s.runners) == 0 {
			k.active, s.status = false, v1alpha1.CacheStatus{}
		}
	})
	return p.wake, errors.Join(adoptErr, err)
}

func sweepError(err error) error {
	switch {
	case err == nil:
		return nil
	case kerrors.IsForbidden(err):
		return errMissingRights
	}
	return fault.New(v1alpha1.ReasonVolumeRefused,
		"runners start without a cache, because the API server does not show its volumes: see the provider's debug log")
}

// list returns the set's claims, and those that a restore has brought back from an earlier ScaleSet of its name.
func (k *Keeper) list(ctx context.Context) (own []claim, restored []discard, err error) {
	var list corev1.PersistentVolumeClaimList
	err = k.Live.List(ctx, &list, client.InNamespace(k.RunnerSet.Namespace),
		client.MatchingLabels{v1alpha1.LabelRunnerSet: k.RunnerSet.Name}, client.HasLabels{v1alpha1.LabelCache})
	if err != nil {
		return nil, nil, fmt.Errorf("cannot list claims: %w", err)
	}
	for i := range list.Items {
		c := claim{&list.Items[i]}
		switch {
		case c.DeletionTimestamp != nil || !strings.HasPrefix(c.Name, k.RunnerSet.Name+"-"):
		case c.Labels[v1alpha1.LabelScaleSetUID] == string(k.ScaleSet):
			own = append(own, c)
		case len(c.OwnerReferences) == 0:
			restored = append(restored, discard{claim: c})
		}
	}
	return own, restored, nil
}

// adopt makes the first of the generations the source of new volumes.
func (k *Keeper) adopt(ctx context.Context, generations []claim) error {
	var latest *generation
	k.locked(func(s *state, _ time.Time) { latest = s.latest })
	switch {
	case len(generations) == 0:
		latest = nil
	case latest == nil || latest.Name != generations[0].Name:
		latest = &generation{claim: generations[0]}
		var pv corev1.PersistentVolume
		if err := k.Live.Get(ctx, client.ObjectKey{Name: latest.Spec.VolumeName}, &pv); err != nil {
			return fmt.Errorf("cannot read the generation's volume: %w", err)
		}
		if pv.Spec.NodeAffinity != nil {
			latest.nodes = pv.Spec.NodeAffinity.Required
		}
	}
	k.locked(func(s *state, _ time.Time) { s.latest, s.listed = latest, true })
	return nil
}

func (k *Keeper) publish(ctx context.Context, p *publication) error {
	if p == nil {
		return nil
	}
	// A pod also leaves the provider's cache when it loses its labels.
	runner := p.before.runner()
	err := k.Live.Get(ctx, client.ObjectKey{Namespace: k.RunnerSet.Namespace, Name: runner}, &corev1.Pod{})
	if err == nil {
		return k.discard(ctx, discard{p.before, refuse(v1alpha1.DiscardUnverified, "the runner's pod has not gone")})
	}
	if !kerrors.IsNotFound(err) {
		return fmt.Errorf("cannot look for pod %s: %w", runner, err)
	}
	if err := k.patch(ctx, p.before, p.after); err != nil {
		return err
	}
	g := p.after.describe()
	k.Log.Info("Published a cache generation", "claim", g.ClaimName, "repository", g.Repository, "runId", g.RunID)
	k.Counters.CountVolume(metrics.Published)
	k.locked(func(s *state, _ time.Time) { s.changed, s.fullErr = true, nil })
	return nil
}

// patch fails if the claim has changed since it was judged.
func (k *Keeper) patch(ctx context.Context, before, after claim) error {
	patch := client.MergeFromWithOptions(before.PersistentVolumeClaim, client.MergeFromWithOptimisticLock{})
	if err := k.Kube.Patch(ctx, after.PersistentVolumeClaim, patch); err != nil {
		return fmt.Errorf("cannot mark claim %s: %w", before.Name, err)
	}
	return nil
}

func (k *Keeper) discard(ctx context.Context, d discard) error {
	err := k.Kube.Delete(ctx, d.PersistentVolumeClaim, client.Preconditions{UID: &d.UID})
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("cannot delete claim %s: %w", d.Name, err)
	}
	k.locked(func(s *state, now time.Time) {
		s.changed = true
		if d.no != nil {
			s.status.LastDiscard = &v1alpha1.CacheDiscard{
				Runner: d.runner(), Reason: d.no.reason, Message: d.no.message, Time: metav1.NewTime(now.Truncate(time.Second)),
			}
		}
	})
	if d.no != nil {
		k.Log.Info("Discarded a job's cache volume", "runner", d.runner(), "reason", d.no.reason, "detail", d.no.message)
		k.Counters.CountVolume(string(d.no.reason))
	}
	return nil
}
