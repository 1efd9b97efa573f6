//go:build e2e

package e2e_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/provider-gha/provider-gha/test/githubsim"
)

// These steps sync examples/platform from a repository of its own. Each ends by starting something slow,
// which goes on while the story's next step runs.

const (
	exampleRepository = "runners.git"
	newTeam           = "team-mobile"
	// strayTeam commits what its project forbids, so its syncs must fail.
	strayTeam = "team-stray"
)

// applyExample follows the example's README.
func (w *world) applyExample() {
	w.must(os.CopyFS(work(exampleRepository), os.DirFS(filepath.Join(w.root, "examples", "platform"))))
	for _, file := range []string{"bootstrap.yaml", "platform/teams.yaml", "tenant/values.yaml"} {
		w.edit(inExample(file), "https://git.example.com/runners.git", "file://"+work(exampleRepository))
	}
	config := inExample("platform/config.yaml")
	w.edit(config, "https://github.com/acme\n", w.github.ConfigURL(scope)+"\n  caBundle: "+w.caBundle()+"\n")
	// The rest of the story has the config named default.
	w.edit(config, "name: default", "name: teams")
	for _, name := range []string{"team-web", "team-data"} {
		w.putTeam(name, w.read("examples/platform/teams/"+name+"/runners.yaml"))
	}
	w.inExampleRepository(`git init -q -b main`)
	w.commitExample("Offer runners")

	w.sh(`kubectl apply --server-side -f "$CRD"`, "CRD="+w.tool("argocd-source")+"/manifests/crds/applicationset-crd.yaml")
	w.awaitKinds("applicationsets.argoproj.io")
	kubeconfig, err := w.WriteKubeconfig(w.Config, argoNamespace)
	w.must(err)
	const controller = "argocd-applicationset-controller"
	w.start(controller, w.tool("argocd"),
		[]string{"ARGOCD_BINARY_NAME=" + controller, "ARGOCD_FAKE_IN_CLUSTER=true", "KUBECONFIG=" + kubeconfig},
		"--argocd-repo-server=127.0.0.1:8081", "--metrics-addr=0", "--probe-addr=0", "--webhook-addr=127.0.0.1:7000")
	w.inExampleRepository(`kubectl apply -f bootstrap.yaml`)
}

// inExample gives edit and put, which start from the main repository, a path in the example's.
func inExample(path string) string { return filepath.Join("..", exampleRepository, path) }

// putTeam writes a team's one file, with the config's other name in each spec.
func (w *world) putTeam(name, manifest string) {
	const spec = "\nspec:\n  providerConfigRef: {name: teams}\n"
	manifest = strings.NewReplacer("\nspec: {}\n", spec, "\nspec:\n", spec).Replace(manifest)
	w.put(inExample("teams/"+name+"/runners.yaml"), manifest)
}

func (w *world) inExampleRepository(script string, env ...string) {
	w.Helper()
	w.sh(`cd "$REPO"; `+script, append(env, "REPO="+work(exampleRepository))...)
}

func (w *world) commitExample(message string) {
	w.Helper()
	w.inExampleRepository(`git add -A; git -c user.name=e2e -c user.email=e2e@example.com commit -q -m "$MESSAGE"`,
		"MESSAGE="+message)
}

// refreshTeams tells the ApplicationSet of a commit, as a Git webhook would.
func (w *world) refreshTeams() {
	w.Helper()
	w.sh(`kubectl -n argocd annotate --overwrite applicationset teams argocd.argoproj.io/application-set-refresh=true`)
}

// waitGreen waits until Applications are Synced and Healthy.
func (w *world) waitGreen(names ...string) {
	w.Helper()
	w.eventually(fmt.Sprintf("Applications %q are Synced and Healthy", names), func(ctx context.Context) error {
		for _, name := range names {
			app, err := w.application(ctx, name)
			if err != nil {
				return err
			}
			if s := app.Status; s.Sync.Status != synced || s.Health.Status != healthy || s.OperationState.Phase == "Running" {
				return fmt.Errorf("%s is %+v", name, s)
			}
		}
		return nil
	})
}

// onboard checks the example as it is shipped, and then adds two teams.
func (w *world) onboard() {
	w.waitGreen("runners", "tenant-team-web", "team-web", "tenant-team-data", "team-data")
	w.Log("\n" + w.sh(`kubectl get runnerclasses; kubectl get runnerscalesets,runnerscalesetclaims -A`))
	row := w.sh(`kubectl -n team-web get runnerscaleset team-web --no-headers`)
	same(w, "name, runs-on, class, minimum, maximum and reason",
		[]string{"team-web", "team-web", "small", "0", "20", "Available"}, strings.Fields(row)[:6])
	// A member of the team can look at its sets and at the classes.
	w.sh(`kubectl --as dev --as-group team-web -n team-web get runnerscalesets,runnersets,runnerclasses`)
	same(w, "the quota of a team with an override", "80",
		w.sh(`kubectl -n team-data get resourcequota runners -o jsonpath='{.spec.hard.requests\.cpu}'`))

	w.sh(`kubectl create namespace $TEAM
		kubectl -n $TEAM create secret generic gha-runner-npm --from-literal token=sesame --from-literal npmrc=fund=false`,
		"TEAM="+newTeam)
	for _, name := range []string{newTeam, strayTeam} {
		w.putTeam(name, w.testdata(name+".yaml"))
	}
	w.commitExample("Add two teams")
	w.refreshTeams()
}

