package doctor

import (
	"errors"
	"maps"
	"strings"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/provider-gha/provider-gha/internal/cli"
	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	fixture "github.com/provider-gha/provider-gha/internal/cli/inventory/inventorytest"
)

func packageOf(kind, tag, healthy string) string {
	name := strings.ToLower(kind) + "-gha"
	return `{kind: ` + kind + `, metadata: {name: acme-` + name + `}, spec: {package: "registry.example:5000/acme/` + name + `:` + tag + `"},
  status: {currentRevision: ` + name + `-1, conditions: [{type: Installed, status: "True"}, {type: Healthy, status: "` + healthy + `"}]}}`
}

func podOf(name, ready string) string {
	return `{metadata: {name: ` + name + `-pod, namespace: xp, labels: {pkg.crossplane.io/revision: ` + name + `-1}},
  spec: {serviceAccountName: provider-gha}, status: {conditions: [{type: Ready, status: "` + ready + `"}]}}`
}

func configOf(spec, ready string) string {
	return `{kind: ClusterProviderConfig, metadata: {name: default}, spec: {` + spec + `}, status: {conditions: [{type: Ready, ` + ready + `}]}}`
}

func classOf(status string) string { return `{metadata: {name: small}, status: {` + status + `}}` }

const (
	accepted   = `status: "True", reason: Available, message: GitHub accepts the credential`
	classReady = `conditions: [{type: Ready, status: "True"}]`
)

func healthy() fixture.Objects {
	return fixture.Objects{
		inventory.Providers:      {packageOf("Provider", "v1", "True"), `{metadata: {name: other}, spec: {package: acme/provider-aws:v1}}`},
		inventory.Functions:      {packageOf("Function", "v1", "True")},
		inventory.Configurations: {packageOf("Configuration", "v1", "True")},
		inventory.Compositions: {
			`{spec: {compositeTypeRef: {apiVersion: platform.gha.crossplane.io/v1alpha1}, pipeline: [{functionRef: {name: acme-function-gha}}]}}`,
			`{spec: {compositeTypeRef: {apiVersion: other.example/v1}, pipeline: [{functionRef: {name: missing}}]}}`,
		},
		packagePods:              {podOf("provider-gha", "True"), podOf("function-gha", "True"), podOf("other", "False")},
		installBinding:           nil,
		inventory.ClusterConfigs: {configOf(`defaultRunnerClassName: small`, accepted)},
		inventory.Classes:        {classOf(classReady)},
		inventory.Claims:         {fixture.Claim("linux", `reason: Full`)},
		inventory.RunnerSets:     {fixture.RunnerSet("linux", ``)},
	}
}

