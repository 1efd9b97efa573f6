package volumes

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/metrics"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

// A rig is a Keeper with a cluster in memory, a clock that the test moves, and a GitHub that trusts every run.
type rig struct {
	t        *testing.T
	kube     *kubetest.Cluster
	clock    *clocktesting.FakeClock
	settings Settings
	keeper   *Keeper
	work     []func(context.Context)
	report   Report

	pods map[string]*corev1.Pod
	// jobs are the runners' jobs, whose run ids count from 1.
	jobs      []github.RunJob
	githubErr error
}

var zone = &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
	MatchExpressions: []corev1.NodeSelectorRequirement{{Key: corev1.LabelTopologyZone, Operator: "In", Values: []string{"a"}}},
}}}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, kube: kubetest.NewCluster(), clock: clocktesting.NewFakeClock(time.Unix(1e9, 0)), pods: map[string]*corev1.Pod{}}
	r.settings.Spec = &v1alpha1.RunnerSetCache{Size: resource.MustParse("1500M"), TrustedRepositories: []string{repository}}
	r.restart()
	return r
}

// restart replaces the Keeper with one that knows only what the cluster holds.
func (r *rig) restart() {
	r.work = nil
	r.keeper = New(Options{
		Kube: r.kube.Provider, Live: live{r.kube}, RunnerSet: client.ObjectKey{Namespace: "team", Name: "set"}, ScaleSet: "uid",
		Timing: fleet.Timing{Grace: 10 * time.Second, Resync: 20 * time.Second}, Clock: r.clock,
		Log: logging.NewNopLogger(), Counters: &metrics.Cache{},
		Background: func(work func(context.Context)) { r.work = append(r.work, work) },
	}, r.report.Status)
	for _, pod := range r.pods {
		r.keeper.SeePod(pod, false)
	}
	r.pass(0)
}

// live lists as the provider, and gets what its cache would hide.
type live struct{ *kubetest.Cluster }

func (l live) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	return l.Provider.List(ctx, list, options...)
}

// pass lets time go by, and wakes the Keeper only when it asks for that.
func (r *rig) pass(d time.Duration) {
	for end := r.clock.Now().Add(d); ; r.clock.SetTime(r.report.Wake) {
		for r.report = r.keeper.Update(r.settings, r); len(r.work) > 0; r.report = r.keeper.Update(r.settings, r) {
			work := r.work[0]
			r.work = r.work[1:]
			work(r.t.Context())
		}
		if r.report.Wake.IsZero() || r.report.Wake.After(end) {
			r.clock.SetTime(end)
			return
		}
	}
}

func (r *rig) Run(_ context.Context, _ string, id int64) (github.Run, error) {
	run := github.Run{ID: id, Event: "push", HeadBranch: "main", HeadSHA: "tip"}
	run.HeadRepository.ID = 1
	return run, r.githubErr
}

func (r *rig) RunJobs(_ context.Context, _ string, id int64) ([]github.RunJob, error) {
	return r.jobs[id-1 : id], nil
}

func (*rig) Repository(context.Context, string) (github.Repository, error) {
	return github.Repository{ID: 1, DefaultBranch: "main"}, nil
}

func (*rig) BranchTip(context.Context, string, string) (string, error)    { return "tip", nil }
func (*rig) FormerTips(context.Context, string, string) ([]string, error) { return nil, nil }
func (*rig) HasTag(context.Context, string, string) (bool, error)         { return false, nil }

func runnerMeta(name string) metav1.ObjectMeta {
	labels := map[string]string{v1alpha1.LabelRunnerSet: "set", v1alpha1.LabelScaleSetUID: "uid"}
	return metav1.ObjectMeta{Namespace: "team", Name: "set-" + name, Labels: labels}
}

func claimOf(name string) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: runnerMeta(name + claimSuffix)}
}

func short(name string) string {
	return strings.TrimSuffix(strings.TrimPrefix(name, "set-"), claimSuffix)
}

// launch makes a pending pod, and returns its volume's source.
func (r *rig) launch(name string) string {
	pod := &corev1.Pod{ObjectMeta: runnerMeta(name)}
	source := r.keeper.Claim(r.t.Context(), pod.ObjectMeta).Source
	pod.Annotations = map[string]string{v1alpha1.AnnotationCacheSource: source}
	r.pods[name] = pod
	r.keeper.SeePod(pod, false)
	return short(source)
}

