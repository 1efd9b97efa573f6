package configuration_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/test/cluster"
)

// The example must stand alone, so it has a copy.
func TestThePlatformExampleHasTheShippedRoles(t *testing.T) {
	shipped, err := cluster.Read(tenantRoles)
	must(t, err)
	copied, err := cluster.Read("examples/platform/platform/roles.yaml")
	must(t, err)
	if diff := cmp.Diff(shipped, copied); diff != "" {
		t.Errorf("-%s, +the example:\n%s", tenantRoles, diff)
	}
}

// This checks what the example's comments say of Pod Security.
func TestTheLevelThatTheBuildKitClassNeeds(t *testing.T) {
	t.Parallel()
	objects, err := cluster.Read("examples/runnerclass/buildkit.yaml")
	must(t, err)
	asWritten, err := json.Marshal(valueAt(objects[0], "spec.template"))
	must(t, err)
	confined := strings.ReplaceAll(string(asWritten), `"Unconfined"`, `"Localhost", "localhostProfile": "buildkit"`)

	const namespace = "buildkit"
	must(t, local.Client.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: namespace, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "baseline"},
	}}))
	admit := func(ctx context.Context, template string) error {
		var pod corev1.Pod
		must(t, json.Unmarshal([]byte(template), &pod))
		pod.Namespace, pod.Name, pod.Spec.Containers[0].Image = namespace, "runner", "runner"
		return local.Client.Create(ctx, &pod, client.DryRunAll)
	}
	subject{T: t}.eventually(func(ctx context.Context) error {
		err := admit(ctx, string(asWritten))
		if err == nil || !strings.Contains(err.Error(), `violates PodSecurity "baseline`) {
			return fmt.Errorf("baseline does not refuse the class as it is written: %w", err)
		}
		return nil
	})
	must(t, admit(t.Context(), confined))
}
