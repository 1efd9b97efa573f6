// Package examples_test runs the examples, claims and composites with Crossplane and the provider together.
package examples_test

import (
	"os"
	"testing"

	"github.com/provider-gha/provider-gha/test/harness"
)

var env *harness.Env

func TestMain(m *testing.M) {
	os.Exit(harness.Main(m, &env, harness.Options{Crossplane: true}))
}
