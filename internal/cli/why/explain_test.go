package why

import (
	"cmp"
	"errors"
	"strings"
	"testing"
	"time"

	gogithub "github.com/google/go-github/v66/github"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	fixture "github.com/provider-gha/provider-gha/internal/cli/inventory/inventorytest"
)

const (
	runURL  = "https://github.com/acme/app/actions/runs/7"
	waits   = `runs: [{runId: 7, repository: acme/app, waiting: 2}], queued: 2, `
	busyPod = `{metadata: {name: POD, namespace: team-a, annotations: {gha.crossplane.io/run-id: "7",
  gha.crossplane.io/repository: Acme/App, gha.crossplane.io/job-name: build}}, spec: {nodeName: n1}, status: {phase: Running}}`
	queuedJob = `[{name: build, status: queued, labels: [Linux, x64]}]`
	badImage  = `rollout: {state: Failed, templateHash: new, reason: ImagePullFailed, message: no such image}`
)

var pod = fixture.Base("linux") + "-abcdef0"

func lost(fields string) string {
	return `lostJobs: [{runId: 7, repository: acme/app, jobName: build, runner: POD, node: n1, time: "2026-03-02T13:02:30Z", ` + fields + `}]`
}

func ready(reason, message string) string {
	return `conditions: [{type: Ready, status: "True", reason: ` + reason + `, message: ` + message + `}]`
}

