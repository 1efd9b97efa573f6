package harness

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
)

// Timeout bounds a wait. It is no speed goal, and leaves room for a busy machine.
const Timeout = 3 * time.Minute

// conflictRetries outlasts the status writes of a set under load.
const conflictRetries = 100

// parallelTests is far above Go's default, the number of cores, because tests that share an Env mostly wait.
const parallelTests = "12"

// Without a logger, controller-runtime prints a stack trace when a test first serves a webhook.
func init() { ctrllog.SetLogger(klog.Background()) }

// Main is the body of a TestMain whose tests share one Env:
//
//	var env *harness.Env
//
//	func TestMain(m *testing.M) { os.Exit(harness.Main(m, &env, harness.Options{})) }
func Main(m *testing.M, env **Env, o Options) (code int) {
	// The command line is parsed later, so -parallel overrides this.
	err := flag.Set("test.parallel", parallelTests)
	if err == nil {
		*env, err = Start(context.Background(), o)
	}
	if err == nil {
		code = m.Run()
		err = (*env).Stop()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "FAIL:", err)
		return 1
	}
	return code
}

// New starts an Env for one test, which may then kill the provider or the API server.
func New(t testing.TB, o Options) *Env {
	t.Helper()
	e, err := Start(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := e.Stop(); err != nil {
			t.Error(err)
		}
	})
	return e
}

// A Test is a Site whose methods end the test when they fail.
type Test struct {
	*Site

	t testing.TB
}

// Test gives t a Site of its own. When t ends, the Site is dumped if t failed,
// and closed. The test fails if the Site's token is in a log or an event.
func (e *Env) Test(t testing.TB, o SiteOptions) *Test {
	t.Helper()
	s, err := e.NewSite(t.Context(), namespaceFor(t.Name()), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(e.life, Timeout)
		defer cancel()
		if err := s.Leaked(ctx, s.Token); err != nil {
			t.Error(err)
		}
		if t.Failed() {
			t.Logf("State of %s:\n%s", s.Namespace, s.Dump(ctx))
		}
		// This only spares the provider work; tests that care call WaitNothingLeft.
		e.background.Go(func() { _ = s.Close(e.life) })
	})
	return &Test{Site: s, t: t}
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

func namespaceFor(test string) string {
	name := notInName.ReplaceAllString(strings.ToLower(strings.TrimPrefix(test, "Test")), "-")
	return "t" + strings.ToLower(rand.Text()[:5]) + strings.TrimRight("-"+name[:min(len(name), 18)], "-")
}

// Equal returns an error with the difference, if there is one. It suits the checks of Eventually.
func Equal[T any](want, got T, options ...cmp.Option) error {
	if diff := cmp.Diff(want, got, options...); diff != "" {
		return fmt.Errorf("-want, +got:\n%s", diff)
	}
	return nil
}

// Must ends the test if err is not nil.
func (h *Test) Must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// Eventually waits up to Timeout for check to succeed.
func (h *Test) Eventually(what string, check func(context.Context) error) {
	h.t.Helper()
	h.Within(Timeout, what, check)
}

// Within waits up to timeout for check to succeed.
func (h *Test) Within(timeout time.Duration, what string, check func(context.Context) error) {
	h.t.Helper()
	if err := cluster.Poll(h.t.Context(), timeout, check); err != nil {
		h.t.Fatalf("waiting for %s: %v", what, err)
	}
}

// Consistently requires that check succeeds throughout d.
func (h *Test) Consistently(d time.Duration, what string, check func(context.Context) error) {
	h.t.Helper()
	for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		elapsed := time.Since(start)
		if err := check(h.t.Context()); err != nil {
			h.t.Fatalf("%s stopped holding after %s: %v", what, elapsed.Round(time.Millisecond), err)
		}
		if elapsed >= d {
			return
		}
	}
}

// NewNamespace adds a namespace to the Site and returns its name, Namespace-suffix.
func (h *Test) NewNamespace(suffix string) string {
	h.t.Helper()
	name := h.Namespace + "-" + suffix
	h.Must(h.AddNamespace(h.t.Context(), name))
	return name
}

// Create creates objects.
func (h *Test) Create(objects ...client.Object) {
	h.t.Helper()
	for _, o := range objects {
		h.Must(h.Client.Create(h.t.Context(), o))
	}
}

// Get refreshes o.
func (h *Test) Get(o client.Object) {
	h.t.Helper()
	h.Must(h.Refresh(h.t.Context(), o))
}

