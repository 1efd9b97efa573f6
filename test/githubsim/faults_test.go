package githubsim_test

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/actions/scaleset"

	"github.com/provider-gha/provider-gha/test/githubsim"
)

func TestCallFaults(t *testing.T) {
	type fault = githubsim.Fault
	refuse := githubsim.Exception(http.StatusBadRequest, "OddException")
	cases := map[string]struct {
		reason   string
		fault    fault
		wantErr  string
		wantMade int
	}{
		"Exception":       {"A fault replaces the call.", fault{Effect: refuse}, "OddException", 0},
		"Drop":            {"A dropped call is not carried out.", fault{Effect: githubsim.Drop()}, "EOF", 0},
		"LoseReply":       {"A lost reply leaves a registration.", fault{Effect: githubsim.LoseReply()}, "EOF", 1},
		"EmptyBody":       {"There is nothing to decode.", fault{Effect: githubsim.EmptyBody()}, "decode", 0},
		"MalformedBody":   {"The JSON is broken.", fault{Effect: githubsim.MalformedBody()}, "decode", 0},
		"Narrowed":        {"All conditions hold.", fault{Scope: "ACME", SetID: 1, Credential: pat, Effect: refuse}, "OddException", 0},
		"OtherScope":      {"The scope must match.", fault{Scope: "other", Effect: refuse}, "", 1},
		"OtherSet":        {"The set must match.", fault{SetID: 2, Effect: refuse}, "", 1},
		"OtherCredential": {"The credential must match.", fault{Credential: "other", Effect: refuse}, "", 1},
		"OtherCall":       {"The call must match.", fault{Calls: []githubsim.Call{githubsim.CallPoll}, Effect: refuse}, "", 1},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Log(tc.reason)
			f := setUp(t, githubsim.Options{})
			tc.fault.Count = 1
			f.sim.Inject(tc.fault)
			if _, err := f.register("a"); tc.wantErr == "" {
				f.must(err)
			} else {
				f.fails(err, tc.wantErr)
			}
			f.equal("registrations", tc.wantMade, f.sim.Ledger().Registrations.Made)
			_, err := f.register("b")
			f.must(err)
		})
	}
}

func TestProbabilityIsSeeded(t *testing.T) {
	run := func(seed int64) string {
		f := setUp(t, githubsim.Options{Seed: seed})
		f.sim.Inject(githubsim.Fault{Probability: 0.5, Effect: githubsim.Status(http.StatusBadGateway)})
		var statuses []byte
		for range 40 {
			statuses = strconv.AppendInt(statuses, int64(f.do(http.MethodGet, "/api/v3/user", "").status), 10)
		}
		return string(statuses)
	}
	if a, again, b := run(1), run(1), run(2); a != again || a == b {
		t.Errorf("seed 1 gave %s and %s; seed 2 gave %s", a, again, b)
	}
}

func TestRateLimitHeaders(t *testing.T) {
	f := setUp(t, githubsim.Options{})
	f.sim.Inject(githubsim.Fault{Count: 1, Effect: githubsim.RateLimited(time.Unix(1000, 1))})
	f.sim.Inject(githubsim.Fault{Count: 1, Effect: githubsim.TooManyRequests(1500 * time.Millisecond)})
	r := f.do(http.MethodGet, "/api/v3/user", "")
	f.equal("403", []any{403, "0", "1001"}, []any{r.status, r.header.Get("X-Ratelimit-Remaining"), r.header.Get("X-Ratelimit-Reset")})
	r = f.do(http.MethodGet, "/api/v3/user", "")
	f.equal("429", []any{429, "2"}, []any{r.status, r.header.Get("Retry-After")})
}

func TestLatencyAndHang(t *testing.T) {
	const d = 30 * time.Millisecond
	f := setUp(t, githubsim.Options{})
	f.sim.SetLatency(d)
	f.sim.Inject(githubsim.Fault{Count: 1, Effect: githubsim.Delay(d)})
	start := time.Now()
	f.statistics()
	f.equal("latency and delay add up", true, time.Since(start) >= 2*d)

	rule := f.sim.Inject(githubsim.Fault{Calls: []githubsim.Call{githubsim.CallJIT}, Effect: githubsim.Hang()})
	done := make(chan error, 1)
	go func() {
		_, err := f.register("a")
		done <- err
	}()
	f.eventually("the hang", func() bool { return rule.Hits() == 1 })
	_, err := f.clientFor("acme").GetRunnerScaleSetByID(t.Context(), f.set)
	f.must(err)
	f.equal("while it hangs", 0, f.sim.Ledger().Registrations.Made)
	rule.Clear()
	f.must(<-done)
}

func TestOddReplies(t *testing.T) {
	f := setUp(t, githubsim.Options{})
	f.sim.Inject(githubsim.Fault{Effect: githubsim.EmptyQueueURL()})
	f.equal("queue URL", "", f.session().Session().MessageQueueURL)

	f.sim.Inject(githubsim.Fault{Effect: githubsim.AdminTokenWithoutExpiry()})
	defer func() { f.equal("the client panics on a token without exp", true, recover() != nil) }()
	_, _ = f.clientFor("acme").GetRunner(t.Context(), 1)
}

func TestMessageFaults(t *testing.T) {
	f := setUp(t, githubsim.Options{PollHold: time.Millisecond})
	s := f.session()
	once := func(e githubsim.Effect) githubsim.JobID {
		f.sim.Inject(githubsim.Fault{Count: 1, Effect: e})
		return f.queue(1)[0]
	}
	empty := func(what string) {
		m, err := s.GetMessage(t.Context(), 0, 10)
		f.must(err)
		f.equal(what, true, m == nil)
	}
	first := once(githubsim.DuplicateMessage())
	f.equal("duplicate", f.receive(s, 10).JobAssignedMessages, f.receive(s, 10).JobAssignedMessages)
	once(githubsim.ZeroStatistics())
	f.equal("zeroed", &stats{}, f.receive(s, 10).Statistics)
	once(githubsim.OmitStatistics())
	f.equal("omitted", true, f.receive(s, 10).Statistics == nil)
	once(githubsim.DropMessage())
	empty("dropped")
	f.equal("a direct read is true", 4, f.statistics().TotalAssignedJobs)

	f.sim.DelayMessages(time.Hour, scaleset.MessageTypeJobStarted)
	f.connect("a")
	empty("delayed")
	f.sim.AnnounceCompletion(first)
	f.equal("early completion", "a", f.receive(s, 10).JobCompletedMessages[0].RunnerName)
	f.equal("the job goes on", githubsim.JobRunning, f.sim.Job(first).State)
}

func TestSilence(t *testing.T) {
	for _, useTLS := range []bool{false, true} {
		f := setUp(t, githubsim.Options{TLS: useTLS})
		f.sim.SilenceConnections()
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		_, err := f.client.GetRunnerScaleSetByID(ctx, f.set)
		cancel()
		f.equal("the old connection times out", true, errors.Is(err, context.DeadlineExceeded))
		f.client = f.clientFor("acme")
		f.statistics()
	}
}

func TestOutage(t *testing.T) {
	f := setUp(t, githubsim.Options{})
	f.connect("a")
	result := f.holdPoll(t.Context(), f.session())
	f.sim.SetOutage(true)
	f.fails((<-result).err, "failed to get next message")
	job := f.queue(1)[0]
	f.equal("during", githubsim.JobAssigned, f.sim.Job(job).State)
	f.sim.ClearFaults()
	f.equal("after", 1, f.statistics().TotalRunningJobs)
}
