package integration

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/prometheus"
)

var (
	// Each metric in cluster/monitoring is the first argument of a function or an aggregation.
	promSelector = regexp.MustCompile(`\((up|[a-z]+_\w+)(\{[^}]*\})?[\[) ]`)
	promGrouping = regexp.MustCompile(`\bby ?\(([^)]*)\)`)
	promMatcher  = regexp.MustCompile(`(\w+)(?:=~|!~|!=|=)"`)
	labelInText  = regexp.MustCompile(`\{\{ ?(?:\$labels\.)?(\w+) ?\}\}`)
	labelValues  = regexp.MustCompile(`^label_values\((.*), (\w+)\)$`)
)

// checkMonitoring has a real Prometheus scrape as the PodMonitors say, and answer what the rules and the dashboard ask.
func checkMonitoring(t *testing.T, m meteredSet) {
	t.Helper()
	server := prometheus.Start(t, m.Cluster, monitoredJobs(t, m)...)
	alerts, err := server.AlertRules(t.Context())
	m.Must(err)
	for _, alert := range alerts {
		m.Eventually("the series of "+alert.Name+" are served", func(ctx context.Context) error {
			return servesSelectors(ctx, server, m.Namespace, alert.Query, string(alert.Annotations["summary"]))
		})
		if alert.Name == "GHAProviderDown" {
			m.Eventually(alert.Name+" is quiet", func(ctx context.Context) error {
				firing, err := server.Now(ctx, alert.Query)
				return errors.Join(err, atMost("its series", 0, len(firing)))
			})
		}
	}

	variables := strings.NewReplacer("$namespace", m.Namespace, "$scale_set", "linux", "$__rate_interval", "1m", "$__range", "1h")
	for query, legend := range dashboardQueries(t, m) {
		query = variables.Replace(query)
		m.Eventually("the dashboard's "+query+" has a result", func(ctx context.Context) error {
			return errors.Join(hasSeries(ctx, server, query, submatches(labelInText, legend)), servesSelectors(ctx, server, m.Namespace, query, legend))
		})
	}
}

func submatches(pattern *regexp.Regexp, text string) []string {
	var found []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, strings.Split(strings.ReplaceAll(match[1], " ", ""), ",")...)
	}
	return found
}

// servesSelectors checks that each metric in a query has series, with each label that the query or its text names.
func servesSelectors(ctx context.Context, server prometheus.Server, namespace, query, text string) error {
	selectors := promSelector.FindAllStringSubmatch(promGrouping.ReplaceAllString(query, ""), -1)
	if len(selectors) == 0 {
		return fmt.Errorf("found no metric in %s", query)
	}
	var errs []error
	for _, s := range selectors {
		selector := s[1] + s[2]
		if strings.HasPrefix(selector, "gha_") {
			selector += fmt.Sprintf(" and %s{namespace=%q}", s[1], namespace)
		}
		wanted := slices.Concat(submatches(promGrouping, query), submatches(promMatcher, s[2]), submatches(labelInText, text))
		if !strings.HasSuffix(s[1], "_bucket") {
			wanted = slices.DeleteFunc(wanted, func(label string) bool { return label == model.BucketLabel })
		}
		errs = append(errs, hasSeries(ctx, server, selector, wanted))
	}
	return errors.Join(errs...)
}

func hasSeries(ctx context.Context, server prometheus.Server, query string, labelNames []string) error {
	result, err := server.Now(ctx, query)
	if err != nil {
		return err
	}
	if len(result) == 0 {
		return fmt.Errorf("%s yields nothing", query)
	}
	for _, name := range labelNames {
		if result[0].Metric[model.LabelName(name)] == "" {
			return fmt.Errorf("%s lacks the label %s", result[0].Metric, name)
		}
	}
	return nil
}

// dashboardQueries returns each query with its legend.
func dashboardQueries(t *testing.T, m meteredSet) map[string]string {
	t.Helper()
	objects, err := cluster.Read("cluster/monitoring/dashboard.yaml")
	m.Must(err)
	text, _, _ := unstructured.NestedString(objects[0].Object, "data", "provider-gha.json")
	var dashboard struct {
		Templating struct {
			List []struct{ Type, Query string }
		}
		Panels []struct {
			Title   string
			Targets []struct{ Expr, LegendFormat string }
		}
	}
	m.Must(json.Unmarshal([]byte(text), &dashboard))

	queries := map[string]string{}
	for _, variable := range dashboard.Templating.List {
		if variable.Type == "query" {
			queries[labelValues.ReplaceAllString(variable.Query, "count by ($2) ($1)")] = labelValues.ReplaceAllString(variable.Query, "{{$2}}")
		}
	}
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries[target.Expr] = target.LegendFormat
		}
	}
	if len(queries) < 20 {
		t.Fatalf("found only %d queries", len(queries))
	}
	return queries
}

// monitoredJobs stands in for the Prometheus Operator: it finds the one PodMonitor that selects each pod.
func monitoredJobs(t *testing.T, m meteredSet) []prometheus.Job {
	t.Helper()
	install, err := cluster.Read(cluster.InstallRights)
	m.Must(err)
	provider := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: cluster.SystemNamespace}}
	provider.Labels, _, _ = unstructured.NestedStringMap(install[0].Object, "spec", "deploymentTemplate", "spec", "template", "metadata", "labels")
	// Crossplane adds this port to every provider.
	provider.Spec.Containers = []corev1.Container{{Ports: []corev1.ContainerPort{{Name: "metrics"}}}}

	pods := map[*corev1.Pod]string{provider: m.Provider.MetricsAddress}
	if m.listenerPod != nil {
		pods[m.listenerPod] = m.listenerAddress
	}
	monitors, err := cluster.Read("cluster/monitoring/podmonitors.yaml")
	m.Must(err)
	var jobs []prometheus.Job
	for _, u := range monitors {
		var monitor struct {
			Spec struct {
				Selector          metav1.LabelSelector `json:"selector"`
				NamespaceSelector struct {
					Any bool `json:"any"`
				} `json:"namespaceSelector"`
				Endpoints []struct {
					Port        string              `json:"port"`
					HonorLabels bool                `json:"honorLabels"`
					Relabelings []map[string]string `json:"relabelings"`
				} `json:"podMetricsEndpoints"`
			} `json:"spec"`
		}
		m.Must(runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, &monitor))
		selector, err := metav1.LabelSelectorAsSelector(&monitor.Spec.Selector)
		m.Must(err)
		endpoint := monitor.Spec.Endpoints[0]
		for pod, address := range pods {
			hasPort := slices.ContainsFunc(pod.Spec.Containers[0].Ports, func(p corev1.ContainerPort) bool { return p.Name == endpoint.Port })
			if hasPort && selector.Matches(labels.Set(pod.Labels)) && (monitor.Spec.NamespaceSelector.Any || pod.Namespace == u.GetNamespace()) {
				jobs = append(jobs, prometheus.Job{Name: endpoint.Relabelings[0]["replacement"], Address: address, HonorLabels: endpoint.HonorLabels})
			}
		}
	}
	if len(jobs) != len(pods) {
		t.Fatalf("the PodMonitors find %d targets in %d pods", len(jobs), len(pods))
	}
	return jobs
}
