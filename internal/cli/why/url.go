package why

import (
	"errors"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/provider-gha/provider-gha/internal/github"
)

// runPath matches the pages of a run: its summary, an attempt, a job, and tabs such as /usage and /workflow.
var runPath = regexp.MustCompile(
	`^/([^/]+/[^/]+)/actions/runs/(\d{1,18})(?:/attempts/(\d{1,9}))?(?:/(job|jobs)/(\d{1,18}))?(?:/[a-z]+)?/?$`)

// errNotARun does not repeat the URL, which may hold a password.
var errNotARun = errors.New("that is not the URL of a workflow run: it must look like " +
	"https://github.com/ORG/REPO/actions/runs/ID, with or without /job/ID or /attempts/N. " +
	"From a pull request's Checks tab, follow the link to the workflow's run")

// A runRef is what a URL says of a workflow run.
type runRef struct {
	repository github.Scope
	id         int64
	// attempt and job are 0 unless the URL names one.
	attempt, job int64
}

// looksLikeURL tells a URL from the name of a set, which has at most one slash.
func looksLikeURL(arg string) bool { return strings.Count(arg, "/") > 1 }

func parseRunURL(raw string) (runRef, error) {
	raw = strings.Trim(raw, " \t\r\n<>")
	if !strings.Contains(raw, "://") {
		raw = "https://" + raw
	}
	u, err := url.Parse(raw)
	if err != nil || u.User != nil {
		return runRef{}, errNotARun
	}
	match := runPath.FindStringSubmatch(u.EscapedPath())
	if match == nil {
		return runRef{}, errNotARun
	}
	repository, err := github.ParseScope(u.Scheme + "://" + u.Host + "/" + match[1])
	ref := runRef{repository: repository, id: number(match[2]), attempt: number(match[3])}
	if err != nil || repository.Repository == "" || ref.id == 0 {
		return runRef{}, errNotARun
	}
	// The number after /jobs/, in older URLs, is not the job's id in the REST API.
	if match[4] == "job" {
		ref.job = number(match[5])
	}
	return ref, nil
}

func number(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64) // The pattern admits only digits that fit, or none.
	return n
}

// fullName is the repository as owner/name.
func (r runRef) fullName() string { return r.repository.Organization + "/" + r.repository.Repository }

// is reports whether a record is about this run. Some servers' messages leave the repository out.
func (r runRef) is(repository string, id int64) bool {
	return id == r.id && (repository == "" || strings.EqualFold(repository, r.fullName()))
}

// servedAt reports whether a set with this URL could get the run's jobs.
// A set that never registered has no URL, and a URL does not tell an enterprise's organisations, so both count.
func (r runRef) servedAt(setURL string) bool {
	scope, err := github.ParseScope(setURL)
	if err != nil {
		return true
	}
	return scope.Contains(r.repository) || scope.Enterprise != "" && scope.Server == r.repository.Server
}
