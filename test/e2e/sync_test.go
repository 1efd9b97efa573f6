//go:build e2e

package e2e_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
)

// unseen creates the team's Application while no provider runs.
func (w *world) unseen() {
	const running, stopped = "      replicas: 2\n", "      replicas: 0\n"
	w.edit("platform/install.yaml", running, stopped)
	w.commit("Stop the provider")
	w.eventually("The provider has stopped", func(ctx context.Context) error {
		pods, err := w.pods(ctx, client.HasLabels{labelProvider})
		if len(pods) > 0 {
			return errors.New("it has a pod")
		}
		return err
	})

	w.giveTeamACredential()
	w.put("team-a/claim.yaml", w.read("examples/claim.yaml"))
	w.put("team-a/composite.yaml", w.read("examples/composite.yaml"))
	w.put("team-a/own.yaml", w.testdata("own.yaml"))
	w.commit("Add team-a's runners")
	w.createApp(teamApp)
	w.waitApp(teamApp, progressing)
	w.waitHealth(progressing, subjects...)
	w.seen.locked(func() {
		if w.seen.states.Has(synced + "/" + healthy) {
			w.Errorf("the Application was Healthy without a provider")
		}
	})

	w.edit("platform/install.yaml", stopped, running)
	w.commit("Start the provider")
	w.waitApp(platformApp, healthy)
	w.waitApp(teamApp, healthy)
}

// waitHealth waits until Argo CD's tree gives one health to the subjects and to their ScaleSets.
func (w *world) waitHealth(want string, list ...subject) {
	w.Helper()
	w.eventually("The subjects and their ScaleSets are "+want, func(ctx context.Context) error {
		t, err := w.tree(ctx)
		if err != nil {
			return err
		}
		for _, s := range list {
			u, getErr := w.get(ctx, s)
			set, setErr := w.scaleSet(ctx, s)
			if err := errors.Join(getErr, setErr); err != nil {
				return err
			}
			for _, o := range []*unstructured.Unstructured{u, set} {
				if n, _ := t.find(o.GetUID()); n.Health.Status != want {
					return fmt.Errorf("%s %s is %+v", o.GetKind(), o.GetName(), n.Health)
				}
			}
		}
		return nil
	})
}

// family returns the paths that must lead down from a subject's composite while it runs a job.
func family(s subject) []string {
	top, listener := "team-a/RunnerScaleSet > team-a/ScaleSet > ", team+"/"
	if s == claim {
		top, listener = "XRunnerScaleSet > ScaleSet > ", cluster.SystemNamespace+"/"
	}
	paths := []string{
		top + listener + "Listener",
		top + "team-a/ServiceAccount",
		top + "team-a/RunnerSet > team-a/Pod",
		top + "team-a/RunnerSet > team-a/Secret",
	}
	if s.dedicated {
		paths = append(paths,
			top+listener+"ServiceAccount", top+listener+"Role", top+listener+"RoleBinding",
			top+listener+strings.Join([]string{"Listener", "Secret"}, " > "+listener),
			top+listener+strings.Join([]string{"Listener", "Deployment", "ReplicaSet", "Pod"}, " > "+listener),
		)
	}
	return paths
}

// waitTree waits until Argo CD shows each subject's whole family, with nothing in it but Healthy.
func (w *world) waitTree(list ...subject) {
	w.Helper()
	ids := w.identifyAll(list...)
	w.eventually("Argo CD shows every child beneath its ScaleSet, and Healthy", func(ctx context.Context) error {
		t, err := w.tree(ctx)
		if err != nil {
			return err
		}
		for _, s := range list {
			got := t.paths(ids[s.name].Composite)
			if missing := sets.New(family(s)...).Delete(got...); missing.Len() > 0 {
				return fmt.Errorf("%s lacks %q in:\n%s", s.name, sets.List(missing), strings.Join(got, "\n"))
			}
		}
		for _, n := range t {
			// A kind without a health check has no health, but pods and our kinds must have one.
			rated := n.Health.Status != "" || slices.Contains([]string{"Pod", "ScaleSet", "Listener", "RunnerSet"}, n.Kind)
			if rated && n.Health.Status != healthy {
				return fmt.Errorf("%s %s is %+v", n.Kind, n.Name, n.Health)
			}
		}
		return nil
	})
}

// A traced is a resource in the output of `crossplane resource trace`.
type traced struct {
	Object   unstructured.Unstructured
	Children []traced
}

func (t traced) uids() sets.Set[types.UID] {
	all := sets.New(t.Object.GetUID())
	for _, child := range t.Children {
		all = all.Union(child.uids())
	}
	return all
}

func (w *world) ownership() {
	w.staysGreen(func() {
		jobs := w.hold(1, subjects...)
		w.waitTree(subjects...)
		t, err := w.tree(w.Context())
		w.must(err)
		for _, s := range subjects {
			w.checkTrace(s, t)
		}
		w.release(jobs)
	})
}

