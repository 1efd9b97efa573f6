package poll

import (
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/scaling"
)

// capacity returns how many jobs GitHub may assign to the loop's scale set. Each poll tells GitHub this number.
func (l *Loop) capacity() int {
	if !l.isMain() {
		return 0
	}
	capacity := capacityOf(l.in.Listener, time.Now())
	if l.in.Blocked {
		// A healthy set with the same label gets the other jobs. The one that is taken shows when the fault has ended.
		return min(capacity, int(max(l.counts().RunningJobs, 0))+1)
	}
	return capacity
}

// capacityOf leaves room for the jobs of retiring scale sets, whose runners count towards the same maximum.
// It returns 0 only if the user asks for no jobs, since a job that is queued under capacity 0 may be lost.
func capacityOf(l *v1alpha1.Listener, now time.Time) int {
	room := scaling.At(l.Spec.Scaling, now).Max
	if room == 0 || room == scaling.Unlimited {
		return room
	}
	for _, id := range l.Spec.RetiringScaleSetIDs {
		report := l.Status.RetiringReport(id)
		switch {
		case report.Statistics != nil:
			room -= int(max(report.Statistics.AssignedJobs, 0))
		case report.Session.Reason == "":
			// Its loop has yet to report. It may be full, and GitHub takes back no job that it has assigned.
			return 1
		}
	}
	return max(room, 1)
}
