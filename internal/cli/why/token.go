package why

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v66/github"

	"github.com/provider-gha/provider-gha/internal/github"
)

const (
	envToken = "GITHUB_TOKEN"
	// envServer is what a workflow's environment calls the server that its token is for.
	envServer     = "GITHUB_SERVER_URL"
	defaultServer = "https://github.com"

	githubTimeout = 20 * time.Second
	maxRedirects  = 3
)

// An access is a token, and the one server that may see it.
type access struct {
	token  string
	server github.Scope
	ca     string
}

func readAccess(serverFlag, caFile string, getenv func(string) string) (access, error) {
	raw := cmp.Or(serverFlag, getenv(envServer), defaultServer)
	if !strings.Contains(raw, "://") {
		raw = "https://" + raw
	}
	server, err := github.ParseScope(raw)
	if err != nil {
		return access{}, errors.New("--github-server and " + envServer + " must look like https://github.example.com")
	}
	a := access{token: github.CleanValue([]byte(getenv(envToken))), server: server}
	if caFile == "" {
		return a, nil
	}
	bundle, err := os.ReadFile(caFile)
	if err == nil {
		a.ca, err = github.ParseCABundle(bundle)
	}
	if err != nil {
		return access{}, fmt.Errorf("cannot use --github-ca-file: %w", err)
	}
	return a, nil
}

// withheld returns why the run's server is not asked, or nil.
// Anyone can send a colleague a URL, so a URL alone never decides where the token goes.
func (a access) withheld(run runRef) error {
	switch {
	case a.token == "":
		return errors.New("set " + envToken + " to have the job's state, labels and runner group checked")
	case a.server.Server != run.repository.Server:
		return fmt.Errorf("%s is taken to be for %s, and was not sent to %s. If it is for that server, "+
			"name it with --github-server", envToken, a.server.Server, run.repository.Server)
	}
	return nil
}

func (a access) client() (*gogithub.Client, error) {
	transport := github.Network{CA: a.ca}.Transport()
	transport.Proxy = http.ProxyFromEnvironment
	client := gogithub.NewClient(&http.Client{Transport: transport, Timeout: githubTimeout, CheckRedirect: stayOnServer})
	client = client.WithAuthToken(a.token)
	client.UserAgent = github.RESTUserAgent()
	var err error
	client.BaseURL, err = client.BaseURL.Parse(a.server.APIBase() + "/")
	return client, err
}

// stayOnServer follows the redirect of a renamed repository. The token would go along to any other host.
func stayOnServer(next *http.Request, before []*http.Request) error {
	first := before[0].URL
	if next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(before) > maxRedirects {
		return errors.New("the redirect was not followed")
	}
	return nil
}

// explain rewords a failed call. need is what the token must be allowed for it.
func (a access) explain(err error, need string) error {
	refusal, answered := errors.AsType[*gogithub.ErrorResponse](err)
	if !answered {
		return errors.New(a.redact(err.Error()))
	}
	status := refusal.Response.StatusCode
	text := fmt.Sprintf("GitHub answered %d %s", status, cmp.Or(refusal.Message, http.StatusText(status)))
	if status < http.StatusInternalServerError {
		text += "; " + need
	}
	return errors.New(a.redact(text))
}

func (a access) redact(text string) string { return strings.ReplaceAll(text, a.token, "(token)") }