// A story is one claim named linux as its team sees it, what GitHub says, and the answer.
type story struct {
	// claim and runners are fields of the two statuses. With refused there is no RunnerSet.
	claim, runners string
	refused        bool
	// event is about the pod, and forced about the RunnerSet.
	pod, event, forced string
	// arg defaults to runURL. GitHub is asked if there are jobs.
	arg, run, jobs, group string
	selects               bool

	// reasons are those of the findings, in order. The text must hold each of says.
	reasons string
	says    []string
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func (s story) answer(t *testing.T) Answer {
	named := strings.NewReplacer("POD", pod).Replace
	claim := `runsOn: linux, labels: [linux, x64], ` + cmp.Or(s.claim, `reason: Available`)
	objects := fixture.Objects{inventory.Claims: {fixture.Claim("linux", claim)}}
	if !s.refused {
		objects[inventory.RunnerSets] = []string{fixture.RunnerSet("linux", named(s.runners))}
	}
	f := facts{sets: objects.Snapshot(t).Sets(), now: time.Date(2026, 3, 2, 18, 0, 0, 0, time.FixedZone("CET", 3600))}
	if s.pod != "" {
		f.pods = append(f.pods, decode[*corev1.Pod](t, named(s.pod)))
	}
	if s.event != "" {
		f.warnings = append(f.warnings, decode[*corev1.Event](t, s.event))
	}
	if s.forced != "" {
		event := decode[*corev1.Event](t, s.forced)
		event.InvolvedObject = corev1.ObjectReference{Namespace: fixture.Namespace, Name: fixture.Base("linux")}
		f.forced = append(f.forced, event)
	}
	arg := cmp.Or(s.arg, runURL)
	if !looksLikeURL(arg) {
		return Answer{Findings: f.explainSet(f.setsCalled(arg)[0])}
	}
	ref, err := parseRunURL(arg)
	if err != nil {
		t.Fatal(err)
	}
	if s.jobs == "" {
		return f.answerRun(ref, nil, errors.New("no token"))
	}
	r := &remote{
		run:  decode[*gogithub.WorkflowRun](t, cmp.Or(s.run, `{repository: {private: true}, path: ci.yaml}`)),
		jobs: decode[[]*gogithub.WorkflowJob](t, named(s.jobs)),
	}
	if s.group != "" {
		r.groups = []group{{decode[*gogithub.RunnerGroup](t, s.group), s.selects}}
	}
	return f.answerRun(ref, r, nil)
}

func tell(t *testing.T, stories map[string]story) {
	for name, s := range stories {
		t.Run(name, func(t *testing.T) {
			answer := s.answer(t)
			var text strings.Builder
			if err := answer.print(&text); err != nil {
				t.Fatal(err)
			}
			var reasons []string
			for _, f := range answer.Findings {
				reasons = append(reasons, f.Reason)
			}
			if strings.Join(reasons, " ") != s.reasons {
				t.Errorf("want the reasons %s, got:\n%s", s.reasons, &text)
			}
			for _, want := range s.says {
				if !strings.Contains(text.String(), strings.ReplaceAll(want, "POD", pod)) {
					t.Errorf("want %q, got:\n%s", want, &text)
				}
			}
		})
	}
}

func TestARunWithoutAToken(t *testing.T) {
	tell(t, map[string]story{
		"Quota": {
			runners: waits + ready("WaitingForQuota", "cpu is used up"), reasons: "WaitingForQuota",
			says: []string{"has 2 jobs waiting", "Detail: cpu is used up", "raise the ResourceQuota", "Not seen: GitHub: no token."},
		},
		"Gate": {runners: waits + `pending: 2, ` + ready("SchedulingGated", "kueue"), reasons: "SchedulingGated"},
		"Node": {
			runners: waits + `pending: 2, conditions: [{type: Ready, status: "True", reason: Available},
  {type: RunnersHealthy, status: "False", reason: Unschedulable, message: too little cpu}]`,
			reasons: "Unschedulable", says: []string{"wait for a node", "too little cpu"},
		},
		"Image": {
			claim:   `reason: ImagePullFailed, message: cannot pull runer`,
			runners: waits + `pending: 2, conditions: [{type: Ready, status: "False", reason: ImagePullFailed}]`,
			reasons: "ImagePullFailed", says: []string{"cannot pull runer", "imagePullSecrets"},
		},
		"AtTheMaximumGitHubTellsOfNoJob": {
			runners: `maxRunners: 2, busy: 2`, reasons: "NoRecord Full", says: []string{"if the job's runs-on is linux, x64", "raise maxRunners"},
		},
		"MaximumOfZero": {runners: `maxRunners: 0`, reasons: "NoRecord Full", says: []string{"takes no jobs"}},
		"SlowVolume": {
			runners: waits + `pending: 1`,
			pod:     `{metadata: {name: POD, namespace: team-a, uid: u, creationTimestamp: "2026-03-02T16:50:00Z"}, status: {phase: Pending}}`,
			event:   `{involvedObject: {uid: u}, reason: FailedMount, message: no disk}`,
			reasons: "RunnerStarting", says: []string{"pending since 17:50 CET: FailedMount: no disk"},
		},
		"Running":                      {pod: busyPod, reasons: "Running", says: []string{`job "build", set team-a/linux`, "running on pod POD on node n1."}},
		"RunningBeforeTheStatusSaysSo": {pod: busyPod, runners: `runs: [{runId: 7, waiting: 1}]`, reasons: "Running"},
		"RunningOnPodsOutOfSight": {
			runners: `runs: [{runId: 7, running: 1}]`, reasons: "Running", says: []string{"has 1 job running here"},
		},
		"RunningAfterAFailedEdit": {
			claim: `reason: RolloutFailed, message: generation 4`, pod: busyPod,
			reasons: "Running RolloutFailed", says: []string{"last good template", "generation 4"},
		},
		"AFailedEditIsNotWhyAJobWaits": {
			runners: waits + `pending: 3, ` + badImage,
			pod:     `{metadata: {name: POD, namespace: team-a, labels: {gha.crossplane.io/revision: new}}, status: {phase: Pending}}`,
			reasons: "RunnerStarting RolloutFailed", says: []string{"starting 3 runners.\n  Fix:"},
		},
		"AQuotaMayHideAJob": {runners: ready("WaitingForQuota", "cpu"), reasons: "NoRecord WaitingForQuota"},
		"AGateMayHideAJob":  {runners: ready("SchedulingGated", "kueue"), reasons: "NoRecord SchedulingGated"},
		"EvictedAndRerun": {
			runners: lost(`cause: Evicted, message: "low on\e[2Jdisk", rerun: {state: Started, attempt: 2}`), pod: busyPod,
			reasons: "Evicted",
			says:    []string{"Pod POD was evicted at 14:02 CET from node n1.", "low on�[2Jdisk", "Re-run: Yes, as attempt 2."},
		},
		"JobPodOutOfMemory": {
			runners: lost(`cause: OutOfMemory, jobPod: POD-workflow, rerun: {state: Skipped, message: it would fail again}`),
			reasons: "OutOfMemory", says: []string{"POD-workflow was OOM-killed", "No: it would fail again.", "Raise the memory"},
		},
		"LostYesterday": {
			runners: strings.Replace(lost(`cause: NodeLost`), "03-02", "03-01", 1), arg: runURL + "/job/9",
			reasons: "NodeLost", says: []string{"14:02 CET on 1 Mar with node n1", "lacked rerunLostJobs", "about the whole run"},
		},
		"AnotherRun":        {runners: lost(`cause: Evicted`), pod: busyPod, arg: runURL + "1", reasons: "NoRecord"},
		"AnotherRepository": {runners: lost(`cause: Evicted`), arg: strings.Replace(runURL, "app", "lib", 1), reasons: "NoRecord"},
		"SameIDOnAnotherHost": {
			runners: lost(`cause: Evicted`), arg: "https://ghes.example/acme/app/actions/runs/7",
			reasons: "NoRecord", says: []string{"serves https://ghes.example/acme/app"},
		},
	})
}

func TestARunWithAToken(t *testing.T) {
	const failed = `[{name: build, status: completed, conclusion: failure, runner_name: POD}]`
	const passed = `[{name: build, status: completed, conclusion: success, runner_name: PODx}]`
	tell(t, map[string]story{
		"NoSetHasTheLabelsOfAMatrix": {
			jobs: `[{name: a, status: queued, labels: [linux, gpu]}, {name: b, status: queued, labels: [linux, gpu]},
  {name: c, status: completed, conclusion: success}]`,
			reasons: "NoSetHasLabels", says: []string{`jobs "a", "b"`, "[linux, gpu]", "team-a/linux has [linux, x64]"},
		},
		"TheSetServesAnotherRepository": {
			claim: `reason: Available, url: "https://github.com/acme/lib"`, jobs: queuedJob,
			reasons: "NoSetHasLabels", says: []string{"serves only https://github.com/acme/lib"},
		},
		"HostedLabel": {jobs: `[{status: queued, labels: [ubuntu-latest]}]`, reasons: "NoSetHasLabels", says: []string{"GitHub's own"}},
		"RefusedSet":  {claim: `reason: NotAllowed`, refused: true, jobs: queuedJob, reasons: "NotAllowed"},
		"Maximum":     {runners: `maxRunners: 2, busy: 2`, jobs: queuedJob, reasons: "Full", says: []string{"maxRunners is 2"}},
		"ANoticeIsNotWhyAJobWaits": {
			claim: `reason: RunnerVersionExpiring`, jobs: queuedJob, reasons: "NotOffered",
		},
		"PublicRepository": {
			jobs: queuedJob, run: `{repository: {private: false}}`, group: `{name: Default, visibility: all}`,
			reasons: "GroupExcludes", says: []string{"Default refuses public repositories"},
		},
		"PublicRepositoryAndGroupsOutOfSight": {
			jobs: queuedJob, run: `{repository: {private: false}}`, reasons: "NotOffered", says: []string{"the repository is public"},
		},
		"ARepositorysOwnSetHasNoGroup": {
			claim: `reason: Available, url: "https://github.com/acme/app"`, jobs: queuedJob, runners: waits,
			run: `{repository: {private: false}}`, group: `{name: Default}`, reasons: "RunnerStarting",
		},
		"NotSelected": {
			jobs: queuedJob, group: `{name: default, visibility: selected}`, reasons: "GroupExcludes", says: []string{"acme/app is not one"},
		},
		"Selected": {jobs: queuedJob, group: `{name: Default, visibility: selected}`, selects: true, reasons: "NotOffered"},
		"OtherWorkflow": {
			jobs: queuedJob, group: `{name: Default, restricted_to_workflows: true, selected_workflows: [acme/app/cd.yaml@main]}`,
			reasons: "GroupExcludes",
		},
		"CalledWorkflow": {
			jobs: queuedJob, group: `{name: Default, restricted_to_workflows: true, selected_workflows: [acme/lib/cd.yaml@main]}`,
			run: `{referenced_workflows: [{path: acme/lib/cd.yaml@abc}]}`, reasons: "NotOffered",
		},
		"EnterpriseGroupNotShared": {
			claim: `reason: Available, url: "https://github.com/enterprises/big"`, jobs: queuedJob, group: `{name: Default}`,
			reasons: "GroupExcludes", says: []string{"not shared with acme"},
		},
		"Approval":      {jobs: `[{status: waiting}]`, reasons: "WaitingOnGitHub"},
		"HeldRun":       {jobs: `[]`, run: `{status: completed, conclusion: action_required}`, reasons: "WaitingOnGitHub"},
		"BadWorkflow":   {jobs: `[]`, run: `{status: completed, conclusion: startup_failure}`, reasons: "Ended"},
		"Running":       {jobs: `[{status: in_progress, runner_name: POD}]`, reasons: "Running", says: []string{"on pod POD."}},
		"HonestFailure": {jobs: failed, reasons: "Ended", says: []string{"no record of losing it"}},
		"Lost":          {jobs: failed, runners: lost(`cause: Preempted`), reasons: "Preempted"},
		"LostBeforeGitHubNamedTheJob": {
			jobs: `[{name: test, status: in_progress, runner_name: POD}]`, runners: `lostJobs: [{runner: POD, cause: Deleted}]`,
			reasons: "Deleted", says: []string{`job "test"`},
		},
		"TheRerunPassed":         {jobs: passed, runners: lost(`cause: Evicted`), reasons: "Evicted Ended"},
		"AnotherAttemptLostNone": {jobs: passed, runners: lost(`cause: Evicted`), arg: runURL + "/attempts/2", reasons: "Ended"},
	})
}

func TestASet(t *testing.T) {
	tell(t, map[string]story{
		"Healthy":       {arg: "linux", runners: `idle: 1`, reasons: "Available", says: []string{"idle: 1"}},
		"ByLabel":       {arg: "X64", claim: `reason: Available, warnings: [odd unit]`, reasons: "Available Warning"},
		"WithNamespace": {arg: "team-a/linux", runners: lost(`cause: Crashed`), reasons: "Available Crashed", says: []string{"run 7 of acme/app"}},
		"RefusedEdit":   {arg: "linux", claim: `reason: InvalidSpec`, reasons: "InvalidSpec", says: []string{"last spec that was accepted"}},
		"FailedEdit": {
			arg: "linux", runners: `pending: 1, ` + badImage,
			reasons: "RolloutFailed", says: []string{"last good template.\n", "no such image", "imagePullSecrets. Or undo the edit."},
		},
		"AWarningThatRewordsAProblem": {
			arg: "linux", claim: `reason: Available, warnings: ["no room: relax the spec"]`,
			runners: ready("Unschedulable", `"no room: relax the template"`), reasons: "Unschedulable",
		},
		"HeldEdit": {
			arg: "linux", claim: `reason: Available, warnings: ["untried: others try it"]`,
			runners: `rollout: {state: Held, message: others try it}`, reasons: "RollingOut",
		},
		"ForcedEditThatFails": {
			arg: "linux", claim: `reason: ImagePullFailed`,
			runners: `rollout: {state: Forced, message: forbidden}, conditions: [{type: Ready, status: "False", reason: ImagePullFailed}]`,
			reasons: "ImagePullFailed RolloutForced", says: []string{"nothing to fall back to"},
		},
		"ForcedEditThatOnlyAnEventRemembers": {
			arg: "linux", runners: `conditions: [{type: Ready, status: "False", reason: RunnerFailed}]`,
			forced:  `{message: forbidden, lastTimestamp: "2026-03-02T16:50:00Z"}`,
			reasons: "RunnerFailed RolloutForced", says: []string{"Detail: at 17:50 CET: forbidden"},
		},
		"ForcedEditThatWorks": {arg: "linux", forced: `{message: forbidden}`, reasons: "Available"},
		"NewerReason":         {arg: "linux", claim: `reason: Novel, message: new`, reasons: "Novel", says: []string{"Detail: new", "troubleshooting"}},
	})
}
