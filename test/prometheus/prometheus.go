// Package prometheus runs a real Prometheus with the rules of cluster/monitoring.
package prometheus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/prometheus/client_golang/api"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"github.com/provider-gha/provider-gha/test/cluster"
)

// A Job is a scrape job with one target.
type Job struct {
	Name        string
	Address     string
	HonorLabels bool
}

// A Server is a running Prometheus.
type Server struct{ promv1.API }

// Start runs Prometheus until the test ends, and waits until it has scraped each job.
func Start(t testing.TB, c *cluster.Cluster, jobs ...Job) Server {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	must(writeConfig(dir, jobs))
	program, err := cluster.Tool(t.Context(), "prometheus")
	must(err)
	address, err := cluster.FreeAddress()
	must(err)
	process, err := c.Run(cluster.Command{Name: "prometheus", Path: program, Args: []string{
		"--config.file", filepath.Join(dir, "config.json"), "--storage.tsdb.path", filepath.Join(dir, "data"), "--web.listen-address", address,
	}})
	must(err)
	t.Cleanup(process.Kill)

	client, err := api.NewClient(api.Config{Address: "http://" + address})
	must(err)
	s := Server{promv1.NewAPI(client)}
	must(process.Await(t.Context(), func(ctx context.Context) error {
		up, err := s.Now(ctx, "up == 1")
		if err == nil && len(up) != len(jobs) {
			return fmt.Errorf("%d of %d targets are up", len(up), len(jobs))
		}
		return err
	}))
	return s
}

func writeConfig(dir string, jobs []Job) error {
	rules, err := cluster.Read("cluster/monitoring/rules.yaml")
	if err != nil {
		return err
	}
	type object = map[string]any
	var scrapes []object
	for _, j := range jobs {
		// The Prometheus Operator labels a target with its pod's namespace.
		target := object{"targets": []string{j.Address}, "labels": object{"namespace": cluster.SystemNamespace}}
		scrapes = append(scrapes, object{"job_name": j.Name, "honor_labels": j.HonorLabels, "static_configs": []object{target}})
	}
	write := func(name string, content any) error {
		data, err := json.Marshal(content)
		return errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	return errors.Join(
		write("rules.json", rules[0].Object["spec"]),
		write("config.json", object{
			"global":         object{"scrape_interval": "4s"}, // It is the scrape's deadline too.
			"rule_files":     []string{"rules.json"},
			"scrape_configs": scrapes,
		}),
	)
}

// Now evaluates a query that yields an instant vector.
func (s Server) Now(ctx context.Context, query string) (model.Vector, error) {
	value, _, err := s.Query(ctx, query, time.Time{})
	if err != nil {
		return nil, fmt.Errorf("cannot evaluate %s: %w", query, err)
	}
	vector, _ := value.(model.Vector)
	return vector, nil
}

// AlertRules returns the rules as Prometheus has loaded them.
func (s Server) AlertRules(ctx context.Context) ([]promv1.AlertingRule, error) {
	loaded, err := s.Rules(ctx)
	if err != nil {
		return nil, err
	}
	var alerts []promv1.AlertingRule
	for _, group := range loaded.Groups {
		for _, rule := range group.Rules {
			if alert, ok := rule.(promv1.AlertingRule); ok {
				alerts = append(alerts, alert)
			}
		}
	}
	if len(alerts) == 0 {
		return nil, errors.New("no alert rule is loaded")
	}
	return alerts, nil
}
