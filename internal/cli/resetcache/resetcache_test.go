package resetcache

import (
	"strings"
	"testing"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	fixture "github.com/provider-gha/provider-gha/internal/cli/inventory/inventorytest"
)

func TestOnlyOneSetWithACacheIsChosen(t *testing.T) {
	snapshot := fixture.Objects{
		inventory.Claims:     {fixture.Claim("linux", `labels: [shared]`), fixture.Claim("plain", ``), fixture.Claim("twice", ``)},
		inventory.Composites: {`{kind: RunnerScaleSet, metadata: {name: twice, namespace: team-a}}`},
		inventory.RunnerSets: {fixture.RunnerSet("linux", `cache: {}`), fixture.RunnerSet("plain", `idle: 1`)},
	}.Snapshot(t)
	for _, name := range []string{"linux", "team-a/linux"} {
		set, err := choose(snapshot.Sets(), name, "here")
		if err != nil || set.Name != "linux" || set.Written != inventory.Claims {
			t.Errorf("%s: got %+v and %v", name, set, err)
		}
	}
	for name, want := range map[string]string{"shared": "no set named", "plain": "has no cache", "twice": "share that name"} {
		if _, err := choose(snapshot.Sets(), name, "here"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
