//go:build e2e

package e2e_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
)

// These are the sets of testdata/faults.yaml.
var (
	spare = subject{kind: "RunnerScaleSetClaim", name: "spare"}
	zero  = subject{kind: "RunnerScaleSet", name: "zero"}
	// fragile is a ScaleSet, since a claim can have no volume with a limit.
	fragile = subject{name: "fragile"}
)

// TestFaults has a team make bad edits and lose jobs, and ask the plugin why with only a tenant's rights.
func TestFaults(t *testing.T) {
	play(t, site{namespace: cluster.SystemNamespace, evicts: true}, []step{
		{"Boot", (*world).boot},
		{"Install", (*world).installForFaults},
		{"MisspeltImage", (*world).misspellImage},
		{"RefusedPod", (*world).askForRefusedPod},
		{"CrashingRunner", (*world).crashRunners},
		{"OutOfMemory", (*world).runOutOfMemory},
		{"EvictionByTheKubelet", (*world).fillVolume},
		{"EvictionByADrain", (*world).drainBusyRunner},
		{"ProviderRestart", (*world).restartAfterFaults},
		{"GoodEdit", (*world).correctEdit},
	})
}

func (w *world) installForFaults() {
	w.follow("Install the packages", oldVersion)
	w.connect(oldVersion)
	w.write(work("github-ca.pem"), string(w.github.CAPEM()))
	w.sh(`ln -s "$PWD/bin/e2e/kubectl-gha" "$BIN"
		kubectl patch clusterproviderconfig default --type merge -p '{"spec": {"allowReruns": true}}'
		kubectl create namespace team-a
		kubectl apply -f cluster/tenants.yaml
		kubectl -n team-a create rolebinding tenant --clusterrole provider-gha-tenant --user tenant`, "BIN="+work("bin"))
	w.apply(w.testdata("faults.yaml"))
	w.release(w.hold(1, spare, zero))
	w.says("doctor", "Provider "+providerName, "has the rights", "GitHub accepts the credential", "0 faults, 0 warnings, 0 unknown.")
}

// asTenant leaves the plugin the rights of cluster/tenants.yaml in the team's namespace.
const asTenant = " --as tenant -n " + team

// says waits until the built plugin prints each text. The width of columns plays no part.
func (w *world) says(arguments string, texts ...string) {
	w.Helper()
	w.saysWith("", arguments, texts...)
}

func (w *world) saysWith(githubToken, arguments string, texts ...string) {
	w.Helper()
	var out string
	w.eventually("kubectl gha "+arguments, func(context.Context) (err error) {
		out, err = w.shell("kubectl gha "+arguments, "GITHUB_TOKEN="+githubToken, "GITHUB_SERVER_URL="+w.github.URL())
		for _, text := range texts {
			if !strings.Contains(strings.Join(strings.Fields(out), " "), text) {
				return fmt.Errorf("want %q in:\n%s", text, out)
			}
		}
		return err
	})
	w.Log("\n" + out)
}

// explainsJob asks about a job's run without a token, and with one.
func (w *world) explainsJob(id githubsim.JobID, texts ...string) {
	w.Helper()
	job := w.github.Job(id)
	why := fmt.Sprintf("why %s/%s/actions/runs/%d%s", w.github.URL(), job.Repository, job.RunID, asTenant)
	w.says(why, texts...)
	w.saysWith(token, why+" --github-ca-file "+work("github-ca.pem"), texts...)
}

// obeyOrder is a step that runs the script which the test publishes for its runner. So a re-run can fare differently.
var obeyOrder = githubsim.Step{
	Name: "Do as the test says",
	Run:  `until wget -qO order "http://` + gateHost + `/$(hostname)" 2>/dev/null; do sleep 1; done; sh order`,
}

// startFragile starts a job in a workflow of its own, since a workflow's newer run would rule out a re-run.
func (w *world) startFragile(name string) githubsim.JobID {
	w.Helper()
	id := w.github.Queue(githubsim.JobSpec{
		Scope: scope, Labels: []string{fragile.name}, Name: name, Steps: []githubsim.Step{obeyOrder},
		Workflow: scope + "/app/.github/workflows/" + name + ".yaml@refs/heads/main",
	})
	w.waitJobs(githubsim.JobRunning, []githubsim.JobID{id})
	w.explainsJob(id, "It is running on pod "+w.github.Job(id).RunnerName+" on node node.")
	return id
}

func (w *world) order(id githubsim.JobID, script string) {
	w.Helper()
	w.write(work("gate", w.github.Job(id).RunnerName), script+"\n")
}

func (w *world) runOutOfMemory() {
	id := w.startFragile("hungry")
	w.order(id, `text=x; while true; do text=$text$text; done`)
	w.explainsJob(id, `OutOfMemory: job "hungry"`, "Pod "+w.github.Job(id).RunnerName+" was OOM-killed",
		"Re-run: No: it would probably run out of memory again", "Raise the memory")
	w.waitLost(id)
}

// waitLost waits until a job has ended badly. GitHub hears of that from the runner only if it outlives the step,
// as it does an OOM under cgroup v1.
func (w *world) waitLost(id githubsim.JobID) {
	w.Helper()
	w.eventually("The job has failed", func(context.Context) error {
		job := w.github.Job(id)
		if job.EndedAt.IsZero() || job.Result == githubsim.ResultSucceeded {
			return fmt.Errorf("it is %+v", job)
		}
		return nil
	})
	if w.github.Job(id).State == githubsim.JobKilled {
		w.killed++
	}
}