// bind does as a driver that rounds sizes up, in the cluster's default class.
func (r *rig) bind(name string) {
	kubetest.Must(r.t, r.kube.Create(r.t.Context(), &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       corev1.PersistentVolumeSpec{NodeAffinity: &corev1.VolumeNodeAffinity{Required: zone}},
	}))
	kubetest.Edit(r.t, r.kube, claimOf(name), func(c *corev1.PersistentVolumeClaim) {
		c.Spec.VolumeName, c.Spec.StorageClassName = name, new("default")
	})
	kubetest.EditStatus(r.t, r.kube, claimOf(name), func(c *corev1.PersistentVolumeClaim) {
		c.Status.Phase, c.Status.Capacity = corev1.ClaimBound, corev1.ResourceList{"storage": resource.MustParse("2Gi")}
	})
	r.pods[name].Spec.NodeName = "node"
	r.keeper.SeePod(r.pods[name], false)
}

func (r *rig) setState(name string, phase corev1.PodPhase, state corev1.ContainerState) {
	pod := r.pods[name]
	pod.Status = corev1.PodStatus{Phase: phase, ContainerStatuses: []corev1.ContainerStatus{{Name: podspec.RunnerContainer, State: state}}}
	r.keeper.SeePod(pod, false)
}

// start makes a running pod, and returns its volume's source.
func (r *rig) start(name string) string {
	source := r.launch(name)
	if source != v1alpha1.CacheSourceNone {
		r.bind(name)
	}
	r.setState(name, corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
	return source
}

// succeed ends a job that took this long, and leaves its pod.
func (r *rig) succeed(name string, took time.Duration) {
	now := r.clock.Now()
	r.jobs = append(r.jobs, github.RunJob{Runner: "set-" + name, Conclusion: "success", StartedAt: now.Add(-took), CompletedAt: now})
	r.keeper.Hear([]v1alpha1.JobEvent{{Runner: "set-" + name, Repository: "Acme/App", RunID: int64(len(r.jobs))}})
	r.setState(name, corev1.PodSucceeded, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}})
}

func (r *rig) remove(name string) {
	r.keeper.SeePod(r.pods[name], true)
	delete(r.pods, name)
	r.pass(5 * time.Second)
}

func (r *rig) finish(name string, took time.Duration) {
	r.succeed(name, took)
	r.remove(name)
}

func (r *rig) publish(names ...string) {
	for _, name := range names {
		r.start(name)
		r.finish(name, time.Minute)
	}
}

// wantClaims takes the names of the runners that made them. A generation has a star.
func (r *rig) wantClaims(want ...string) {
	r.t.Helper()
	var list corev1.PersistentVolumeClaimList
	kubetest.Must(r.t, r.kube.List(r.t.Context(), &list))
	var got []string
	for _, c := range list.Items {
		got = append(got, short(c.Name)+map[bool]string{true: "*"}[claim{&c}.published()])
	}
	slices.Sort(got)
	kubetest.Equal(r.t, want, got)
}

func (r *rig) wantCondition(reason xpv2.ConditionReason, saying string) {
	r.t.Helper()
	r.pass(0)
	if c := r.report.Condition; c.Reason != reason || !strings.Contains(c.Message, saying) {
		r.t.Errorf("got %+v, want %s saying %q", c, reason, saying)
	}
}

func (r *rig) wantDiscard(name string, reason v1alpha1.DiscardReason) {
	r.t.Helper()
	if d := r.report.Status.LastDiscard; d == nil || short(d.Runner) != name || d.Reason != reason {
		r.t.Errorf("the last discard is %+v, want %s of %s", d, reason, name)
	}
}

func (r *rig) wantUnusable(want ...string) {
	r.t.Helper()
	r.pass(0)
	kubetest.Equal(r.t, want, sets.List(r.report.Runners.Unusable))
}

