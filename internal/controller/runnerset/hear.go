package runnerset

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/object"
)

// This file passes a Listener's reports on to the fleet, the ledger and the cache. The caller holds the set's lock.

// hear takes a stored Listener. If that has sent a report through the Link, the report counts in place of its own.
func (s *set) hear(l *v1alpha1.Listener, at time.Time) {
	linked := s.link.latest(l.UID)
	if l.UID != s.listenerUID || l.ResourceVersion == s.listenerVersion && linked == s.linkedReport {
		return
	}
	// A reconcile may have read a later version from the cache. This one's job events still count, but not its counts.
	stale := object.Older(l, s.listenerVersion)
	if !stale {
		s.listenerVersion = l.ResourceVersion
	}
	usable := func(report v1alpha1.ListenerReport) *v1alpha1.ListenerReport {
		if stale {
			report.Statistics = nil
		}
		return &report
	}
	status := l.Status
	status.ListenerReport, s.linkedReport = *usable(status.ListenerReport), linked
	if linked != nil {
		status.ListenerReport = *linked
	}
	s.jobs.ledger.Hear(&status, stale && linked == nil, at)
	s.fleet.Hear(&status.ListenerReport, at)
	s.cache.Hear(status.Jobs)
	for _, report := range status.Retiring {
		s.cache.Hear(report.Jobs)
		s.fleet.HearRetiring(usable(report), at)
	}
}

// hearJobs takes the events of a report that came through the Link. The counts follow before the next plan.
func (s *set) hearJobs(listener types.UID, jobs []v1alpha1.JobEvent, at time.Time) {
	if listener != s.listenerUID {
		return
	}
	status := v1alpha1.ListenerStatus{ListenerReport: v1alpha1.ListenerReport{Jobs: jobs}}
	s.jobs.ledger.Hear(&status, true, at)
	s.fleet.Hear(&status.ListenerReport, at)
	s.cache.Hear(jobs)
}
