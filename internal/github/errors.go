package github

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"syscall"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// Outcomes that callers act on. Every other failure is an *Error.
var (
	// ErrRunnerBusy is GitHub's refusal to remove a runner that has a job.
	ErrRunnerBusy = errors.New("the runner has a job")
	// ErrSessionLost means that a session cannot be used any more and needs replacing.
	ErrSessionLost = errors.New("the message session has ended")
)

// An Error is a failed call. It wraps a *fault.Error. The client library's own errors are never
// passed on: they hold URLs with tokens, and whole reply bodies.
type Error struct {
	fault *fault.Error

	// Status is the reply's HTTP status, or 0 if there was no reply.
	Status int
	// Uncertain is true if GitHub may have carried out the call.
	Uncertain bool
	// RetryAt, if set, is the time before which the call would be refused again.
	RetryAt time.Time

	exception string
}

func (e *Error) Error() string { return e.fault.Message }
func (e *Error) Unwrap() error { return e.fault }

// Uncertain reports whether GitHub may have carried out the call that failed with err.
func Uncertain(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return !ok || e.Uncertain
}

// RetryAt returns the time before which the call that failed with err would be refused again, or the zero time.
func RetryAt(err error) time.Time {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.RetryAt
	}
	return time.Time{}
}

func rateLimited(until time.Time) *Error {
	return &Error{RetryAt: until, fault: fault.New(v1alpha1.ReasonRateLimited,
		"GitHub is rate-limiting this credential; calls resume when the limit resets. If it recurs, use a GitHub App or a credential that nothing else shares")}
}

// replyError classifies a reply that the library did not accept.
func replyError(action string, r reply) *Error {
	e := &Error{Status: r.status, exception: r.exception}
	answer := fmt.Sprintf("%d %s", r.status, http.StatusText(r.status))
	if r.exception != "" {
		answer += " (" + r.exception + ")"
	}
	switch {
	case !r.retryAt.IsZero():
		return rateLimited(r.retryAt)
	case r.status == http.StatusProxyAuthRequired:
		e.fault = unreachable(proxyRefusal(r.status))
	case r.status == http.StatusUnauthorized:
		e.fault = fault.New(v1alpha1.ReasonCredentialsRejected, "GitHub rejected the credential with %s: put a valid token or App key in the provider config's Secret", answer)
	case r.status == http.StatusForbidden:
		e.fault = fault.New(v1alpha1.ReasonCredentialsRejected, "GitHub refused the credential with %s: give it the right to manage self-hosted runners at this URL", answer)
	case r.status >= http.StatusInternalServerError:
		e.Uncertain = true
		e.fault = fault.New(v1alpha1.ReasonGitHubUnreachable, "GitHub answered %s; the provider keeps trying", answer)
	case r.status >= http.StatusMultipleChoices:
		e.fault = fault.New(v1alpha1.ReasonGitHubError, "cannot %s: GitHub answered %s", action, answer)
	default:
		e.Uncertain = true
		e.fault = fault.New(v1alpha1.ReasonGitHubError, "cannot %s: GitHub's reply was malformed; the provider keeps trying", action)
	}
	return e
}

// transportError classifies a call that got no reply.
func transportError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	e := &Error{Uncertain: true}
	cause := "the connection broke"
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		e.Uncertain = false
	}
	var (
		certificate *tls.CertificateVerificationError
		dns         *net.DNSError
		network     net.Error
	)
	switch {
	case errors.As(err, &certificate):
		e.Uncertain = false
		cause = "its TLS certificate is not trusted; for a private CA, set caBundle in the provider config"
	case errors.As(err, &dns):
		cause = fmt.Sprintf("the name %q does not resolve", dns.Name)
	case errors.Is(err, syscall.ECONNREFUSED):
		cause = "the connection was refused"
	case errors.As(err, &network) && network.Timeout():
		cause = "it did not answer in time"
	case errors.Is(err, http.ErrSchemeMismatch) || errors.As(err, &tls.RecordHeaderError{}):
		cause = "it does not speak TLS on that port"
	}
	e.fault = unreachable(cause)
	return e
}

func unreachable(cause string) *fault.Error {
	return fault.New(v1alpha1.ReasonGitHubUnreachable, "cannot reach GitHub: %s. Check the provider config's url and proxy, and the network", cause)
}

func proxyRefusal(status int) string {
	if status == http.StatusProxyAuthRequired {
		return "the proxy rejected its credentials (407)"
	}
	return fmt.Sprintf("the proxy answered %d", status)
}

func refuseProxyError(_ context.Context, _ *url.URL, _ *http.Request, resp *http.Response) error {
	if resp.StatusCode == http.StatusOK {
		return nil
	}
	return &Error{fault: unreachable(proxyRefusal(resp.StatusCode))}
}
