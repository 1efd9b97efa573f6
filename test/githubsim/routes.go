package githubsim

import "net/http"

// A Call is a kind of request, for fault rules and the ledger.
type Call string

// The three authentication steps.
const (
	CallInstallationToken Call = "InstallationToken"
	CallRegistrationToken Call = "RegistrationToken"
	CallAdminToken        Call = "AdminToken"
)

// The Actions service and its message queue.
const (
	CallGetGroup       Call = "GetGroup"
	CallFindSet        Call = "FindSet"
	CallCreateSet      Call = "CreateSet"
	CallGetSet         Call = "GetSet"
	CallUpdateSet      Call = "UpdateSet"
	CallDeleteSet      Call = "DeleteSet"
	CallCreateSession  Call = "CreateSession"
	CallRefreshSession Call = "RefreshSession"
	CallDeleteSession  Call = "DeleteSession"
	CallPoll           Call = "Poll"
	CallAck            Call = "Ack"
	CallAcquire        Call = "Acquire"
	CallAcquirable     Call = "Acquirable"
	CallJIT            Call = "JIT"
	CallGetRunner      Call = "GetRunner"
	CallFindRunner     Call = "FindRunner"
	CallRemoveRunner   Call = "RemoveRunner"
)

// The REST API for runner groups.
const (
	CallGetOrg                Call = "GetOrg"
	CallGetUser               Call = "GetUser"
	CallListGroups            Call = "ListGroups"
	CallCreateGroup           Call = "CreateGroup"
	CallReadGroup             Call = "ReadGroup"
	CallUpdateGroup           Call = "UpdateGroup"
	CallDeleteGroup           Call = "DeleteGroup"
	CallListGroupRepositories Call = "ListGroupRepositories"
	CallSetGroupRepositories  Call = "SetGroupRepositories"
)

// The REST API for workflow runs and runner versions.
const (
	CallGetRun           Call = "GetRun"
	CallListRunJobs      Call = "ListRunJobs"
	CallGetJob           Call = "GetJob"
	CallListWorkflowRuns Call = "ListWorkflowRuns"
	CallRerunFailedJobs  Call = "RerunFailedJobs"
	CallRerunJob         Call = "RerunJob"
	CallListRunners      Call = "ListRunners"
	CallGetDeprecation   Call = "GetDeprecation"
)

// The REST API for repositories.
const (
	CallGetRepository Call = "GetRepository"
	CallGetRef        Call = "GetRef"
	CallListActivity  Call = "ListActivity"
)

type route struct {
	pattern string
	call    Call
	needs   tokenKind
	// handle runs with the lock held, the token checked, and the set that
	// the path names found.
	handle func(*request) reply
}

