//go:build e2e

package e2e_test

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	pkgv1 "github.com/crossplane/crossplane/apis/v2/pkg/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/manual"
)

// labelProvider is Crossplane's, on a provider's pods.
const labelProvider = "pkg.crossplane.io/provider"

// installsFunction matches the command for a package that the last release does not have.
var installsFunction = regexp.MustCompile(`(?m)^crossplane xpkg install function .*$`)

func (w *world) manual(page, heading string) string {
	w.Helper()
	script, err := manual.Commands(w.read(page), heading)
	w.must(err)
	return script
}

// follow runs the commands of a section of the installation manual.
func (w *world) follow(heading, version string) {
	w.Helper()
	w.must(w.published[version]())
	script := w.manual("docs/install.md", heading)
	if w.released && version == oldVersion {
		script = installsFunction.ReplaceAllString(script, "")
	}
	out := w.sh(strings.ReplaceAll(script, cluster.SystemNamespace, w.namespace),
		"REGISTRY="+packageRegistry, "REGISTRY_USER="+registryUser, "REGISTRY_PASSWORD="+registryPassword,
		"VERSION="+version, "GITHUB_URL="+w.github.ConfigURL(scope), "GITHUB_TOKEN="+token)
	w.Logf("%s:\n%s", heading, out)
}

// shows runs each command of a section's console blocks until its standard output is what the page shows.
func (w *world) shows(page, heading string, env ...string) {
	w.Helper()
	exchanges := manual.Exchanges(w.read(page), heading)
	if len(exchanges) == 0 {
		w.Fatalf("%s has no console block under the heading %q", page, heading)
	}
	here := strings.NewReplacer("https://github.com/acme", w.github.ConfigURL(scope), cluster.SystemNamespace, w.namespace)
	for _, e := range exchanges {
		w.eventually(page+": "+e.Command, func(context.Context) error {
			out, err := w.shell(here.Replace(e.Command)+" 2>/dev/null", env...)
			if err == nil && strings.TrimSpace(out) != here.Replace(e.Output) {
				return fmt.Errorf("it prints:\n%s", out)
			}
			return err
		})
	}
}

// checkInstall takes the manual's last step.
func (w *world) checkInstall() {
	w.Helper()
	w.must(w.pluginInstalled())
	w.shows("docs/install.md", "Check the install")
}

// caBundle is what a server with a private CA, as the simulator is, adds to the manual's config.
func (w *world) caBundle() string {
	return fmt.Sprintf(`{"secretKeyRef": {"namespace": %q, "name": "github", "key": "ca.crt"}}`, w.namespace)
}

func secret(namespace string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "github"}}
}

func (w *world) connect(version string) {
	w.Helper()
	w.follow("Connect to GitHub", version)
	w.patch(secret(w.namespace), fmt.Sprintf(`{"stringData": {"ca.crt": %q}}`, w.github.CAPEM()))
	w.patch(&v1alpha1.ClusterProviderConfig{ObjectMeta: metav1.ObjectMeta{Name: "default"}}, `{"spec": {"caBundle": `+w.caBundle()+`}}`)
}

// giveTeamACredential makes the Secret that testdata/own.yaml names.
func (w *world) giveTeamACredential() {
	w.Helper()
	credential := secret(team)
	credential.Data = map[string][]byte{"github_token": []byte(token), "ca.crt": w.github.CAPEM()}
	w.must(w.Client.Create(w.Context(), credential))
}

func (w *world) install() {
	if w.released {
		// The last release has no install.yaml.
		w.follow("Install with the Crossplane CLI", oldVersion)
	} else {
		w.follow("Install the packages", oldVersion)
	}
	w.connect(oldVersion)
	w.follow("Ask for runners", oldVersion)
	if !w.released {
		w.checkInstall()
	}
	w.release(w.hold(1, claim))

	first := w.identifyAll(claim)
	w.sh(`kubectl delete -f examples/claim.yaml --wait=false`)
	w.startArgoCD()
	w.waitNothingLeft(first)
}

// takeOver hands what the manual installed to Argo CD, which must take the same objects.
func (w *world) takeOver() {
	const packages = `kubectl get providers.pkg,functions.pkg,configurations.pkg,clusterproviderconfigs \
		-o custom-columns=:.metadata.name,:.metadata.uid`
	before := w.sh(packages)
	w.put("platform/install.yaml", w.shipped("cluster/install.yaml"))
	// The last release lists no Function. An upgrade from it leaves that to Crossplane's resolver.
	w.put("platform/packages.yaml", w.shipped(filepath.Join(w.oldSource(), "cluster/argocd/platform/packages.yaml")))
	w.put("platform/config.yaml", w.shipped("cluster/argocd/platform/config.yaml")+"  caBundle: "+w.caBundle()+"\n")
	w.commit("Add the platform")
	w.createApp(platformApp)
	w.waitApp(platformApp, healthy)
	w.waitProvider(oldVersion)
	same(w, "the packages and the config", before, w.sh(packages))
}

