package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
)

func TestTreeFollowsClaimsAndControllers(t *testing.T) {
	parsed, err := cluster.Parse(`
{kind: Claim, metadata: {namespace: a, name: linux, uid: claim}}
---
{kind: Composite, metadata: {name: linux-1, uid: xr}, spec: {claimRef: {kind: Claim, namespace: a, name: linux}}}
---
{kind: Composite, metadata: {name: linux-2, uid: other}, spec: {claimRef: {kind: Claim, namespace: b, name: linux}}}
---
{kind: Secret, metadata: {namespace: a, name: details, uid: secret, ownerReferences: [{uid: claim}]}}
---
{kind: Pod, metadata: {namespace: a, name: runner, uid: pod, ownerReferences: [{uid: claim}, {uid: xr, controller: true}]}}`)
	if err != nil {
		t.Fatal(err)
	}
	var objects []unstructured.Unstructured
	for _, o := range parsed {
		objects = append(objects, *o)
	}
	want := []string{
		"Claim a/linux",
		"├─ Composite linux-1",
		"│  └─ Pod a/runner",
		"└─ Secret a/details",
	}
	if diff := cmp.Diff(want, tree(parsed[0], objects)); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

func TestEachChangeIsToldOnce(t *testing.T) {
	sets := []githubsim.ScaleSet{{Name: "linux"}}
	pods := []corev1.Pod{{ObjectMeta: metav1.ObjectMeta{Name: "r"}}}
	job := func(state githubsim.JobState) []githubsim.Job {
		return []githubsim.Job{{ID: 1, JobSpec: githubsim.JobSpec{Name: "build", Labels: []string{"linux"}}, State: state, RunnerName: "r"}}
	}
	var n narrator
	got := [][]string{
		n.news(sets, job(githubsim.JobRunning), pods),
		n.news(sets, job(githubsim.JobRunning), pods),
		n.news(nil, job(githubsim.JobFinished), nil),
	}
	want := [][]string{
		{"+ scale set linux on GitHub", "Job 1 (build) is queued with runs-on: linux", "+ runner r", "Job 1 (build) runs on r"},
		nil,
		{"Job 1 (build) is finished", "- runner r", "- scale set linux on GitHub"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

func TestAJobThatCannotFinishIsLost(t *testing.T) {
	for state, want := range map[githubsim.JobState]bool{
		githubsim.JobRunning: false, githubsim.JobFinished: false, githubsim.JobKilled: true, githubsim.JobCancelled: true,
	} {
		if err := lost([]githubsim.Job{{State: githubsim.JobFinished}, {State: state}}); (err != nil) != want {
			t.Errorf("a job that is %s: got error %v", state, err)
		}
	}
}
