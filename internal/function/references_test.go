package function

import (
	"fmt"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
)

func TestOnlyObjectsMeantForRunnersAreComposed(t *testing.T) {
	for field, spec := range map[string]string{
		"serviceAccountName":                    `serviceAccountName: %s`,
		"env[1].valueFrom.secretKeyRef.name":    `env: [{name: A}, {name: B, valueFrom: {secretKeyRef: {name: %s, key: k}}}]`,
		"env[0].valueFrom.configMapKeyRef.name": `env: [{name: A, valueFrom: {configMapKeyRef: {name: %s, key: k}}}]`,
		"envFrom[0].secretRef.name":             `envFrom: [{secretRef: {name: %s}}]`,
		"envFrom[0].configMapRef.name":          `envFrom: [{configMapRef: {name: %s}}]`,
		"files[0].secretRef.name":               `files: [{mountPath: /a, secretRef: {name: %s}}]`,
		"files[0].configMapRef.name":            `files: [{mountPath: /a, configMapRef: {name: %s}}]`,
	} {
		for _, manifest := range []string{claimed, namespaced} {
			composedScaleSet(t, run(t, withSpec(t, manifest, parse(t, fmt.Sprintf(spec, "gha-runner-npm"))), nil))

			rsp := run(t, withSpec(t, manifest, parse(t, fmt.Sprintf(spec, "github"))), nil)
			results, want := rsp.GetResults(), "spec."+field+` is "github", but must start with gha-runner`
			if len(results) != 1 || !strings.Contains(results[0].GetMessage(), want) {
				t.Fatalf("got %v, want one result that says %q", results, want)
			}
			same(t, "the severity", fnv1.Severity_SEVERITY_FATAL, results[0].GetSeverity())
		}
	}
}

func TestRunnerGroupByReference(t *testing.T) {
	const reference = `runnerGroupRef: {name: deploy, policy: {resolve: Always}}`
	// Each step sees the ScaleSet that the one before composed.
	var set *fnv1.Resource
	for _, step := range []struct{ spec, want string }{
		{`{}`, `{}`},
		{`runnerGroupRef: {name: deploy}`, reference},
		{`runnerGroup: deploy`, `runnerGroup: deploy`},
		{`{}`, `runnerGroup: ""`},
		{`{}`, `runnerGroup: ""`},
		{`runnerGroupRef: {name: deploy}`, reference},
	} {
		composed := composedScaleSet(t, run(t, withSpec(t, namespaced, parse(t, step.spec)), set))
		set = resource(t, composed)
		got := composed["spec"].(fields)["forProvider"].(fields)
		delete(got, "name")
		delete(got, "template")
		same(t, step.spec, parse(t, step.want), got)
	}

	// A claim's ScaleSet would look the name up among the cluster-scoped groups, which are not the team's.
	got := forProvider(t, withSpec(t, claimed, parse(t, `runnerGroupRef: {name: deploy}`)))
	same(t, "a claim's reference", nil, got["runnerGroupRef"])
}
