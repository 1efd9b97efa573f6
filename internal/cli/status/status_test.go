package status

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	fixture "github.com/provider-gha/provider-gha/internal/cli/inventory/inventorytest"
)

func cluster(t *testing.T, counts string, claims ...string) inventory.Snapshot {
	return fixture.Objects{
		inventory.Claims:     append(claims, fixture.Claim("linux", `reason: Available`)),
		inventory.RunnerSets: {fixture.RunnerSet("linux", counts)},
	}.Snapshot(t)
}

func show(t *testing.T, p *printer, s inventory.Snapshot, stale error) {
	t.Helper()
	if err := p.show(s, stale); err != nil {
		t.Fatal(err)
	}
}

func TestATablePrintsWhatChanges(t *testing.T) {
	var out, notes strings.Builder
	p := &printer{out: &out, notes: &notes, table: newTable(&out, true, false)}
	refused := fixture.Claim("gpu", `reason: NotAllowed, message: "no\e[2J\tclass\n`+strings.Repeat("x", 100)+`"`)

	show(t, p, cluster(t, `maxRunners: 3, idle: 1`, refused), nil)
	show(t, p, cluster(t, `maxRunners: 3, idle: 1, outdated: 1`, refused), errors.New("refused"))
	show(t, p, cluster(t, `maxRunners: 3, queued: 1, busy: 2`, refused), errors.New("refused"))
	show(t, p, cluster(t, `maxRunners: 3, queued: 1, busy: 2`), nil)

	want := `NAMESPACE   NAME    CLASS   READY   QUEUED   BUSY   IDLE   MAX   STATUS
team-a      gpu     -       False   -        -      -      -     NotAllowed: no�[2J class ` + strings.Repeat("x", 75) + `...
team-a      linux   -       True    0        0      1      3     Available
team-a      linux   -       True    1+       2      0      3     Available
team-a      gpu     -       False   -        -      -      -     Deleted
`
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
	if notes.String() != "The output may be out of date: refused\nWatching again.\n" {
		t.Errorf("the notes are %q", notes.String())
	}
}

func TestJSONHasTheSetThatWasAskedForAndWhatWasNotSeen(t *testing.T) {
	var out strings.Builder
	p := &printer{out: &out, json: true, only: "linux"}
	s := cluster(t, `maxRunners: 3, busy: 2`, fixture.Claim("other", ``))
	s[inventory.ClusterScaleSets] = fixture.Forbidden
	show(t, p, s, nil)
	show(t, p, s, nil)

	want := `{ "sets": [ { "namespace": "team-a", "name": "linux", "kind": "RunnerScaleSetClaim", ` +
		`"url": "https://github.com/acme", "labels": [ "linux" ], "ready": true, ` +
		`"counts": { "queued": 0, "busy": 2, "idle": 0, "starting": 0 }, "maxRunners": 3 } ], ` +
		`"unseen": [ "cluster-scoped ScaleSets: you may not list them" ] }`
	if diff := cmp.Diff(want, strings.Join(strings.Fields(out.String()), " ")); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}
