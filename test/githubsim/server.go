// Package githubsim simulates the parts of GitHub that runner scale sets use:
// authentication, the Actions service, its message queue, and the REST API for
// runner groups, workflow runs and runner versions. It injects faults and keeps a ledger of what happened.
//
// A scope is a case-insensitive string: "acme", "acme/web" or
// "enterprises/big". Scopes exist on first use.
//
// GitHub publishes no wire specification. By default the simulator does what
// others have measured on github.com. Unknowns holds a switch for each open
// question that can change an outcome.
package githubsim

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/actions/scaleset"
)

// A Server is a simulated GitHub. It is safe for concurrent use.
type Server struct {
	opts     Options
	url      string
	caPEM    []byte
	listener *listener
	http     *http.Server
	stop     context.CancelFunc
	stopped  <-chan struct{}

	// mu guards the fields below and all that they point to. Unexported
	// methods expect it to be held, unless they take it themselves.
	mu       sync.Mutex
	tokens   map[string]*token
	apps     map[int64]*installation
	scopes   map[string]*scope
	sets     []*scaleSet // by id - 1, deleted ones too
	jobs     []*job      // by id - 1
	runners  map[int]*registration
	unused   map[string]*registration // by the secret of its JIT config
	sessions map[string]*session
	brokered map[string]*brokered // by access token
	runs     map[runKey]*run
	// refs has the commits that each ref has pointed at, the latest last.
	refs   map[refKey][]string
	counts Ledger
	states map[JobState]int

	latency       time.Duration
	outage        bool
	refuseRunners bool
	deprecations  map[string]time.Time
	rules         []*Rule
	random        *rand.Rand
	messageDelays map[scaleset.MessageType]time.Duration
}

// New starts a Brisk Server that is closed when the test ends.
func New(t testing.TB, o Options) *Server {
	t.Helper()
	s, err := Start(o.Brisk())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// Start starts a Server.
func Start(o Options) (*Server, error) {
	o = o.withDefaults()
	l, err := net.Listen("tcp", o.Addr)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q: %w", o.Addr, err)
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{
		opts:          o,
		listener:      &listener{Listener: l},
		stop:          stop,
		stopped:       ctx.Done(),
		tokens:        map[string]*token{},
		apps:          map[int64]*installation{},
		scopes:        map[string]*scope{},
		runners:       map[int]*registration{},
		unused:        map[string]*registration{},
		sessions:      map[string]*session{},
		brokered:      map[string]*brokered{},
		runs:          map[runKey]*run{},
		refs:          map[refKey][]string{},
		deprecations:  map[string]time.Time{},
		counts:        Ledger{Calls: map[Call]int{}},
		states:        map[JobState]int{},
		latency:       o.Latency,
		random:        rand.New(rand.NewPCG(uint64(o.Seed), 0)),
		messageDelays: map[scaleset.MessageType]time.Duration{},
	}
	s.http = &http.Server{
		Handler:           s.routes(),
		ReadHeaderTimeout: time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ConnContext:       withConn,
		// Tests break connections and handshakes on purpose.
		ErrorLog: log.New(quietLog{}, "githubsim: ", 0),
	}
	if err := s.serve(); err != nil {
		stop()
		_ = l.Close()
		return nil, err
	}
	return s, nil
}

func (s *Server) serve() error {
	scheme := "http"
	if s.opts.TLS {
		scheme = "https"
	}
	s.url = strings.TrimRight(cmp.Or(s.opts.URL, scheme+"://"+s.listener.Addr().String()), "/")
	u, err := url.Parse(s.url)
	if err != nil || u.Scheme != scheme || u.Host == "" {
		return fmt.Errorf("option URL is %q: it must have the form %s://host:port", s.url, scheme)
	}
	if !s.opts.TLS {
		go s.http.Serve(s.listener) //nolint:errcheck // It ends with ErrServerClosed.
		return nil
	}
	cert, err := newCertificate(append([]string{u.Hostname(), "localhost", "127.0.0.1", "::1"}, s.opts.Hosts...))
	if err != nil {
		return fmt.Errorf("cannot make a certificate: %w", err)
	}
	s.caPEM = cert.caPEM
	s.http.TLSConfig = &tls.Config{Certificates: []tls.Certificate{cert.leaf}, MinVersion: tls.VersionTLS12}
	go s.http.ServeTLS(s.listener, "", "") //nolint:errcheck // It ends with ErrServerClosed.
	return nil
}

// quietLog passes on only a handler's panic, which is a bug in the simulator.
type quietLog struct{}

func (quietLog) Write(p []byte) (int, error) {
	if strings.Contains(string(p), "panic") {
		return log.Writer().Write(p)
	}
	return io.Discard.Write(p)
}

// Close stops the server and drops its connections. The ledger stays readable.
func (s *Server) Close() {
	s.stop()
	_ = s.http.Close()
	_ = s.listener.Close()
}

// URL returns the server's base URL. Its REST API is under /api/v3.
func (s *Server) URL() string { return s.url }

// ConfigURL returns the URL that names a scope.
func (s *Server) ConfigURL(scope string) string { return s.url + "/" + scope }

// CAPEM returns the private CA's certificate, or nil without TLS.
func (s *Server) CAPEM() []byte { return s.caPEM }

// after runs f with the lock held once d has passed, unless the server closed.
func (s *Server) after(d time.Duration, f func()) *time.Timer {
	return time.AfterFunc(d, func() {
		select {
		case <-s.stopped:
		default:
			s.mu.Lock()
			defer s.mu.Unlock()
			f()
		}
	})
}

// fold gives the form in which GitHub compares names.
func fold(name string) string { return strings.ToLower(name) }
