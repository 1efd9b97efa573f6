package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/wait"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/test/githubsim"
)

const fixtureToken = "ghp_hunter2"

// A fixture is a Client with a clock of its own, and a simulated GitHub that has one scale set.
type fixture struct {
	*testing.T
	*Client
	sim   *githubsim.Server
	pool  *Pool
	clock *clocktesting.FakeClock
	set   int64
}

func newFixture(t *testing.T, o Options, simulator githubsim.Options) *fixture {
	t.Helper()
	t.Parallel()
	return startFixture(t, o, simulator)
}

func startFixture(t *testing.T, o Options, simulator githubsim.Options) *fixture {
	t.Helper()
	f := &fixture{T: t, sim: githubsim.New(t, simulator), clock: clocktesting.NewFakeClock(time.Now())}
	f.sim.AddToken(fixtureToken)
	id, err := f.sim.AddScaleSet("acme", "", "linux")
	f.must(err)
	o.Clock = f.clock
	f.set, f.pool = int64(id), NewPool(o)
	f.Client = f.clientFor("acme")
	return f
}

func (f *fixture) clientFor(scope string) *Client {
	s, err := ParseScope(f.sim.ConfigURL(scope))
	f.must(err)
	return f.pool.Client(Settings{Scope: s, Credentials: Credentials{Token: fixtureToken}})
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) equal(want, got any) {
	f.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		f.Fatalf("-want +got:\n%s", diff)
	}
}

func (f *fixture) until(done func() bool) {
	f.Helper()
	condition := func(context.Context) (bool, error) { return done(), nil }
	f.must(wait.PollUntilContextTimeout(f.Context(), 5*time.Millisecond, time.Minute, true, condition))
}

func (f *fixture) inject(call githubsim.Call, effect githubsim.Effect) *githubsim.Rule {
	return f.sim.Inject(githubsim.Fault{Calls: []githubsim.Call{call}, Effect: effect})
}

func (f *fixture) calls(call githubsim.Call) int { return f.sim.Ledger().Calls[call] }

func (f *fixture) read() error {
	_, err := f.ScaleSet(f.Context(), f.set)
	return err
}

func TestCallsRunInParallelOnOneToken(t *testing.T) {
	f := newFixture(t, Options{Timeout: time.Minute}, githubsim.Options{})
	const n = 40
	hung := f.inject(githubsim.CallJIT, githubsim.Hang())
	var all sync.WaitGroup
	errs := make([]error, n)
	for i := range n {
		all.Go(func() { _, errs[i] = f.Register(t.Context(), f.set, fmt.Sprint("runner-", i), "") })
	}
	f.until(func() bool { return hung.Hits() == n })
	// Neither they nor a held poll keep another call waiting.
	session, err := f.OpenSession(t.Context(), f.set, "test")
	f.must(err)
	all.Go(func() { _, _ = session.Poll(t.Context(), 0, 1) })
	f.until(func() bool { return f.sim.Ledger().Polls == 1 })
	f.must(f.CloseSession(t.Context(), f.set, session.ID))
	hung.Clear()
	all.Wait()
	f.must(errors.Join(errs...))
	f.equal([]int{n, 1}, []int{len(f.sim.Runners()), f.calls(githubsim.CallAdminToken)})
}