func TestAVolumeIsPublishedOnlyOnceItsPodHasGone(t *testing.T) {
	r := newRig(t)
	r.wantCondition(v1alpha1.ReasonCacheEmpty, "default branch")
	kubetest.Equal(t, "empty", r.start("a"))
	r.start("idle")
	r.succeed("a", time.Minute)
	r.pass(time.Hour)
	r.wantClaims("a", "idle")

	r.remove("a")
	r.wantClaims("a*", "idle")
	r.wantCondition(xpv2.ReasonAvailable, "")
	kubetest.Equal(t, []string{"set-idle"}, sets.List(r.report.Runners.Outdated))

	want := podspec.CacheVolume{Source: "set-a-cache", ClaimName: "set-b-cache", Nodes: zone}
	kubetest.Equal(t, want, r.keeper.Claim(t.Context(), runnerMeta("b")))
	kubetest.Equal(t, want, r.keeper.Claim(t.Context(), runnerMeta("b")))
	clone := kubetest.Read(t, r.kube, claimOf("b")).Spec
	kubetest.Equal(t, []string{"set-a-cache", "default", "2Gi"},
		[]string{clone.DataSource.Name, *clone.StorageClassName, clone.Resources.Requests.Storage().String()})
}

func TestDoubtDiscards(t *testing.T) {
	hear := func(job v1alpha1.JobEvent) func(*rig) {
		job.Runner, job.RunID = "set-a", max(job.RunID, 1)
		return func(r *rig) { r.keeper.Hear([]v1alpha1.JobEvent{job}) }
	}
	nothing := func(*rig) {}
	for name, tc := range map[string]struct {
		before, after func(*rig)
		want          v1alpha1.DiscardReason
	}{
		"OtherRepository": {hear(v1alpha1.JobEvent{Repository: "acme/other"}), nothing, v1alpha1.DiscardUntrustedRepository},
		"PullRequest": {
			hear(v1alpha1.JobEvent{Repository: repository, WorkflowRef: "ci.yaml@refs/pull/1/merge"}), nothing, v1alpha1.DiscardUntrustedEvent,
		},
		"Failed":  {nothing, hear(v1alpha1.JobEvent{Result: "failed"}), v1alpha1.DiscardJobFailed},
		"TwoRuns": {nothing, hear(v1alpha1.JobEvent{RunID: 2}), v1alpha1.DiscardUnverified},
		"Killed": {nothing, func(r *rig) {
			r.setState("a", corev1.PodFailed, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 137}})
		}, v1alpha1.DiscardJobFailed},
		"NeverEnds":  {nothing, func(r *rig) { r.jobs[0].Conclusion = "" }, v1alpha1.DiscardUnverified},
		"GitHubDown": {nothing, func(r *rig) { r.githubErr = errors.New("down") }, v1alpha1.DiscardUnverified},
		"PodOnlyLostItsLabels": {nothing, func(r *rig) {
			kubetest.Must(r.t, r.kube.Create(r.t.Context(), r.pods["a"].DeepCopy()))
		}, v1alpha1.DiscardUnverified},
		"Reset":          {nothing, func(r *rig) { r.settings.Reset = "now" }, v1alpha1.DiscardReset},
		"BrieflyExposed": {func(r *rig) { r.keeper.Expose(); r.pass(time.Minute); r.restart() }, nothing, v1alpha1.DiscardReset},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.start("a")
			tc.before(r)
			r.succeed("a", time.Minute)
			tc.after(r)
			r.remove("a")
			r.pass(verdictWait)
			r.wantClaims()
			r.wantDiscard("a", tc.want)
		})
	}
}

func TestAnOutageOfGitHubOnlyDelaysAGeneration(t *testing.T) {
	r := newRig(t)
	r.githubErr = errors.New("down")
	r.publish("a")
	r.pass(2 * time.Minute)
	r.githubErr = nil
	r.pass(3 * time.Minute)
	r.wantClaims("a*")
}

func TestATokenThatCannotReadRunsIsNamed(t *testing.T) {
	r := newRig(t)
	r.githubErr = &github.Error{Status: http.StatusForbidden}
	r.publish("a")
	r.wantClaims()
	r.wantCondition(v1alpha1.ReasonCredentialsRejected, "read access to Actions and Contents")
	r.githubErr = nil
	r.publish("b")
	r.wantCondition(xpv2.ReasonAvailable, "")
}

