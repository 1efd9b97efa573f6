package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile("../../" + path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEveryFlagIsDocumented(t *testing.T) {
	page := read(t, "docs/operating.md")
	for _, f := range newApp().GetCommand("start").Model().Flags {
		if !strings.Contains(page, "`--"+f.Name+"`") {
			t.Errorf("docs/operating.md lacks --%s", f.Name)
		}
	}
}

func TestEveryReasonIsDocumented(t *testing.T) {
	page := read(t, "docs/troubleshooting.md")
	reasons := regexp.MustCompile(`ConditionReason = "(\w+)"`).FindAllStringSubmatch(read(t, "apis/namespaced/v1alpha1/conditions.go"), -1)
	if len(reasons) == 0 {
		t.Fatal("found no reasons")
	}
	for _, reason := range reasons {
		if !strings.Contains(page, "`"+reason[1]+"`") {
			t.Errorf("docs/troubleshooting.md lacks %s", reason[1])
		}
	}
}

func TestBadFlagsAreNamed(t *testing.T) {
	for flag, want := range map[string]string{
		"--poll=0s":                    "--poll must be a duration",
		"--runner-grace=10":            "such as 30s",
		"--max-reconcile-rate=-1":      "--max-reconcile-rate must be a whole number above zero",
		"--poll-jitter-percentage=100": "below 100",
	} {
		if _, err := newApp().Parse([]string{flag}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want an error that says %q, got %v", flag, want, err)
		}
	}
}

func TestAnExplicitResyncIntervalAlsoBindsIdleSets(t *testing.T) {
	unset, explicit := common{}, common{resyncFlag: defaultResync}
	if unset.resync() != explicit.resync() || unset.idleResync() <= unset.resync() || explicit.idleResync() != 0 {
		t.Errorf("idle sets get %s by default, and %s with the flag", unset.idleResync(), explicit.idleResync())
	}
}