// Update refreshes o, lets edit change it and writes it, again after a conflict.
func (h *Test) Update(o client.Object, edit func()) {
	h.t.Helper()
	write := func() error {
		if err := h.Refresh(h.t.Context(), o); err != nil {
			return err
		}
		edit()
		return h.Client.Update(h.t.Context(), o)
	}
	err := write()
	for retries := 0; apierrors.IsConflict(err) && retries < conflictRetries; retries++ {
		time.Sleep(10 * time.Millisecond)
		err = write()
	}
	h.Must(err)
}

// Delete deletes o, and does not wait.
func (h *Test) Delete(o client.Object, options ...client.DeleteOption) {
	h.t.Helper()
	h.Must(h.Client.Delete(h.t.Context(), o, options...))
}

// WaitFor waits until o exists and has all the conditions, and leaves o refreshed.
func (h *Test) WaitFor(o client.Object, want ...Condition) {
	h.t.Helper()
	h.Eventually(o.GetName(), func(ctx context.Context) error { return h.Has(ctx, o, want...) })
}

// WaitReady waits until o is Synced and Ready.
func (h *Test) WaitReady(o client.Object) {
	h.t.Helper()
	h.WaitFor(o, True("Synced"), True("Ready"))
}

// WaitGone waits until no object has the name of o.
func (h *Test) WaitGone(o client.Object) {
	h.t.Helper()
	h.Eventually("the end of "+o.GetName(), func(ctx context.Context) error {
		err := h.Refresh(ctx, o)
		if err != nil {
			return client.IgnoreNotFound(err)
		}
		return fmt.Errorf("it is still there, with finalizers %q", o.GetFinalizers())
	})
}

// WaitEvent waits for an event with the reason, whose message contains text.
func (h *Test) WaitEvent(reason, text string) {
	h.t.Helper()
	h.Eventually("event "+reason, func(ctx context.Context) error {
		events, err := h.Events(ctx)
		for _, e := range events {
			if e.Reason == reason && strings.Contains(e.Message, text) {
				return nil
			}
		}
		return errors.Join(err, fmt.Errorf("none says %q", text))
	})
}

// WaitRunnerPods waits until there are exactly n runner pods, all Running and none deleted.
func (h *Test) WaitRunnerPods(n int) []corev1.Pod {
	h.t.Helper()
	var pods []corev1.Pod
	h.Eventually(fmt.Sprintf("%d running runner pods", n), func(ctx context.Context) (err error) {
		if pods, err = h.RunnerPods(ctx); err != nil {
			return err
		}
		for _, p := range pods {
			if p.Status.Phase != corev1.PodRunning || p.DeletionTimestamp != nil {
				return fmt.Errorf("pod %s is %s (deleted: %t)", p.Name, p.Status.Phase, p.DeletionTimestamp != nil)
			}
		}
		return Equal(n, len(pods))
	})
	return pods
}

// WaitJobs waits until all the jobs are in a state. It gives up at once if one ends otherwise.
func (h *Test) WaitJobs(state githubsim.JobState, ids ...githubsim.JobID) {
	h.t.Helper()
	h.Eventually(fmt.Sprintf("jobs to be %v", state), func(context.Context) error {
		h.t.Helper()
		var err error
		for _, id := range ids {
			switch job := h.GitHub.Job(id); job.State {
			case state:
			case githubsim.JobFinished, githubsim.JobKilled, githubsim.JobCancelled:
				h.t.Fatalf("job %d is %v, and so will never be %v", id, job.State, state)
			default:
				err = fmt.Errorf("job %d is %v", id, job.State)
			}
		}
		return err
	})
}

// RunJobs queues n short jobs for a runs-on label in the Site's scope, and waits until they have finished.
func (h *Test) RunJobs(n int, label string) []githubsim.JobID {
	h.t.Helper()
	ids := h.GitHub.QueueN(n, githubsim.JobSpec{Scope: h.Scope, Labels: []string{label}, Duration: 50 * time.Millisecond})
	h.WaitJobs(githubsim.JobFinished, ids...)
	return ids
}

// HoldJobs queues n jobs that run until GitHub.Finish, and waits until they are running.
func (h *Test) HoldJobs(n int, label string) []githubsim.JobID {
	h.t.Helper()
	ids := h.GitHub.QueueN(n, githubsim.JobSpec{Scope: h.Scope, Labels: []string{label}, Hold: true})
	h.WaitJobs(githubsim.JobRunning, ids...)
	return ids
}

// WaitNothingLeft waits until Leftovers finds nothing.
func (h *Test) WaitNothingLeft() {
	h.t.Helper()
	h.Eventually("nothing to be left", func(ctx context.Context) error {
		// Most of the wait is for these, and they take few calls to list.
		if roots, err := h.list(ctx, h.rootKinds()...); err == nil && len(roots) > 0 {
			return fmt.Errorf("%s is left (finalizers %q)", describe(&roots[0]), roots[0].GetFinalizers())
		}
		return h.Leftovers(ctx)
	})
}
