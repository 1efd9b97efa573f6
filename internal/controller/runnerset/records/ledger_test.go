package records_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/records"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
)

const runner = "linux-series0"

var timing = fleet.Timing{Grace: 10 * time.Second, Resync: 20 * time.Second}

// A story is one runner with a job pod, told a second at a time.
type story struct {
	*records.Ledger
	now         time.Time
	own, jobPod *corev1.Pod
	// pod is the one that the steps act on.
	pod      *corev1.Pod
	listener v1alpha1.ListenerStatus
	records  []records.Record
	usage    map[records.Account]records.Requests
}

type step func(*story)

func runningPod(name, container, node string) *corev1.Pod {
	p := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name}}
	p.Spec.NodeName, p.Status.Phase = node, corev1.PodRunning
	p.Spec.Containers = []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{
		"cpu": resource.MustParse("2"), "memory": resource.MustParse("1k"), "nvidia.com/gpu": resource.MustParse("1"),
	}}}}
	p.Status.ContainerStatuses = []corev1.ContainerStatus{
		{Name: container, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}},
	}
	return p
}

func tell(steps ...step) *story {
	s := &story{
		Ledger: records.New("linux", timing, nil), now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC),
		own: runningPod(runner, "runner", "node-1"), jobPod: runningPod(runner+"-workflow", "job", "node-2"),
		usage: map[records.Account]records.Requests{},
	}
	s.pod = s.own
	s.Hear(&s.listener, false, s.now)
	s.see(false)
	return s.then(steps...)
}

func (s *story) then(steps ...step) *story {
	for _, step := range steps {
		s.now = s.now.Add(time.Second)
		step(s)
		report := s.Advance(records.Input{Rerun: true}, s.now)
		s.records = append(s.records, report.Records...)
		for account, r := range report.Usage {
			sum := s.usage[account]
			s.usage[account] = records.Requests{Cores: sum.Cores + r.Cores, Bytes: sum.Bytes + r.Bytes, GPUs: sum.GPUs + r.GPUs}
		}
	}
	return s
}

func (s *story) see(gone bool) {
	if s.pod == s.jobPod {
		s.SeeJobPod(runner, s.pod, gone, s.now)
	} else {
		s.SeePod(s.pod, gone, s.now)
	}
}

