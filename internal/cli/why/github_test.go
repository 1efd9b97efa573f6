package why

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/test/githubsim"
)

const token = "a-token-for-the-simulator"

// accessTo returns what a user has who saved the token with a line break.
func accessTo(t *testing.T, server, caFile string) access {
	t.Helper()
	a, err := readAccess(server, caFile, func(name string) string { return map[string]string{envToken: token + "\r\n"}[name] })
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// explainAt answers for a cluster with one idle set, linux, in the Default group of acme.
func explainAt(t *testing.T, a access, url string) string {
	t.Helper()
	ref, err := parseRunURL(url)
	if err != nil {
		t.Fatal(err)
	}
	f := facts{sets: []inventory.Set{{
		Namespace: "team-a", Name: "linux", URL: ref.repository.Server + "/acme", Labels: []string{"linux"},
		Ready: true, AllLabelsKnown: true,
	}}}
	r, unasked := a.ask(t.Context(), ref, func(string) bool { return true })
	var text strings.Builder
	if err := f.answerRun(ref, r, unasked).print(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestGitHubIsAsked(t *testing.T) {
	sim, err := githubsim.Start(githubsim.Options{TLS: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sim.Close)
	sim.AddToken(token)
	caFile := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(caFile, sim.CAPEM(), 0o600); err != nil {
		t.Fatal(err)
	}
	// Run 1 has more jobs than a page holds, and only its last one differs.
	first := sim.QueueN(perPage, githubsim.JobSpec{Scope: "acme", RunID: 1, Labels: []string{"linux"}})[0]
	sim.Queue(githubsim.JobSpec{Scope: "acme", RunID: 1, Name: "train", Labels: []string{"gpu"}})
	sim.Queue(githubsim.JobSpec{Scope: "acme", RunID: 2, Repository: "acme/lib", Labels: []string{"linux"}})
	sim.Queue(githubsim.JobSpec{Scope: "acme", RunID: 3, Repository: "acme/open", Labels: []string{"linux"}, Public: true})
	sim.EditGroup("acme", sim.Groups("acme")[0].ID, func(g *githubsim.Group) {
		g.Visibility, g.RepositoryIDs = "selected", []int64{githubsim.RepositoryID("acme/app")}
	})

	for path, want := range map[string]string{
		"app/actions/runs/1":                                  `NoSetHasLabels: job "train"`,
		"app/actions/runs/1/attempts/1":                       `NoSetHasLabels: job "train"`,
		fmt.Sprintf("app/actions/runs/1/job/%d01", first):     `NotOffered: job "build", set team-a/linux`,
		fmt.Sprintf("app/actions/runs/1/job/%d01", first+999): "GitHub answered 404",
		"lib/actions/runs/2":                                  "admits only selected repositories, and acme/lib is not one",
		"open/actions/runs/3":                                 "refuses public repositories",
		"app/actions/runs/4":                                  "404 Not Found; the run must exist",
	} {
		got := explainAt(t, accessTo(t, sim.URL(), caFile), sim.ConfigURL("acme/")+path)
		if !strings.Contains(got, want) {
			t.Errorf("%s: want %q in:\n%s", path, want, got)
		}
	}
}

func TestTheTokenGoesOnlyToItsServer(t *testing.T) {
	var strayCalls atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayCalls.Add(1) }))
	defer other.Close()
	own := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/1") {
			http.Redirect(reply, r, other.URL, http.StatusMovedPermanently)
			return
		}
		http.Error(reply, fmt.Sprintf(`{"message": %q}`, r.Header.Get("Authorization")), http.StatusUnauthorized)
	}))
	defer own.Close()

	for url, want := range map[string]string{
		other.URL + "/acme/app/actions/runs/1": "was not sent to " + other.URL,
		own.URL + "/acme/app/actions/runs/1":   "the redirect was not followed",
		own.URL + "/acme/app/actions/runs/2":   "401 Bearer (token)",
	} {
		got := explainAt(t, accessTo(t, own.URL, ""), url)
		if !strings.Contains(got, want) || strings.Contains(got, token) || strayCalls.Load() > 0 {
			t.Errorf("%s: %d calls went astray; want %q in:\n%s", url, strayCalls.Load(), want, got)
		}
	}
}
