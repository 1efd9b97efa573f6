package fleet

import (
	"cmp"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// Each reserved name costs one look-up after a restart, and each reservation one write.
const (
	// headroom is how many names are reserved beyond the need.
	headroom = 16
	// spareNames is how many names must be left after the launches, so that the next need not wait for a write.
	spareNames = 2
	// maxReservation bounds the names that one write reserves.
	maxReservation = 1024
	// maxLookBack keeps the names of existing runners reserved too, in case both pod and Secret vanish
	// while the provider is down.
	maxLookBack = 256
	// maxRecovered bounds the names of one earlier series that are looked up.
	maxRecovered = 4096
	// maxRanges is the most ranges that the status can hold.
	maxRanges = 100
)

// A nameAllocator hands out runner names, which are a series and a number. GitHub cannot list runners, so a name
// is stored in the RunnerSet's status before it is registered. After a crash, that is how it is found.
type nameAllocator struct {
	series string
	// next is the first unused number, and reserved is one past the last that is stored.
	next, reserved int64
	// earlier are the reservations of earlier processes, once recovered is true.
	earlier   []v1alpha1.NameRange
	recovered bool
}

func (a *nameAllocator) unused() int { return int(a.reserved - a.next) }

// tooFewFor reports whether launching so many runners calls for a write at once.
func (a *nameAllocator) tooFewFor(wanted int) bool {
	return wanted > 0 && min(wanted, maxReservation/2)+spareNames > a.unused()
}

// Recover takes the reservations found in the RunnerSet's status. Only the first call counts.
func (f *Fleet) Recover(ranges []v1alpha1.NameRange, now time.Time) {
	if f.names.recovered {
		return
	}
	f.names.recovered = true
	f.names.earlier = ranges[max(0, len(ranges)+1-maxRanges):] // One place is kept for this process's range.
	for _, names := range f.names.earlier {
		for n := max(names.From, names.To-maxRecovered); n < names.To; n++ {
			name := f.base.Runner(names.Series, n)
			r := f.byName[name]
			if r == nil {
				// Most such names were never used, so this is not logged as a decision.
				r = f.add(&runner{name: name, number: -1, state: v1alpha1.RunnerReserved})
				// The wait lets a call of the earlier process arrive.
				r.calls.retireAt = now.Add(f.timing.Grace / 2)
			}
			r.reservation = v1alpha1.NameRange{Series: names.Series, From: n, To: n + 1}
		}
	}
}

// Reserve notes that a Plan's reservations have been stored.
func (f *Fleet) Reserve(ranges []v1alpha1.NameRange) {
	for _, names := range ranges {
		if names.Series == f.names.series {
			f.names.reserved = max(f.names.reserved, names.To)
		}
	}
}

// reservations returns what the status should hold if wanted more runners are to be started.
func (f *Fleet) reservations(wanted int) []v1alpha1.NameRange {
	a := &f.names
	own := v1alpha1.NameRange{Series: a.series, From: a.next, To: a.reserved}
	need := a.next + int64(min(wanted, maxReservation))
	if need > 0 && own.To < need+headroom/2 {
		own.To = need + headroom
	}
	// Each range shrinks to the names that may still be registered.
	open := map[string]v1alpha1.NameRange{}
	for _, r := range f.runners {
		switch {
		case r.registration == registrationGone:
		case r.reservation.Series != "":
			names := cmp.Or(open[r.reservation.Series], r.reservation)
			names.From, names.To = min(names.From, r.reservation.From), max(names.To, r.reservation.To)
			open[names.Series] = names
		case r.number >= 0 && r.secret.exists():
			own.From = min(own.From, max(r.number, a.next-maxLookBack))
		case r.number >= 0:
			own.From = min(own.From, r.number)
		}
	}
	var out []v1alpha1.NameRange
	for _, names := range a.earlier {
		if left, ok := open[names.Series]; ok {
			out = append(out, left)
		}
	}
	if own.To > 0 {
		out = append(out, own)
	}
	return out
}
