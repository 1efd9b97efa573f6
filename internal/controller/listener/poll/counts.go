package poll

import (
	"context"
	"time"

	"github.com/google/uuid"
	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/backoff"
)

// processID tells this process's counts from those that an earlier one stored.
var processID = uuid.NewString()

// Inherited reports whether the counts in a report are those of another provider process's embedded listener.
// The jobs in them may have ended since. A dedicated listener goes on counting while no provider runs.
func Inherited(report v1alpha1.ListenerReport) bool {
	// An older release names no process, and an older CRD drops the name. Neither may stop a set.
	byAnother := report.CountedBy != "" && report.CountedBy != processID
	return byAnother && report.Session.Mode == v1alpha1.ListenerEmbedded
}

// counts returns GitHub's latest counts, which are zero until it has given any.
func (l *Loop) counts() v1alpha1.Statistics {
	return ptr.Deref(l.report.want.Statistics, v1alpha1.Statistics{})
}

// setCounts stores fresh counts, which include all jobs that were acquired so far.
func (l *Loop) setCounts(stats *v1alpha1.Statistics) {
	l.report.want.Statistics, l.report.want.CountedBy = stats, processID
	l.session.acquired, l.session.countedAt = 0, time.Now()
	l.session.recountAt = time.Now().Add(backoff.Jitter(l.options.Resync))
}

// takeCounts takes the counts of a message or a new session. If there are none, it asks for a recount.
func (l *Loop) takeCounts(stats *v1alpha1.Statistics) {
	s := l.session
	if stats == nil {
		s.recountAt, s.countedAt = time.Now(), time.Time{}
		return
	}
	l.setCounts(stats)
	switch {
	case stats.AssignedJobs != 0:
		s.drained = false
	case !l.isMain() && !s.drained:
		s.recountAt = time.Now() // A message alone is no proof that a retiring scale set is empty.
	}
}

// recountIfDue asks GitHub for the counts, because messages may be wrong or never come.
// Counts that changed without a message suggest that one waits or that the connection is dead, so it then
// asks for a new poll. It does the same if there is now room for an offered job.
func (l *Loop) recountIfDue(ctx context.Context) (pollAgain bool, err error) {
	s, before := l.session, l.counts()
	if time.Now().Before(s.recountAt) {
		return false, nil
	}
	if l.mayPutOffRecount() {
		s.recountAt = earliest(time.Now().Add(backoff.Jitter(l.options.Resync)), s.countedAt.Add(l.options.IdleResync))
		return false, nil
	}
	fromSession, fromScaleSet, err := l.fetchCounts(ctx)
	if fault.Is(err, v1alpha1.ReasonRateLimited) {
		// The limit does not apply to polls, so they carry on.
		s.recountAt = time.Now().Add(l.options.Resync)
		return false, nil
	}
	if err != nil {
		return false, err
	}
	chosen := chooseCounts(l.report.want.Statistics, fromSession, fromScaleSet)
	l.setCounts(chosen)
	s.drained = !l.isMain() && isDrained(s.advertised, chosen)
	l.recordSuccess()

	latest := ptr.Deref(fromSession, l.counts())
	changed := latest.AssignedJobs != before.AssignedJobs || latest.RunningJobs != before.RunningJobs
	hasOffers := len(l.report.offered) > 0 || l.shouldListOffers()
	hasRoom := int(l.counts().AssignedJobs) < l.capacity()
	return changed || hasOffers && hasRoom, nil
}

// isDrained reports whether a scale set is empty for good: it was counted empty after GitHub learnt that it
// has no capacity.
func isDrained(advertised int, counts *v1alpha1.Statistics) bool {
	return advertised == 0 && counts != nil && counts.AssignedJobs+counts.RunningJobs == 0
}

// fetchCounts refreshes the session. If that gives no counts, or fewer jobs than before, it also reads the
// scale set for a second opinion.
func (l *Loop) fetchCounts(ctx context.Context) (fromSession, fromScaleSet *v1alpha1.Statistics, err error) {
	s, began := l.session, time.Now()
	fromSession, offers, err := s.queue.Refresh(ctx)
	if err != nil && !fault.Is(err, v1alpha1.ReasonGitHubError) {
		return nil, nil, err
	}
	s.roundTrip = time.Since(began)
	if fromSession != nil {
		s.offers = offers
	}
	if fromSession != nil && fromSession.AssignedJobs >= l.counts().AssignedJobs {
		return fromSession, nil, nil
	}

	set, err := l.in.GitHub.ScaleSet(ctx, s.scaleSetID)
	switch {
	case fromSession != nil && set == nil:
		// The session shows that the scale set exists, whatever became of the read.
		return fromSession, nil, nil
	case err != nil:
		return nil, nil, err
	case set == nil:
		return nil, nil, github.ScaleSetMissing(s.scaleSetID)
	}
	s.offers = max(offers, set.Offers)
	return fromSession, set.Statistics, nil
}

// chooseCounts returns the counts to believe. Any of the three may be nil.
// Those on the scale set may be stale or all zero, so they can raise demand or keep it up, but never lower it.
func chooseCounts(current, fromSession, fromScaleSet *v1alpha1.Statistics) *v1alpha1.Statistics {
	switch {
	case fromSession != nil && (fromScaleSet == nil || fromScaleSet.AssignedJobs <= fromSession.AssignedJobs):
		return fromSession
	case fromScaleSet != nil && (current == nil || fromScaleSet.AssignedJobs > current.AssignedJobs):
		return fromScaleSet
	}
	return current
}