func TestAShortJobDoesNotUndoALongOne(t *testing.T) {
	r := newRig(t)
	r.start("build")
	r.start("lint")
	r.finish("lint", time.Second)
	kubetest.Equal(t, "lint", r.start("deploy"))
	r.finish("build", time.Hour)
	r.finish("deploy", time.Minute)
	r.wantDiscard("deploy", v1alpha1.DiscardSuperseded)
	kubetest.Equal(t, "build", r.start("next"))
	r.finish("next", time.Second)
	r.wantClaims("build*", "next*")
	kubetest.Equal(t, []int64{2, 2}, []int64{r.report.Status.Hits, r.report.Status.Misses})
}

func TestGenerationsGoByCountAndAge(t *testing.T) {
	r := newRig(t)
	r.settings.Spec.MaxAge = "2h"
	r.publish("a")
	r.launch("slow")
	r.publish("b", "c", "d")
	r.wantClaims("a*", "c*", "d*", "slow")
	r.remove("slow")
	r.wantClaims("c*", "d*")

	// Later generations do not make the first one's files younger.
	r.pass(time.Hour)
	r.publish("e")
	r.pass(time.Hour + time.Minute)
	r.wantClaims()
	kubetest.Equal(t, "empty", r.start("f"))
}

func TestWhatEmptiesTheCache(t *testing.T) {
	for name, edit := range map[string]func(*Settings){
		"Reset":        func(s *Settings) { s.Reset = "now" },
		"Size":         func(s *Settings) { s.Spec.Size = resource.MustParse("1Gi") },
		"StorageClass": func(s *Settings) { s.Spec.StorageClassName = "other" },
		"Repositories": func(s *Settings) { s.Spec.TrustedRepositories = []string{"acme/other"} },
		"User":         func(s *Settings) { s.User = "1002" },
		"Neighbour":    func(s *Settings) { s.ExposedTo = "other" },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.publish("a")
			r.start("idle")
			edit(&r.settings)
			r.wantUnusable("set-idle")
			if r.launch("b") == "a" {
				t.Error("the next runner got the generation")
			}
			r.remove("b")
			r.wantClaims("idle")
		})
	}
}

func TestARestartKeepsGenerationsAndLeavesNothingElse(t *testing.T) {
	r := newRig(t)
	r.publish("a")
	r.start("busy")
	r.start("unjudged")
	r.succeed("unjudged", time.Hour)
	delete(r.pods, "unjudged")
	r.keeper.Claim(t.Context(), runnerMeta("podless"))
	restored, foreign := claimOf("restored"), claimOf("foreign")
	foreign.OwnerReferences = []metav1.OwnerReference{{Name: "another"}}
	for _, c := range []*corev1.PersistentVolumeClaim{restored, foreign} {
		c.Labels[v1alpha1.LabelScaleSetUID], c.Labels[v1alpha1.LabelCache] = "earlier", v1alpha1.CachePublished
		kubetest.Must(t, r.kube.Create(t.Context(), c))
	}

	r.restart()
	r.wantClaims("a*", "busy", "foreign*")
	r.finish("busy", time.Minute)
	kubetest.Equal(t, "busy", r.start("next"))
}

func TestVolumesOfRunnersWithoutAJobGo(t *testing.T) {
	r := newRig(t)
	r.keeper.Claim(t.Context(), runnerMeta("podless"))
	r.start("surplus")
	r.remove("surplus")
	r.pass(3 * time.Minute)
	r.wantClaims()
	kubetest.Equal(t, 0, len(r.keeper.state.runners))
}

func TestARemovedCacheIsCleanedUpAndThenCostsNothing(t *testing.T) {
	r := newRig(t)
	r.publish("a")
	r.settings.Spec = nil
	r.restart()
	r.pass(time.Minute)
	r.wantClaims()
	kubetest.Equal(t, Report{}, r.keeper.Update(r.settings, r))
	kubetest.Equal(t, podspec.CacheVolume{}, r.keeper.Claim(t.Context(), runnerMeta("b")))
	kubetest.Equal(t, 0, len(r.work))
}

func TestALateVolumeIsGivenUp(t *testing.T) {
	r := newRig(t)
	r.publish("a", "b")
	r.launch("first")
	r.launch("second")
	r.pass(59 * time.Second)
	r.wantUnusable()
	r.pass(time.Second)
	r.wantUnusable("set-first", "set-second")
	r.wantCondition(v1alpha1.ReasonVolumeTimeout, "within 1m0s")
	kubetest.Equal(t, "none", r.start("successor"))
	r.remove("first")
	r.remove("second")

	// One runner tries at a time, and the third failure is put down to the generation.
	for _, probe := range []string{"c", "d"} {
		r.pass(5 * time.Minute)
		kubetest.Equal(t, []string{"b", "none"}, []string{r.launch(probe), r.start(probe + "-beside")})
		r.pass(time.Minute)
		r.remove(probe)
	}
	r.wantClaims("a*")
	r.pass(10 * time.Minute)
	kubetest.Equal(t, []string{"a", "a"}, []string{r.start("e"), r.start("f")})
	r.wantCondition(xpv2.ReasonAvailable, "")
}