func (s *story) results() string {
	var all []string
	for _, r := range s.records {
		text := r.Result
		if r.Lost != nil {
			text = strings.TrimSpace(fmt.Sprint(r.Lost.Cause, " ", strings.TrimPrefix(r.Lost.JobPod, runner+"-")))
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}

func change(f func(*corev1.Pod, metav1.Time)) step {
	return func(s *story) {
		f(s.pod, metav1.NewTime(s.now))
		s.see(false)
	}
}

func heard(e v1alpha1.JobEvent) step {
	return func(s *story) {
		e.Runner, e.Repository, e.RunID = runner, "acme/web", 7
		s.listener.Jobs = []v1alpha1.JobEvent{e}
		s.Hear(&s.listener, false, s.now)
	}
}

func starts(s *story)           { heard(v1alpha1.JobEvent{StartedAt: metav1.NewTime(s.now)})(s) }
func ends(result string) step   { return heard(v1alpha1.JobEvent{Completed: true, Result: result}) }
func repeated(s *story)         { s.Hear(&s.listener, false, s.now) }
func gone(s *story)             { s.see(true) }
func ofRunner(s *story)         { s.pod = s.own }
func wait(d time.Duration) step { return func(s *story) { s.now = s.now.Add(d - time.Second) } }

func ofJobPod(s *story) {
	s.pod = s.jobPod
	s.see(false)
}

// restart is a new process that finds the stored list, the runner's pod unless that is gone, and the Listener.
func restart(podExists bool) step {
	return func(s *story) {
		stored, _ := s.Lost.Jobs(s.now)
		s.Ledger = records.New("linux", timing, stored)
		if podExists {
			s.SeePod(s.own, false, s.now)
		}
		repeated(s)
	}
}

// stops ends the container. The pod's phase follows with exits.
func stops(code int32, reason string) step {
	return change(func(p *corev1.Pod, now metav1.Time) {
		exit := &corev1.ContainerStateTerminated{ExitCode: code, Reason: reason, FinishedAt: now}
		p.Status.ContainerStatuses[0].State = corev1.ContainerState{Terminated: exit}
	})
}

func exits(code int32, reason string) step {
	return func(s *story) {
		s.pod.Status.Phase = corev1.PodFailed
		stops(code, reason)(s)
	}
}

func condition(t corev1.PodConditionType, status corev1.ConditionStatus, reason string) step {
	return change(func(p *corev1.Pod, now metav1.Time) {
		c := corev1.PodCondition{Type: t, Status: status, Reason: reason, LastTransitionTime: now}
		p.Status.Conditions = append(p.Status.Conditions, c)
	})
}

func target(reason string) step {
	return condition(corev1.DisruptionTarget, corev1.ConditionTrue, reason)
}

// kubeletSays is the pod's last status, which tells of a decision from before the container stopped.
func kubeletSays(reason string) step {
	return change(func(p *corev1.Pod, now metav1.Time) {
		p.Status.Phase, p.Status.Reason = corev1.PodFailed, reason
		p.Status.Conditions = []corev1.PodCondition{{
			Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: corev1.PodReasonTerminationByKubelet,
			LastTransitionTime: metav1.NewTime(now.Add(-5 * time.Second)),
		}}
	})
}

var (
	deleted = change(func(p *corev1.Pod, now metav1.Time) {
		p.DeletionTimestamp, p.DeletionGracePeriodSeconds = new(metav1.NewTime(now.Add(30*time.Second))), new(int64(30))
	})
	unreachable = condition(corev1.PodReady, corev1.ConditionFalse, "")
	recovers    = change(func(p *corev1.Pod, _ metav1.Time) { p.Status.Conditions = nil })
	labelled    = change(func(p *corev1.Pod, _ metav1.Time) { p.Labels = map[string]string{v1alpha1.LabelBusy: "true"} })
	sidecarOOM  = change(func(p *corev1.Pod, now metav1.Time) {
		exit := &corev1.ContainerStateTerminated{ExitCode: 137, Reason: "OOMKilled", FinishedAt: now}
		p.Status.InitContainerStatuses = []corev1.ContainerStatus{
			{Name: "dind", LastTerminationState: corev1.ContainerState{Terminated: exit}},
		}
	})
	evictionAPI       = target("EvictionByEvictionAPI")
	succeeds, fails   = ends("succeeded"), ends("failed")
	done, terminated  = exits(0, "Completed"), exits(143, "Error")
	oomKilled, killed = exits(137, "OOMKilled"), stops(137, "Error")
)

func TestEachJobGetsOneRecord(t *testing.T) {
	for name, tc := range map[string]struct {
		steps []step
		want  string
	}{
		"Succeeds":               {[]step{starts, succeeds, done, deleted, gone}, "succeeded"},
		"NewsComesLate":          {[]step{done, deleted, gone, wait(time.Minute), succeeds}, "succeeded"},
		"NewsNeverComes":         {[]step{starts, done, deleted, gone}, "unknown"},
		"Fails":                  {[]step{starts, fails, done, deleted, gone}, "failed"},
		"FailsAndIsCleanedUp":    {[]step{starts, done, deleted, gone, fails}, "failed"},
		"FailsAndHangs":          {[]step{starts, fails, deleted, terminated, gone}, "failed"},
		"FailsAndIsEvictedLater": {[]step{starts, stops(0, ""), evictionAPI, deleted, gone, fails}, "failed"},
		"Cancelled":              {[]step{starts, ends("canceled"), done}, "canceled"},
		"IdleRunnerIsEvicted":    {[]step{evictionAPI, deleted, terminated, gone}, ""},
		"EvictionIsDropped":      {[]step{starts, evictionAPI, fails, done}, "failed"},

		"OutOfMemory":          {[]step{starts, oomKilled, deleted, gone, wait(9 * time.Minute), fails}, "OutOfMemory"},
		"SidecarOutOfMemory":   {[]step{starts, sidecarOOM, fails, done}, "OutOfMemory"},
		"SidecarDiedBeforeJob": {[]step{sidecarOOM, starts, fails, done}, "failed"},
		"Drained":              {[]step{starts, evictionAPI, deleted, terminated, gone, fails}, "Evicted"},
		"DrainedAndReports":    {[]step{starts, evictionAPI, deleted, fails, done, gone}, "Evicted"},
		"DrainedAndFinishes":   {[]step{starts, evictionAPI, deleted, done, gone, succeeds}, "succeeded"},
		"DrainedBeforeTheNews": {[]step{evictionAPI, deleted, terminated, gone, starts}, "Evicted"},
		"DrainedAtItsEnd":      {[]step{starts, evictionAPI, deleted, terminated, gone, succeeds}, "Evicted, succeeded"},
		"Tainted":              {[]step{starts, target("DeletionByTaintManager"), deleted, terminated}, "Evicted"},
		"NodePressure":         {[]step{starts, killed, deleted, kubeletSays("Evicted"), gone}, "Evicted"},
		"NodeShutsDown":        {[]step{starts, fails, stops(0, ""), deleted, kubeletSays("Terminated")}, "Evicted"},
		"Preempted":            {[]step{starts, target("PreemptionByScheduler"), deleted, terminated}, "Preempted"},
		"PreemptedByKubelet":   {[]step{starts, killed, kubeletSays("Preempting")}, "Preempted"},
		"PreemptedByKueue": {
			[]step{starts, condition("TerminationTarget", "True", "WorkloadEvictedDueToPreempted"), deleted, terminated},
			"Preempted",
		},
		"Deleted":         {[]step{starts, deleted, terminated, gone}, "Deleted"},
		"DeletedByForce":  {[]step{starts, gone}, "Deleted"},
		"NodeDies":        {[]step{starts, unreachable, wait(9 * time.Minute), fails, deleted}, "NodeLost"},
		"NodeStaysSilent": {[]step{starts, unreachable, target("DeletionByTaintManager"), deleted, wait(time.Minute)}, "NodeLost"},
		"NodeIsRemoved":   {[]step{starts, target("DeletionByPodGC"), gone}, "NodeLost"},
		"NodeRestarts":    {[]step{starts, exits(255, "Unknown")}, "NodeLost"},
		"NodeRecovers":    {[]step{starts, unreachable, wait(time.Minute), recovers, fails, done}, "failed"},
		"Crashes":         {[]step{starts, killed, deleted, exits(137, "Error"), gone}, "Crashed"},

		"JobPodIsCleanedUp": {[]step{starts, ofJobPod, deleted, exits(137, "Error"), gone, ofRunner, fails, done}, "failed"},
		"JobPodOutOfMemory": {[]step{starts, ofJobPod, oomKilled, deleted, gone, ofRunner, done, fails}, "OutOfMemory workflow"},
		"JobPodIsEvicted": {
			[]step{starts, ofJobPod, killed, ofRunner, fails, done, ofJobPod, kubeletSays("Evicted")}, "Evicted workflow",
		},
		"JobOutlivesItsPodsHarm": {[]step{starts, ofJobPod, sidecarOOM, gone, ofRunner, succeeds}, "succeeded"},

		"RestartAfterSuccess":     {[]step{starts, succeeds, done, gone, restart(false)}, "succeeded"},
		"RestartAfterLoss":        {[]step{starts, oomKilled, restart(true), gone, restart(false), fails}, "OutOfMemory"},
		"RestartAmidCleanUp":      {[]step{labelled, done, deleted, restart(true), fails}, "failed"},
		"RestartWhileGitHubWaits": {[]step{starts, unreachable, restart(true), fails}, "NodeLost"},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(tc.steps...).then(repeated, wait(time.Hour), wait(time.Hour), repeated, wait(time.Hour))
			kubetest.Equal(t, tc.want, s.results())
			last := tc.want[strings.LastIndex(tc.want, ",")+1:]
			kubetest.Equal(t, last != strings.ToLower(last), s.Lost.Has(runner))
		})
	}
}

