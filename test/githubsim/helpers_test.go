package githubsim_test

import (
	"context"
	"crypto/x509"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/actions/scaleset"
	"github.com/google/go-cmp/cmp"

	"github.com/provider-gha/provider-gha/test/githubsim"
)

const pat = "ghp_test"

type stats = scaleset.RunnerScaleSetStatistic

// A fixture is a simulator with the set "linux" in scope "acme".
type fixture struct {
	*testing.T
	sim    *githubsim.Server
	client *scaleset.Client
	set    int
}

func setUp(t *testing.T, o githubsim.Options) *fixture {
	t.Helper()
	f := &fixture{T: t, sim: githubsim.New(t, o)}
	f.sim.AddToken(pat)
	f.client = f.clientFor("acme")
	set, err := f.client.CreateRunnerScaleSet(t.Context(), &scaleset.RunnerScaleSet{
		Name: "linux", RunnerGroupID: 1, Labels: []scaleset.Label{{Name: "linux"}, {Name: "x64"}},
	})
	f.must(err)
	f.set = set.ID
	return f
}

func (f *fixture) clientFor(scope string) *scaleset.Client {
	f.Helper()
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(f.sim.CAPEM())
	c, err := scaleset.NewClientWithPersonalAccessToken(
		scaleset.NewClientWithPersonalAccessTokenConfig{GitHubConfigURL: f.sim.ConfigURL(scope), PersonalAccessToken: pat},
		scaleset.WithRetryMax(0), scaleset.WithRootCAs(roots))
	f.must(err)
	return c
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) equal(what string, want, got any) {
	f.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		f.Fatalf("%s: -want, +got:\n%s", what, diff)
	}
}

// fails matches on text because the client's errors have no type.
func (f *fixture) fails(err error, text string) {
	f.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		f.Fatalf("got error %v, want one with %q", err, text)
	}
}

func (f *fixture) eventually(what string, done func() bool) {
	f.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("timed out waiting for %s: %+v", what, f.sim.Ledger())
		}
	}
}

func (f *fixture) session() *scaleset.MessageSessionClient {
	f.Helper()
	s, err := f.client.MessageSessionClient(f.Context(), f.set, "listener")
	f.must(err)
	return s
}

// receive waits for a message and acknowledges it.
func (f *fixture) receive(s *scaleset.MessageSessionClient, capacity int) *scaleset.RunnerScaleSetMessage {
	f.Helper()
	m, err := s.GetMessage(f.Context(), 0, capacity)
	f.must(err)
	if m == nil {
		f.Fatal("the poll came back empty")
	}
	f.must(s.DeleteMessage(f.Context(), m.MessageID))
	return m
}

type polled struct {
	message *scaleset.RunnerScaleSetMessage
	err     error
}

// holdPoll returns once the simulator holds a poll.
func (f *fixture) holdPoll(ctx context.Context, s *scaleset.MessageSessionClient) <-chan polled {
	f.Helper()
	result := make(chan polled, 1)
	go func() {
		m, err := s.GetMessage(ctx, 0, 10)
		result <- polled{m, err}
	}()
	f.eventually("a held poll", func() bool { return f.sim.Ledger().Polls == 1 })
	return result
}

func (f *fixture) queue(n int) []githubsim.JobID {
	return f.sim.QueueN(n, githubsim.JobSpec{Scope: "acme", Labels: []string{"linux"}, Hold: true})
}

func (f *fixture) register(name string) (*scaleset.RunnerScaleSetJitRunnerConfig, error) {
	return f.client.GenerateJitRunnerConfig(f.Context(), &scaleset.RunnerScaleSetJitRunnerSetting{Name: name}, f.set)
}

func (f *fixture) connect(name string) (int64, *githubsim.RunnerConn) {
	f.Helper()
	jit, err := f.register(name)
	f.must(err)
	config, err := githubsim.DecodeJITConfig(jit.EncodedJITConfig)
	f.must(err)
	conn, err := f.sim.ConnectRunner(config.Secret)
	f.must(err)
	return int64(jit.Runner.ID), conn
}

func (f *fixture) statistics() stats {
	f.Helper()
	set, err := f.client.GetRunnerScaleSetByID(f.Context(), f.set)
	f.must(err)
	return *set.Statistics
}

type response struct {
	status int
	header http.Header
	body   string
}

func (f *fixture) do(method, path, body string) response {
	f.Helper()
	req, err := http.NewRequestWithContext(f.Context(), method, f.sim.URL()+path, strings.NewReader(body))
	f.must(err)
	req.Header.Set("Authorization", "Bearer "+pat)
	req.Close = true // The next simulator may get the same port.
	resp, err := http.DefaultClient.Do(req)
	f.must(err)
	defer resp.Body.Close()
	b, err := io.ReadAll(resp.Body)
	f.must(err)
	return response{resp.StatusCode, resp.Header, string(b)}
}
