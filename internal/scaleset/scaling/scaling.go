// Package scaling decides how many runners a scale set should have. It does no I/O.
package scaling

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"
	_ "time/tzdata" // The image has no zone files.

	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// Unlimited is the maximum of a set without a cap.
const Unlimited = math.MaxInt32

// Bounds are the scaling settings in force at one moment.
type Bounds struct {
	Min, Max     int
	SparePercent int
	// Schedule names the open schedule, if any.
	Schedule string
}

// Target returns the number of runners wanted for the assigned jobs.
func (b Bounds) Target(assigned int) int {
	assigned = max(assigned, 0)
	spare := max(b.Min, (assigned*b.SparePercent+99)/100)
	return min(b.Max, assigned+spare)
}

// At returns the bounds in force at now, from the first schedule that is open. A schedule may set only one bound,
// and if the minimum is then above the maximum, the maximum wins.
func At(s v1alpha1.Scaling, now time.Time) Bounds {
	b := Bounds{
		Min:          int(ptr.Deref(s.MinRunners, 0)),
		Max:          int(ptr.Deref(s.MaxRunners, Unlimited)),
		SparePercent: int(s.SpareRunnersPercent),
	}
	for i, w := range s.Schedules {
		if !open(w, now) {
			continue
		}
		b.Min = int(ptr.Deref(w.MinRunners, int32(b.Min)))
		b.Max = int(ptr.Deref(w.MaxRunners, int32(b.Max)))
		b.Schedule = w.Name
		if w.Name == "" {
			b.Schedule = fmt.Sprintf("schedules[%d]", i)
		}
		break
	}
	b.Min = min(b.Min, b.Max)
	return b
}

// Capped returns s with no bound above the limit, which is also the maximum if s has none. A nil limit changes nothing.
func Capped(s v1alpha1.Scaling, limit *int32) v1alpha1.Scaling {
	if limit == nil {
		return s
	}
	capped := func(bound *int32) *int32 {
		if bound != nil && *bound > *limit {
			return limit
		}
		return bound
	}
	s.MinRunners, s.MaxRunners = capped(s.MinRunners), cmp.Or(capped(s.MaxRunners), limit)
	s.Schedules = slices.Clone(s.Schedules)
	for i, w := range s.Schedules {
		s.Schedules[i].MinRunners, s.Schedules[i].MaxRunners = capped(w.MinRunners), capped(w.MaxRunners)
	}
	return s
}

// NextChange returns when the bounds could next change, or the zero time if they never do.
func NextChange(s v1alpha1.Scaling, now time.Time) time.Time {
	if len(s.Schedules) == 0 {
		return time.Time{}
	}
	return now.Truncate(time.Minute).Add(time.Minute)
}

// Validate checks what the API server cannot.
func Validate(s v1alpha1.Scaling) error {
	for i, w := range s.Schedules {
		if _, err := zone(w.TimeZone); err != nil {
			return fault.New(v1alpha1.ReasonInvalidSpec, "spec.forProvider.schedules[%d].timeZone: "+
				"%q is not a time zone: use an IANA name such as Europe/Berlin", i, w.TimeZone)
		}
	}
	return nil
}

// open reports whether the schedule is in force. It compares wall-clock readings, not instants, so a schedule follows
// daylight saving. Its start and end each take effect once: when the clock first reaches them, or jumps past them.
func open(w v1alpha1.Schedule, now time.Time) bool {
	loc, err := zone(w.TimeZone)
	if err != nil {
		return false
	}
	now = furthestReading(now.In(loc))
	minute, start, end := now.Hour()*60+now.Minute(), minuteOfDay(w.Start), minuteOfDay(w.End)
	on := func(d time.Weekday) bool {
		return len(w.Days) == 0 || slices.Contains(w.Days, v1alpha1.Weekday(d.String()))
	}
	if start < end {
		return on(now.Weekday()) && start <= minute && minute < end
	}
	// The schedule runs past midnight, and belongs to the day on which it starts.
	yesterday := (now.Weekday() + 6) % 7
	return (on(now.Weekday()) && minute >= start) || (on(yesterday) && minute < end)
}

// furthestReading returns t, except in the hour that repeats after the clock is set back. There it returns the
// last moment before the change, so that a schedule does not open or close a second time.
func furthestReading(t time.Time) time.Time {
	changed, _ := t.ZoneBounds()
	if changed.IsZero() {
		return t
	}
	last := changed.Add(-time.Nanosecond)
	_, before := last.Zone()
	_, after := t.Zone()
	setBackBy := time.Duration(before-after) * time.Second
	if t.Sub(changed) < setBackBy {
		return last
	}
	return t
}

func minuteOfDay(clock string) int {
	var h, m int
	_, _ = fmt.Sscanf(clock, "%d:%d", &h, &m) // The API server checked the format.
	return h*60 + m
}

// zones caches time zones by name, since time.LoadLocation parses the rules at each call.
var zones sync.Map

func zone(name string) (*time.Location, error) {
	if loc, ok := zones.Load(name); ok {
		return loc.(*time.Location), nil
	}
	if name == "Local" {
		return nil, fmt.Errorf("%q depends on where the provider runs", name)
	}
	loc, err := time.LoadLocation(name)
	if err != nil {
		return nil, err
	}
	zones.Store(name, loc)
	return loc, nil
}