func TestALossIsListedAtOnceAndDescribedLater(t *testing.T) {
	s := tell(labelled, target("PreemptionByScheduler"), deleted)
	began := s.now
	s.then(terminated)
	kubetest.Equal(t, false, s.Lost.Stored())
	_, revision := s.Lost.Jobs(s.now)
	s.Lost.MarkStored(revision)
	kubetest.Equal(t, true, s.Lost.Stored())

	s.then(gone, restart(false), wait(9*time.Minute), fails)
	jobs, _ := s.Lost.Jobs(s.now)
	kubetest.Equal(t, []v1alpha1.LostJob{{
		Repository: "acme/web", RunID: 7, Runner: runner, Node: "node-1", Time: metav1.NewTime(began),
		Cause: v1alpha1.LossPreempted, Rerun: v1alpha1.Rerun{State: v1alpha1.RerunWaiting},
	}}, jobs)
	jobs, _ = s.Lost.Jobs(s.now.AddDate(0, 0, 7))
	kubetest.Equal(t, 0, len(jobs))
}

func TestAFullListSparesOpenReruns(t *testing.T) {
	s := tell()
	for i := range v1alpha1.MaxLostJobs + 10 {
		s.pod = runningPod(fmt.Sprint("linux-series", i), "runner", "node-1")
		s.then(labelled, oomKilled)
		if i > 0 {
			s.Lost.SetRerun(s.pod.Name, v1alpha1.Rerun{State: v1alpha1.RerunSkipped})
		}
	}
	jobs, _ := s.Lost.Jobs(s.now)
	kubetest.Equal(t, v1alpha1.MaxLostJobs, len(jobs))
	kubetest.Equal(t, []string{"linux-series0", "linux-series11"}, []string{jobs[0].Runner, jobs[1].Runner})
}

