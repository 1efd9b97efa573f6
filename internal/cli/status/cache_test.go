package status

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestOnlySetsWithACacheGetASecondTable(t *testing.T) {
	for status, want := range map[string]string{
		`idle: 1`: "",
		`cache: {}`: `
CACHE   AGE     HITS   MISSES   LAST NOT PUBLISHED
linux   empty   0      0        -
`,
		`cache: {hits: 7, misses: 1, generation: {publishedAt: "2030-01-01T07:00:00Z"},
		  lastDiscard: {reason: JobFailed, message: it failed, time: "2030-01-01T11:48:00Z"}}`: `
CACHE   AGE   HITS   MISSES   LAST NOT PUBLISHED
linux   5h    7      1        JobFailed, 12m ago: it failed
`,
	} {
		var out strings.Builder
		if err := printCaches(&out, cluster(t, status).Sets(), false, time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, out.String()); diff != "" {
			t.Errorf("-want, +got:\n%s", diff)
		}
	}
}

func TestACacheIsNoProblemOfItsSet(t *testing.T) {
	set := cluster(t, `conditions: [{type: Ready, status: "True", reason: Available},
	  {type: CacheReady, status: "False", reason: CredentialsRejected}]`).Sets()[0]
	if !set.Ready || len(set.Problems) > 0 {
		t.Errorf("got %+v", set)
	}
}
