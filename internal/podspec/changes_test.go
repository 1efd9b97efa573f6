package podspec_test

import (
	"testing"

	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

func TestChangesNameFieldsAndNoValues(t *testing.T) {
	const before = `spec: {hostPID: true, containers: [{image: a, env: [{name: A, value: old}]}]}`
	for after, want := range map[string]string{
		`spec: {hostPID: true, containers: [{image: a, env: [{name: A, value: secret}]}]}`: "spec.containers[0].env[0].value",
		`spec: {containers: [{image: a}], tolerations: [{key: a}]}`:                        "spec.containers[0].env, spec.hostPID, spec.tolerations",
		`{metadata: {labels: {a: b}}, spec: {a: 1, b: 2, containers: [{}, {}]}}`:           "metadata, spec.a, spec.b, and 2 more",
	} {
		kubetest.Equal(t, want, podspec.Changes(*raw(t, before), *raw(t, after)))
	}
}
