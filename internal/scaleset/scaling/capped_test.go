package scaling_test

import (
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/scaleset/scaling"
)

func TestALimitCapsEveryBoundAndChangesNoSpec(t *testing.T) {
	read := func(text string) (s v1alpha1.Scaling) {
		kubetest.Must(t, yaml.UnmarshalStrict([]byte(text), &s))
		return s
	}
	for spec, want := range map[string]string{
		`{}`:                             `{maxRunners: 5}`,
		`{minRunners: 1, maxRunners: 0}`: `{minRunners: 1, maxRunners: 0}`,
		`{minRunners: 6, maxRunners: 7}`: `{minRunners: 5, maxRunners: 5}`,
		`{maxRunners: 2, schedules: [{minRunners: 9}, {maxRunners: 9}]}`: `{maxRunners: 2, schedules: [{minRunners: 5}, {maxRunners: 5}]}`,
	} {
		s := read(spec)
		kubetest.Equal(t, read(want), scaling.Capped(s, new(int32(5))))
		kubetest.Equal(t, read(spec), scaling.Capped(s, nil))
	}
}
