package github

import (
	"strings"
	"testing"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// spendAll spends for a new set each time, from firstSet on, until the budget refuses.
func spendAll(b *budget, firstSet int64, share Share, now time.Time) (int, *Error) {
	for n := 0; ; n++ {
		if _, refusal := b.spend(firstSet+int64(n), share, now); refusal != nil {
			return n, refusal
		}
	}
}

func TestANamespacesSetsShareItsShare(t *testing.T) {
	b := &budget{limit: 1500}
	share := func(namespace string) Share {
		return Share{Namespace: namespace, Percent: 10, Config: `ClusterProviderConfig "teams"`}
	}
	n, refusal := spendAll(b, 0, share("team-a"), epoch)
	if n != 150 || !fault.Is(refusal, v1alpha1.ReasonRateLimited) || !refusal.RetryAt.Equal(epoch.Add(registrationWindow)) {
		t.Errorf("got %d registrations, and %+v", n, refusal)
	}
	for _, part := range []string{"limits.registrationSharePercent", "10%", "150", `owner of ClusterProviderConfig "teams"`} {
		if !strings.Contains(refusal.Error(), part) {
			t.Errorf("%q lacks %q", refusal, part)
		}
	}
	booked := b.book(1, share("team-a"), 1, epoch)
	other, _ := spendAll(b, 1000, share("team-b"), epoch)
	later, _ := spendAll(b, 0, share("team-a"), epoch.Add(registrationWindow))
	if booked != 0 || other != 150 || later != 150 {
		t.Errorf("booked %d beyond the share, another namespace got %d, and the next window %d", booked, other, later)
	}
}

// A thousand sets with three idle runners each ask again and again, as their controller does.
func TestReplacementsLeaveMostOfTheBudgetToJobs(t *testing.T) {
	b := &budget{limit: 1500}
	replaced, total := make([]int, 1000), 0
	now := epoch
	for ; total < 3000 && now.Sub(epoch) < time.Hour; now = now.Add(100 * time.Second) {
		for set := range replaced {
			if replaced[set] < 3 {
				n := b.book(int64(set), Share{}, 3-replaced[set], now)
				replaced[set] += n
				total += n
			}
		}
		if len(b.spent) > 500 {
			t.Fatalf("replacements hold %d of the budget after %s", len(b.spent), now.Sub(epoch))
		}
	}
	jobs, _ := spendAll(b, 1000, Share{}, now)
	if total != 3000 || now.Sub(epoch) > 30*time.Minute || jobs != 1000 {
		t.Errorf("%d replacements in %s left %d for jobs", total, now.Sub(epoch), jobs)
	}
}

func TestABookingOutlastsABurstAndAFailure(t *testing.T) {
	b := &budget{limit: 12}
	booked := b.book(1, Share{}, 1, epoch)
	jobs, _ := spendAll(b, 100, Share{}, epoch)
	if booked != 1 || jobs != 11 || b.book(2, Share{}, 1, epoch) != 0 {
		t.Fatalf("booked %d, jobs got %d, or a spent budget took a booking", booked, jobs)
	}
	failed, refusal := b.spend(1, Share{}, epoch)
	if refusal != nil {
		t.Fatal(refusal)
	}
	b.refund(failed)
	_, stranger := b.spend(2, Share{}, epoch)
	_, retry := b.spend(1, Share{}, epoch)
	_, further := b.spend(1, Share{}, epoch)
	if stranger == nil || retry != nil || further == nil {
		t.Errorf("another set got %v, the retry %v and one more %v", stranger, retry, further)
	}
}
