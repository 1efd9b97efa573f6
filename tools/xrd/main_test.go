package main

import (
	"os"
	"testing"

	xpv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

func read[T any](t *testing.T, path string) (object T) {
	t.Helper()
	data, err := os.ReadFile("../../package/" + path)
	if err == nil {
		err = yaml.Unmarshal(data, &object)
	}
	if err != nil {
		t.Fatal(err)
	}
	return object
}

// Package api repeats these fields to give them their own descriptions. A value that only the
// ScaleSet refuses would leave its claim accepted and stuck.
func TestRepeatedFieldsHaveTheScaleSetsRules(t *testing.T) {
	crd := read[extv1.CustomResourceDefinition](t, "provider/crds/gha.m.crossplane.io_scalesets.yaml")
	forProvider := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties["forProvider"]
	for kind, v := range variants {
		xrd := read[xpv1.CompositeResourceDefinition](t, "configuration/"+v.dir+"/definition.yaml")
		var schema extv1.JSONSchemaProps
		if err := yaml.Unmarshal(xrd.Spec.Versions[0].Schema.OpenAPIV3Schema.Raw, &schema); err != nil {
			t.Fatal(err)
		}
		for _, field := range []string{"name", "url", "labels", "runnerGroup", "maxIdleAge", "startupTimeout", "drainTimeout", "disruptionProtection"} {
			want, got := forProvider.Properties[field], schema.Properties["spec"].Properties[field]
			if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(extv1.JSONSchemaProps{}, "Description")); diff != "" || got.Type == "" {
				t.Errorf("%s is missing or differs: -ScaleSet, +%s:\n%s", field, kind, diff)
			}
		}
	}
}
