package github

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/actions/scaleset"
	"github.com/hashicorp/go-retryablehttp"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/version"
)

// A library client holds one lock for each whole call, and exchanges its own tokens. So each call gets
// a library client of its own, which costs no request: its token exchange is answered from memory with
// placeholders, and the real token, shared by all, replaces the placeholder on the way out.
const (
	placeholderCredential = "placeholder"
	// placeholderToken is an unsigned JWT that expires in the year 2286.
	placeholderToken = "eyJhbGciOiJub25lIn0.eyJleHAiOjk5OTk5OTk5OTl9."

	maxReplyBytes = 8 << 20
)

var exceptionPattern = regexp.MustCompile(`\b[A-Za-z]{1,80}Exception\b`)

// A reply is what is kept of the latest HTTP exchange of a call.
type reply struct {
	// err is set if there was no reply.
	err       *Error
	status    int
	exception string
	retryAt   time.Time
	body      []byte
	// method and authorization are the request's.
	method, authorization string
}

// A call travels in the context of the requests that the library makes for it.
type call struct {
	roundTrip func(*http.Request) (*http.Response, error)
	last      reply
}

type callKey struct{}

// dispatcher hands each request to its call.
type dispatcher struct{}

func (dispatcher) RoundTrip(req *http.Request) (*http.Response, error) {
	c, ok := req.Context().Value(callKey{}).(*call)
	if !ok {
		return nil, errors.New("request outside a call")
	}
	resp, err := c.roundTrip(req)
	if err != nil {
		c.last = reply{err: transportError(err)}
	}
	return resp, err
}

// libraryTransport leads to the dispatcher. The library insists on an *http.Transport.
var libraryTransport = func() *http.Transport {
	t := &http.Transport{TLSClientConfig: &tls.Config{MinVersion: tls.VersionTLS12}, Protocols: &http.Protocols{}}
	t.Protocols.SetHTTP1(true)
	t.RegisterProtocol("http", dispatcher{})
	t.RegisterProtocol("https", dispatcher{})
	return t
}()

// newLibraryClient returns a client that never retries: a repeated POST could register a runner twice.
func newLibraryClient(scope Scope, c Credentials, set int64) (*scaleset.Client, error) {
	option := scaleset.WithRetryableHTTPClint(&retryablehttp.Client{
		// Each call's context has its deadline. The library would replace zero with a time-out of its own,
		// which costs two goroutines for each waiting poll.
		HTTPClient: &http.Client{Transport: libraryTransport, Timeout: -1},
		CheckRetry: func(context.Context, *http.Response, error) (bool, error) { return false, nil },
		Backoff:    retryablehttp.DefaultBackoff,
	})
	info := scaleset.SystemInfo{System: "provider-gha", Version: version.Version, ScaleSetID: int(set), Subsystem: "provider"}
	if c.Token != "" {
		return scaleset.NewClientWithPersonalAccessToken(scaleset.NewClientWithPersonalAccessTokenConfig{
			GitHubConfigURL: scope.String(), PersonalAccessToken: c.Token, SystemInfo: info,
		}, option)
	}
	return scaleset.NewClientWithGitHubApp(scaleset.ClientWithGitHubAppConfig{
		GitHubConfigURL: scope.String(), SystemInfo: info,
		GitHubAppAuth: scaleset.GitHubAppAuth{ClientID: c.AppID, InstallationID: c.InstallationID, PrivateKey: c.PrivateKey},
	}, option)
}

// run calls the library, which panics on some odd replies, and classifies its failure by the last reply.
func (c *call) run(ctx context.Context, action string, f func(context.Context) error) *Error {
	if fault.Contain(func() error { return f(context.WithValue(ctx, callKey{}, c)) }) == nil {
		return nil
	}
	if c.last.err != nil {
		return c.last.err
	}
	return replyError(action, c.last)
}

// send makes a real request, and records the reply.
func (c *Client) send(req *http.Request, last *reply) (*http.Response, error) {
	if req.URL.Scheme != "https" && strings.HasPrefix(c.settings.Scope.Server, "https:") {
		return nil, &Error{fault: fault.New(v1alpha1.ReasonGitHubError, "GitHub pointed to an http:// address, to which no token is sent: fix the server's external URL")}
	}
	if err := c.account.pause.check(c.options.Clock.Now()); err != nil {
		return nil, err
	}
	resp, err := c.account.transport.RoundTrip(req)
	var body []byte
	if err == nil {
		body, err = io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes))
		_ = resp.Body.Close()
	}
	if err != nil {
		if errors.Is(req.Context().Err(), context.DeadlineExceeded) {
			// The other connections are likely to be as silent as this one.
			c.account.transport.CloseIdleConnections()
			err = context.DeadlineExceeded
		}
		return nil, err
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	*last = reply{
		status:        resp.StatusCode,
		body:          bytes.TrimPrefix(body, []byte("\ufeff")),
		retryAt:       retryTime(resp.StatusCode, resp.Header, c.options.Clock.Now()),
		method:        req.Method,
		authorization: req.Header.Get("Authorization"),
	}
	c.account.pause.extend(last.retryAt)
	var problem struct{ TypeName string }
	if resp.StatusCode >= http.StatusBadRequest && json.Unmarshal(last.body, &problem) == nil {
		last.exception = exceptionPattern.FindString(problem.TypeName)
	}
	return resp, nil
}

// cannedReply answers a request without sending it.
func cannedReply(req *http.Request, status int, fields map[string]string) *http.Response {
	body, _ := json.Marshal(fields) // Strings always marshal.
	return &http.Response{StatusCode: status, Header: http.Header{}, Request: req, Body: io.NopCloser(bytes.NewReader(body))}
}
