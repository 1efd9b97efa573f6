package github

import (
	"context"
	"net/url"
	"strings"

	"github.com/actions/scaleset"
)

// A Registration lets one runner take one job.
type Registration struct {
	ID int64
	// JITConfig is the runner's credential.
	JITConfig string
}

// Register registers a runner, within the scope's budget.
func (c *Client) Register(ctx context.Context, set int64, name, workFolder string) (Registration, error) {
	// Only a credential that GitHub accepts may spend the budget, which others in the scope share.
	authCtx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	if _, err := c.authorise(authCtx); err != nil {
		return Registration{}, err
	}
	now := c.options.Clock.Now()
	if err := c.account.pause.check(now); err != nil {
		return Registration{}, err
	}
	if err := c.budget.spend(set, now); err != nil {
		return Registration{}, err
	}
	var r Registration
	failure := c.do(ctx, "register a runner", set, func(ctx context.Context, l *scaleset.Client) error {
		got, err := l.GenerateJitRunnerConfig(ctx, &scaleset.RunnerScaleSetJitRunnerSetting{Name: name, WorkFolder: workFolder}, int(set))
		if err != nil {
			return err
		}
		if got == nil || got.Runner == nil || got.EncodedJITConfig == "" {
			return errMalformed
		}
		r = Registration{ID: int64(got.Runner.ID), JITConfig: got.EncodedJITConfig}
		return nil
	})
	if failure != nil && failure.exception == "AgentExistsException" {
		failure.Uncertain = true // A proxy repeated the request: the name is registered, and needs removing.
	}
	return r, c.classifyMissingSet(ctx, failure, set)
}

// FindRunner returns the id of the runner with this name, or 0 if none is registered.
func (c *Client) FindRunner(ctx context.Context, name string) (int64, error) {
	var id int64
	failure := c.do(ctx, "look up a runner", 0, func(ctx context.Context, l *scaleset.Client) error {
		found, err := l.GetRunnerByName(ctx, url.QueryEscape(name))
		if err != nil || found == nil {
			return err
		}
		if found.ID <= 0 || !strings.EqualFold(found.Name, name) {
			return errMalformed
		}
		id = int64(found.ID)
		return nil
	})
	return id, orNil(failure)
}

// RemoveRunner deregisters a runner, or returns ErrRunnerBusy. Success means that it can get no job any more.
func (c *Client) RemoveRunner(ctx context.Context, id int64) error {
	failure := c.do(ctx, "deregister a runner", 0, func(ctx context.Context, l *scaleset.Client) error {
		return l.RemoveRunner(ctx, id)
	})
	switch {
	// A bare 404 could come from anything on the way, and proves nothing.
	case failure == nil || failure.exception == "AgentNotFoundException":
		return nil
	case strings.HasSuffix(failure.exception, "JobStillRunningException"):
		return ErrRunnerBusy
	}
	return failure
}