func TestAGateOrAnImageIsNotTheVolumesFault(t *testing.T) {
	r := newRig(t)
	gated := &corev1.Pod{ObjectMeta: runnerMeta("gated"), Spec: corev1.PodSpec{SchedulingGates: []corev1.PodSchedulingGate{{}}}}
	gated.Annotations = map[string]string{v1alpha1.AnnotationCacheSource: r.keeper.Claim(t.Context(), gated.ObjectMeta).Source}
	r.keeper.SeePod(gated, false)
	for _, name := range []string{"pulling", "mounting"} {
		r.launch(name)
		r.bind(name)
	}
	r.setState("pulling", corev1.PodPending, corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"}})
	r.pass(4 * time.Minute)
	r.wantUnusable()
	r.pass(time.Minute)
	r.wantUnusable("set-mounting")
}

func TestAVolumeIsGivenUpBeforeItsPodIs(t *testing.T) {
	r := newRig(t)
	r.settings.StartupTimeout = 40 * time.Second
	r.publish("a")
	r.launch("b")
	r.pass(30 * time.Second)
	r.wantUnusable("set-b")
	kubetest.Equal(t, "none", r.start("successor"))
}

func TestRunnersAreForgottenWhileClaimsCannotBeListed(t *testing.T) {
	r := newRig(t)
	r.kube.Refuse["list PersistentVolumeClaim"] = kubetest.Forbidden("list", "persistentvolumeclaims")
	r.pass(time.Minute)
	r.start("a")
	r.start("b")
	r.remove("a")
	r.pass(2 * time.Minute)
	kubetest.Equal(t, 1, len(r.keeper.state.runners))
}

func TestAFullCacheIsEmptied(t *testing.T) {
	r := newRig(t)
	r.publish("parent", "a")
	r.launch("b")
	r.pods["b"].Status.InitContainerStatuses = []corev1.ContainerStatus{{
		Name: "gha-cache", State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 28}},
	}}
	r.keeper.SeePod(r.pods["b"], false)
	kubetest.Equal(t, "empty", r.start("c"))
	r.wantCondition(v1alpha1.ReasonCacheFull, "raise cache.size")
	r.remove("b")
	r.wantClaims("c")
}

func TestARunnerStartsWithoutAVolumeThatCannotBeHad(t *testing.T) {
	refuse := func(verb string) func(*rig) {
		return func(r *rig) {
			r.kube.Refuse[verb+" PersistentVolumeClaim"] = kubetest.Forbidden(verb, "persistentvolumeclaims")
		}
	}
	for reason, cause := range map[xpv2.ConditionReason]func(*rig){
		v1alpha1.ReasonVolumeRefused:       refuse("create"),
		v1alpha1.ReasonMissingRights:       refuse("list"),
		v1alpha1.ReasonNoTrustedRepository: func(r *rig) { r.settings.Spec.TrustedRepositories = nil },
		v1alpha1.ReasonNotAllowed:          func(r *rig) { r.settings.ExposedTo = "other" },
	} {
		t.Run(string(reason), func(t *testing.T) {
			r := newRig(t)
			cause(r)
			r.pass(time.Minute)
			kubetest.Equal(t, "none", r.start("a"))
			r.wantCondition(reason, "cache")
			r.wantUnusable()
			kubetest.Equal(t, 0, r.report.Runners.Outdated.Len())

			clear(r.kube.Refuse)
			r.settings.ExposedTo, r.settings.Spec.TrustedRepositories = "", []string{repository}
			r.pass(time.Minute)
			kubetest.Equal(t, "empty", r.start("b"))
			r.wantCondition(v1alpha1.ReasonCacheEmpty, "")
			kubetest.Equal(t, []string{"set-a"}, sets.List(r.report.Runners.Outdated))
		})
	}
}