func (s *Server) routes() http.Handler {
	const (
		rest    = " /api/v3"
		groups  = rest + "/orgs/{org}/actions/runner-groups"
		repo    = rest + "/repos/{org}/{repo}"
		actions = repo + "/actions"
		service = " /pipelines/{tenant}/_apis"
		sets    = service + "/runtime/runnerscalesets"
		agents  = service + "/distributedtask/pools/0/agents"
		queue   = " /queue/message"
	)
	mux := http.NewServeMux()
	for _, r := range []route{
		{"POST" + rest + "/app/installations/{installation}/access_tokens", CallInstallationToken, appJWT, s.installationToken},
		{"POST" + rest + "/orgs/{org}/actions/runners/registration-token", CallRegistrationToken, restToken, s.registrationToken},
		{"POST" + rest + "/repos/{org}/{repo}/actions/runners/registration-token", CallRegistrationToken, restToken, s.registrationToken},
		{"POST" + rest + "/enterprises/{enterprise}/actions/runners/registration-token", CallRegistrationToken, restToken, s.registrationToken},
		{"POST" + rest + "/actions/runner-registration", CallAdminToken, registrationToken, s.adminToken},

		{"GET" + service + "/runtime/runnergroups/{$}", CallGetGroup, adminToken, s.findGroup},
		{"GET" + sets, CallFindSet, adminToken, s.findSet},
		{"POST" + sets, CallCreateSet, adminToken, s.createSet},
		{"GET" + sets + "/{set}", CallGetSet, adminToken, s.getSet},
		{"PATCH" + sets + "/{set}", CallUpdateSet, adminToken, s.updateSet},
		{"DELETE" + sets + "/{set}", CallDeleteSet, adminToken, s.deleteSet},
		{"POST" + sets + "/{set}/sessions", CallCreateSession, adminToken, s.createSession},
		{"PATCH" + sets + "/{set}/sessions/{session}", CallRefreshSession, adminToken, s.refreshSession},
		{"DELETE" + sets + "/{set}/sessions/{session}", CallDeleteSession, adminToken, s.deleteSession},
		{"POST" + sets + "/{set}/acquirejobs", CallAcquire, queueToken, s.acquire},
		{"GET" + sets + "/{set}/acquirablejobs", CallAcquirable, adminToken, s.acquirable},
		{"POST" + sets + "/{set}/generatejitconfig", CallJIT, adminToken, s.generateJIT},
		{"GET" + agents, CallFindRunner, adminToken, s.findRunner},
		{"GET" + agents + "/{runner}", CallGetRunner, adminToken, s.getRunner},
		{"DELETE" + agents + "/{runner}", CallRemoveRunner, adminToken, s.removeRunner},
		{"GET" + queue, CallPoll, queueToken, s.poll},
		{"DELETE" + queue + "/{message}", CallAck, queueToken, s.ack},

		{"GET" + rest + "/user", CallGetUser, restToken, s.getUser},
		{"GET" + rest + "/orgs/{org}", CallGetOrg, restToken, s.getOrg},
		{"GET" + groups, CallListGroups, restToken, s.listGroups},
		{"POST" + groups, CallCreateGroup, restToken, s.createGroup},
		{"GET" + groups + "/{group}", CallReadGroup, restToken, withGroup(s.readGroup)},
		{"PATCH" + groups + "/{group}", CallUpdateGroup, restToken, withGroup(s.updateGroup)},
		{"DELETE" + groups + "/{group}", CallDeleteGroup, restToken, withGroup(s.deleteGroup)},
		{"GET" + groups + "/{group}/repositories", CallListGroupRepositories, restToken, s.ofSelected(s.listRepositories)},
		{"PUT" + groups + "/{group}/repositories", CallSetGroupRepositories, restToken, s.ofSelected(s.setRepositories)},

		{"GET" + repo, CallGetRepository, restToken, getRepository},
		{"GET" + repo + "/git/ref/{ref...}", CallGetRef, restToken, s.getRef},
		{"GET" + repo + "/activity", CallListActivity, restToken, s.listActivity},

		{"GET" + actions + "/runs/{run}", CallGetRun, restToken, s.withRun(getRun)},
		{"GET" + actions + "/runs/{run}/jobs", CallListRunJobs, restToken, s.withRun(s.listRunJobs)},
		{"GET" + actions + "/runs/{run}/attempts/{attempt}/jobs", CallListRunJobs, restToken, s.withRun(s.listAttemptJobs)},
		{"GET" + actions + "/jobs/{job}", CallGetJob, restToken, s.getJob},
		{"GET" + actions + "/workflows/{workflow}/runs", CallListWorkflowRuns, restToken, s.listWorkflowRuns},
		{"POST" + actions + "/runs/{run}/rerun-failed-jobs", CallRerunFailedJobs, restToken, s.withRun(s.rerunFailedJobs)},
		{"POST" + actions + "/jobs/{job}/rerun", CallRerunJob, restToken, s.rerunJob},
		{"GET" + actions + "/runners", CallListRunners, restToken, listRunners},
		{"GET" + rest + "/orgs/{org}/actions/runners", CallListRunners, restToken, listRunners},
		{"GET" + rest + "/enterprises/{enterprise}/actions/runners", CallListRunners, restToken, listRunners},
		{"GET" + actions + "/runners/deprecations/{version}", CallGetDeprecation, restToken, s.getDeprecation},
		{"GET" + rest + "/orgs/{org}/actions/runners/deprecations/{version}", CallGetDeprecation, restToken, s.getDeprecation},
		{"GET" + rest + "/enterprises/{enterprise}/actions/runners/deprecations/{version}", CallGetDeprecation, restToken, s.getDeprecation},
	} {
		mux.HandleFunc(r.pattern, func(w http.ResponseWriter, req *http.Request) { s.serveCall(w, req, r) })
	}
	mux.HandleFunc("POST "+RunnerPath, s.serveRunner)
	s.serveBroker(mux)
	mux.Handle("/_sim/", s.controlAPI())
	return mux
}
