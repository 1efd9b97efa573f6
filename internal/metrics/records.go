package metrics

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// maxRepositories bounds the repositories that one set's requests are split by.
const maxRepositories = 100

func describe(name, help string, extraLabels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, slices.Concat(identityLabels, extraLabels), nil)
}

var (
	lostDesc   = describe("gha_lost_jobs_total", "Jobs that lost their runner or job pod.", "cause")
	rerunsDesc = describe("gha_lost_job_reruns_total", "Lost jobs whose re-run was started, skipped or refused.", "state")
	daysDesc   = describe("gha_runner_version_days_left", "Days until GitHub stops accepting the runners' version.", "version")

	coresDesc = describe("gha_requested_cpu_core_seconds_total", "Requested cores, times the seconds on a node.", "state")
	bytesDesc = describe("gha_requested_memory_byte_seconds_total", "Requested memory, times the seconds on a node.", "state")
	gpusDesc  = describe("gha_requested_gpu_seconds_total", "Requested GPUs, times the seconds on a node.", "state")
)

// Records holds one set's lost jobs, usage and runner version. Its zero value is ready, and safe for concurrent use.
type Records struct {
	mu      sync.Mutex
	id      Identity
	lost    map[v1alpha1.LossCause]float64
	reruns  map[v1alpha1.RerunState]float64
	usage   map[usageKey]usage
	version *v1alpha1.RunnerVersion
}

type usageKey struct{ state, owner, repository string }

type usage struct{ cores, bytes, gpus float64 }

var idleKey = usageKey{state: "idle"}

// PublishRecords serves r in the slot. r keeps its counts if the identity changes.
func (s *Slot) PublishRecords(id Identity, r *Records) {
	r.mu.Lock()
	r.id = id
	r.mu.Unlock()

	s.collector.mu.Lock()
	defer s.collector.mu.Unlock()
	s.takeOver(groupRecords, id, nil)
	s.collector.own[s.key] = r
}

// start makes the counters appear at 0 with the set's first pod, since Prometheus misses a series' first value.
// The caller holds the lock.
func (r *Records) start() {
	if r.usage != nil {
		return
	}
	r.usage, r.lost = map[usageKey]usage{idleKey: {}}, map[v1alpha1.LossCause]float64{}
	r.reruns = map[v1alpha1.RerunState]float64{}
	for _, cause := range v1alpha1.LossCauses() {
		r.lost[cause] = 0
	}
}

// CountLost counts a lost job.
func (r *Records) CountLost(cause v1alpha1.LossCause) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.start()
	r.lost[cause]++
}

// CountRerun counts a re-run that has reached its last state.
func (r *Records) CountRerun(state v1alpha1.RerunState) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.start()
	r.reruns[state]++
}

// AddUsage adds requests that are multiplied by seconds. The repository is owner/name, and is ignored for idle time.
func (r *Records) AddUsage(repository string, idle bool, cores, bytes, gpus float64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.start()
	owner, name, _ := strings.Cut(repository, "/")
	key := usageKey{state: "busy", owner: clip(owner), repository: clip(name)}
	_, known := r.usage[key]
	switch {
	case idle:
		key = idleKey
	case key.owner == "" || key.repository == "" || key.repository == overflow || !known && len(r.usage) > maxRepositories:
		key = usageKey{state: "busy", repository: overflow}
	}
	sum := r.usage[key]
	r.usage[key] = usage{sum.cores + cores, sum.bytes + bytes, sum.gpus + gpus}
}

// SetVersion publishes the runners' version, which may be nil.
func (r *Records) SetVersion(v *v1alpha1.RunnerVersion) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.version = v
}

func (r *Records) collect(out chan<- prometheus.Metric) {
	for _, m := range r.series() {
		out <- m
	}
}

func (r *Records) series() (all []prometheus.Metric) {
	r.mu.Lock()
	defer r.mu.Unlock()
	add := func(desc *prometheus.Desc, kind prometheus.ValueType, value float64, id Identity, extra string) {
		// A label that is not UTF-8 costs only its own series.
		if m, err := prometheus.NewConstMetric(desc, kind, value, id.values(extra)...); err == nil {
			all = append(all, m)
		}
	}
	for cause, n := range r.lost {
		add(lostDesc, prometheus.CounterValue, n, r.id, string(cause))
	}
	for state, n := range r.reruns {
		add(rerunsDesc, prometheus.CounterValue, n, r.id, string(state))
	}
	for key, sum := range r.usage {
		id := r.id
		id.Scope.Organization = cmp.Or(key.owner, id.Scope.Organization)
		id.Scope.Repository = cmp.Or(key.repository, id.Scope.Repository)
		add(coresDesc, prometheus.CounterValue, sum.cores, id, key.state)
		add(bytesDesc, prometheus.CounterValue, sum.bytes, id, key.state)
		add(gpusDesc, prometheus.CounterValue, sum.gpus, id, key.state)
	}
	if v := r.version; v != nil && !v.ExpiresAt.IsZero() {
		add(daysDesc, prometheus.GaugeValue, time.Until(v.ExpiresAt.Time).Hours()/24, r.id, v.Version)
	}
	return all
}
