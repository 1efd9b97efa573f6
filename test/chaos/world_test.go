package chaos

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

// The provider's deadlines and GitHub's are shortened alike, so that a run passes each of them many times.
const (
	githubTimeout = 2 * time.Second
	lease         = 8 * time.Second
)

var (
	flags = []string{
		"--runner-grace=3s", "--resync-interval=2s", "--poll=5s", "--poll-timeout=4s", "--registration-budget=1000000",
		"--github-timeout=" + githubTimeout.String(), "--leader-election-lease=" + lease.String(),
	}
	simulator = githubsim.Options{
		PollHold: 2 * time.Second, SessionTimeout: 4 * time.Second, AdminTokenLifetime: 30 * time.Second, QueueTokenLifetime: 20 * time.Second,
		AssignmentTimeout: 20 * time.Second, RegistrationLimit: githubsim.NoLimit,
	}
)

// A world is two provider replicas, two GitHubs and the sets that take their jobs.
type world struct {
	*harness.Env
	t     *testing.T
	seed  uint64
	began time.Time
	// journal tells what was done when. It lies beside the logs.
	journal *os.File

	sites    []*site
	replicas []*replica
	// lasting are the sets that live throughout, and transient the one that is deleted and made again.
	lasting   []*set
	transient *set
	// cached is the lasting set that has a cache, and published has the runners whose volumes became generations.
	cached    *set
	published *sync.Map

	// streams counts the random sources handed out. It and leader belong to the test's goroutine.
	streams uint64
	leader  watched

	mu     sync.Mutex
	played map[string]int
	// sacrificed are the runners whose pod the test itself deleted, or whose node it switched off.
	sacrificed map[string]bool
	// powerless are the pods whose node it switched off.
	powerless []client.ObjectKey
	// gaps has an entry for each restore.
	gaps []backupGap
	// relabelled counts the edits of each set's labels, each of which may replace its scale set.
	relabelled map[string]int
}

// A site is one GitHub and a namespace that uses it.
type site struct {
	*harness.Test
	// revoke withdraws the credential that is in the Secrets.
	revoke func()
	// blind is true if neither a runner's status nor the count of idle runners shows that it is connected.
	blind bool
}

// A set is a ScaleSet's identity. Edits keep its maxRunners at or below limit.
type set struct {
	site          *site
	name          string
	clusterScoped bool
	cached        bool
	limit         int
}

func newWorld(t *testing.T, seed uint64, limit int) *world {
	t.Helper()
	w := &world{
		Env: harness.New(t, harness.Options{NoProvider: true, Volumes: true}), t: t, seed: seed, began: time.Now(),
		played: map[string]int{}, sacrificed: map[string]bool{}, relabelled: map[string]int{},
	}
	// The second GitHub wants jobs acquired, as Enterprise Server does.
	for _, acquire := range []bool{false, true} {
		o := simulator
		o.Seed, o.RequireAcquire = int64(seed), acquire
		drawUnknowns(w.random(), &o)
		fmt.Printf("%s: a GitHub that opens sessions in %s, with %+v\n", t.Name(), max(o.SessionOpening, 0), o.Unknowns)
		h := w.Test(t, harness.SiteOptions{Simulator: o})
		own, shared := h.ProviderConfig(), h.ClusterProviderConfig()
		h.Update(own, func() { own.Spec.AllowReruns = true })
		h.Update(shared, func() { shared.Spec.AllowReruns = true })
		h.Script(behaviourOfImage)
		blind := o.ZeroIdleCount && o.RunnerStatus != githubsim.StatusText
		w.sites = append(w.sites, &site{Test: h, revoke: func() { h.GitHub.RevokeToken(h.Token) }, blind: blind})
	}
	w.openJournal()
	w.published = w.watchGenerations()
	w.startReplicas()

	r := w.random()
	modes := []v1alpha1.ListenerMode{v1alpha1.ListenerEmbedded, v1alpha1.ListenerDedicated}
	cached := r.IntN(4)
	for i, place := range r.Perm(4) {
		s := &set{site: w.sites[place%2], name: fmt.Sprintf("set%d", i), clusterScoped: i >= 2, cached: i == cached, limit: limit}
		w.lasting = append(w.lasting, s)
		s.site.Create(s.fresh(modes[i%2], i%3))
	}
	w.cached = w.lasting[cached]
	w.transient = &set{site: pick(r, w.sites), name: "transient", clusterScoped: r.IntN(2) == 0, limit: limit}
	w.transient.site.Create(w.transient.fresh(v1alpha1.ListenerEmbedded, 1))
	for _, s := range w.sets() {
		s.site.WaitReady(s.object())
	}
	w.proveSearches()
	w.warmUp()
	w.inBackground(w.watchCaps)
	return w
}