func TestUsage(t *testing.T) {
	idle, busy := records.Account{Idle: true}, records.Account{Repository: "acme/web"}
	seconds := func(n float64) records.Requests { return records.Requests{Cores: 2 * n, Bytes: 1000 * n, GPUs: n} }
	lateStart := func(s *story) { heard(v1alpha1.JobEvent{StartedAt: metav1.NewTime(s.now.Add(-6 * time.Second))})(s) }
	for name, tc := range map[string]struct {
		steps []step
		want  map[records.Account]records.Requests
	}{
		"NeverUsed": {[]step{wait(99 * time.Second), gone}, map[records.Account]records.Requests{idle: seconds(100)}},
		"StartIsToldLate": {
			[]step{wait(105 * time.Second), lateStart, wait(43 * time.Second), done, succeeds, gone},
			map[records.Account]records.Requests{idle: seconds(100), busy: seconds(50)},
		},
		"WithAJobPod": {
			[]step{starts, ofJobPod, wait(9 * time.Second), gone, ofRunner, done},
			map[records.Account]records.Requests{idle: seconds(1), busy: seconds(13 + 10)},
		},
		"OnADeadNode": {
			[]step{starts, unreachable, deleted, wait(30 * time.Second)},
			map[records.Account]records.Requests{idle: seconds(1), busy: seconds(32)},
		},
	} {
		t.Run(name, func(t *testing.T) { kubetest.Equal(t, tc.want, tell(tc.steps...).then(wait(time.Hour)).usage) })
	}
}

func TestTrimSpecSumsAsTheSchedulerDoes(t *testing.T) {
	requesting := func(cpu string) corev1.Container {
		return corev1.Container{Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{"cpu": resource.MustParse(cpu)}}}
	}
	pod, sidecar := runningPod(runner, "runner", "node-1"), requesting("500m")
	sidecar.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
	pod.Spec.InitContainers = []corev1.Container{requesting("1"), sidecar}
	for range 2 { // A cache may trim an object twice.
		pod.Spec = records.TrimSpec(pod)
		kubetest.Equal(t, "2500m", pod.Spec.Containers[0].Resources.Requests.Cpu().String())
	}
	pod.Spec.Containers = append(pod.Spec.Containers, requesting("1e999999999"))
	kubetest.Equal(t, corev1.PodSpec{NodeName: "node-1"}, records.TrimSpec(pod))
}

func TestRuns(t *testing.T) {
	s := tell()
	s.listener.WaitingJobs = []v1alpha1.WaitingJob{{RunID: 9, Repository: "acme/api"}, {RunID: 7, Repository: "acme/web"}}
	api := v1alpha1.ActiveRun{RunID: 9, Repository: "acme/api", Waiting: 1}
	kubetest.Equal(t, []v1alpha1.ActiveRun{{RunID: 7, Repository: "acme/web", Waiting: 1, Running: 1}, api}, s.then(starts).Runs())
	s.listener.WaitingJobs = s.listener.WaitingJobs[:1]
	kubetest.Equal(t, []v1alpha1.ActiveRun{api}, s.then(repeated, done).Runs())
}