// checkTrace requires that Crossplane's trace shows each child that Argo CD shows.
func (w *world) checkTrace(s subject, t tree) {
	w.Helper()
	command := fmt.Sprintf("crossplane resource trace --namespace %s %s %s", team, s.kind, s.name)
	w.Log("\n" + w.sh(command))
	var root traced
	w.must(json.Unmarshal([]byte(w.sh(command+" --output json 2>/dev/null")), &root))
	id, shown := w.identify(s), root.uids()
	if !shown.HasAll(id.Composite, id.ScaleSet, id.Listener, id.RunnerSet) {
		w.Errorf("the trace of %s lacks one of %+v", s.name, id)
	}
	for _, n := range t {
		for _, parent := range n.ParentRefs {
			child := parent.UID == id.Listener || parent.UID == id.ScaleSet
			// Pods and Secrets come and go, and the usage is Crossplane's bookkeeping.
			if child && !slices.Contains([]string{"Pod", "Secret", "ProviderConfigUsage"}, n.Kind) && !shown.Has(n.UID) {
				w.Errorf("the trace of %s lacks %s %s", s.name, n.Kind, n.Name)
			}
		}
	}
}

func (w *world) breakCredential() {
	w.patch(secret(cluster.SystemNamespace), `{"stringData": {"github_token": "mistyped"}}`)
	var message string
	w.eventually("The claim names the cause", func(ctx context.Context) error {
		u, err := w.get(ctx, claim)
		message = field(u, "status", "message")
		if reason := field(u, "status", "reason"); err == nil && reason != string(v1alpha1.ReasonCredentialsRejected) {
			return fmt.Errorf("it says %s: %s", reason, message)
		}
		return err
	})
	w.Log(message)
	w.waitApp(teamApp, progressing)

	// The shipped health checks stay in force from here on.
	w.sh(w.manual("docs/argocd.md", "Health"))
	w.waitHealth(degraded, claim, composite)
	w.waitApp(teamApp, degraded)
	t, err := w.tree(w.Context())
	w.must(err)
	if n, _ := t.find(w.identify(claim).Subject); !strings.Contains(n.Health.Message, string(v1alpha1.ReasonCredentialsRejected)) {
		w.Errorf("Argo CD says of the claim: %q", n.Health.Message)
	}

	w.patch(secret(cluster.SystemNamespace), fmt.Sprintf(`{"stringData": {"github_token": %q}}`, token))
	w.waitApp(teamApp, healthy)
	w.release(w.hold(1, claim, composite))
}

// underLabels runs jobs under a tracking label, and then deletes the Application.
func (w *world) underLabels(key string) {
	w.Helper()
	w.staysGreen(func() {
		jobs := w.hold(1, claim, composite)
		w.waitTree(composite)
		w.release(jobs)
	})
	u, err := w.get(w.Context(), claim)
	w.must(err)
	same(w, "the claim's tracking label", teamApp, u.GetLabels()[key])

	ids := w.identifyAll(claim, composite)
	w.must(w.Client.Delete(w.Context(), appObject(teamApp)))
	w.waitNothingLeft(ids)
	w.waitAppGone()
}

func (w *world) defaultLabel() {
	w.configureArgoCD(`{"data": {"application.resourceTrackingMethod": "label"}}`)
	w.sh(`rm "$FILE"`, "FILE="+work("fleet.git", "team-a", "own.yaml"))
	w.commit("Keep to the examples")
	w.waitApp(platformApp, healthy)
	w.createApp(teamApp)
	w.underLabels("app.kubernetes.io/instance")
}

// customLabel shows the fault first, with pruning off, and then each remedy.
func (w *world) customLabel() {
	const key = "argocd.argoproj.io/instance"
	w.configureArgoCD(fmt.Sprintf(`{"data": {"application.instanceLabelKey": %q}}`, key))
	w.createApp(teamApp, func(u *unstructured.Unstructured) error {
		return unstructured.SetNestedField(u.Object, false, "spec", "syncPolicy", "automated", "prune")
	})
	waitPrunable := func(want ...string) {
		w.Helper()
		w.eventually(fmt.Sprintf("Argo CD would prune %q", want), func(ctx context.Context) error {
			app, err := w.refreshed(ctx, teamApp)
			var got []string
			for _, r := range app.Status.Resources {
				if r.RequiresPruning {
					got = append(got, r.Kind)
				}
			}
			if err == nil && (!slices.Equal(want, got) || app.Status.Health.Status != healthy) {
				return fmt.Errorf("it would prune %q, and is %s", got, app.Status.Health.Status)
			}
			return err
		})
	}
	waitPrunable("XRunnerScaleSet")

	w.patch(appObject(teamApp), `{"spec": {"project": "team-a"}}`)
	waitPrunable()
	w.staysGreen(func() {
		jobs := w.hold(1, composite)
		w.waitTree(composite)
		w.release(jobs)
	})
	w.patch(appObject(teamApp), `{"spec": {"project": "team-a-full-tree"}}`)
	waitPrunable("XRunnerScaleSet")

	w.sh(w.manual("docs/argocd.md", "Label tracking with a custom key"))
	waitPrunable()
	w.patch(appObject(teamApp), `{"spec": {"syncPolicy": {"automated": {"prune": true}}}}`)
	w.underLabels(key)
}
