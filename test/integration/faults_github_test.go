package integration

import (
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

// The shared provider gives up on GitHub after 15 s.
func TestADeletionWaitsForGitHubToNoticeAKilledRunner(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{Simulator: githubsim.Options{LostJobTimeout: 20 * time.Second}})
	s := h.ScaleSet("linux")
	h.Create(s)
	f := faultTest{h, t}
	held := f.holdMarkedJobs(1)
	h.Must(h.Node.Crash(client.ObjectKeyFromObject(f.podOf(held[0]))))
	h.WaitGone(f.podOf(held[0]))
	h.Must(harness.Equal(1, h.GitHub.Ledger().Registrations.Made))
	f.deleteAll(s)
}

func TestJobsRunWhileOtherCallsAreRateLimited(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	s := h.serve(h.sized("linux", 0, 2))
	h.GitHub.UseUpRESTLimit(h.Token)
	reads := h.GitHub.Inject(githubsim.Fault{Calls: []githubsim.Call{githubsim.CallGetSet}, Effect: githubsim.TooManyRequests(time.Hour)})
	h.WaitFor(s, harness.False(xpv2.TypeSynced, "").Saying("rate-limiting"), harness.True(xpv2.TypeReady))
	h.RunJobs(2, "linux")
	h.Must(atMost("reads under the limit", 2, reads.Hits()))
}