func TestFailuresAreClassified(t *testing.T) {
	cases := map[string]struct {
		call      githubsim.Call
		effect    githubsim.Effect
		reason    xpv2.ConditionReason
		uncertain bool
	}{
		"LostReply": {githubsim.CallJIT, githubsim.LoseReply(), v1alpha1.ReasonGitHubUnreachable, true},
		"Hang":      {githubsim.CallJIT, githubsim.Hang(), v1alpha1.ReasonGitHubUnreachable, true},
		"ServerError": {
			githubsim.CallJIT, githubsim.Status(http.StatusBadGateway), v1alpha1.ReasonGitHubUnreachable, true,
		},
		"BadRequest": {
			githubsim.CallJIT, githubsim.Respond(http.StatusBadRequest, fixtureToken, nil), v1alpha1.ReasonGitHubError,
			false,
		},
		"EmptyBody": {githubsim.CallJIT, githubsim.EmptyBody(), v1alpha1.ReasonGitHubError, true},
		"Null":      {githubsim.CallJIT, githubsim.Respond(http.StatusOK, "null", nil), v1alpha1.ReasonGitHubError, true},
		"EmptyObject": {
			githubsim.CallJIT, githubsim.Respond(http.StatusOK, "{}", nil), v1alpha1.ReasonGitHubError, true,
		},
		"NameTaken": {
			githubsim.CallJIT, githubsim.Exception(http.StatusConflict, "AgentExistsException"),
			v1alpha1.ReasonGitHubError, true,
		},
		"SetGone": {
			githubsim.CallJIT, githubsim.Exception(http.StatusNotFound, "RunnerScaleSetNotFoundException"),
			v1alpha1.ReasonScaleSetNotFound, false,
		},
		"TooManyRequests": {githubsim.CallJIT, githubsim.TooManyRequests(time.Minute), v1alpha1.ReasonRateLimited, false},
		"Unauthorised": {
			githubsim.CallRegistrationToken, githubsim.Status(http.StatusUnauthorized),
			v1alpha1.ReasonCredentialsRejected, false,
		},
		"Forbidden": {
			githubsim.CallRegistrationToken, githubsim.Status(http.StatusForbidden), v1alpha1.ReasonCredentialsRejected,
			false,
		},
		"UnknownScope": {
			githubsim.CallRegistrationToken, githubsim.Status(http.StatusNotFound), v1alpha1.ReasonCredentialsRejected,
			false,
		},
		"NoToken": {
			githubsim.CallRegistrationToken, githubsim.Respond(http.StatusCreated, "{}", nil),
			v1alpha1.ReasonGitHubError, false,
		},
		"EndlessJWT": {
			githubsim.CallAdminToken, githubsim.AdminTokenWithoutExpiry(), v1alpha1.ReasonGitHubError, false,
		},
		"RESTBudgetIsUsedUp": {
			githubsim.CallRegistrationToken, githubsim.RateLimited(time.Now().Add(time.Hour)),
			v1alpha1.ReasonRateLimited, false,
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			o := Options{}
			if name == "Hang" {
				o.Timeout = 2 * time.Second
			}
			f := newFixture(t, o, githubsim.Options{})
			f.inject(tc.call, tc.effect)
			_, err := f.Register(t.Context(), f.set, "runner", "")
			// The one call shows that nothing is repeated.
			f.equal([]any{tc.reason, tc.uncertain, 1}, []any{fault.Reason(err), Uncertain(err), f.calls(tc.call)})
			if strings.Contains(err.Error(), fixtureToken) || strings.Contains(err.Error(), "_apis") {
				t.Errorf("the message holds a reply's body or a URL: %v", err)
			}
		})
	}
}

func TestRunnersDoNotUpdateThemselves(t *testing.T) {
	f := newFixture(t, Options{}, githubsim.Options{})
	created, err := f.CreateScaleSet(t.Context(), ScaleSet{Name: "new", Group: DefaultGroup, Labels: []string{"new"}})
	f.must(err)
	updated, err := f.UpdateScaleSet(
		t.Context(), ScaleSet{ID: f.set, Name: "renamed", Group: DefaultGroup, Labels: []string{"renamed"}},
	)
	f.must(err)
	for _, set := range []*ScaleSet{created, updated} {
		if got, _ := f.sim.ScaleSet(int(set.ID)); !got.DisableUpdate {
			t.Errorf("the runners of %s would update themselves", set.Name)
		}
	}
}

func TestListThatMiscountsDoesNotPanic(t *testing.T) {
	f := newFixture(t, Options{}, githubsim.Options{})
	f.inject(githubsim.CallFindRunner, githubsim.Respond(http.StatusOK, `{"count":1,"value":[]}`, nil))
	_, err := f.FindRunner(t.Context(), "runner")
	f.equal(v1alpha1.ReasonGitHubError, fault.Reason(err))
}

func TestTokensAreRenewed(t *testing.T) {
	f := newFixture(t, Options{}, githubsim.Options{})
	f.must(f.read())
	f.sim.ExpireAdminTokens()
	f.must(f.read())
	f.equal(2, f.calls(githubsim.CallAdminToken))
	f.clock.Step(16*time.Minute + 30*time.Second)
	f.must(f.read())
	f.equal(3, f.calls(githubsim.CallAdminToken))
}

