package function

import (
	"os"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"
)

// fields is part of a manifest. The tests compare manifests, because a Go type would hide a stray or missing field.
type fields = map[string]any

const (
	claimed = `
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: XRunnerScaleSet
metadata: {name: linux-x7k2p, uid: "42"}
spec:
  claimRef: {name: linux, namespace: team-a}
  writeConnectionSecretToRef: {name: "42", namespace: crossplane-system}
  compositionUpdatePolicy: Automatic
`
	namespaced = `
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: RunnerScaleSet
metadata: {name: linux, namespace: team-a, uid: "42"}
spec:
  crossplane: {compositionUpdatePolicy: Automatic}
`
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same(t *testing.T, what string, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Errorf("%s: -want, +got:\n%s", what, diff)
	}
}

func parse(t *testing.T, text string) (out fields) {
	t.Helper()
	must(t, yaml.Unmarshal([]byte(text), &out))
	return out
}

func readFile(t *testing.T, path string, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, yaml.Unmarshal(data, into))
}

func resource(t *testing.T, object fields) *fnv1.Resource {
	t.Helper()
	s, err := structpb.NewStruct(object)
	must(t, err)
	return &fnv1.Resource{Resource: s}
}

// withSpec returns a composite with more fields in its spec.
func withSpec(t *testing.T, manifest string, spec fields) fields {
	t.Helper()
	xr := parse(t, manifest)
	for key, value := range spec {
		xr["spec"].(fields)[key] = value
	}
	return xr
}

// run calls the function as Crossplane does. The ScaleSet is nil until it exists.
func run(t *testing.T, xr fields, scaleSet *fnv1.Resource) *fnv1.RunFunctionResponse {
	t.Helper()
	observed := &fnv1.State{Composite: resource(t, xr)}
	if scaleSet != nil {
		observed.Resources = map[string]*fnv1.Resource{"scale-set": scaleSet}
	}
	rsp, err := Function{}.RunFunction(t.Context(), &fnv1.RunFunctionRequest{Observed: observed})
	must(t, err)
	return rsp
}

func composedScaleSet(t *testing.T, rsp *fnv1.RunFunctionResponse) fields {
	t.Helper()
	if len(rsp.GetResults()) > 0 {
		t.Fatalf("the function reported %v", rsp.GetResults())
	}
	return rsp.GetDesired().GetResources()["scale-set"].GetResource().AsMap()
}

func forProvider(t *testing.T, xr fields) fields {
	t.Helper()
	return composedScaleSet(t, run(t, xr, nil))["spec"].(fields)["forProvider"].(fields)
}

// Clusters hold what these cases show. A change to it can replace a ScaleSet, and end its jobs.
func TestScaleSetOfAnEmptySpec(t *testing.T) {
	cases := map[string]struct{ xr, want string }{
		"Claim": {xr: claimed, want: `
apiVersion: gha.crossplane.io/v1alpha1
kind: ScaleSet
metadata: {name: linux.team-a.claim, annotations: {argocd.argoproj.io/ignore-resource-updates: "true"}}
spec:
  providerConfigRef: {name: default}
  writeConnectionSecretToRef: {name: 42-scale-set, namespace: crossplane-system}
  forProvider: {name: linux, runnerNamespace: team-a, template: {spec: {containers: [{name: runner}]}}}
`},
		"Composite": {xr: namespaced, want: `
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata: {name: linux.composite, annotations: {argocd.argoproj.io/ignore-resource-updates: "true"}}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: default}
  writeConnectionSecretToRef: {name: 42-scale-set}
  forProvider: {name: linux, template: {spec: {containers: [{name: runner}]}}}
`},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			rsp := run(t, parse(t, tc.xr), nil)
			set := composedScaleSet(t, rsp)
			delete(set["metadata"].(fields)["annotations"].(fields), annotationSpecDigest) // It may change freely.
			same(t, "the ScaleSet", parse(t, tc.want), set)
			same(t, "the number of composed resources", 1, len(rsp.GetDesired().GetResources()))
			same(t, "the status", nil, rsp.GetDesired().GetComposite().GetResource().AsMap()["status"])
		})
	}
}

func everyField(t *testing.T) (spec, forProvider fields) {
	t.Helper()
	var file struct{ Spec, ForProvider fields }
	readFile(t, "testdata/every-field.yaml", &file)
	return file.Spec, file.ForProvider
}

func TestEveryFieldIsCarried(t *testing.T) {
	spec, want := everyField(t)
	want["runnerNamespace"] = "team-a"
	same(t, "a claim's forProvider", want, forProvider(t, withSpec(t, claimed, spec)))

	spec, want = everyField(t)
	want["listener"].(fields)["template"] = fields{"spec": fields{"imagePullSecrets": spec["imagePullSecrets"]}}
	same(t, "a composite's forProvider", want, forProvider(t, withSpec(t, namespaced, spec)))
}

