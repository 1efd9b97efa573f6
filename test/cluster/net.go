package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

const (
	loopback = "127.0.0.1"

	// Ports come from below the kernel's ephemeral range, so that no outgoing
	// connection takes one while its server starts or restarts.
	firstPort, portCount = 20000, 12000
)

var issuedPorts sync.Map

// FreeAddress returns an unused loopback host:port, and never the same one twice.
func FreeAddress() (string, error) {
	start := rand.IntN(portCount)
	for i := range portCount {
		port := firstPort + (start+i)%portCount
		if _, taken := issuedPorts.LoadOrStore(port, true); taken {
			continue
		}
		address := net.JoinHostPort(loopback, strconv.Itoa(port))
		if l, err := new(net.ListenConfig).Listen(context.Background(), "tcp", address); err == nil {
			return address, l.Close()
		}
	}
	return "", errors.New("no free port on the loopback interface")
}

// FreeAddresses sets each of its arguments to a FreeAddress.
func FreeAddresses(addresses ...*string) error {
	for _, a := range addresses {
		var err error
		if *a, err = FreeAddress(); err != nil {
			return err
		}
	}
	return nil
}

// Get returns the body served at a plain HTTP address. Any status but 200 is an error.
func Get(ctx context.Context, address, path string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+path, nil)
	if err != nil {
		return "", err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode != http.StatusOK {
		err = fmt.Errorf("GET %s: %s: %s", req.URL, resp.Status, body)
	}
	return string(body), err
}

// Metrics are the families of one scrape, by name.
type Metrics map[string]*dto.MetricFamily

// Scrape reads the Prometheus metrics served at address.
func Scrape(ctx context.Context, address string) (Metrics, error) {
	body, err := Get(ctx, address, "/metrics")
	if err != nil {
		return nil, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	return parser.TextToMetricFamilies(strings.NewReader(body))
}

// Series returns the series of a family that have all the given labels.
func (m Metrics) Series(name string, labels map[string]string) []*dto.Metric {
	var found []*dto.Metric
	for _, series := range m[name].GetMetric() {
		matches := 0
		for _, l := range series.GetLabel() {
			if want, ok := labels[l.GetName()]; ok && want == l.GetValue() {
				matches++
			}
		}
		if matches == len(labels) {
			found = append(found, series)
		}
	}
	return found
}

// Sum adds up the values of those series. A histogram counts as its number of observations.
func (m Metrics) Sum(name string, labels map[string]string) float64 {
	var sum float64
	for _, s := range m.Series(name, labels) {
		sum += s.GetGauge().GetValue() + s.GetCounter().GetValue() + float64(s.GetHistogram().GetSampleCount())
	}
	return sum
}
