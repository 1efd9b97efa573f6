package poll

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/inflight"
	"github.com/provider-gha/provider-gha/internal/metrics"
)

const (
	resync     = 20 * time.Second
	idleResync = 118 * time.Second
)

// A world is a fake GitHub and one stored Listener, on synctest's clock.
type world struct {
	t *testing.T
	client.SubResourceWriter
	loop *Loop
	// token tells one credential from another.
	token string
	// runners is nil for a dedicated listener.
	runners Runners
	turns   inflight.Slots

	mu       sync.Mutex
	listener v1alpha1.Listener
	writes   int
	sets     map[int64]*fakeSet
	// failing holds the error of each kind of call that fails, and calls counts the calls of each kind.
	failing map[string]error
	calls   map[string]int
}

type fakeSet struct {
	// session is the id of the open session, and token the credential of its latest poll.
	session, token string
	opened         int
	capacity       int
	counts         v1alpha1.Statistics
	offered        []int64
	acknowledged   []int
	// acknowledgeTakes is added to the time of each acknowledgement.
	acknowledgeTakes time.Duration
	messages         chan *github.Message
}

// inWorld runs a test with the scale sets 1 and 2, and a Listener for 5 runners on the first.
func inWorld(t *testing.T, test func(w *world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{t: t, token: "first", sets: map[int64]*fakeSet{}, failing: map[string]error{}, calls: map[string]int{}}
		for _, id := range []int64{1, 2} {
			w.sets[id] = &fakeSet{
				capacity: notAdvertised, counts: v1alpha1.Statistics{ScaleSetID: id}, messages: make(chan *github.Message, 10),
			}
		}
		w.listener.Spec.ScaleSetID = 1
		w.listener.Spec.MaxRunners = new(int32(5))
		test(w)
	})
}

func (w *world) options() Options {
	return Options{
		Kube: w, Metrics: metrics.NewCollector(), Log: logging.NewNopLogger(),
		Resync: resync, IdleResync: idleResync, Runners: w.runners, Turns: w.turns,
	}
}

func (w *world) stored() *v1alpha1.Listener {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.listener.DeepCopy()
}

func (w *world) input() Input { return Input{Listener: w.stored(), GitHub: fakeGitHub{w, w.token}} }

func (w *world) start() {
	w.loop = Start(w.t.Context(), w.options(), w.input())
	// The clock stops when the test returns, and a call that was under way would never end.
	done := w.loop.Done()
	w.t.Cleanup(func() { <-done })
	synctest.Wait()
}

// run lets time pass, and passes the stored Listener to the loop as the controller would.
func (w *world) run(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); {
		if w.loop != nil {
			w.loop.Update(w.input())
		}
		time.Sleep(100 * time.Millisecond)
		synctest.Wait()
	}
}

// change edits the world while no call is under way.
func (w *world) change(edit func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	edit()
}

func (w *world) fail(call string, err error) { w.change(func() { w.failing[call] = err }) }

// send delivers a message to scale set 1 that carries the given demand.
func (w *world) send(assigned int32, m github.Message) {
	const set = 1
	w.change(func() {
		w.sets[set].counts.AssignedJobs = assigned
		m.Statistics = new(w.sets[set].counts)
		w.sets[set].messages <- &m
	})
	w.run(time.Second)
}

func (w *world) set(id int64) fakeSet {
	w.mu.Lock()
	defer w.mu.Unlock()
	return *w.sets[id]
}

func (w *world) count(call string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.calls[call]
}

func expect[T any](w *world, what string, want, got T) {
	w.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		w.t.Fatalf("%s: -want, +got:\n%s", what, diff)
	}
}

// call counts a call, and carries it out unless it is set to fail.
func (w *world) call(name string, do func() error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.calls[name]++
	if err := w.failing[name]; err != nil {
		return err
	}
	return do()
}

func (w *world) Status() client.SubResourceWriter { return w }

