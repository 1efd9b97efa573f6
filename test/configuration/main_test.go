// Package configuration_test runs the XRDs and Compositions on a real Crossplane.
// Except in TestTenants no provider runs, so a ScaleSet's spec and status are what Crossplane and the test wrote.
package configuration_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/test/cluster"
)

var local *cluster.Cluster

func TestMain(m *testing.M) {
	var err error
	local, err = cluster.Start(context.Background(), cluster.Options{CRDs: []string{"package/provider/crds"}, Crossplane: true})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	if err := local.Stop(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// fields is part of a manifest. The tests compare manifests, because a Go type would hide a stray or missing field.
type fields = map[string]any

const (
	claimKind     = "RunnerScaleSetClaim"
	compositeKind = "RunnerScaleSet"
)

// A subject is a claim or composite named linux, in a namespace of its own.
type subject struct {
	*testing.T
	kind      string
	namespace string
}

func forBothKinds(t *testing.T, test func(s subject)) {
	t.Parallel()
	for _, kind := range []string{claimKind, compositeKind} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			ns := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "team-"}}
			must(t, local.Client.Create(t.Context(), ns))
			test(subject{T: t, kind: kind, namespace: ns.Name})
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t *testing.T, text string) fields {
	t.Helper()
	out := fields{}
	must(t, kyaml.Unmarshal([]byte(text), &out))
	return out
}

func (s subject) object(spec fields) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: fields{
		"apiVersion": "platform.gha.crossplane.io/v1alpha1",
		"kind":       s.kind,
		"metadata":   fields{"name": "linux", "namespace": s.namespace},
		"spec":       spec,
	}}
}

func (s subject) apply(spec fields) {
	s.Helper()
	must(s.T, local.Apply(s.Context(), s.object(spec)))
}

func (s subject) current(ctx context.Context) (*unstructured.Unstructured, error) {
	u := s.object(nil)
	return u, local.Client.Get(ctx, client.ObjectKeyFromObject(u), u)
}

func (s subject) scaleSet(ctx context.Context) (*unstructured.Unstructured, error) {
	list := &unstructured.UnstructuredList{}
	list.SetKind("ScaleSetList")
	list.SetAPIVersion("gha.m.crossplane.io/v1alpha1")
	var where client.ListOption = client.InNamespace(s.namespace)
	if s.kind == claimKind {
		list.SetAPIVersion("gha.crossplane.io/v1alpha1")
		where = client.MatchingLabels{"crossplane.io/claim-namespace": s.namespace}
	}
	if err := local.Client.List(ctx, list, where); err != nil {
		return nil, err
	}
	if len(list.Items) != 1 {
		return nil, fmt.Errorf("found %d ScaleSets, want 1", len(list.Items))
	}
	return &list.Items[0], nil
}

func (s subject) eventually(check func(context.Context) error) {
	s.Helper()
	must(s.T, cluster.Poll(s.Context(), 2*time.Minute, check))
}

// expect waits until each field path of an object holds its value.
func (s subject) expect(get func(context.Context) (*unstructured.Unstructured, error), want fields) {
	s.Helper()
	s.eventually(func(ctx context.Context) error {
		u, err := get(ctx)
		if err != nil {
			return err
		}
		got := fields{}
		for path := range want {
			got[path] = valueAt(u, path)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			return errors.New("-want, +got:\n" + diff)
		}
		return nil
	})
}

// valueAt reads a field path, or a condition's status for "condition TYPE". It returns nil for what is absent.
func valueAt(u *unstructured.Unstructured, path string) any {
	paved := fieldpath.Pave(u.Object)
	if kind, ok := strings.CutPrefix(path, "condition "); ok {
		var conditions []metav1.Condition
		_ = paved.GetValueInto("status.conditions", &conditions) // Absent until the first reconcile.
		for _, c := range conditions {
			if c.Type == kind {
				return string(c.Status)
			}
		}
		return nil
	}
	v, _ := paved.GetValue(path) // Absence is a value here.
	return v
}
