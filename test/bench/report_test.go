package main

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTargetsAreJudgedOnMedians(t *testing.T) {
	relative, absolute, plain := measure{"relative", "s", timesFloor(1.5)}, measure{"absolute", "", atMost(10)}, measure{"plain", "ms", nil}
	cases := map[string]struct {
		runs []sample
		want []string
	}{
		"OneSlowRunIsOutvoted": {
			runs: []sample{relative.against(2, 9), relative.against(2, 3), relative.against(1, 2)},
			want: []string{"s", "relative", "2 s", "3 s (1.50 ×)", "1.5 × floor", met},
		},
		"OneFastRunIsOutvoted": {
			runs: []sample{relative.against(2, 1), relative.against(2, 3.1), relative.against(9, 4)},
			want: []string{"s", "relative", "2 s", "3.1 s (1.55 ×)", "1.5 × floor", missed},
		},
		"AtTheLimit":     {runs: []sample{absolute.against(4, 10)}, want: []string{"s", "absolute", "4", "10", "10", met}},
		"EvenRuns":       {runs: []sample{absolute.is(10), absolute.is(11)}, want: []string{"s", "absolute", "", "10.5", "10", missed}},
		"WithoutATarget": {runs: []sample{plain.is(1234.5)}, want: []string{"s", "plain", "", "1235 ms", "", ""}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			var r report
			for _, run := range c.runs {
				r.add(scenario{name: "s"}, []sample{run})
			}
			if diff := cmp.Diff(c.want, r.Rows[0].cells()); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
			if err := r.missed(); (err != nil) != (c.want[5] == missed) {
				t.Errorf("the result is %q, but the error is %v", c.want[5], err)
			}
		})
	}
}

func TestARaisedBudgetIsDeclared(t *testing.T) {
	var r report
	for range 2 {
		r.add(scenario{name: "huge", budget: 9000}, []sample{measure{Name: "m"}.is(1)})
	}
	if table := r.table(); strings.Count(table, "In huge the registration budget is raised to 9000") != 1 {
		t.Errorf("the table does not say so once:\n%s", table)
	}
}

func TestAnUnknownScenarioIsRefused(t *testing.T) {
	if _, err := choose([]string{"burst", "brust"}); err == nil || !strings.Contains(err.Error(), `"brust": choose from single, warm, busy, burst`) {
		t.Errorf("got %v", err)
	}
}

func TestTheDocsDescribeEveryScenario(t *testing.T) {
	page, err := os.ReadFile("../../docs/performance.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range scenarios {
		if !strings.Contains(string(page), "| `"+s.name+"` |") {
			t.Errorf("docs/performance.md has no row for %s", s.name)
		}
	}
}

func TestPercentilesGoByTheNearestRank(t *testing.T) {
	values := []float64{4, 1, 3, 2}
	got := []float64{percentile(values, 25), percentile(values, 26), percentile(values, 99)}
	if diff := cmp.Diff([]float64{1, 2, 4}, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
