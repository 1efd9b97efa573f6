//go:build e2e

package e2e_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/manual"
)

const (
	releaseApp = "provider-gha"

	adminsPage, teamsPage, stuckPage = "docs/admins.md", "docs/teams.md", "docs/stuck-job.md"
)

var secondTeam = subject{kind: "RunnerScaleSet", name: "team-b-linux"}

// TestTheDocs does what the pages for an admin, a team and a developer say, and expects the output that they show.
func TestTheDocs(t *testing.T) {
	play(t, site{namespace: cluster.SystemNamespace}, []step{
		{"Boot", (*world).boot},
		{"InstallByOneApplication", (*world).installByApplication},
		{"FirstScreen", (*world).firstScreen},
		{"AdminAddsATeam", (*world).addTeam},
		{"TeamAsksForRunners", (*world).askAsTeam},
		{"DeveloperAsksWhy", (*world).askWhy},
		{"ValuesOfARCRunAJob", (*world).convertValues},
		{"UpgradeByOneApplication", (*world).upgradeByApplication},
		{"Uninstall", (*world).uninstallApplication},
	})
}

func (w *world) installByApplication() {
	w.startArgoCD()
	// The test's registry has no TLS.
	w.sh(`kubectl -n argocd create secret generic registry --from-literal type=oci --from-literal url="$URL" \
			--from-literal insecureOCIForceHttp=true
		kubectl -n argocd label secret registry argocd.argoproj.io/secret-type=repository`,
		"URL=oci://"+packageRegistry+"/install-gha")
	// Argo CD's API server makes this project, and does not run here.
	w.apply(`{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default, namespace: argocd}, spec: {
		sourceRepos: ["*"], destinations: [{server: "*", namespace: "*"}], clusterResourceWhitelist: [{group: "*", kind: "*"}]}}`)

	w.follow("Install with Argo CD", oldVersion)
	w.waitGreen(releaseApp)
	w.waitProvider(oldVersion)
	w.connect(oldVersion)
	w.sh(`kubectl wait --for condition=Offered xrd/xrunnerscalesets.platform.gha.crossplane.io`)
	w.follow("Ask for runners", oldVersion)
	w.checkInstall()
	w.shows(adminsPage, "See what runs")
}

func (w *world) firstScreen() {
	blocks := manual.Blocks(w.read("README.md"))
	w.sh(`kubectl apply -f - <<<"$CLAIM"`,
		"CLAIM="+blocks[slices.IndexFunc(blocks, func(b manual.Block) bool { return b.Language == "yaml" })].Text)
	jobs := w.hold(2, claim)
	w.shows("README.md", "provider-gha")
	w.release(jobs)
}

// section runs the commands under a heading, and then checks the output that it shows, if any.
func (w *world) section(page, heading string, env ...string) {
	w.Helper()
	w.Logf("%s:\n%s", heading, w.sh(w.manual(page, heading), env...))
	if len(manual.Exchanges(w.read(page), heading)) > 0 {
		w.shows(page, heading, env...)
	}
}

func (w *world) addTeam() {
	for _, heading := range []string{"Add a team", "Offer a size", "Set limits"} {
		w.section(adminsPage, heading)
	}
}

// asTeamMember returns the variable that leaves kubectl only the rights of the second team's group.
func (w *world) asTeamMember() string {
	kubeconfig, err := w.WriteKubeconfig(w.Config, "default")
	w.must(err)
	w.sh(`sed -i 's/^    token:/    as: dev\n    as-groups: [team-b]\n&/' "$KUBECONFIG"
		if kubectl get secrets -n team-b; then exit 1; fi`, "KUBECONFIG="+kubeconfig)
	return "KUBECONFIG=" + kubeconfig
}

func (w *world) askAsTeam() {
	member := w.asTeamMember()
	w.section(teamsPage, "Ask for runners", member)
	jobs := w.hold(1, secondTeam)
	w.shows(teamsPage, "Run a job", member)
	w.section(teamsPage, "Choose a size", member)
	w.section(teamsPage, "When an edit is refused", member)
	w.release(jobs)
}

func (w *world) askWhy() {
	member := w.asTeamMember()
	// A job that runs takes all of the namespace's quota.
	w.sh(`kubectl -n team-b patch runnerscaleset team-b-linux --type merge -p '{"spec": {"minRunners": 0, "maxRunners": 4}}'`)
	first := w.hold(1, secondTeam)
	w.eventually("The spare runner has gone", func(ctx context.Context) error {
		return w.onlyPodRuns(ctx, firstImage, client.InNamespace("team-b"))
	})
	w.sh(`kubectl -n team-b create quota runners --hard pods=1`)
	w.sh(`kubectl -n team-b wait --for jsonpath='{.status.used.pods}'=1 quota/runners`)
	job := w.github.Queue(githubsim.JobSpec{
		Scope: scope, Labels: []string{secondTeam.name}, RunID: 123, Steps: []githubsim.Step{waitAtGate},
	})
	w.shows(stuckPage, "Ask why", member)

	w.release(first)
	w.waitJobs(githubsim.JobRunning, []githubsim.JobID{job})
	w.release([]githubsim.JobID{job})
}

// convertValues converts the migration page's values file, and runs a job on the result.
func (w *world) convertValues() {
	exchanges := manual.Exchanges(w.read("docs/migrate-from-arc.md"), "Convert a values file")
	values, convert := exchanges[0].Output, exchanges[1].Command
	w.write(work("arc", "values.yaml"), strings.ReplaceAll(values, "https://github.com/acme", w.github.ConfigURL(scope)))
	w.giveTeamACredential()
	w.sh(`cd "$DIR"; `+convert+`; kubectl apply -f runners.yaml
		kubectl -n team-a patch providerconfigs.gha.m.crossplane.io linux --type merge \
			-p '{"spec": {"caBundle": {"secretKeyRef": {"name": "github", "key": "ca.crt"}}}}'`, "DIR="+work("arc"))
	w.release(w.hold(1, subject{name: "linux"}))
}

func (w *world) upgradeByApplication() {
	jobs := w.hold(1, claim, secondTeam)
	w.follow("Install with Argo CD", newVersion)
	w.waitProvider(newVersion)
	w.waitGreen(releaseApp)
	w.release(jobs)
}

func (w *world) uninstallApplication() {
	w.must(w.Client.Delete(w.Context(), appObject(releaseApp)))
	w.leaveNoTrace()
}
