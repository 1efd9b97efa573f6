package github

import (
	"cmp"
	"net/http"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/utils/clock"

	"github.com/provider-gha/provider-gha/internal/kube/ttl"
)

// Defaults of Options.
const (
	DefaultTimeout            = 10 * time.Second
	DefaultPollTimeout        = 65 * time.Second
	DefaultRegistrationBudget = 1500
)

const (
	// forgetAfter is how long the pool keeps what nobody asks for. It outlasts the registration window.
	forgetAfter = 10 * time.Minute
	// GitHub allows a credential 100 REST calls at once, and 900 points a minute for each endpoint. A write costs 5.
	concurrentExchanges = 50
	exchangesPerMinute  = 180
)

// Options configure a Pool. Zero values mean the defaults.
type Options struct {
	// Timeout is the deadline of each request. Opening a session gets three times as long.
	Timeout time.Duration
	// PollTimeout is the deadline of the long poll, which GitHub holds for about 50 seconds.
	PollTimeout time.Duration
	// RegistrationBudget is the number of runners that one scope may register in five minutes.
	RegistrationBudget int
	// Clock times tokens, pauses and budgets.
	Clock clock.PassiveClock
}

// A Pool hands out Clients, and holds what they share.
type Pool struct {
	options Options

	clients  *ttl.Map[clientKey, *Client]
	accounts *ttl.Map[accountKey, *account]
	budgets  *ttl.Map[budgetKey, *budget]
}

// The network is part of each key. A tenant with a proxy of its own could answer in the name of any server,
// and so pause calls or spend a budget that others share.
type (
	accountKey struct {
		server      string
		credentials Credentials
		network     Network
	}
	budgetKey struct {
		scope   string
		network Network
	}
	// A clientKey holds the account and budget, so that no Client is handed out after the pool has replaced them.
	clientKey struct {
		settings Settings
		account  *account
		budget   *budget
	}
)

// An account is what all Clients with one credential share: connections, and GitHub's limits on that credential.
type account struct {
	transport *http.Transport
	// exchangeSlots and exchangeRate keep the token exchanges within GitHub's secondary rate limits.
	exchangeSlots chan struct{}
	exchangeRate  *rate.Limiter
	// GitHub counts the calls of the token exchange apart from the rest of the REST API.
	exchangePause, restPause pause

	// backgroundRate paces the reads that no job waits for.
	backgroundRate *rate.Limiter

	installation installationCache
	expiries     expiryCache
}

// NewPool returns an empty Pool.
func NewPool(o Options) *Pool {
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	o.PollTimeout = cmp.Or(o.PollTimeout, DefaultPollTimeout)
	o.RegistrationBudget = cmp.Or(o.RegistrationBudget, DefaultRegistrationBudget)
	if o.Clock == nil {
		o.Clock = clock.RealClock{}
	}
	return &Pool{
		options:  o,
		clients:  ttl.NewMap[clientKey, *Client](forgetAfter, o.Clock),
		accounts: ttl.NewMap[accountKey, *account](forgetAfter, o.Clock),
		budgets:  ttl.NewMap[budgetKey, *budget](forgetAfter, o.Clock),
	}
}

// Client returns the one Client for s. It makes no call.
func (p *Pool) Client(s Settings) *Client {
	a := p.accounts.GetOrCreate(accountKey{s.Scope.Server, s.Credentials, s.Network}, func() *account {
		return newAccount(s)
	})
	b := p.budgets.GetOrCreate(budgetKey{s.Scope.String(), s.Network}, func() *budget {
		return &budget{limit: p.options.RegistrationBudget}
	})
	return p.clients.GetOrCreate(clientKey{s, a, b}, func() *Client {
		return &Client{settings: s, options: p.options, account: a, budget: b}
	})
}

// newAccount returns an account that needs no closing: its idle connections time out by themselves.
func newAccount(s Settings) *account {
	limit := rate.Inf // Enterprise Server has no limits by default.
	if s.Scope.Hosted() {
		// Half of a minute's allowance may come as a burst, so the steady rate gets only the other half.
		limit = rate.Every(2 * time.Minute / exchangesPerMinute)
	}
	return &account{
		transport:     s.Network.Transport(),
		exchangeSlots: make(chan struct{}, concurrentExchanges),
		exchangeRate:  rate.NewLimiter(limit, exchangesPerMinute/2),

		backgroundRate: newBackgroundRate(s.Scope),
		expiries:       expiryCache{dates: cache.NewLRUExpireCache(keptVersions)},
	}
}
