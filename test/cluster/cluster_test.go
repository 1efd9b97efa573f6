package cluster_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/test/cluster"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func configMap(name string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: cluster.SystemNamespace, Name: name}}
}

func TestCluster(t *testing.T) {
	c, err := cluster.Start(t.Context(), cluster.Options{
		CRDs:     []string{"test/cluster/testdata"},
		Audit:    true,
		Progress: func(step string) { t.Log(time.Now().Format(time.TimeOnly), step) },
	})
	must(t, err)
	t.Cleanup(func() { _ = c.Stop() }) // For early exits; the last step checks Stop.

	t.Run("CollectsWhatACustomResourceOwned", func(t *testing.T) { testGarbageCollection(t, c) })
	t.Run("LimitsAndAuditsAUser", func(t *testing.T) { testUser(t, c) })
	t.Run("KeepsDataAcrossARestart", func(t *testing.T) {
		must(t, c.Client.Create(t.Context(), configMap("kept")))
		c.StopAPIServer()
		if err := c.Client.Create(t.Context(), configMap("lost")); err == nil {
			t.Error("a stopped API server accepted a write")
		}
		must(t, c.StartAPIServer(t.Context()))
		must(t, c.Client.Delete(t.Context(), configMap("kept")))
	})
	t.Run("StopEndsProcessesAndReportsRaces", func(t *testing.T) { testStop(t, c) })
}

func testGarbageCollection(t *testing.T, c *cluster.Cluster) {
	ctx := t.Context()
	objects, err := cluster.Parse(`{apiVersion: example.org/v1, kind: Widget, metadata: {name: owner, namespace: crossplane-system}}`)
	must(t, err)
	must(t, c.Apply(ctx, objects...))
	owner, child := objects[0], configMap("child")
	must(t, c.Client.Get(ctx, client.ObjectKeyFromObject(owner), owner))
	child.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(owner, owner.GroupVersionKind())}
	must(t, c.Client.Create(ctx, child))
	must(t, c.Client.Delete(ctx, owner, client.PropagationPolicy(metav1.DeletePropagationForeground)))
	must(t, cluster.Poll(ctx, time.Minute, func(ctx context.Context) error {
		for _, o := range []client.Object{child, owner} {
			if err := c.Client.Get(ctx, client.ObjectKeyFromObject(o), o); !apierrors.IsNotFound(err) {
				return errors.Join(err, fmt.Errorf("%s is still there", o.GetName()))
			}
		}
		return nil
	}))
}

func testUser(t *testing.T, c *cluster.Cluster) {
	ctx := t.Context()
	user, err := c.ClientWith(ctx, cluster.SystemNamespace, rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"configmaps"}, Verbs: []string{"create", "get"}})
	must(t, err)
	audit, err := c.Audit()
	must(t, err)
	cm := configMap("mine")
	must(t, user.Create(ctx, cm))
	must(t, user.Get(ctx, client.ObjectKeyFromObject(cm), cm))
	if err := user.Delete(ctx, cm); !apierrors.IsForbidden(err) {
		t.Errorf("Delete without the right: want Forbidden, got %v", err)
	}
	want := cluster.Writes{
		{Verb: "create", Resource: "configmaps", Namespace: cm.Namespace, Name: cm.Name, Code: http.StatusCreated},
		{Verb: "delete", Resource: "configmaps", Namespace: cm.Namespace, Name: cm.Name, Code: http.StatusForbidden},
	}
	must(t, cluster.Poll(ctx, time.Minute, func(context.Context) error {
		writes, err := audit.Writes()
		got := writes.Where(func(w cluster.Write) bool { return strings.HasPrefix(w.User, "user-") })
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(cluster.Write{}, "Time", "User")); diff != "" {
			return errors.Join(err, fmt.Errorf("writes: -want, +got:\n%s", diff))
		}
		return err
	}))
}

func testStop(t *testing.T, c *cluster.Cluster) {
	t.Setenv(cluster.EnvKeep, "")
	p, err := c.Run(cluster.Command{Name: "racy", Path: "sh", Args: []string{"-c", "echo 'WARNING: DATA RACE'; exec sleep 600"}})
	must(t, err)
	must(t, p.Await(t.Context(), func(context.Context) error {
		if log, err := p.Log(); log == "" {
			return errors.Join(err, errors.New("no output"))
		}
		return nil
	}))
	if err := c.Stop(); err == nil || !strings.Contains(err.Error(), "data race in racy.log") {
		t.Errorf("Stop: want the race, got %v", err)
	}
	if diff := cmp.Diff(137, p.ExitCode()); diff != "" {
		t.Errorf("exit code: -want, +got:\n%s", diff)
	}
	if _, err := os.Stat(c.Dir); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("Stop left %s: %v", c.Dir, err)
	}
}
