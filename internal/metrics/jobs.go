package metrics

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
)

const (
	defaultLabelSets = 100
	maxResults       = 10
	maxLabelBytes    = 255
	overflow         = "other"
)

// defaultBuckets are ARC's, so that quantiles over a migration stay comparable.
var defaultBuckets = []float64{
	0.01, 0.05, 0.1, 0.5, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 18, 20, 25, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120,
	150, 180, 210, 240, 300, 360, 420, 480, 540, 600, 900, 1200, 1800, 2400, 3000, 3600,
}

// Jobs counts and times one scale set's jobs. It has one writer.
type Jobs struct {
	id      Identity
	labels  []v1alpha1.JobLabel
	limit   int
	seen    map[string]bool
	results map[string]bool

	started, completed        *prometheus.CounterVec
	queue, startup, execution *prometheus.HistogramVec
}

// NewJobs publishes fresh job metrics in the slot.
func (s *Slot) NewJobs(id Identity, settings v1alpha1.ListenerMetrics) *Jobs {
	j := &Jobs{
		id: id, labels: settings.JobLabels, limit: cmp.Or(int(settings.MaxLabelSets), defaultLabelSets),
		seen: map[string]bool{}, results: map[string]bool{},
	}
	if len(j.labels) == 0 {
		j.labels = []v1alpha1.JobLabel{"repository", "event_name"}
	}
	labels := slices.Clone(identityLabels)
	for _, label := range j.labels {
		if !slices.Contains(labels, string(label)) {
			labels = append(labels, string(label))
		}
	}
	withResult := append(slices.Clone(labels), "job_result")
	buckets := parseBuckets(settings.Buckets)
	histogram := func(name, help string, labels []string) *prometheus.HistogramVec {
		return prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, labels)
	}
	counter := func(name, help string, labels []string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	j.started = counter("gha_started_jobs_total", "Jobs that a runner started.", labels)
	j.completed = counter("gha_completed_jobs_total", "Jobs that ended on a runner.", withResult)
	j.queue = histogram("gha_job_queue_duration_seconds", "Time from a job's queueing until a runner took it.", labels)
	j.startup = histogram("gha_job_startup_duration_seconds",
		"Time from a job's assignment to the scale set until a runner took it.", labels)
	j.execution = histogram("gha_job_execution_duration_seconds", "Time for which a runner had a job.", withResult)

	s.collector.mu.Lock()
	defer s.collector.mu.Unlock()
	s.takeOver(groupJobs, id, nil)
	s.collector.own[s.key] = j
	return j
}

func parseBuckets(texts []string) []float64 {
	if len(texts) == 0 {
		return defaultBuckets
	}
	buckets := make([]float64, len(texts))
	for i, text := range texts {
		buckets[i], _ = strconv.ParseFloat(text, 64) // The API server checked the format.
	}
	slices.Sort(buckets)
	return slices.Compact(buckets)
}

// Started records a job's start.
func (j *Jobs) Started(job github.Job) {
	labels := j.labelsOf(job)
	j.started.With(labels).Inc()
	observe(j.queue, labels, job.Queued, job.Started)
	observe(j.startup, labels, job.Assigned, job.Started)
}

// Completed records a job's end.
func (j *Jobs) Completed(job github.Job) {
	labels := j.labelsOf(job)
	result := clip(job.Result)
	addIfRoom(j.results, result, maxResults)
	labels["job_result"] = overflow
	if j.results[result] {
		labels["job_result"] = result
	}
	j.completed.With(labels).Inc()
	observe(j.execution, labels, job.Started, job.Finished)
}

func observe(h *prometheus.HistogramVec, labels prometheus.Labels, from, to time.Time) {
	if !from.IsZero() && !to.IsZero() {
		h.With(labels).Observe(max(to.Sub(from).Seconds(), 0))
	}
}

func (j *Jobs) labelsOf(job github.Job) prometheus.Labels {
	labels := prometheus.Labels{}
	for i, value := range j.id.values() {
		labels[identityLabels[i]] = value
	}
	labels["organization"] = clip(job.Owner)
	combination := job.Owner
	for _, name := range j.labels {
		labels[string(name)] = clip(labelValue(name, job))
		combination += "\x00" + labels[string(name)]
	}
	addIfRoom(j.seen, combination, j.limit)
	if !j.seen[combination] {
		labels["organization"] = cmp.Or(j.id.Scope.Organization, overflow)
		for _, name := range j.labels {
			labels[string(name)] = overflow
		}
	}
	return labels
}

// addIfRoom keeps the first values that it is given, which bounds the series.
func addIfRoom(seen map[string]bool, value string, limit int) {
	if len(seen) < limit {
		seen[value] = true
	}
}

func clip(s string) string { return strings.ToValidUTF8(s[:min(len(s), maxLabelBytes)], "") }

// labelValue reads a workflow ref as OWNER/REPO/.github/workflows/FILE@refs/TARGET.
func labelValue(name v1alpha1.JobLabel, job github.Job) string {
	file, ref, _ := strings.Cut(job.WorkflowRef, "@")
	switch name {
	case "repository":
		return job.Repository
	case "event_name":
		return job.Event
	case "job_name":
		return job.Name
	case "job_workflow_name":
		_, file = path.Split(file)
		return strings.TrimSuffix(file, path.Ext(file))
	case "job_workflow_target":
		target := strings.TrimPrefix(ref, "refs/")
		if strings.HasPrefix(target, "pull/") {
			return strings.TrimSuffix(strings.TrimSuffix(target, "/merge"), "/head")
		}
		return target
	}
	return job.WorkflowRef
}

func (j *Jobs) collect(out chan<- prometheus.Metric) {
	for _, c := range []prometheus.Collector{j.started, j.completed, j.queue, j.startup, j.execution} {
		c.Collect(out)
	}
}