func TestChecks(t *testing.T) {
	absent, forbidden := inventory.Listing{Absent: true}, fixture.Forbidden
	for name, tc := range map[string]struct {
		objects  fixture.Objects
		listings inventory.Snapshot
		lacks    []authorizationv1.ResourceAttributes
		// want are the results that are not ok.
		want, says string
		exit       error
	}{
		"Healthy": {says: "Service account xp/provider-gha has the rights"},
		"NotInstalled": {
			listings: inventory.Snapshot{inventory.Providers: absent, inventory.RunnerSets: absent},
			want:     "install=fault", exit: cli.ExitFailed,
		},
		"UnhealthyProvider": {
			objects: fixture.Objects{inventory.Providers: {packageOf("Provider", "v1", "False")}},
			want:    "install=fault", says: "describe providers.pkg acme-provider-gha", exit: cli.ExitFailed,
		},
		"TwoProviders": {
			objects: fixture.Objects{inventory.Providers: {packageOf("Provider", "v1", "True"), packageOf("Provider", "v2", "True")}},
			want:    "install=fault", exit: cli.ExitFailed,
		},
		"OneReplicaDown": {
			objects: fixture.Objects{packagePods: {podOf("provider-gha", "True"), podOf("provider-gha", "False"), podOf("function-gha", "True")}},
			want:    "install=warning",
		},
		"ScaledToZeroAndUnbound": {
			objects: fixture.Objects{packagePods: {podOf("function-gha", "True")}},
			want:    "install=fault rights=fault", says: "ClusterRoleBinding provider-gha is missing", exit: cli.ExitFailed,
		},
		"MissingRights": {
			lacks: []authorizationv1.ResourceAttributes{{Verb: "create", Resource: "pods"}},
			want:  "rights=fault", says: "may not create pods", exit: cli.ExitFailed,
		},
		"FunctionUnderAnotherName": {
			objects: fixture.Objects{inventory.Functions: {strings.Replace(packageOf("Function", "v1", "True"), "acme-", "my-", 1)}},
			want:    "function=fault", says: "calls Function acme-function-gha", exit: cli.ExitFailed,
		},
		"OldFunction": {
			objects: fixture.Objects{inventory.Functions: {packageOf("Function", "v0", "True")}},
			want:    "function=fault", says: "is at v0", exit: cli.ExitFailed,
		},
		"NoClaimsOffered": {
			objects:  fixture.Objects{inventory.Configurations: nil, inventory.Functions: nil, inventory.Compositions: nil},
			listings: inventory.Snapshot{inventory.Claims: absent, inventory.Composites: absent},
		},
		"NoConfig": {objects: fixture.Objects{inventory.ClusterConfigs: nil}, want: "configs=fault", exit: cli.ExitFailed},
		"RejectedToken": {
			objects: fixture.Objects{inventory.ClusterConfigs: {configOf(``, `status: "False", reason: CredentialsRejected, message: "401\e[2J"`)}},
			want:    "credentials=fault", says: "Detail: 401�[2J", exit: cli.ExitFailed,
		},
		"UntriedToken": {
			objects: fixture.Objects{inventory.ClusterConfigs: {configOf(``, `status: "True", message: well formed`)}},
			want:    "credentials=warning",
		},
		"BadProxy": {
			objects: fixture.Objects{inventory.ClusterConfigs: {configOf(``, `status: "False", reason: GitHubUnreachable`)}},
			want:    "configs=fault credentials=unknown", exit: cli.ExitFailed,
		},
		"MissingDefaultClass": {objects: fixture.Objects{inventory.Classes: nil}, want: "configs=fault", exit: cli.ExitFailed},
		"ForbiddenDefaultClass": {
			objects: fixture.Objects{inventory.ClusterConfigs: {configOf(`defaultRunnerClassName: small, limits: {runnerClasses: [a]}`, accepted)}},
			want:    "configs=fault", exit: cli.ExitFailed,
		},
		"InvalidClass": {
			objects: fixture.Objects{inventory.Classes: {classOf(`conditions: [{type: Ready, status: "False", reason: InvalidRunnerClass}]`)}},
			want:    "classes=fault", exit: cli.ExitFailed,
		},
		"ClassEditUnderWay": {
			objects: fixture.Objects{inventory.Classes: {classOf(`sets: 5, updatedSets: 3, ` + classReady)}},
			want:    "classes=warning", says: "3 of 5",
		},
		"GroupConflict": {
			objects: fixture.Objects{inventory.Groups: {`{status: {conditions: [{type: Ready, status: "False", reason: RunnerGroupConflict}]}}`}},
			want:    "groups=fault", exit: cli.ExitFailed,
		},
		"BrokenAndWaitingSets": {
			objects: fixture.Objects{inventory.Claims: {fixture.Claim("a", `reason: RolloutFailed`), fixture.Claim("b", `reason: WaitingForQuota`)}},
			want:    "sets=fault sets=warning", exit: cli.ExitFailed,
		},
		"Tenant": {
			listings: inventory.Snapshot{
				inventory.Providers: forbidden, inventory.Functions: forbidden, packagePods: forbidden, installBinding: forbidden,
				inventory.ClusterConfigs: forbidden, inventory.Classes: forbidden,
			},
			want: "install=unknown rights=unknown function=unknown configs=unknown credentials=unknown classes=unknown",
		},
		"FailedRead": {
			listings: inventory.Snapshot{inventory.Classes: {Err: errors.New("timeout")}}, want: "classes=unknown", exit: cli.ExitUnfinished,
		},
	} {
		t.Run(name, func(t *testing.T) {
			objects := healthy()
			maps.Copy(objects, tc.objects)
			f := facts{Snapshot: objects.Snapshot(t), lacks: tc.lacks}
			maps.Copy(f.Snapshot, tc.listings)
			f.account, f.rightsErr = f.providerAccount()

			report := judge(f)
			var text strings.Builder
			if err := report.print(&text); err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, r := range report.Results {
				if r.Verdict != OK {
					got = append(got, r.Check+"="+string(r.Verdict))
				}
				if r.Fix == "" && (r.Verdict == Fault || r.Verdict == Warning) {
					t.Errorf("%q has no fix", r.Summary)
				}
			}
			if strings.Join(got, " ") != tc.want || !strings.Contains(text.String(), tc.says) || !errors.Is(exit(f, report), tc.exit) {
				t.Errorf("want %q, %q and %v; got %v:\n%s", tc.want, tc.says, tc.exit, exit(f, report), &text)
			}
		})
	}
}
