package fleet_test

import (
	"cmp"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

const forever = 1000 * time.Hour

// gitHub is the service and the Listener that reports on it.
type gitHub struct {
	runners  map[string]*registration
	queued   []time.Duration
	reported v1alpha1.ListenerReport
	events   []v1alpha1.JobEvent

	registered, started, finished, killed, calls int

	down bool
	// flaky is the chance that a call fails, and lossy that a job event is never told.
	flaky, lossy float64
	// refusal is the answer to every registration, if set.
	refusal error
	lag     time.Duration
	// bookable is how many more replacements the registration budget has room for. Nil means any number.
	bookable *int

	// These are the unwelcome answers to what nobody has measured.
	zeroReads, zeroIdle, noStatus, wrongStatus bool
	// frozen keeps the Listener from reporting the true counts.
	frozen bool
	// setDeleted makes a direct read of a scale set find none.
	setDeleted bool
	// retiring is the scale set that was last replaced, if any.
	retiring *retiringSet
}

type retiringSet struct {
	id       int64
	queued   []time.Duration
	reported v1alpha1.ListenerReport
}

// replace gives the Fleet a new scale set. The old one keeps the jobs that it has.
func (m *model) replace() {
	old := &retiringSet{id: m.in.ScaleSetID, queued: m.github.queued}
	m.github.retiring, m.github.queued = old, nil
	m.edit(func(in *fleet.Input) { in.ScaleSetID, in.Retiring = old.id+1, []int64{old.id} })
}

type registration struct {
	set        int64
	id, number int64
	series     string
	connected  bool
	job        *time.Time
}

// cluster is the API server and the node.
type cluster struct {
	pods    map[string]*pod
	secrets map[string]*corev1.Secret
	// late are create calls that were given up and may still be carried out.
	late []event
	uids int
	// creations counts the pods that each name has had.
	creations map[string]int

	down  bool
	flaky float64
	// refusal is the answer to every new pod, if set.
	refusal error
	// podQuota is the most pods that may exist and not have ended. Nil means any number.
	podQuota *int
	// gating is true while new pods get a scheduling gate.
	gating bool
	// refusesPatch is the policy on patches of pods, if set.
	refusesPatch func(metav1.ObjectMeta) bool
	// patches and dryRuns count those calls for pods.
	patches, dryRuns int
	lag              time.Duration
	// script gives new pods their behaviour.
	script func() behaviour
	// templates has, by their hashes, those whose pods follow no script.
	templates map[string]template
}

// A template is what becomes of the pods that are made from it.
type template struct {
	behaviour
	refusal error
}

// A behaviour is what happens to a pod. The zero value is a healthy one.
type behaviour struct {
	startDelay time.Duration
	// status, if set, is all that the pod ever gets to.
	status *corev1.PodStatus
	// silent runners never connect, and hanging ones never exit by themselves.
	silent, hangs bool
	// deadNode leaves a deleted pod in place.
	deadNode bool
}

type pod struct {
	*corev1.Pod
	behaviour
	startAt        time.Time
	started, ended bool
	// grace is the pod's grace period, if that is not the default.
	grace time.Duration
}

func runnerIn(state corev1.ContainerState) *corev1.PodStatus {
	return &corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{Name: podspec.RunnerContainer, State: state}}}
}

func exited(code int32) *corev1.PodStatus {
	return runnerIn(corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code}})
}

func waiting(reason string) *corev1.PodStatus {
	return runnerIn(corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}})
}

func (m *model) script(b behaviour) { m.kube.script = func() behaviour { return b } }

func (m *model) queue(n int, d time.Duration) {
	m.note("%d jobs are queued", n)
	m.github.queued = append(m.github.queued, slices.Repeat([]time.Duration{d}, n)...)
}

// hold starts n jobs that run until finishAll.
func (m *model) hold(n int) {
	m.t.Helper()
	m.queue(n, forever)
	m.within(time.Minute, "the jobs to start", m.allStarted)
}

func (m *model) allStarted() bool {
	return len(m.github.queued) == 0 && (m.github.retiring == nil || len(m.github.retiring.queued) == 0)
}

func (m *model) finishAll() {
	for _, r := range m.github.runners {
		if r.job != nil {
			*r.job = m.now
		}
	}
}

func (m *model) tell(e v1alpha1.JobEvent) {
	if !m.chance(m.github.lossy) {
		m.github.events = append(m.github.events, e)
	}
}

func (m *model) stepGitHub() {
	if old := m.github.retiring; old != nil {
		report := v1alpha1.ListenerReport{Statistics: new(m.stepSet(old.id, &old.queued))}
		if !m.github.down && (old.reported.Statistics == nil || *old.reported.Statistics != *report.Statistics) {
			old.reported = report
			m.send(&m.reports, m.github.lag, func() { m.fleet.HearRetiring(&report, m.now) })
		}
	}
	m.report(m.stepSet(m.in.ScaleSetID, &m.github.queued))
}