func TestRejectedCredentialCostsFewCalls(t *testing.T) {
	f := newFixture(t, Options{}, githubsim.Options{})
	f.sim.RevokeToken(fixtureToken)
	for range 20 {
		f.equal(v1alpha1.ReasonCredentialsRejected, fault.Reason(f.read()))
	}
	f.equal(1, f.calls(githubsim.CallRegistrationToken))
	f.sim.AddToken(fixtureToken)
	f.clock.Step(rejectionBackoff.Max)
	f.must(f.read())
}

func TestRegistrationBudget(t *testing.T) {
	f := newFixture(t, Options{RegistrationBudget: 40}, githubsim.Options{})
	quiet, err := f.sim.AddScaleSet("acme", "", "quiet")
	f.must(err)
	n := 0
	spend := func(set int64) (spent int) {
		for ; ; spent++ {
			n++
			if _, err := f.Register(t.Context(), set, fmt.Sprint("runner-", n), ""); err != nil {
				f.equal(v1alpha1.ReasonRateLimited, fault.Reason(err))
				return spent
			}
		}
	}
	f.equal([]int{38, 2}, []int{spend(f.set), spend(int64(quiet))})
	f.clock.Step(registrationWindow - time.Second)
	f.equal(0, spend(f.set))
	f.clock.Step(time.Second)
	f.equal(38, spend(f.set))
}

func TestRemoveRunner(t *testing.T) {
	for name, tc := range map[string]struct {
		effect        githubsim.Effect
		removed, busy bool
	}{
		"AlreadyGone":      {githubsim.Exception(http.StatusNotFound, "AgentNotFoundException"), true, false},
		"Busy":             {githubsim.Exception(http.StatusBadRequest, "JobStillRunningException"), false, true},
		"BusyAsConflict":   {githubsim.Exception(http.StatusConflict, "JobStillRunningException"), false, true},
		"NotFoundOnTheWay": {githubsim.Respond(http.StatusNotFound, "no such backend", nil), false, false},
		"ServerError":      {githubsim.Status(http.StatusInternalServerError), false, false},
		"PortalPage":       {githubsim.Respond(http.StatusOK, "<html>", nil), false, false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, Options{}, githubsim.Options{})
			f.inject(githubsim.CallRemoveRunner, tc.effect)
			err := f.RemoveRunner(t.Context(), 1)
			f.equal([]bool{tc.removed, tc.busy}, []bool{err == nil, errors.Is(err, ErrRunnerBusy)})
		})
	}
}

func TestAbsenceIsNoError(t *testing.T) {
	for _, null := range []bool{false, true} {
		t.Run(fmt.Sprint("MissingIsNull=", null), func(t *testing.T) { absenceIsNoError(t, null) })
	}
}

func absenceIsNoError(t *testing.T, null bool) {
	f := newFixture(t, Options{}, githubsim.Options{Unknowns: githubsim.Unknowns{MissingIsNull: null}})
	byID, err1 := f.ScaleSet(t.Context(), f.set+1)
	named, err2 := f.ScaleSetByName(t.Context(), DefaultGroup, "linux&x=#%")
	runner, err3 := f.FindRunner(t.Context(), "nobody")
	f.must(errors.Join(err1, err2, err3, f.DeleteScaleSet(t.Context(), f.set+1)))
	f.equal([]bool{true, true, true}, []bool{byID == nil, named == nil, runner.ID == 0})
	_, err := f.Group(t.Context(), "gpu")
	f.equal(v1alpha1.ReasonRunnerGroupNotFound, fault.Reason(err))
}