func providerImage(version string) string { return packageRegistry + "/provider-gha:" + version }

// waitProvider waits until the packages are healthy at a version, which both of the provider's pods run.
func (w *world) waitProvider(version string) {
	w.Helper()
	packages := map[string]pkgv1.Package{providerName: &pkgv1.Provider{}, configurationName: &pkgv1.Configuration{}}
	// The last release has no function of its own.
	if !w.released || version != oldVersion {
		packages[functionName] = &pkgv1.Function{}
	}
	w.eventually("The packages are at "+version, func(ctx context.Context) error {
		for name, p := range packages {
			if err := w.Client.Get(ctx, client.ObjectKey{Name: name}, p); err != nil {
				return err
			}
			if c := p.GetCondition(pkgv1.TypeHealthy); c.Status != corev1.ConditionTrue || !strings.HasSuffix(p.GetCurrentIdentifier(), version) {
				return fmt.Errorf("%s is %+v", p.GetCurrentIdentifier(), c)
			}
		}
		return w.podsRun(ctx, 2, providerImage(version), client.HasLabels{labelProvider})
	})
	same(w, "the providers", "provider.pkg.crossplane.io/"+providerName+"\n", w.sh("kubectl get providers.pkg -o name"))
}

func (w *world) onlyPodRuns(ctx context.Context, image string, options ...client.ListOption) error {
	return w.podsRun(ctx, 1, image, options...)
}

func (w *world) podsRun(ctx context.Context, n int, image string, options ...client.ListOption) error {
	pods, err := w.pods(ctx, options...)
	if err != nil {
		return err
	}
	if len(pods) != n {
		return fmt.Errorf("found %d pods, want %d", len(pods), n)
	}
	for _, pod := range pods {
		if got := pod.Spec.Containers[0].Image; got != image || !alive(&pod) || pod.Status.Phase != corev1.PodRunning || !pod.Status.ContainerStatuses[0].Ready {
			return fmt.Errorf("pod %s is %s with image %s, want it ready with %s", pod.Name, pod.Status.Phase, got, image)
		}
	}
	return nil
}

// uninstall leaves Argo CD behind, and runs the rest of the manual on live scale sets.
func (w *world) uninstall() {
	w.must(w.Client.Delete(w.Context(), appObject(platformApp)))
	w.upgradeAndUninstall()
}

func (w *world) upgradeAndUninstall() {
	w.sh(`kubectl apply -f examples/claim.yaml -f examples/composite.yaml`)
	jobs := w.hold(1, claim, composite)
	w.follow("Upgrade", newVersion)
	w.waitProvider(newVersion)
	w.release(jobs)
	w.leaveNoTrace()
}

func (w *world) leaveNoTrace() {
	w.follow("Uninstall", newVersion)
	if ledger := w.github.Ledger(); ledger.Sets.Live+ledger.Registrations.Live+ledger.Sessions.Live > 0 {
		w.Errorf("something is left on GitHub: %+v", ledger)
	}
	w.eventually("No trace of the provider is left", func(context.Context) error {
		out, err := w.shell(`kubectl get -A -o name crds,pods,secrets,serviceaccounts,deployments,roles,clusterroles,clusterrolebindings`)
		for line := range strings.Lines(out) {
			if strings.Contains(line, "gha") || strings.Contains(line, team) {
				return fmt.Errorf("found %s", line)
			}
		}
		return err
	})
}

// withoutRights installs the provider as someone would who has not read the manual.
func (w *world) withoutRights() {
	w.sh(`crossplane xpkg install provider "$PACKAGE" --wait 4m`, "PACKAGE="+providerImage(newVersion))
	w.must(w.Client.Delete(w.Context(), secret(w.namespace)))
	w.connect(newVersion)
	w.sh(`kubectl apply -f examples/scaleset/minimal.yaml`)

	set := &v1alpha1.ScaleSet{}
	w.eventually("The ScaleSet names the missing right and the fix", func(ctx context.Context) error {
		if err := w.Client.Get(ctx, client.ObjectKey{Namespace: team, Name: "minimal"}, set); err != nil {
			return err
		}
		at := set.Status.AtProvider
		if at.Reason != string(v1alpha1.ReasonMissingRights) || !strings.Contains(at.Message, "cluster/install.yaml") ||
			!strings.Contains(at.Message, "runtimeConfigRef") || set.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue {
			return fmt.Errorf("its status is %+v", set.Status)
		}
		return nil
	})
	w.Log(set.Status.AtProvider.Message)

	w.follow("Add the rights later", newVersion)
	w.release(w.hold(1, subject{name: set.Name}))
}
