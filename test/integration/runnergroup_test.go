package integration

import (
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

const (
	deployWorkflow  = "acme/web/.github/workflows/deploy.yaml@refs/heads/main"
	releaseWorkflow = "acme/web/.github/workflows/release.yaml@refs/tags/v1"
)

func TestRunnerGroupFollowsItsSpec(t *testing.T) {
	t.Parallel()
	strict := githubsim.Options{Unknowns: githubsim.Unknowns{RepositoriesNeedSelection: true}}
	h := groupTest{env.Test(t, harness.SiteOptions{Simulator: strict})}
	// More than one page of repositories, with ids beyond 32 bits.
	var repositories []int64
	for i := range int64(130) {
		repositories = append(repositories, 5_000_000_001+i)
	}
	g := h.group("deploy")
	g.Spec.WriteConnectionSecretToReference = &xpv2.LocalSecretReference{Name: "group"}
	g.Spec.ForProvider = v1alpha1.RunnerGroupParameters{
		Visibility: new("selected"), SelectedRepositoryIds: pointers(repositories...), AllowsPublicRepositories: new(true),
		RestrictedToWorkflows: new(true), SelectedWorkflows: pointers(deployWorkflow, releaseWorkflow),
	}
	written := g.Spec.ForProvider.DeepCopy()
	h.Create(g)
	h.waitExternalName(g, 2)
	want := githubsim.Group{
		ID: 2, Name: "deploy", Visibility: "selected", RepositoryIDs: repositories, AllowsPublicRepositories: true,
		RestrictedToWorkflows: true, SelectedWorkflows: []string{deployWorkflow, releaseWorkflow},
	}
	h.Must(h.hasGroups(want))
	h.Must(harness.Equal(written, &g.Spec.ForProvider))
	created := v1alpha1.RunnerGroupRecord{URL: h.URL(), Ownership: v1alpha1.OwnershipCreated, ID: 2}
	h.Must(harness.Equal(created, g.Status.Record))
	h.Must(harness.Equal(130, len(g.Status.AtProvider.SelectedRepositoryIds)))
	connection := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: "group"}}
	h.Get(connection)
	details := map[string][]byte{"runnerGroupId": []byte("2"), "runnerGroup": []byte("deploy"), "url": []byte(h.URL())}
	h.Must(harness.Equal(details, connection.Data))

	// A change to the repositories leaves the group's ETag as it was.
	h.GitHub.EditGroup(h.Scope, 2, func(g *githubsim.Group) { g.RepositoryIDs = append(g.RepositoryIDs, 7) })
	h.poll(g)
	h.Must(h.hasGroups(want))

	// GitHub keeps the unused workflows and shows private as all. Neither may cause an update at every poll.
	const name = `Ünï "group" & 100% /?#`
	h.Update(g, func() {
		g.Spec.ForProvider = v1alpha1.RunnerGroupParameters{Name: new(name), Visibility: new("private")}
	})
	h.waitGroups(githubsim.Group{ID: 2, Name: name, Visibility: "all", SelectedWorkflows: want.SelectedWorkflows})
	h.WaitReady(g)
	updates := h.calls(githubsim.CallUpdateGroup)
	h.poll(g)
	h.Must(harness.Equal(updates, h.calls(githubsim.CallUpdateGroup)))

	h.Must(h.GitHub.DeleteGroup(h.Scope, 2))
	h.poll(g)
	h.waitExternalName(g, 3)
	h.Must(h.hasGroups(plainGroup(3, name)))
	h.Get(connection)
	h.Must(harness.Equal("3", string(connection.Data["runnerGroupId"])))

	h.Delete(g)
	h.WaitNothingLeft()
	h.Must(h.hasGroups())
}

func TestRunnerGroupObeysTenantLimits(t *testing.T) {
	t.Parallel()
	h := groupTest{env.Test(t, harness.SiteOptions{})}
	g, admin := h.tenantGroup("ci"), h.clusterGroup("admin")
	h.Create(g, admin)
	h.waitRefused(g, v1alpha1.ReasonNotAllowed, "allowRunnerGroupManagement")
	h.waitRefused(admin, v1alpha1.ReasonNotAllowed, "allowRunnerGroupManagement")

	h.share(v1alpha1.Limits{RequireNamespacePrefix: true})
	h.waitExternalName(admin, 2)
	h.waitRefused(g, v1alpha1.ReasonNotAllowed, "limits.requireNamespacePrefix")
	theirs := h.NewNamespace("b") + "-ci"
	h.Update(g, func() { g.Spec.ForProvider.Name = &theirs })
	h.waitRefused(g, v1alpha1.ReasonNotAllowed, "starts with the name of another namespace")
	h.Update(g, func() { g.Spec.ForProvider.Name = new(h.Namespace + "-ci") })
	h.waitExternalName(g, 3)

	h.Delete(g)
	h.Delete(admin)
	h.WaitNothingLeft()
	h.Must(h.hasGroups())
}

func TestRunnerGroupValidation(t *testing.T) {
	t.Parallel()
	h := groupTest{env.Test(t, harness.SiteOptions{})}
	type spec = v1alpha1.RunnerGroupSpec
	for want, edit := range map[string]func(*spec){
		"visibility is a required":    func(s *spec) { s.ForProvider.Visibility = nil },
		`supported values: "all"`:     func(s *spec) { s.ForProvider.Visibility = new("some") },
		"needs visibility selected":   func(s *spec) { s.ForProvider.SelectedRepositoryIds = pointers[int64](1) },
		"set it, or remove the list":  func(s *spec) { s.InitProvider.SelectedRepositoryIds = pointers[int64](1) },
		"greater than or equal to 1":  func(s *spec) { s.ForProvider.SelectedRepositoryIds = pointers[int64](0) },
		"go together":                 func(s *spec) { s.ForProvider.SelectedWorkflows = pointers(deployWorkflow) },
		"set both, or neither":        func(s *spec) { s.ForProvider.RestrictedToWorkflows = new(true) },
		"must look like OWNER/REPO":   func(s *spec) { s.ForProvider.SelectedWorkflows = pointers("deploy.yaml") },
		"workflow must not contain $": func(s *spec) { s.ForProvider.SelectedWorkflows = pointers(`a/b/c@${upper("d")}`) },
		"name must not contain $":     func(s *spec) { s.InitProvider.Name = new(`${upper("a")}`) },
		"white space":                 func(s *spec) { s.ForProvider.Name = new("ci ") },
		"excludes public": func(s *spec) {
			s.ForProvider.Visibility, s.ForProvider.AllowsPublicRepositories = new("private"), new(true)
		},
	} {
		g := h.group("invalid")
		edit(&g.Spec)
		if err := h.Client.Create(t.Context(), g); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want a refusal with %q, got %v", want, err)
		}
	}

	// Only an observer may leave out the visibility.
	observer := observeOnly(h.group("observer"))
	observer.Spec.ForProvider = v1alpha1.RunnerGroupParameters{}
	h.Must(h.Client.Create(t.Context(), observer, client.DryRunAll))
}
