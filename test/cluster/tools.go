package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// EnvProviderBinary names a provider binary to use instead of building one.
const EnvProviderBinary = "PROVIDER_GHA_BINARY"

// Path resolves a path against the root of the checkout, which must hold the
// working directory. It leaves an absolute path alone.
func Path(path string) (string, error) {
	if filepath.IsAbs(path) {
		return path, nil
	}
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "tools", "get")); err == nil {
			return filepath.Join(dir, path), nil
		}
	}
	return "", errors.New("cannot find tools/get: run this from inside the provider-gha checkout")
}

// Tool returns the path that tools/get prints for name. A first use can take
// minutes; its progress goes to standard error.
func Tool(ctx context.Context, name string) (string, error) {
	get, err := Path("tools/get")
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, get, name)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("tools/get %s: %w", name, err)
	}
	return strings.TrimSpace(string(out)), nil
}

// ProviderBinary builds cmd/provider, once for each process, and returns its
// path. It has the race detector if the calling program has.
func ProviderBinary() (string, error) { return providerBinary() }

var providerBinary = sync.OnceValues(func() (string, error) {
	if path := os.Getenv(EnvProviderBinary); path != "" {
		return Path(path)
	}
	root, err := Path(".")
	if err != nil {
		return "", err
	}
	// The path is fixed so that go build can skip linking when nothing changed.
	out, race, cgo := filepath.Join(root, "bin", "test", "provider"), "-race=false", "CGO_ENABLED=0"
	if raceEnabled() {
		out, race, cgo = out+"-race", "-race", "CGO_ENABLED=1"
	}
	cmd := exec.Command("go", "build", race, "-buildvcs=false", "-ldflags=-w", "-o", out, "./cmd/provider")
	cmd.Dir, cmd.Env = root, append(os.Environ(), cgo)
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build the provider: %w\n%s", err, bytes.TrimSpace(output))
	}
	return out, nil
})

func raceEnabled() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
