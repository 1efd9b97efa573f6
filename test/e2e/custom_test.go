//go:build e2e

package e2e_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
)

// TestCustomInstall follows the parts of the manual that not every cluster needs.
func TestCustomInstall(t *testing.T) {
	play(t, site{namespace: "platform", private: true}, []step{
		{"Boot", (*world).boot},
		{"InstallByTheManual", (*world).installPrivately},
		{"ListenerInTheTeamsNamespace", (*world).pullInTeamNamespace},
		{"UpgradeAndUninstallByTheManual", (*world).upgradeAndUninstall},
	})
}

// renameNamespace runs the manual's edit on copies, which only the sandbox sees in the checkout.
func (w *world) renameNamespace() {
	w.sh(`for dir in cluster examples package; do cp -R $dir "$COPIES"; mount --bind "$COPIES/$dir" $dir; done`, "COPIES="+work())
	w.sh(w.manual("docs/install.md", "Crossplane in another namespace"), "CROSSPLANE_NAMESPACE="+w.namespace)
}

func (w *world) installPrivately() {
	// Whatever still names the usual namespace must fail.
	w.sh(`kubectl delete namespace "$USUAL"`, "USUAL="+cluster.SystemNamespace)
	w.follow("A private registry", oldVersion)
	w.follow("Install with the Crossplane CLI", oldVersion)
	w.connect(oldVersion)
	w.follow("Ask for runners", oldVersion)
	w.checkInstall()
	w.release(w.hold(1, claim))
	w.must(w.onlyPodRuns(w.Context(), providerImage(oldVersion), client.InNamespace(w.namespace), client.HasLabels{v1alpha1.LabelListener}))
	same(w, "the listener's namespace in the claim's connection details", w.namespace,
		w.sh(`kubectl -n team-a get secret team-a-linux-connection -o go-template='{{.data.listenerNamespace | base64decode}}'`))
}

func (w *world) pullInTeamNamespace() {
	w.giveTeamACredential()
	w.apply(w.testdata("own.yaml"))
	w.eventually("The composite says that its listener needs a pull Secret", func(ctx context.Context) error {
		u, err := w.get(ctx, own)
		if message := field(u, "status", "message"); err == nil && !strings.Contains(message, "create a pull Secret in namespace "+team) {
			return fmt.Errorf("it says %q", message)
		}
		return err
	})

	w.sh(`kubectl -n team-a create secret docker-registry registry --docker-server="$HOST" --docker-username="$LOGIN" --docker-password="$PASSWORD"
		kubectl -n team-a patch runnerscaleset team-a-own --type merge -p '{"spec": {"imagePullSecrets": [{"name": "registry"}]}}'`,
		"HOST="+registryHost, "LOGIN="+registryUser, "PASSWORD="+registryPassword)
	w.release(w.hold(1, own))
}
