package github

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/provider-gha/provider-gha/test/githubsim"
)

func TestScopesOfACredentialShareAVersionsDates(t *testing.T) {
	f := newFixture(t, Options{}, githubsim.Options{})
	date := time.Date(2026, 11, 5, 0, 0, 0, 0, time.UTC)
	f.sim.DeprecateVersion("2.336.0", date)
	f.sim.DeprecateVersion("2.337.0", time.Time{})
	for i := range 5 {
		for version, want := range map[string]time.Time{"2.336.0": date, "2.337.0": {}, "2.300.0": {}, "../2": {}} {
			got, err := f.clientFor(fmt.Sprint("acme/repo", i)).VersionExpiry(t.Context(), version)
			f.must(err)
			f.equal(want, got)
		}
	}
	f.equal(3, f.calls(githubsim.CallGetDeprecation))
}

func TestVersionExpiry(t *testing.T) {
	f := newFixture(t, Options{}, githubsim.Options{})
	client := f.clientFor("enterprises/big")
	refusal := f.inject(githubsim.CallGetDeprecation, githubsim.Status(http.StatusForbidden))
	_, err := client.VersionExpiry(t.Context(), "2.336.0")
	f.equal(true, Denied(err))
	refusal.Clear()

	f.inject(githubsim.CallGetDeprecation, githubsim.Respond(http.StatusOK,
		`{"runtime_deprecates_at": "2026-11-05T00:00:00Z", "registration_deprecates_at": "2026-10-05T00:00:00Z"}`, nil))
	got, err := client.VersionExpiry(t.Context(), "2.336.0")
	f.must(err)
	f.equal(time.October, got.Month())
}
