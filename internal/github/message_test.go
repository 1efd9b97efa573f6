package github

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

func TestDecodeMessage(t *testing.T) {
	const jobs = "RunnerScaleSetJobMessages"
	envelope := func(messageType, events string) string {
		return fmt.Sprintf(`{"messageId":7,"statistics":{"totalAssignedJobs":3,"totalIdleRunners":-1},`+
			`"messageType":%q,"body":%q}`, messageType, events)
	}
	counts := &v1alpha1.Statistics{ScaleSetID: 1, AssignedJobs: 3}
	cases := map[string]struct {
		body string
		want *Message
	}{
		"EachEvent": {
			envelope(jobs, `[{"messageType":"JobAvailable","runnerRequestId":5}, {"messageType":"JobAssigned","jobId":"c"},
				{"messageType":"JobStarted","jobId":"a","runnerName":"r"},
				{"messageType":"JobCompleted","jobId":"b","result":"failed","finishTime":"1970-01-01T00:00:09Z"}]`),
			&Message{
				ID: 7, Statistics: counts, Offered: []int64{5},
				Assigned:  []Job{{ID: "c"}},
				Started:   []Job{{ID: "a", Runner: "r"}},
				Completed: []Job{{ID: "b", Result: "failed", Finished: time.Unix(9, 0)}},
			},
		},
		"BrokenEventIsSkipped": {
			envelope(jobs, `[{"messageType":"JobStarted","runnerId":"x"}, {"messageType":"JobStarted","jobId":"a"}]`),
			&Message{ID: 7, Statistics: counts, Started: []Job{{ID: "a"}}},
		},
		"NoEvents":     {envelope(jobs, ""), &Message{ID: 7, Statistics: counts}},
		"BrokenEvents": {envelope(jobs, "["), &Message{ID: 7, Statistics: counts}},
		"UnknownType":  {envelope("Other", `[{"messageType":"JobStarted"}]`), &Message{ID: 7, Statistics: counts}},
		"BodyIsNoText": {`{"messageId":7,"body":[]}`, &Message{ID: 7}},
		"NoID":         {`{}`, nil},
		"NoJSON":       {`<html>`, nil},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got, ok := decodeMessage(1, []byte(tc.body))
			if diff := cmp.Diff(tc.want, got); diff != "" || ok != (tc.want != nil) {
				t.Errorf("ok is %t, -want +got:\n%s", ok, diff)
			}
		})
	}
}
