// Package proxy is a forward HTTP proxy for tests. It records what it is asked
// for and reaches only loopback addresses.
package proxy

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Options configure a Proxy.
type Options struct {
	// Username and Password, if either is set, are required of every client.
	Username, Password string
}

// A Request is one that the proxy received.
type Request struct {
	Method string
	// Host is the target's host and port.
	Host string
	// Path is empty for CONNECT.
	Path string
	// Status is the reply's, or zero until there is one.
	Status int
}

// A Proxy forwards plain requests and tunnels CONNECT requests.
type Proxy struct {
	opts      Options
	listener  net.Listener
	server    *http.Server
	transport *http.Transport
	stop      context.CancelFunc

	mu       sync.Mutex
	requests []Request
	routes   map[string]string
}

// New starts a Proxy, on a free loopback port, that is closed when the test ends.
func New(t testing.TB, o Options) *Proxy {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatalf("cannot start the proxy: %v", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Proxy{opts: o, listener: l, stop: stop, routes: map[string]string{}, transport: &http.Transport{DialContext: dial, MaxIdleConnsPerHost: 64}}
	p.server = &http.Server{
		Handler:           http.HandlerFunc(p.serve),
		ReadHeaderTimeout: time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	go p.server.Serve(l) //nolint:errcheck // It ends with ErrServerClosed.
	t.Cleanup(p.Close)
	return p
}

// Close stops the proxy and breaks its tunnels.
func (p *Proxy) Close() {
	p.stop()
	_ = p.server.Close()
	_ = p.listener.Close()
	p.transport.CloseIdleConnections()
}

// URL returns the proxy's address, without credentials.
func (p *Proxy) URL() *url.URL { return &url.URL{Scheme: "http", Host: p.listener.Addr().String()} }

// Route makes tunnels to one host and port lead to another, so that a server can be reached only through the proxy.
func (p *Proxy) Route(from, to string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.routes[from] = to
}

func (p *Proxy) destination(host string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return cmp.Or(p.routes[host], host)
}

// Requests returns the requests received so far, refused ones too, in order.
func (p *Proxy) Requests() []Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.requests)
}

// record notes a request and returns a function that sets its status.
func (p *Proxy) record(r *http.Request) func(int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := len(p.requests)
	p.requests = append(p.requests, Request{Method: r.Method, Host: r.URL.Host, Path: r.URL.Path})
	return func(status int) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.requests[i].Status = status
	}
}

func (p *Proxy) authorized(r *http.Request) bool {
	if p.opts.Username == "" && p.opts.Password == "" {
		return true
	}
	return r.Header.Get("Proxy-Authorization") == "Basic "+base64.StdEncoding.EncodeToString([]byte(p.opts.Username+":"+p.opts.Password))
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	setStatus := p.record(r)
	refuse := func(status int, message string) {
		setStatus(status)
		http.Error(w, message, status)
	}
	fail := func(err error) {
		status := http.StatusBadGateway
		if errors.Is(err, errNotLoopback) {
			status = http.StatusForbidden
		}
		refuse(status, err.Error())
	}
	switch {
	case !p.authorized(r):
		w.Header().Set("Proxy-Authenticate", `Basic realm="proxy"`)
		refuse(http.StatusProxyAuthRequired, "the proxy needs a valid user name and password")
	case r.URL.Host == "":
		refuse(http.StatusBadRequest, "this is a proxy: the request must name an absolute URL")
	case r.Method == http.MethodConnect:
		r.URL.Host = p.destination(r.URL.Host)
		if err := tunnel(w, r, func() { setStatus(http.StatusOK) }); err != nil {
			fail(err)
		}
	default:
		(&httputil.ReverseProxy{
			Rewrite:        func(pr *httputil.ProxyRequest) { pr.Out.URL.RawQuery = pr.In.URL.RawQuery },
			Transport:      p.transport,
			FlushInterval:  -1,
			ErrorLog:       log.New(io.Discard, "", 0),
			ModifyResponse: func(resp *http.Response) error { setStatus(resp.StatusCode); return nil },
			ErrorHandler:   func(_ http.ResponseWriter, _ *http.Request, err error) { fail(err) },
		}).ServeHTTP(w, r)
	}
}

// tunnel copies both ways until either side closes. It returns an error only
// while a reply can still be sent.
func tunnel(w http.ResponseWriter, r *http.Request, established func()) error {
	target, err := dial(r.Context(), "tcp", r.URL.Host)
	if err != nil {
		return err
	}
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		_ = target.Close()
		return err
	}
	closeBoth := func() { _, _ = client.Close(), target.Close() }
	defer closeBoth()
	defer context.AfterFunc(r.Context(), closeBoth)()

	established()
	_, _ = io.WriteString(client, "HTTP/1.1 200 Connection established\r\n\r\n")
	go func() {
		defer closeBoth()
		_, _ = io.Copy(target, buffered.Reader)
	}()
	_, _ = io.Copy(client, target)
	return nil
}

var errNotLoopback = errors.New("the proxy reaches only localhost and loopback addresses")

// loopback returns the address to dial for a target. It resolves no names, so
// a refused target causes no traffic at all.
func loopback(target string) (string, error) {
	host, port, err := net.SplitHostPort(target)
	if err != nil {
		return "", err
	}
	if name := strings.ToLower(host); name == "localhost" || strings.HasSuffix(name, ".localhost") {
		host = "127.0.0.1"
	}
	if ip, err := netip.ParseAddr(host); err != nil || !ip.IsLoopback() {
		return "", fmt.Errorf("cannot reach %q: %w", target, errNotLoopback)
	}
	return net.JoinHostPort(host, port), nil
}

func dial(ctx context.Context, network, target string) (net.Conn, error) {
	addr, err := loopback(target)
	if err != nil {
		return nil, err
	}
	return (&net.Dialer{}).DialContext(ctx, network, addr)
}