// stepSet ends and starts the jobs of one scale set, and returns its counts.
func (m *model) stepSet(set int64, queued *[]time.Duration) v1alpha1.Statistics {
	g := &m.github
	stats := v1alpha1.Statistics{ScaleSetID: set}
	for _, name := range slices.Sorted(maps.Keys(g.runners)) {
		r := g.runners[name]
		switch {
		case r.set != set:
			continue
		case r.job != nil && !r.job.After(m.now):
			g.finished++
			m.note("%s finishes its job", name)
			m.deregister(name)
			m.tell(v1alpha1.JobEvent{Runner: name, Completed: true})
			continue
		case r.job == nil && r.connected && len(*queued) > 0 && !g.down:
			r.job, *queued = new(m.now.Add((*queued)[0])), (*queued)[1:]
			g.started++
			m.note("%s takes a job", name)
			m.tell(v1alpha1.JobEvent{Runner: name, JobID: "job-of-" + name})
		}
		stats.RegisteredRunners++
		if r.job != nil {
			stats.RunningJobs++
		} else if r.connected && !g.zeroIdle {
			stats.IdleRunners++
		}
	}
	stats.BusyRunners, stats.AssignedJobs = stats.RunningJobs, stats.RunningJobs+int32(len(*queued))
	return stats
}

func (m *model) report(stats v1alpha1.Statistics) {
	g := &m.github
	if g.frozen {
		return
	}
	if g.down || !m.in.Listening || len(g.events) == 0 && g.reported.Statistics != nil && *g.reported.Statistics == stats {
		return
	}
	jobs := slices.Clone(g.reported.Jobs)
	for _, e := range g.events {
		jobs = append(slices.DeleteFunc(jobs, func(have v1alpha1.JobEvent) bool { return have.Runner == e.Runner }), e)
	}
	report := v1alpha1.ListenerReport{Statistics: &stats, Jobs: jobs[max(0, len(jobs)-20):]}
	g.reported, g.events = report, nil
	m.send(&m.reports, g.lag, func() { m.hear(report) })
}

// deregister removes a registration, at which its runner exits.
func (m *model) deregister(name string) {
	r, p := m.github.runners[name], m.kube.pods[name]
	delete(m.github.runners, name)
	if r.connected && !p.hangs {
		m.setStatus(p, exited(0))
	}
}

func (m *model) stepPods() {
	for _, name := range m.podNames() {
		switch p := m.kube.pods[name]; {
		case p.DeletionTimestamp != nil && !p.deadNode:
			m.removePod(name)
		case p.started || p.startAt.After(m.now) || p.DeletionTimestamp != nil || len(p.Spec.SchedulingGates) > 0:
		case p.status != nil:
			p.started = true
			m.setStatus(p, p.status)
		case m.kube.secrets[name] != nil:
			m.startRunner(p)
		}
	}
}

func (m *model) startRunner(p *pod) {
	p.started = true
	m.setStatus(p, runnerIn(corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}))
	switch r := m.github.runners[p.Name]; {
	case p.silent:
	case r == nil:
		m.setStatus(p, exited(1))
	default:
		r.connected = true
	}
}

func (m *model) setStatus(p *pod, status *corev1.PodStatus) {
	p.Status = *status
	terminated := len(status.ContainerStatuses) > 0 && status.ContainerStatuses[0].State.Terminated != nil
	p.ended = status.Phase == corev1.PodFailed || terminated
	if p.ended {
		m.note("%s ends", p.Name)
		m.disconnect(p.Name)
	}
	m.podChanged(p)
}

// disconnect ends a runner's process, and its job with it.
func (m *model) disconnect(name string) {
	r := m.github.runners[name]
	if r == nil {
		return
	}
	r.connected = false
	if r.job != nil {
		m.github.killed++
		delete(m.github.runners, name)
		m.tell(v1alpha1.JobEvent{Runner: name, Completed: true})
	}
}

func (m *model) podChanged(p *pod) {
	state := p.DeepCopy()
	m.send(&m.podEvents, m.kube.lag, func() { m.fleet.SeePod(state, m.now) })
}

// deletePod begins a pod's graceful end.
func (m *model) deletePod(name string) {
	if p := m.kube.pods[name]; p != nil && p.DeletionTimestamp == nil {
		m.note("pod %s is deleted", name)
		p.DeletionTimestamp = &metav1.Time{Time: m.now.Add(cmp.Or(p.grace, 30*time.Second))}
		if !p.deadNode {
			m.disconnect(name)
		}
		m.podChanged(p)
	}
}

// losePower kills the node under a running pod. GitHub goes on counting its job, if it has one, until that is due to end.
func (m *model) losePower(name string) {
	p := m.kube.pods[name]
	if !p.started || p.ended || p.status != nil {
		return
	}
	m.note("the node of %s loses power", name)
	p.deadNode, p.hangs, p.grace = true, true, forever
	if r := m.github.runners[name]; r != nil {
		r.connected = false
	}
	p.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse}}
	m.podChanged(p)
}

// removeDeadNodes takes away their pods, as Kubernetes does once the Node objects are deleted.
func (m *model) removeDeadNodes() {
	for _, name := range m.podNames() {
		if m.kube.pods[name].deadNode {
			m.removePod(name)
		}
	}
}

func (m *model) removePod(name string) {
	m.disconnect(name)
	delete(m.kube.pods, name)
	m.send(&m.podEvents, m.kube.lag, func() { m.fleet.PodGone(name, m.now) })
}

func (m *model) deleteSecret(name string) {
	if m.kube.secrets[name] != nil {
		m.note("Secret %s is deleted", name)
		delete(m.kube.secrets, name)
		m.send(&m.secretEvents, m.kube.lag, func() { m.fleet.SecretGone(name, m.now) })
	}
}

// land carries out the late create calls whose time has come, or all of them.
func (m *model) land(all bool) {
	m.kube.late = slices.DeleteFunc(m.kube.late, func(e event) bool {
		due := all || !e.at.After(m.now)
		if due {
			e.deliver()
		}
		return due
	})
}
