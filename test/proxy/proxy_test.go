package proxy

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestProxy(t *testing.T) {
	const password = "p@ss:w/rd#%"
	cases := map[string]struct {
		reason, password string
		tls, anyAddress  bool
		want             Request
	}{
		"Plain":          {"A request is forwarded.", password, false, false, Request{Method: "GET", Path: "/x", Status: 418}},
		"Connect":        {"HTTPS is tunnelled.", password, true, false, Request{Method: "CONNECT", Status: 200}},
		"PlainNoAuth":    {"The password is checked.", "wrong", false, false, Request{Method: "GET", Path: "/x", Status: 407}},
		"ConnectNoAuth":  {"It is for tunnels too.", "wrong", true, false, Request{Method: "CONNECT", Status: 407}},
		"PlainRefused":   {"Only loopback is reached.", password, false, true, Request{Method: "GET", Path: "/x", Status: 403}},
		"ConnectRefused": {"Only loopback is tunnelled to.", password, true, true, Request{Method: "CONNECT", Status: 403}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			p := New(t, Options{Username: "me", Password: password})
			server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) }))
			if tc.tls {
				server.StartTLS()
			} else {
				server.Start()
			}
			defer server.Close()
			target := server.URL
			if tc.anyAddress {
				// Not loopback, yet it would reach only this test's server.
				target = strings.Replace(target, "127.0.0.1", "0.0.0.0", 1)
			}
			via := p.URL()
			via.User = url.UserPassword("me", tc.password)
			client := server.Client()
			client.Transport.(*http.Transport).Proxy = http.ProxyURL(via)

			reached := false
			if resp, err := client.Get(target + "/x"); err == nil {
				reached = resp.StatusCode == http.StatusTeapot
				_ = resp.Body.Close()
			}
			if want := tc.password == password && !tc.anyAddress; reached != want {
				t.Errorf("%s\nreached the server: got %t, want %t", tc.reason, reached, want)
			}
			_, tc.want.Host, _ = strings.Cut(target, "://")
			if diff := cmp.Diff([]Request{tc.want}, p.Requests()); diff != "" {
				t.Errorf("%s\n-want, +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestLoopback(t *testing.T) {
	for target, want := range map[string]string{
		"127.0.0.2:1":          "127.0.0.2:1",
		"[::1]:1":              "[::1]:1",
		"LocalHost:1":          "127.0.0.1:1",
		"ghes.localhost:1":     "127.0.0.1:1",
		"localhost.invalid:80": "",
		"192.0.2.1:80":         "",
	} {
		if got, err := loopback(target); got != want || errors.Is(err, errNotLoopback) != (want == "") {
			t.Errorf("loopback(%q) = %q, %v; want %q", target, got, err, want)
		}
	}
}
