package lenient_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/apis/lenient"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

func decode(t *testing.T, text string, like runtime.Object) runtime.Object {
	t.Helper()
	o := like.DeepCopyObject()
	data, err := yaml.YAMLToJSON([]byte(text))
	if err == nil {
		err = json.Unmarshal(data, o)
	}
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestWhatIsLeftOut(t *testing.T) {
	const good = `{type: Ready, lastTransitionTime: "2030-01-01T00:00:00Z"}`
	cases := map[string]struct {
		kind                         runtime.Object
		stored, left, spec, inStatus string
	}{
		"OnlyTheField": {
			kind:   &v1alpha1.ScaleSet{},
			stored: `spec: {forProvider: {minRunners: 1, maxRunners: 9999999999, template: {a: 9007199254740993}}}`,
			left:   `spec: {forProvider: {minRunners: 1, template: {a: 9007199254740993}}}`,
			spec:   "spec.forProvider.maxRunners must be a whole number of at most 2147483647: correct it, or remove it",
		},
		"OnlyTheMapsEntry": {
			kind:   &v1alpha1.ScaleSet{},
			stored: `spec: {forProvider: {containerMode: {dind: {resources: {limits: {cpu: "1e-999999999", memory: 1Gi}}}}}}`,
			left:   `spec: {forProvider: {containerMode: {dind: {resources: {limits: {memory: 1Gi}}}}}}`,
			spec:   "spec.forProvider.containerMode.dind.resources.limits.cpu must be a quantity",
		},
		"AQuantityThatIsOnlyTooLong": {
			kind:   &v1alpha1.ScaleSet{},
			stored: `spec: {forProvider: {containerMode: {dind: {resources: {requests: {cpu: "` + strings.Repeat("1", 65) + `"}}}}}}`,
			left:   `spec: {forProvider: {containerMode: {dind: {resources: {requests: {}}}}}}`,
			spec:   "spec.forProvider.containerMode.dind.resources.requests.cpu must be a quantity",
		},
		"NoZeroInItsPlace": {
			kind:   &v1alpha1.Listener{},
			stored: `spec: {scaleSetId: 7, maxRunners: 2147483648}`, left: `spec: {scaleSetId: 7}`, spec: "spec.maxRunners",
		},
		"TheWholeItem": {
			kind:     &v1alpha1.ProviderConfig{},
			stored:   `status: {conditions: [` + good + `, {type: Odd, lastTransitionTime: "2030-01-01t00:00:00z"}]}`,
			left:     `status: {conditions: [` + good + `]}`,
			inStatus: "status.conditions[1].lastTransitionTime must be a time",
		},
		"AllCountsWithOne": {
			kind:   &v1alpha1.Listener{},
			stored: `status: {session: {id: s}, statistics: {runningJobs: 3, assignedJobs: 2147483648}}`,
			left:   `status: {session: {id: s}}`, inStatus: "status.statistics.assignedJobs",
		},
		"SpecAndStatus": {
			kind:   &v1alpha1.RunnerSet{},
			stored: `{spec: {maxRunners: 2147483648, minRunners: 2147483648}, status: {busy: 2, idle: 2147483648}}`,
			left:   `status: {busy: 2}`, spec: "spec.maxRunners", inStatus: "status.idle",
		},
		"AlmostWhole": {
			kind:   &v1alpha1.RunnerGroup{},
			stored: `spec: {forProvider: {selectedRepositoryIds: [1, 2.0000000001]}}`,
			left:   `spec: {forProvider: {selectedRepositoryIds: [1]}}`, spec: "spec.forProvider.selectedRepositoryIds[1]",
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got, want := decode(t, tc.stored, tc.kind), decode(t, tc.left, tc.kind)
			if diff := cmp.Diff(want, got, cmpopts.IgnoreTypes(lenient.Faults{})); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
			faults := lenient.Of(got.DeepCopyObject())
			for _, pair := range [][2]string{{faults.SpecFault, tc.spec}, {faults.StatusFault, tc.inStatus}} {
				if fault, start := pair[0], pair[1]; !strings.HasPrefix(fault, start) || (fault == "") != (start == "") {
					t.Errorf("got the fault %q, want %q", fault, start)
				}
			}
			// The reply to a write is decoded into the object that was sent.
			if healed := lenient.Of(decode(t, tc.left, got)); healed != (lenient.Faults{}) {
				t.Errorf("the corrected object still has %+v", healed)
			}
		})
	}
}

func TestCheapQuantity(t *testing.T) {
	for text, want := range map[string]bool{
		"500m": true, "1E": true, "1Ei": true, " 1e3 ": true, "1e+099": true, "1e-999": true, strings.Repeat("9", 64): true,
		"1e100": false, "1E-1000": false, "1e-999999999 ": false, strings.Repeat("9", 65): false,
	} {
		if got := lenient.CheapQuantity(text); got != want {
			t.Errorf("%q: got %t, want %t", text, got, want)
		}
	}
}

func TestACostlyQuantityIsFoundInAList(t *testing.T) {
	var (
		got    corev1.Pod
		faults lenient.Faults
	)
	const pod = `{"spec": {"containers": [{"name": "a"}, {"resources": {"limits": {"cpu": "1e100"}}}]}}`
	if err := lenient.Unmarshal([]byte(pod), &got, &faults); err != nil {
		t.Fatal(err)
	}
	if want := "spec.containers[1].resources.limits.cpu must be a quantity"; !strings.HasPrefix(faults.SpecFault, want) {
		t.Errorf("got the fault %q, want %q", faults.SpecFault, want)
	}
}
