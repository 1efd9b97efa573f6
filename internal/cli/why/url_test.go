package why

import (
	"fmt"
	"testing"
)

func TestParseRunURL(t *testing.T) {
	const run = "https://github.com/acme/app/actions/runs/7"
	for raw, want := range map[string]string{
		run:                           "https://github.com/acme/app 7 0 0",
		run + "/":                     "https://github.com/acme/app 7 0 0",
		run + "/attempts/2":           "https://github.com/acme/app 7 2 0",
		run + "/attempts/2?pr=5":      "https://github.com/acme/app 7 2 0",
		run + "/job/9?pr=5#step:3:14": "https://github.com/acme/app 7 0 9",
		run + "/jobs/9":               "https://github.com/acme/app 7 0 0",
		run + "/workflow":             "https://github.com/acme/app 7 0 0",
		run + "#summary-1":            "https://github.com/acme/app 7 0 0",
		" <" + run + ">\n":            "https://github.com/acme/app 7 0 0",
		"www.GitHub.com/Acme/App.js/actions/runs/7":         "https://github.com/acme/app.js 7 0 0",
		"https://ghes.example:8443/acme/app/actions/runs/7": "https://ghes.example:8443/acme/app 7 0 0",

		"https://github.com/acme/app/pull/5/checks":             "",
		"https://github.com/acme/app/actions/workflows/ci.yaml": "",
		"https://github.com/acme/app/actions/runs/0":            "",
		"https://github.com/acme/../actions/runs/7":             "",
		"https://github.com/acme/a%2Fb/actions/runs/7":          "",
		"https://github.com/orgs/acme/actions/runs/7":           "",
		"https://github.com@evil.example/a/b/actions/runs/7":    "",
		"ftp://github.com/acme/app/actions/runs/7":              "",
		run + "9999999999999999999":                             "",
	} {
		var got string
		ref, err := parseRunURL(raw)
		if err == nil {
			got = fmt.Sprint(ref.repository, ref.id, ref.attempt, ref.job)
		}
		if got != want || !looksLikeURL(raw) {
			t.Errorf("%q: got %q, %v; want %q", raw, got, err, want)
		}
	}
}
