package integration

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

func TestCredentialsRotateUnderARunningJob(t *testing.T) {
	t.Parallel()
	for _, mode := range listenerModes {
		t.Run(string(mode), func(t *testing.T) {
			h := newFaultTest(t, githubsim.Options{})
			s := h.sized("linux", 0, 2)
			s.Spec.ForProvider.Listener.Mode = mode
			held := h.HoldJobs(1, h.serve(s).Name)
			works := func(step string) {
				t.Log(step)
				h.RunJobs(1, "linux")
				h.waitHealthy(s)
			}

			h.GitHub.RevokeToken(h.Token)
			h.waitNotReady(s, v1alpha1.ReasonCredentialsRejected)
			second := h.Token + "2"
			h.GitHub.AddToken(second)
			h.setCredential(map[string][]byte{harness.TokenKey: []byte(second)})
			works("From a revoked token to a new one")

			h.Delete(h.Secret())
			h.WaitFor(s, harness.False(xpv2.TypeSynced, xpv2.ReasonReconcileError).Saying("does not exist"))
			h.RunJobs(1, "linux")
			app, err := h.GitHub.NewApp()
			h.Must(err)
			secret := h.Secret()
			secret.Data = map[string][]byte{
				"github_app_id": []byte(app.ClientID), "github_app_private_key": []byte(app.PKCS1()),
				"github_app_installation_id": []byte(strconv.FormatInt(app.InstallationID, 10)),
			}
			h.Create(secret)
			h.GitHub.RevokeToken(second)
			works("From a token to an App, through a missing Secret")

			h.GitHub.ExpireInstallationTokens()
			h.GitHub.ExpireAdminTokens()
			h.GitHub.ExpireQueueTokens()
			works("With every short-lived token expired in mid-poll")

			h.Must(harness.Equal(1, h.remote(s).SessionsOpened))
			for _, r := range h.Node.Seen(h.Namespace) {
				for _, c := range r.Last.Status.ContainerStatuses {
					h.Must(atMost("restarts of "+c.Name, 0, int(c.RestartCount)))
				}
			}
			h.finish(held...)
			h.end(s)
		})
	}
}

// createMany creates n sets at once, and waits until all are ready.
func (h faultTest) createMany(n int) (sets []*v1alpha1.ScaleSet) {
	h.t.Helper()
	for i := range n {
		sets = append(sets, h.sized(fmt.Sprintf("set-%d", i), 0, 2))
		h.Create(sets[i])
	}
	for _, s := range sets {
		h.WaitReady(s)
	}
	return sets
}

func TestSetsOfOneCredentialBackOffTogether(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{SessionTimeout: time.Hour})
	sets := h.createMany(20)
	exchanges := func() int { return h.calls(githubsim.CallRegistrationToken) }
	h.Must(harness.Equal(1, exchanges()))

	const limit = 6 * time.Second
	for _, effect := range []func() githubsim.Effect{
		func() githubsim.Effect { return githubsim.RateLimited(time.Now().Add(limit)) },
		func() githubsim.Effect { return githubsim.TooManyRequests(limit) },
	} {
		// Only one set is told of the limit, so the silence of the others shows that all share its pause.
		reset := time.Now().Add(limit)
		rule := h.inject(effect(), githubsim.CallJIT)
		jobs := []githubsim.JobID{h.queue(sets[0].Name)}
		// The simulator counts a call before it answers, so only the status shows that the provider knows of the limit.
		h.waitNotReady(sets[0], v1alpha1.ReasonRateLimited)
		before := h.calls(githubsim.CallJIT)
		for _, s := range sets[1:5] {
			jobs = append(jobs, h.queue(s.Name))
		}
		h.Consistently(time.Until(reset), "the pause", func(context.Context) error {
			if calls := h.calls(githubsim.CallJIT) - before; time.Now().Before(reset) {
				return atMost("registrations", 0, calls)
			}
			return nil
		})
		rule.Clear()
		h.WaitJobs(githubsim.JobFinished, jobs...)
		h.waitHealthy(sets[0])
	}
	h.Must(harness.Equal(1, exchanges()))

	h.inject(githubsim.Status(http.StatusUnauthorized))
	for _, s := range sets {
		h.waitNotReady(s, v1alpha1.ReasonCredentialsRejected)
	}
	job := h.queue(sets[1].Name)
	before := exchanges()
	h.Consistently(pastGrace, "the backoff", func(context.Context) error { return atMost("token exchanges", 3, exchanges()-before) })
	h.GitHub.ClearFaults()
	h.WaitJobs(githubsim.JobFinished, job)
	for _, s := range sets {
		h.waitHealthy(s)
	}
	h.end(sets...)
}
