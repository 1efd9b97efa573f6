// Package integration runs the built provider on a real control plane, with only the rights that
// Crossplane and cluster/ give it. GitHub, the runner and the node are stand-ins.
package integration

import (
	"os"
	"testing"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/harness"
)

// env is shared by all tests but those that stop the provider or the API server.
var env *harness.Env

// shortWaits brings the provider's long deadlines within a test's reach.
var shortWaits = []string{"--runner-grace=3s", "--resync-interval=2s", "--poll=5s", "--github-timeout=5s", "--github-cleanup-timeout=15s"}

func TestMain(m *testing.M) {
	os.Exit(harness.Main(m, &env, harness.Options{Volumes: true, Provider: cluster.ProviderOptions{Debug: true, Args: shortWaits}}))
}
