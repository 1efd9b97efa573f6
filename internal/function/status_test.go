package function

import (
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
)

func TestAnEditIsNotReadyUntilTheScaleSetWorksWithIt(t *testing.T) {
	const (
		works = `atProvider: {reason: Available}, conditions: [{type: Ready, status: "True"}, {type: Synced, status: "True"}`
		waits = works + `, {type: Reconciling, status: "True", reason: Starting}]`
	)
	cases := map[string]struct {
		edited bool
		status string
		ready  fnv1.Ready
		reason string
	}{
		"Works":        {false, `observedGeneration: 2, ` + works + `]`, fnv1.Ready_READY_TRUE, "Available"},
		"NotWritten":   {true, `observedGeneration: 2, ` + works + `]`, fnv1.Ready_READY_FALSE, "Starting"},
		"NotSeen":      {false, `observedGeneration: 1, ` + works + `]`, fnv1.Ready_READY_FALSE, "Starting"},
		"NotProven":    {false, `observedGeneration: 2, ` + waits, fnv1.Ready_READY_FALSE, "Starting"},
		"EarlierFault": {true, `observedGeneration: 2, atProvider: {reason: InvalidSpec}`, fnv1.Ready_READY_FALSE, "Starting"},
		"Paused":       {true, `observedGeneration: 2, atProvider: {reason: Paused}`, fnv1.Ready_READY_FALSE, "Paused"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			xr := parse(t, namespaced)
			set := run(t, xr, nil).GetDesired().GetResources()[scaleSetResource].GetResource().AsMap()
			set["metadata"].(fields)["generation"] = 2
			set["status"] = parse(t, "{"+tc.status+"}")
			if tc.edited {
				xr = withSpec(t, namespaced, fields{"maxRunners": 1})
			}
			desired := run(t, xr, resource(t, set)).GetDesired()
			same(t, "readiness", tc.ready, desired.GetResources()[scaleSetResource].GetReady())
			same(t, "the reason", tc.reason, desired.GetComposite().GetResource().AsMap()["status"].(fields)["reason"])
		})
	}
}

func TestMessagesAndWarningsNameTheTeamsOwnFields(t *testing.T) {
	for said, want := range map[string]string{
		"spec.forProvider.schedules[0].timeZone: no":                             "spec.schedules[0].timeZone: no",
		"spec.forProvider.template.metadata.labels: Invalid":                     "spec.resourceMeta.runnerPod.labels: Invalid",
		"spec.forProvider.template.spec.containers[0].resources.limits.cpu":      "spec.resources.limits.cpu",
		"spec.forProvider.template.spec.volumes[12] names":                       "spec.files[12] names",
		"spec.forProvider.template.spec.containers[0].volumeMounts[1].mountPath": "spec.files[1].mountPath",
		"spec.forProvider.template.spec.containers[0].envFrom[1] names":          "spec.envFrom[1] names",
		"spec.forProvider.template.spec.priorityClassName":                       "spec.priorityClassName",
		"from runnerGroupRef or runnerGroupSelector: no":                         "from runnerGroupRef: no",
		"spec.forProvider.containerMode.workVolumeClaim has no effect":           "spec.containerMode.workVolume has no effect",
		`namespace "a" (spec.forProvider.runnerNamespace) is being deleted`:      `namespace "a" is being deleted`,
		"correct the template: spec.containers[0].resources.requests: Invalid":   "correct the spec: spec.resources.requests: Invalid",
	} {
		set := resource(t, fields{"status": fields{"atProvider": fields{"message": said, "warnings": []any{said}}}})
		got := run(t, parse(t, claimed), set).GetDesired().GetComposite().GetResource().AsMap()["status"]
		same(t, said, fields{"message": want, "warnings": []any{want}}, got)
	}
}