func TestBareNotFoundNeedsConfirming(t *testing.T) {
	bare := githubsim.Respond(http.StatusNotFound, "no such backend", nil)
	type verdicts struct{ Read, Session, Register, Delete bool }
	cases := map[string]struct {
		reason string
		calls  []githubsim.Call
		exists bool
		want   verdicts
	}{
		"EveryCall": {
			reason: "A gateway that has lost its route says nothing of the scale set.",
			calls: []githubsim.Call{
				githubsim.CallGetSet, githubsim.CallFindSet, githubsim.CallCreateSession, githubsim.CallJIT,
				githubsim.CallDeleteSet,
			},
			exists: true,
		},
		"OnlyWrites": {
			reason: "A read shows that the scale set is still there.",
			calls:  []githubsim.Call{githubsim.CallCreateSession, githubsim.CallJIT, githubsim.CallDeleteSet},
			exists: true,
		},
		"ServerWithoutErrorNames": {
			reason: "The service answers, so the 404 is its own.",
			calls: []githubsim.Call{
				githubsim.CallGetSet, githubsim.CallCreateSession, githubsim.CallJIT, githubsim.CallDeleteSet,
			},
			want: verdicts{true, true, true, true},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, Options{}, githubsim.Options{})
			if !tc.exists {
				f.must(f.DeleteScaleSet(t.Context(), f.set))
			}
			f.sim.Inject(githubsim.Fault{Calls: tc.calls, Effect: bare})
			set, readErr := f.ScaleSet(t.Context(), f.set)
			_, sessionErr := f.OpenSession(t.Context(), f.set, "test")
			_, registerErr := f.Register(t.Context(), f.set, "runner", "")
			gone := verdicts{
				Read:     set == nil && readErr == nil,
				Session:  fault.Is(sessionErr, v1alpha1.ReasonScaleSetNotFound),
				Register: fault.Is(registerErr, v1alpha1.ReasonScaleSetNotFound),
				Delete:   f.DeleteScaleSet(t.Context(), f.set) == nil,
			}
			if diff := cmp.Diff(tc.want, gone); diff != "" {
				t.Errorf("%s\nTaken for gone, -want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestSilentConnectionsAreReplaced(t *testing.T) {
	f := newFixture(t, Options{Timeout: 2 * time.Second}, githubsim.Options{})
	f.must(f.read())
	f.sim.SilenceConnections()
	f.equal(unreachable("it did not answer in time").Message, fmt.Sprint(f.read()))
	f.must(f.read())
}

func TestPoolForgetsUnusedClients(t *testing.T) {
	f := newFixture(t, Options{}, githubsim.Options{})
	f.equal(true, f.Client == f.clientFor("acme"))
	f.clock.Step(forgetAfter + time.Minute)
	again := f.clientFor("acme")
	f.equal([]bool{false, false, false}, []bool{again == f.Client, again.account == f.account, again.budget == f.budget})
}

func TestDescribeRead(t *testing.T) {
	for want, effect := range map[string]githubsim.Effect{
		"404 GoneException": githubsim.Exception(http.StatusNotFound, "GoneException"),
		"200 with null":     githubsim.Respond(http.StatusOK, "null", nil),
		"a bare 404":        githubsim.Respond(http.StatusNotFound, "", nil),
		"":                  githubsim.Status(http.StatusBadGateway),
	} {
		t.Run(want, func(t *testing.T) {
			f := newFixture(t, Options{}, githubsim.Options{})
			f.inject(githubsim.CallGetSet, effect)
			got, err := f.DescribeRead(t.Context(), f.set)
			f.equal([]any{want, want == ""}, []any{got, err != nil})
		})
	}
}

func TestTheServicesRedirectsAreFollowedOnlyOverTLS(t *testing.T) {
	f := newFixture(t, Options{}, githubsim.Options{TLS: true})
	settings := f.settings
	settings.Network.CA = string(f.sim.CAPEM())
	f.Client = f.pool.Client(settings)
	redirect := func(location string) {
		f.sim.Inject(githubsim.Fault{
			Calls:  []githubsim.Call{githubsim.CallGetSet},
			Count:  1,
			Effect: githubsim.Respond(http.StatusTemporaryRedirect, "", http.Header{"Location": {location}}),
		})
	}
	redirect("?api-version=" + apiVersion)
	f.must(f.read())

	plain := githubsim.New(t, githubsim.Options{})
	redirect(plain.URL() + "/queue/message")
	f.equal(true, strings.Contains(fmt.Sprint(f.read()), "no token is sent"))
	f.equal(0, len(plain.Ledger().Calls))
}