var inspectRunner = githubsim.Step{Name: "Look around", Run: `echo "The token is $NPM_TOKEN"
echo "The file says $(cat /etc/npmrc)"
echo $(grep -E '^(CapBnd|NoNewPrivs|Seccomp):' /proc/self/status)`}

// offboard starts a job for the new team, and removes every team's folder while it runs.
func (w *world) offboard() {
	w.waitGreen("tenant-"+newTeam, newTeam)
	same(w, "the new team's Pod Security level", "restricted", w.sh(
		`kubectl get namespace $TEAM -o jsonpath='{.metadata.labels.pod-security\.kubernetes\.io/enforce}'`, "TEAM="+newTeam))
	w.exampleJob = w.github.Queue(githubsim.JobSpec{
		Scope: scope, Labels: []string{newTeam}, Steps: []githubsim.Step{inspectRunner, waitAtGate},
	})
	w.waitStrayIsRefused()
	w.waitAtTheGate(w.exampleJob)
	// The provider has written to the config, the classes and the claim by now. A sync would have undone a change.
	for _, name := range []string{"runners", newTeam} {
		app, err := w.refreshed(w.Context(), name)
		w.must(err)
		same(w, "the state of "+name, synced, app.Status.Sync.Status)
		heals := w.sh(`kubectl -n argocd get application $APP `+
			`-o jsonpath='{.status.operationState.operation.sync.autoHealAttemptsCount}'`, "APP="+name)
		// Argo CD also heals an object that it has just created and not yet seen, which changes nothing.
		for _, r := range app.Status.OperationState.SyncResult.Resources {
			if heals != "" && !strings.HasSuffix(r.Message, " unchanged") {
				w.Errorf("a self-heal of %s changed a %s: %s", name, r.Kind, r.Message)
			}
		}
	}

	w.inExampleRepository(`git rm -qr teams`)
	w.commitExample("Remove the teams")
	w.refreshTeams()
}

func (w *world) waitStrayIsRefused() {
	w.Helper()
	w.eventually("Argo CD refuses all that the stray team's folder holds", func(ctx context.Context) error {
		app, err := w.application(ctx, strayTeam)
		refused := sets.New[string]()
		for _, r := range app.Status.OperationState.SyncResult.Resources {
			if r.Status == "SyncFailed" && strings.Contains(r.Message, "not permitted") {
				refused.Insert(r.Kind)
			}
		}
		if err == nil && !refused.HasAll("RunnerScaleSet", "ScaleSet", "RunnerClass") {
			return fmt.Errorf("%+v", app.Status)
		}
		return err
	})
	same(w, "what the stray team made", "", w.sh(`kubectl get -A -o name --field-selector metadata.name=stray `+
		`runnerscalesets,scalesets.gha.m.crossplane.io,runnerclasses`))
}

// removeExample lets the job end, and leaves the cluster as it was before the example.
func (w *world) removeExample() {
	w.eventually("The new team's claim is being deleted", func(context.Context) error {
		_, err := w.shell(`kubectl -n $TEAM get runnerscalesetclaim $TEAM -o jsonpath='{.metadata.deletionTimestamp}' | grep .`,
			"TEAM="+newTeam)
		return err
	})
	// The job is still confined.
	w.sh(`kubectl -n $TEAM get networkpolicy/runners resourcequota/runners`, "TEAM="+newTeam)
	w.release([]githubsim.JobID{w.exampleJob})
	w.reported(w.exampleJob, githubsim.ResultSucceeded,
		"The token is sesame", "The file says fund=false", "CapBnd: 0000000000000000 NoNewPrivs: 1 Seccomp: 2")

	w.eventually("The teams' Applications and scale sets are gone", func(context.Context) error {
		out, err := w.shell(`kubectl -n argocd get applications -o name`)
		if strings.Contains(out, "tenant-") {
			return fmt.Errorf("these are left:\n%s", out)
		}
		return err
	})
	if slices.ContainsFunc(w.github.ScaleSets(), func(s githubsim.ScaleSet) bool { return !strings.HasPrefix(s.Name, team) }) {
		w.Errorf("a team's scale set is still on GitHub: %+v", w.github.ScaleSets())
	}
	// The namespace has kept its Secret.
	w.sh(`kubectl -n $TEAM delete secret gha-runner-npm`, "TEAM="+newTeam)
	w.inExampleRepository(`kubectl delete -f bootstrap.yaml; kubectl delete -f platform --timeout 4m`)
}
