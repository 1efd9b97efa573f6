package github

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"golang.org/x/sync/singleflight"
	"k8s.io/apimachinery/pkg/util/cache"
)

const (
	keptVersions  = 100
	keepExpiryFor = 6 * time.Hour
)

var versionPattern = regexp.MustCompile(`^\d{1,4}\.\d{1,4}\.\d{1,4}$`)

// An expiryCache lets all sets of a credential share one question about each runner version.
type expiryCache struct {
	asking singleflight.Group
	dates  *cache.LRUExpireCache
}

// RunnerVersion returns the version that a runner told GitHub when it connected, or "" if GitHub names none.
// found is false if the runner is not registered any more.
func (c *Client) RunnerVersion(ctx context.Context, name string) (version string, found bool, err error) {
	type listing struct {
		Runners []struct{ Name, Version string }
	}
	got, err := readInBackground[listing](ctx, c, "read a runner's version",
		c.Scope().restPath()+"/actions/runners", url.Values{"name": {name}})
	for _, runner := range got.Runners {
		if runner.Name == name {
			return versionPattern.FindString(runner.Version), true, err
		}
	}
	return "", false, err
}

// VersionExpiry returns when GitHub stops accepting runners of a version, or the zero time if it names no date.
// Enterprise Server names none, and neither does github.com for the newest version or a very old one.
func (c *Client) VersionExpiry(ctx context.Context, version string) (time.Time, error) {
	if !versionPattern.MatchString(version) {
		return time.Time{}, nil
	}
	shared := &c.account.expiries
	got, err, _ := shared.asking.Do(version, func() (any, error) {
		if date, ok := shared.dates.Get(version); ok {
			return date, nil
		}
		date, err := c.readExpiry(ctx, version)
		if err == nil {
			shared.dates.Add(version, date, keepExpiryFor)
		}
		return date, err
	})
	return got.(time.Time), err
}

// readExpiry returns the earlier of the two dates, since each job needs both a new registration and a runner.
func (c *Client) readExpiry(ctx context.Context, version string) (time.Time, error) {
	type schedule struct {
		Runtime      time.Time `json:"runtime_deprecates_at"`
		Registration time.Time `json:"registration_deprecates_at"`
	}
	got, err := readInBackground[schedule](ctx, c, "read when the runner's version expires",
		c.Scope().restPath()+"/actions/runners/deprecations/"+version, nil)
	failure, failed := errors.AsType[*Error](err)
	switch {
	case failed && failure.Status == http.StatusNotFound:
		return time.Time{}, nil
	case err != nil:
		return time.Time{}, err
	case got.Runtime.IsZero(), !got.Registration.IsZero() && got.Registration.Before(got.Runtime):
		return got.Registration, nil
	}
	return got.Runtime, nil
}
