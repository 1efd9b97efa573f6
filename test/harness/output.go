package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Events returns the events in the Site's namespaces, and those about its
// cluster-scoped ScaleSets, oldest first.
func (s *Site) Events(ctx context.Context) ([]corev1.Event, error) {
	namespaces := s.Namespaces()
	var events []corev1.Event
	for _, namespace := range append(s.Namespaces(), metav1.NamespaceDefault) {
		list := &corev1.EventList{}
		if err := s.Client.List(ctx, list, client.InNamespace(namespace)); err != nil {
			return nil, err
		}
		for _, e := range list.Items {
			home := s.owners.runnerNamespace(e.InvolvedObject.UID)
			if slices.Contains(namespaces, e.Namespace) || slices.Contains(namespaces, home) {
				events = append(events, e)
			}
		}
	}
	slices.SortStableFunc(events, func(a, b corev1.Event) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	return events, nil
}

// Logs returns all that the provider's replicas and the dedicated listeners,
// of any Site, have printed, by file name.
func (e *Env) Logs() (map[string]string, error) {
	files, err := os.ReadDir(e.LogDir())
	logs, errs := map[string]string{}, []error{err}
	for _, f := range files {
		if strings.HasPrefix(f.Name(), "provider") || strings.HasPrefix(f.Name(), "listener") {
			log, err := os.ReadFile(filepath.Join(e.LogDir(), f.Name()))
			logs[f.Name()], errs = string(log), append(errs, err)
		}
	}
	return logs, errors.Join(errs...)
}

// Leaked returns an error if a secret is in a log, or in one of the Site's events.
func (s *Site) Leaked(ctx context.Context, secret string) error {
	logs, logErr := s.Logs()
	events, err := s.Events(ctx)
	errs := []error{logErr, err}
	for file, log := range logs {
		if strings.Contains(log, secret) {
			errs = append(errs, fmt.Errorf("a secret is in %s", file))
		}
	}
	for _, e := range events {
		if strings.Contains(e.Message, secret) {
			errs = append(errs, fmt.Errorf("a secret is in event %s of %s", e.Reason, e.InvolvedObject.Name))
		}
	}
	return errors.Join(errs...)
}
