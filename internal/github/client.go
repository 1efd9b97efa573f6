package github

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/actions/scaleset"
)

// A Client acts in one scope with one credential. Its calls may run in parallel.
type Client struct {
	settings Settings
	options  Options
	account  *account
	budget   *budget
	tokens   tokenCache
}

// Scope returns the scope in which the Client acts.
func (c *Client) Scope() Scope { return c.settings.Scope }

// do runs f with a library client of its own.
func (c *Client) do(ctx context.Context, action string, set int64, f func(context.Context, *scaleset.Client) error) *Error {
	_, failure := c.invoke(ctx, c.options.Timeout, action, func(ctx context.Context) error {
		library, err := newLibraryClient(c.settings.Scope, Credentials{Token: placeholderCredential}, set)
		if err != nil {
			return err
		}
		return f(ctx, library)
	})
	return failure
}

// invoke runs f, which uses a library client that has placeholder credentials, and returns its last reply.
func (c *Client) invoke(ctx context.Context, timeout time.Duration, action string, f func(context.Context) error) (reply, *Error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	x := &call{}
	x.roundTrip = func(req *http.Request) (*http.Response, error) {
		switch authorization := req.Header.Get("Authorization"); {
		case authorization == "Bearer "+placeholderCredential || strings.HasPrefix(authorization, "RemoteAuth "):
			a, err := c.authorise(req.Context())
			if err != nil {
				return nil, err
			}
			return cannedReply(req, http.StatusCreated, map[string]string{"url": a.URL, "token": placeholderToken}), nil
		case authorization == "Bearer "+placeholderToken:
			return c.sendAsAdmin(req, &x.last)
		}
		return c.send(req, &x.last) // It carries a session's queue token.
	}
	failure := x.run(ctx, action, f)
	return x.last, failure
}

// sendAsAdmin sends req with the admin token. A 401 may only mean that this token was revoked early,
// so the request is repeated once with a new one.
func (c *Client) sendAsAdmin(req *http.Request, last *reply) (*http.Response, error) {
	var body []byte
	if req.Body != nil {
		body, _ = io.ReadAll(req.Body) // The library's bodies are in memory.
	}
	for attempt := 1; ; attempt++ {
		a, err := c.authorise(req.Context())
		if err != nil {
			return nil, err
		}
		resp, err := c.send(signed(req, a.Token, body), last)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode != http.StatusUnauthorized {
			c.tokens.accepted()
			return resp, nil
		}
		c.tokens.rejected(a.Token, replyError("", *last), c.options.Clock.Now())
		if attempt == 2 {
			return resp, nil
		}
	}
}

// errMalformed makes a call fail although the library accepted its reply.
var errMalformed = errors.New("malformed reply")

// orNil keeps a nil *Error from becoming a non-nil error.
func orNil(e *Error) error {
	if e == nil {
		return nil
	}
	return e
}