func (w *world) Patch(_ context.Context, o client.Object, patch client.Patch, _ ...client.SubResourcePatchOption) error {
	return w.call("patch", func() error {
		data, err := patch.Data(o)
		if err != nil {
			return err
		}
		before, err := json.Marshal(&w.listener)
		if err != nil {
			return err
		}
		after, err := jsonpatch.MergePatch(before, data)
		if err != nil {
			return err
		}
		w.listener = v1alpha1.Listener{}
		err = json.Unmarshal(after, &w.listener)
		w.writes++
		w.listener.ResourceVersion = strconv.Itoa(w.writes)
		o.SetResourceVersion(w.listener.ResourceVersion)
		return err
	})
}

type fakeGitHub struct {
	*world
	token string
}

func (fakeGitHub) Scope() github.Scope { return github.Scope{Organization: "acme"} }

func (g fakeGitHub) ScaleSet(_ context.Context, id int64) (set *github.ScaleSet, err error) {
	err = g.call("read", func() error {
		set = &github.ScaleSet{ID: id, Statistics: new(g.sets[id].counts)}
		return nil
	})
	return set, err
}

func (g fakeGitHub) OpenSession(_ context.Context, id int64, _ string) (opened Opened, err error) {
	err = g.call("open", func() error {
		set := g.sets[id]
		if set.session != "" {
			return fault.New(v1alpha1.ReasonSessionConflict, "another listener holds the session")
		}
		set.opened++
		set.session = fmt.Sprintf("%d-%d", id, set.opened)
		queue := &fakeQueue{fakeGitHub: g, fake: set, scaleSetID: id, id: set.session}
		opened = Opened{ID: set.session, Queue: queue, Statistics: new(set.counts), Offers: len(set.offered)}
		return nil
	})
	return opened, err
}

func (g fakeGitHub) CloseSession(_ context.Context, set int64, id string) error {
	return g.call("close", func() error {
		if g.sets[set].session == id {
			g.sets[set].session = ""
		}
		return nil
	})
}

type fakeQueue struct {
	fakeGitHub
	fake       *fakeSet
	scaleSetID int64
	id         string
}

func (q *fakeQueue) Use(gh GitHub) { q.fakeGitHub = gh.(fakeGitHub) }

func (q *fakeQueue) Close(ctx context.Context) error { return q.CloseSession(ctx, q.scaleSetID, q.id) }

func (q *fakeQueue) Poll(ctx context.Context, _, capacity int) (*github.Message, error) {
	err := q.call("poll", func() error {
		q.fake.capacity, q.fake.token = capacity, q.token
		return nil
	})
	if err != nil {
		return nil, err
	}
	select {
	case m := <-q.fake.messages:
		return m, nil
	case <-time.After(50 * time.Second):
		return nil, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (q *fakeQueue) Acknowledge(_ context.Context, id int) error {
	time.Sleep(q.set(q.scaleSetID).acknowledgeTakes)
	time.Sleep(time.Millisecond) // The loop takes a round trip of 0 for one that it has not measured.
	return q.call("acknowledge", func() error {
		q.fake.acknowledged = append(q.fake.acknowledged, id)
		return nil
	})
}

func (q *fakeQueue) Refresh(context.Context) (counts *v1alpha1.Statistics, offers int, err error) {
	time.Sleep(time.Millisecond)
	err = q.call("refresh", func() error {
		counts, offers = new(q.fake.counts), len(q.fake.offered)
		return nil
	})
	return counts, offers, err
}

func (q *fakeQueue) Offered(context.Context) (ids []int64, err error) {
	err = q.call("list", func() error {
		ids = append(ids, q.fake.offered...)
		return nil
	})
	return ids, err
}

// Acquire takes jobs from the front of those on offer.
func (q *fakeQueue) Acquire(_ context.Context, ids []int64) (won int, err error) {
	err = q.call("acquire", func() error {
		won = min(len(ids), len(q.fake.offered))
		q.fake.offered = q.fake.offered[won:]
		q.fake.counts.AssignedJobs += int32(won)
		return nil
	})
	return won, err
}
