package main

import (
	"runtime/debug"
	"testing"
)

func TestVersionOf(t *testing.T) {
	for name, c := range map[string]struct{ linked, module, want string }{
		"Release":          {linked: "v1.2.3", module: "v0.0.0-20260101000000-0123456789ab", want: "v1.2.3"},
		"InstalledFromGit": {linked: "dev", module: "v0.0.0-20260101000000-0123456789ab", want: "v0.0.0-20260101000000-0123456789ab"},
		"BuiltWithoutGit":  {linked: "dev", module: "(devel)", want: "dev"},
	} {
		got := versionOf(c.linked, &debug.BuildInfo{Main: debug.Module{Version: c.module}})
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
