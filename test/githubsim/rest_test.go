package githubsim_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/actions/scaleset"

	"github.com/provider-gha/provider-gha/test/githubsim"
)

func (f *fixture) expect(method, path, body string, status int, text string) response {
	f.Helper()
	r := f.do(method, path, body)
	if r.status != status || !strings.Contains(r.body, text) {
		f.Fatalf("%s %s: got %d %s, want %d with %q", method, path, r.status, r.body, status, text)
	}
	return r
}

func TestRunnerGroups(t *testing.T) {
	const groups = "/api/v3/orgs/acme/actions/runner-groups"
	f := setUp(t, githubsim.Options{})
	f.expect(http.MethodGet, "/api/v3/orgs/acme", "", 200, `"login":"acme"`)
	f.expect(http.MethodPost, groups, `{"name":"gpu","visibility":"selected","selected_repository_ids":[7]}`, 201, `"id":2`)
	f.expect(http.MethodPost, groups, `{"name":"GPU"}`, 409, "already exists")
	f.expect(http.MethodPost, groups, `{"name":"x","visibility":"some"}`, 422, "visibility")
	f.expect(http.MethodGet, groups, "", 200, `"total_count":2`)
	f.expect(http.MethodGet, groups+"/2/repositories", "", 200, `"id":7`)
	f.expect(http.MethodPatch, groups+"/2", `{"visibility":"all"}`, 422, "name is required")
	f.expect(http.MethodPatch, groups+"/2", `{"name":"gpu","visibility":"private"}`, 200, `"visibility":"all"`)
	f.expect(http.MethodPatch, groups+"/2", `{"name":"gpu","selected_workflows":["w"]}`, 200, `"selected_workflows":[]`)
	f.expect(http.MethodPatch, groups+"/2", `{"name":"gpu","visibility":"selected","restricted_to_workflows":true,"selected_workflows":["w"]}`, 200, `"selected_workflows":["w"]`)
	f.expect(http.MethodPut, groups+"/2/repositories", `{"selected_repository_ids":[8,9]}`, 204, "")
	page := f.expect(http.MethodGet, groups+"/2/repositories?per_page=1", "", 200, `"id":8`)
	f.equal("link", "<"+f.sim.URL()+groups+`/2/repositories?per_page=1&page=2>; rel="next"`, page.header.Get("Link"))
	f.equal("group", githubsim.Group{
		ID: 2, Name: "gpu", Visibility: "selected", RestrictedToWorkflows: true, SelectedWorkflows: []string{"w"}, RepositoryIDs: []int64{8, 9},
	}, f.sim.Groups("acme")[1])

	group, err := f.client.GetRunnerGroupByName(t.Context(), "gpu")
	f.must(err)
	set, err := f.client.CreateRunnerScaleSet(t.Context(), &scaleset.RunnerScaleSet{Name: "linux", RunnerGroupID: group.ID})
	f.must(err)
	f.expect(http.MethodDelete, groups+"/2", "", 422, "scale sets")
	f.must(f.client.DeleteRunnerScaleSet(t.Context(), set.ID))
	f.expect(http.MethodDelete, groups+"/2", "", 204, "")
	f.expect(http.MethodGet, groups+"/2", "", 404, "Not Found")
}

func TestControlAPI(t *testing.T) {
	f := setUp(t, githubsim.Options{})
	f.sim.SetOutage(true)
	f.expect(http.MethodPost, "/_sim/jobs", `{"scope":"acme","labels":["linux"],"duration":"2s","count":2}`, 201, `"ids":[1,2]`)
	f.equal("duration", 2*time.Second, f.sim.Job(1).Duration)
	f.expect(http.MethodPost, "/_sim/jobs", `{"scope":"acme"}`, 400, "labels")
	f.expect(http.MethodPost, "/_sim/jobs", `{"scope":"acme","labels":["a"],"duration":"5"}`, 400, "duration")
	f.expect(http.MethodPost, "/_sim/jobs/2/cancel", "", 200, `"state":"Cancelled"`)
	f.expect(http.MethodPost, "/_sim/jobs/3/finish", "", 404, "no such job")
	f.expect(http.MethodGet, "/_sim/ledger", "", 200, `"total":2,"queued":1`)
}