// untested returns the paths of the fields that a schema offers and none of the values has.
func untested(schema extv1.JSONSchemaProps, values []any, prefix string) (paths []string) {
	// These have Kubernetes' own types, and are carried whole.
	whole := sets.New("nodeAffinity", "tolerations", "topologySpreadConstraints")
	if schema.Items != nil {
		var items []any
		for _, list := range values {
			items = append(items, list.([]any)...)
		}
		return untested(*schema.Items.Schema, items, prefix)
	}
	for name, field := range schema.Properties {
		var found []any
		for _, object := range values {
			if value, ok := object.(fields)[name]; ok {
				found = append(found, value)
			}
		}
		if len(found) == 0 {
			paths = append(paths, prefix+name)
		} else if !whole.Has(prefix + name) {
			paths = append(paths, untested(field, found, prefix+name+".")...)
		}
	}
	slices.Sort(paths)
	return paths
}

// A new setting of the ScaleSet fails here until someone has decided whether a team may set it.
func TestEveryFieldIsTested(t *testing.T) {
	spec, _ := everyField(t)
	for dir, testedElsewhere := range map[string][]string{
		"claim":     nil,
		"composite": {"providerConfigRef.kind", "runnerGroupRef", "writeConnectionSecretToRef"},
	} {
		var xrd struct {
			Spec struct {
				Versions []struct {
					Schema extv1.CustomResourceValidation
				}
			}
		}
		readFile(t, "../../package/configuration/"+dir+"/definition.yaml", &xrd)
		offered := xrd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]
		same(t, "the fields of a "+dir+" that testdata/every-field.yaml lacks",
			testedElsewhere, untested(offered, []any{spec}, ""))
	}
}

func TestSingleSettings(t *testing.T) {
	cases := map[string]struct{ spec, want string }{
		"ZeroRunnersAreNotUnset": {
			spec: `{minRunners: 0, maxRunners: 0}`,
			want: `{minRunners: 0, maxRunners: 0}`,
		},
		"PodMetadataLeavesNoResourceMeta": {
			spec: `resourceMeta: {runnerPod: {labels: {a: b}}}`,
			want: `template: {metadata: {labels: {a: b}}, spec: {containers: [{name: runner}]}}`,
		},
		"VolumeInTheDefaultClass": {
			spec: `containerMode: {workVolume: {size: 1.5Gi}}`,
			want: `containerMode: {workVolumeClaim: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1.5Gi}}}}`,
		},
		"AVolumeLeavesTheRestToTheRunnerClass": {
			spec: `{runnerClassName: large, containerMode: {workVolume: {size: 2Gi}}}`,
			want: `{runnerClassName: large, containerMode: {workVolumeClaim: {resources: {requests: {storage: 2Gi}}}}}`,
		},
		"NoSizeIsMadeUp": {
			spec: `containerMode: {workVolume: {storageClassName: fast}}`,
			want: `containerMode: {workVolumeClaim: {storageClassName: fast}}`,
		},
		"OmittingTheGroupAsksForNoVolume": {
			spec: `containerMode: {workVolume: {omitFSGroup: true}}`,
			want: `{containerMode: {}, template: {spec: {containers: [{name: runner}], securityContext: {}}}}`,
		},
		"NumbersAreQuantities": {
			spec: `containerMode: {dind: {resources: {requests: {cpu: 0.5, memory: 1e9}}}}`,
			want: `containerMode: {dind: {resources: {requests: {cpu: 500m, memory: 1G}}}}`,
		},
		"QuantitiesTakeTheirCanonicalForm": {
			spec: `resources: {requests: {cpu: 2}, limits: {memory: 1024Mi}}`,
			want: `template: {spec: {containers: [{name: runner, resources: {requests: {cpu: "2"}, limits: {memory: 1Gi}}}]}}`,
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			want := forProvider(t, parse(t, namespaced))
			for key, value := range parse(t, tc.want) {
				want[key] = value
			}
			same(t, "forProvider", want, forProvider(t, withSpec(t, namespaced, parse(t, tc.spec))))
		})
	}
}

func TestProviderConfig(t *testing.T) {
	for manifest, ref := range map[string]fields{
		claimed:    {"name": "other"},
		namespaced: {"name": "other", "kind": "ProviderConfig"},
	} {
		set := composedScaleSet(t, run(t, withSpec(t, manifest, fields{"providerConfigRef": ref}), nil))
		same(t, "providerConfigRef", ref, set["spec"].(fields)["providerConfigRef"])
	}
}

func TestOnlyTheListedStatusFieldsAreShown(t *testing.T) {
	set := resource(t, parse(t, `
metadata: {name: linux.composite}
status:
  atProvider: {id: 7, name: linux, labels: [linux, x64], url: "https://github.com/acme", runnerGroup: builders,
    reason: Available, message: All is well., ownership: Created, retiringIds: [6],
    runnerClassName: small, runnerClassRevision: 3, minRunners: 0, maxRunners: 20}
`))
	want := parse(t, `{scaleSetId: 7, runsOn: linux, labels: [linux, x64], url: "https://github.com/acme",
		runnerGroup: builders, reason: Available, message: All is well., scaleSetName: linux.composite,
		runnerClassName: small, minRunners: 0, maxRunners: 20}`)
	got := run(t, parse(t, namespaced), set).GetDesired().GetComposite().GetResource().AsMap()
	same(t, "the status", want, got["status"])
}