// drawUnknowns answers each open question about GitHub at random, but for U6, on which promise 1 rests.
func drawUnknowns(r *rand.Rand, o *githubsim.Options) {
	either := func() bool { return r.IntN(2) == 0 }
	o.SessionOpening = pick(r, []time.Duration{githubsim.Instant, githubTimeout / 2, githubTimeout * 5 / 4})
	o.Unknowns = githubsim.Unknowns{
		DirectCounts: pick(r, []githubsim.DirectCounts{githubsim.CountsLive, githubsim.CountsZero, githubsim.CountsStale, githubsim.CountsAbsent}),
		RunnerStatus: pick(r, []githubsim.RunnerStatus{githubsim.StatusText, githubsim.StatusNumber, githubsim.StatusAbsent, githubsim.StatusWrong}),
		StrandAtZero: either(), RenameMovesLabel: either(), ZeroIdleCount: either(), CompletionWaits: either(),
		MissingIsNull: either(), CapacityEndsWithSession: either(), RepositoriesNeedSelection: either(),
		MaxNameLength: pick(r, []int{0, 64}), MaxLabels: pick(r, []int{0, 2}), ReadsPerSecond: pick(r, []int{0, 20}),
	}
}

func (w *world) openJournal() {
	var err error
	w.journal, err = os.Create(filepath.Join(w.LogDir(), "chaos.log"))
	w.sites[0].Must(err)
	w.t.Cleanup(func() {
		text, err := os.ReadFile(w.journal.Name())
		if err := errors.Join(err, w.journal.Close()); err != nil {
			w.t.Error(err)
		}
		if w.t.Failed() {
			w.t.Logf("What happened with %s=%d:\n%s", envSeed, w.seed, cluster.Tail(string(text), 200))
		}
	})
}

func (w *world) started() (n int) {
	for _, s := range w.sites {
		n += s.GitHub.Ledger().Jobs.Started
	}
	return n
}

func (w *world) sets() []*set { return append([]*set{w.transient}, w.lasting...) }

// object returns the set's ScaleSet, to read into.
func (s *set) object() client.Object {
	if s.clusterScoped {
		return s.site.ClusterScaleSet(s.name)
	}
	return s.site.ScaleSet(s.name)
}

func (s *set) fresh(mode v1alpha1.ListenerMode, minRunners int) client.Object {
	o := s.object()
	if namespaced, ok := o.(*v1alpha1.ScaleSet); ok {
		namespaced.Spec.WriteConnectionSecretToReference = &xpv2.LocalSecretReference{Name: s.name + "-details"}
	}
	either := view.Of(o)
	either.Listener.Mode, either.Spec.MinRunners, either.Spec.MaxRunners = mode, ptr.To(int32(minRunners)), ptr.To(int32(s.limit))
	// A limit of 1 would hide a second re-run of one loss.
	either.Spec.RerunLostJobs = &v1alpha1.RerunLostJobs{MaxAttempts: 5}
	if s.cached {
		either.Spec.Cache = cacheSpec()
	}
	return o
}

func (s *set) runnerSet() string { return string(view.Of(s.object()).Base()) }

// random returns the next of the seed's sources. Each goroutine has its own, so that its choices do not
// depend on the others' pace.
func (w *world) random() *rand.Rand {
	w.streams++
	return rand.New(rand.NewPCG(w.seed, w.streams))
}

func (w *world) note(format string, args ...any) {
	fmt.Fprintf(w.journal, "%s [%d jobs started] %s\n", time.Now().Format("15:04:05.000"), w.started(), fmt.Sprintf(format, args...))
}

// inBackground runs f until the test ends.
func (w *world) inBackground(f func(context.Context)) {
	var running sync.WaitGroup
	running.Go(func() { f(w.t.Context()) })
	w.t.Cleanup(running.Wait)
}

// insist repeats a call until it succeeds, which outlasts a restart of the API server.
func insist(ctx context.Context, call func(context.Context) error) error {
	return cluster.Poll(ctx, harness.Timeout, call)
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func shuffle[T any](r *rand.Rand, in []T) []T {
	out := make([]T, len(in))
	for i, j := range r.Perm(len(in)) {
		out[i] = in[j]
	}
	return out
}

func between(r *rand.Rand, least, most time.Duration) time.Duration {
	return least + time.Duration(r.Int64N(int64(most-least)))
}

// outlast waits for something that other disturbances may put off again and again.
func outlast(ctx context.Context, check func(context.Context) error) error {
	return cluster.Poll(ctx, 2*harness.Timeout, check)
}
