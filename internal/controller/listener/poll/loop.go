// Package poll holds a scale set's message session and copies GitHub's demand to its Listener's status.
// The same loop runs inside the provider and in a dedicated listener. Loop.step is the place to start reading.
package poll

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/inflight"
	"github.com/provider-gha/provider-gha/internal/metrics"
)

// Options are what all loops of a process share.
type Options struct {
	Kube    client.StatusClient
	Metrics *metrics.Collector
	Log     logging.Logger
	Mode    v1alpha1.ListenerMode
	// Owner names this process to GitHub.
	Owner string
	// Resync is how long the loop goes without counts before it asks GitHub for them.
	Resync time.Duration
	// Runners is nil in a dedicated listener.
	Runners Runners
	// IdleResync, unless it is zero, takes the place of Resync while Runners says that the set is at rest.
	IdleResync time.Duration
	// Turns bounds the idle sets that store a new session at once. It is nil in a dedicated listener.
	Turns inflight.Slots
}

// Input is what a loop works from. The loop does not change it.
type Input struct {
	// Listener has the spec that the ScaleSet wrote, and the status that is stored.
	Listener *v1alpha1.Listener
	GitHub   GitHub
	// Blocked is true while the set can start no runner.
	Blocked bool
}

// A Loop serves one Listener until it is stopped. No error ends it.
//
// A Listener has one main loop. While its scale set replaces others, the main loop runs a further Loop for
// each of those: see retiring.go.
type Loop struct {
	options Options
	// retiringID is the replaced scale set that the loop listens to, or 0 in the main loop.
	retiringID int64
	cancel     context.CancelFunc
	done       chan struct{}
	// updated wakes the loop's goroutine when latest has changed.
	updated chan struct{}

	mu     sync.Mutex
	latest Input

	// The rest belongs to the loop's goroutine.
	in      Input
	report  *report
	metrics *listenerMetrics
	session *session
	// handed is the report that Options.Runners was last given.
	handed *v1alpha1.ListenerReport
	// failures counts all failures in a row, and lostSessions those of them in which GitHub ended the session.
	failures, lostSessions int
	// lastSessionID is this Listener's latest session. If it was left open, it blocks the next.
	lastSessionID string
	retiring      retiringLoops
}

// Start starts a Listener's main loop, which closes its session when ctx ends.
func Start(ctx context.Context, o Options, in Input) *Loop {
	o.Log = o.Log.WithValues("listener", client.ObjectKeyFromObject(in.Listener))
	l := &Loop{options: o, metrics: newListenerMetrics(o.Metrics)}
	l.start(ctx, in)
	return l
}

func (l *Loop) start(ctx context.Context, in Input) {
	ctx, l.cancel = context.WithCancel(ctx)
	l.done = make(chan struct{})
	l.updated = make(chan struct{}, 1)
	l.latest = in
	l.report = newReport(l.options.Kube, in.Listener, l.retiringID)
	l.lastSessionID = cmp.Or(l.report.stored.Session.ID, l.lastSessionID)
	go l.run(ctx)
}

// Update gives the loop new input. The loop keeps its session unless the scale set's id has changed.
func (l *Loop) Update(in Input) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.latest = in
	wake(l.updated)
}

// wake signals on a channel with a buffer of one, unless a signal is waiting there already.
func wake(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Stop makes the loop close its session. It does not wait.
//
// GitHub is not told that the capacity is 0. Another listener may be seconds away, and a job that is queued
// under capacity 0 may never be delivered.
func (l *Loop) Stop() { l.cancel() }

// Done is closed when the loop has ended.
func (l *Loop) Done() <-chan struct{} { return l.done }

func (l *Loop) run(ctx context.Context) {
	defer close(l.done)
	for ctx.Err() == nil {
		err := fault.Contain(func() error { return l.step(ctx) })
		if err != nil && ctx.Err() == nil {
			l.backOff(ctx, err)
		}
	}
	l.unlink(ctx)
	l.closeSession(ctx)
	if l.isMain() {
		l.retiring.wait()
		l.metrics.clear()
	}
}

// step finishes the work of the previous message, and then waits for the next.
func (l *Loop) step(ctx context.Context) error {
	l.takeInput()
	if err := l.ensureSession(ctx); err != nil {
		return err
	}
	l.syncRetiringLoops(ctx)
	// A message is acknowledged only once what a crash would lose of it is stored.
	if err := l.publish(ctx); err != nil {
		return err
	}
	awaitAcknowledgement := l.session.acknowledge(ctx)
	defer awaitAcknowledgement()
	if err := l.acquire(ctx); err != nil {
		return err
	}
	return l.poll(ctx)
}

func (l *Loop) isMain() bool { return l.retiringID == 0 }

// scaleSetID is the scale set that the loop should listen to.
func (l *Loop) scaleSetID() int64 { return cmp.Or(l.retiringID, l.in.Listener.Spec.ScaleSetID) }

// takeInput makes the loop work from what Update was last given.
func (l *Loop) takeInput() {
	l.mu.Lock()
	l.in = l.latest
	l.mu.Unlock()
	l.report.observe(l.in.Listener)
	l.retiring.update(l.in)
}

// publish passes what the loop has learnt to the metrics, the RunnerSet controller and the Listener's status.
func (l *Loop) publish(ctx context.Context) error {
	if l.isMain() {
		l.metrics.setDemand(l.in, l.report.want.Statistics)
	}
	if l.linked() {
		l.handOver()
		if l.awaitedTurn() != nil {
			return l.tryTurn(ctx)
		}
		if l.writeCanWait(ctx) {
			return nil
		}
	}
	return l.report.flush(ctx)
}