func (w *world) fillVolume() {
	id := w.startFragile("untidy")
	w.order(id, `dd if=/dev/zero of=/scratch/file bs=1M count=8; sleep 600`)
	w.isRerun(id, `Usage of EmptyDir volume "scratch" exceeds the limit`)
}

func (w *world) drainBusyRunner() {
	id := w.startFragile("unlucky")
	w.sh(`kubectl drain node --delete-emptydir-data --pod-selector "$SELECTOR"; kubectl uncordon node`, "SELECTOR=example.com/set=fragile")
	w.isRerun(id, "Eviction API")
}

// isRerun requires that an evicted job is explained, and that its second attempt succeeds.
func (w *world) isRerun(id githubsim.JobID, detail string) {
	w.Helper()
	w.waitLost(id)
	lost := w.github.Job(id)
	w.explainsJob(id, fmt.Sprintf("Evicted: job %q", lost.Name), "Pod "+lost.RunnerName+" was evicted at", "from node node.",
		detail, "Re-run: Yes, as attempt 2.")
	jobs := w.github.Jobs()
	again := jobs[len(jobs)-1]
	same(w, "the job that the latest one repeats", id, again.RerunOf)
	w.waitJobs(githubsim.JobRunning, []githubsim.JobID{again.ID})
	w.order(again.ID, "echo "+goOn)
	w.waitJobs(githubsim.JobFinished, []githubsim.JobID{again.ID})
	w.reported(again.ID, githubsim.ResultSucceeded, goOn)
	w.sh(`kubectl get events --field-selector reason=JobLost`+asTenant+` | grep -F "$POD"`, "POD="+lost.RunnerName)
}

// editBoth edits the set with a spare runner and the one without.
func (w *world) editBoth(spec string) {
	w.Helper()
	for _, s := range []subject{spare, zero} {
		w.patch(object(platformAPI, s.kind, team, s.name), `{"spec": `+spec+`}`)
	}
}

// survivesEdit requires that a bad edit is explained, costs no spare runner, and leaves jobs on the first image.
func (w *world) survivesEdit(spec string, texts ...string) {
	w.Helper()
	id := w.identify(spare)
	w.says("status "+spare.name+asTenant, "spare - True 0 0 1 3")
	before := w.waitConnected(id)
	w.editBoth(spec)
	for _, s := range []subject{spare, zero} {
		w.says("why "+s.name+asTenant, append(texts, "RolloutFailed: set team-a/"+s.name, "the edit of")...)
	}
	w.says("status"+asTenant, "spare - True 0 0 1 3 RolloutFailed", "zero - True 0 0 0 3 RolloutFailed")
	same(w, "the spare runner", before, w.waitConnected(id))
	w.runsJobsOn(firstImage)
}

// waitConnected waits until one runner of the set is connected, and returns its name.
func (w *world) waitConnected(id identity) (name string) {
	w.Helper()
	w.eventually("One runner is connected", func(context.Context) error {
		runners := slices.DeleteFunc(w.github.Runners(), func(r githubsim.Runner) bool { return r.SetID != id.GitHub || !r.Connected })
		if len(runners) != 1 {
			return fmt.Errorf("these are: %+v", runners)
		}
		name = runners[0].Name
		return nil
	})
	return name
}

// runsJobsOn runs more jobs than there are spare runners, so that each set must start new ones.
func (w *world) runsJobsOn(image string) {
	w.Helper()
	jobs := w.hold(2, spare, zero)
	for _, id := range jobs {
		runner := w.github.Job(id).RunnerName
		w.seen.locked(func() { same(w, "the image of runner "+runner, image, w.seen.images[runner]) })
	}
	w.release(jobs)
}

func (w *world) misspellImage() {
	const misspelt = "ghcr.io/actions/actions-runer:latest"
	w.survivesEdit(`{"image": "`+misspelt+`"}`, string(v1alpha1.ReasonImagePullFailed), misspelt, "Correct the image's name")
}

func (w *world) askForRefusedPod() {
	w.survivesEdit(`{"image": "`+secondImage+`", "resources": {"requests": {"cpu": "2"}, "limits": {"cpu": "1"}}}`,
		string(v1alpha1.ReasonPodRefused), "must be less than or equal to cpu limit")
}

func (w *world) crashRunners() {
	w.survivesEdit(`{"image": "`+crashingImage+`", "resources": null}`, string(v1alpha1.ReasonRunnerFailed), "code 3")
}

// restartAfterFaults requires that a new process finds the last good template and the lost jobs, and re-runs none again.
func (w *world) restartAfterFaults() {
	w.sh(`kubectl -n crossplane-system delete pods -l "$LABEL"`, "LABEL="+labelProvider)
	w.waitProvider(oldVersion)
	w.runsJobsOn(firstImage)
	w.says("why "+zero.name+asTenant, "RolloutFailed")
	w.says("why "+fragile.name+asTenant, `OutOfMemory: job "hungry"`, `Evicted: job "untidy"`, `Evicted: job "unlucky"`)
}

func (w *world) correctEdit() {
	w.editBoth(`{"image": "` + secondImage + `"}`)
	w.waitRunners(w.identify(spare), secondImage)
	w.says("status"+asTenant, "spare - True 0 0 1 3 Available", "zero - True 0 0 0 3 Available")
	w.runsJobsOn(secondImage)

	var repeated []string
	for _, job := range w.github.Jobs() {
		if job.RerunOf != 0 {
			repeated = append(repeated, job.Name)
		}
	}
	same(w, "the jobs that were re-run", []string{"untidy", "unlucky"}, repeated)
	same(w, "the requests for a re-run that GitHub refused", 0, w.github.Ledger().RefusedReruns)
}