func TestReadiness(t *testing.T) {
	const (
		ready, unready   = `{type: Ready, status: "True"}`, `{type: Ready, status: "False"}`
		synced, unsynced = `{type: Synced, status: "True"}`, `{type: Synced, status: "False"}`
	)
	cases := map[string]struct {
		conditions string
		want       fnv1.Ready
	}{
		"ReadyAndSynced": {ready + "," + synced, fnv1.Ready_READY_TRUE},
		"ChangeRefused":  {ready + "," + unsynced, fnv1.Ready_READY_FALSE},
		"NotReady":       {unready + "," + synced, fnv1.Ready_READY_FALSE},
		"NeverSeen":      {"", fnv1.Ready_READY_FALSE},
	}
	for name, tc := range cases {
		set := resource(t, parse(t, `status: {conditions: [`+tc.conditions+`]}`))
		same(t, name, tc.want, run(t, parse(t, claimed), set).GetDesired().GetResources()["scale-set"].GetReady())
	}
}

func TestConnectionDetails(t *testing.T) {
	secret := func(name string) *fnv1.Resource {
		r := resource(t, parse(t, `{apiVersion: v1, kind: Secret, metadata: {namespace: team-a, name: `+name+`},
			type: connection.crossplane.io/v1alpha1, data: {scaleSetId: Nw==}}`))
		r.Ready = fnv1.Ready_READY_TRUE
		return r
	}
	cases := map[string]struct {
		xr   fields
		want *fnv1.Resource
	}{
		"CrossplaneWritesAClaimsSecret": {xr: parse(t, claimed)},
		"DefaultName":                   {xr: parse(t, namespaced), want: secret("linux-connection")},
		"ChosenName": {
			xr:   withSpec(t, namespaced, parse(t, `writeConnectionSecretToRef: {name: mine}`)),
			want: secret("mine"),
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			set := resource(t, fields{})
			set.ConnectionDetails = map[string][]byte{"scaleSetId": []byte("7")}
			desired := run(t, tc.xr, set).GetDesired()
			same(t, "the details", set.GetConnectionDetails(), desired.GetComposite().GetConnectionDetails())

			want := map[string]*fnv1.Resource{}
			if tc.want != nil {
				want["linux-connection-secret"] = tc.want
			}
			delete(desired.Resources, "scale-set")
			same(t, "what is composed besides the ScaleSet", want, desired.GetResources())
		})
	}
}

// Crossplane deletes a ScaleSet that a response lacks, unless the response is fatal.
func TestFailures(t *testing.T) {
	const warning, fatal = fnv1.Severity_SEVERITY_WARNING, fnv1.Severity_SEVERITY_FATAL
	cases := map[string]struct {
		xr       string
		scaleSet *fnv1.Resource
		severity fnv1.Severity
		saying   string
	}{
		"NoClaim": {
			xr: `{kind: XRunnerScaleSet, spec: {}}`, severity: warning, saying: "create a RunnerScaleSetClaim",
		},
		"NoSecretNamespace": {
			xr:       `{kind: XRunnerScaleSet, spec: {claimRef: {name: linux, namespace: team-a}}}`,
			severity: warning, saying: "writeConnectionSecretsToNamespace",
		},
		"ClaimRefRemoved": {
			xr: `{kind: XRunnerScaleSet, spec: {}}`, scaleSet: resource(t, fields{}), severity: fatal, saying: "spec.claimRef",
		},
		"OtherKind": {xr: `{kind: Database}`, severity: fatal, saying: `not "Database"`},
		"EndlessQuantity": {
			xr:       `{kind: RunnerScaleSet, spec: {resources: {limits: {cpu: "1e-999999999"}}}}`,
			severity: fatal, saying: "spec.resources.limits.cpu must be a quantity",
		},
		"NumberTooLarge": {
			xr: `{kind: RunnerScaleSet, spec: {maxRunners: 3000000000}}`, severity: fatal, saying: "maxRunners must be",
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			rsp := run(t, parse(t, tc.xr), tc.scaleSet)
			results := rsp.GetResults()
			if len(results) != 1 || !strings.Contains(results[0].GetMessage(), tc.saying) {
				t.Fatalf("got %v, want one result that says %q", results, tc.saying)
			}
			same(t, "the severity", tc.severity, results[0].GetSeverity())
			same(t, "the number of composed resources", 0, len(rsp.GetDesired().GetResources()))
			if tc.severity == warning {
				same(t, "the composite's readiness", fnv1.Ready_READY_FALSE, rsp.GetDesired().GetComposite().GetReady())
			}
		})
	}
}

func TestAFaultInTheScaleSetDoesNotStopComposing(t *testing.T) {
	set := resource(t, parse(t, `{spec: {forProvider: {maxRunners: 3000000000}}, status: {atProvider: {id: 7}}}`))
	rsp := run(t, parse(t, namespaced), set)
	same(t, "the kind", "ScaleSet", composedScaleSet(t, rsp)["kind"])
	same(t, "the status", fields{"scaleSetId": 7.0}, rsp.GetDesired().GetComposite().GetResource().AsMap()["status"])
}
