package github

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/actions/scaleset"

	"github.com/provider-gha/provider-gha/internal/fault"
)

// A Registration lets one runner take one job.
type Registration struct {
	ID int64
	// JITConfig is the runner's credential.
	JITConfig string
}

// A Tenant is a Client whose registrations count towards one namespace's share of the budget.
type Tenant struct {
	*Client
	Share Share
}

// Register registers a runner, within the scope's budget and the namespace's share of it.
func (t Tenant) Register(ctx context.Context, set int64, name, workFolder string) (Registration, error) {
	return t.register(ctx, t.Share, set, name, workFolder)
}

// BookReplacements sets registrations aside for the successors of up to n outdated runners, and returns for how
// many. The budget cannot refuse that many of the set's next registrations. It makes no call.
func (t Tenant) BookReplacements(set int64, n int) int {
	return t.budget.book(set, t.Share, n, t.options.Clock.Now())
}

// Register registers a runner, within the scope's budget.
func (c *Client) Register(ctx context.Context, set int64, name, workFolder string) (Registration, error) {
	return c.register(ctx, Share{}, set, name, workFolder)
}

func (c *Client) register(ctx context.Context, share Share, set int64, name, workFolder string) (Registration, error) {
	// Only a credential that GitHub accepts may spend the budget, which others in the scope share.
	if _, failure := c.authorise(ctx); failure != nil {
		return Registration{}, failure
	}
	spent, failure := c.budget.spend(set, share, c.options.Clock.Now())
	if failure != nil {
		return Registration{}, failure
	}
	registration, failure := c.generateJITConfig(ctx, set, name, workFolder)
	if failure == nil {
		return registration, nil
	}
	c.budget.refund(spent)
	if failure.exception == "AgentExistsException" {
		failure.Uncertain = true // A proxy repeated the request: the name is registered, and needs removing.
	}
	if strings.Contains(failure.fault.Message, name) {
		// Without the runner's name the message stays the same from one runner to the next.
		failure.fault = fault.New(failure.fault.Reason, "%s", strings.ReplaceAll(failure.fault.Message, name, "RUNNER"))
	}
	return Registration{}, c.explainNotFound(ctx, failure, set)
}

func (c *Client) generateJITConfig(ctx context.Context, set int64, name, workFolder string) (Registration, *Error) {
	op := c.operation("register a runner")
	r, failure := c.call(ctx, op, serviceCall{
		method: http.MethodPost,
		path:   scaleSetPath(set) + "/generatejitconfig",
		body:   encode(scaleset.RunnerScaleSetJitRunnerSetting{Name: name, WorkFolder: workFolder}),
		set:    set,
	})
	if failure != nil {
		return Registration{}, failure
	}
	var got scaleset.RunnerScaleSetJitRunnerConfig
	err := json.Unmarshal(r.body, &got)
	if err != nil || got.Runner == nil || got.EncodedJITConfig == "" {
		return Registration{}, replyError(op.action, r)
	}
	return Registration{ID: int64(got.Runner.ID), JITConfig: got.EncodedJITConfig}, nil
}

// A Runner is what GitHub says of one registration.
type Runner struct {
	// ID is 0 if there is no such runner.
	ID int64
	// Online and Busy are nil if GitHub did not say. What it says may be out of date.
	Online, Busy *bool
}

// FindRunner looks a runner up by its name.
func (c *Client) FindRunner(ctx context.Context, name string) (Runner, error) {
	op := c.operation("look up a runner")
	r, failure := c.call(ctx, op, serviceCall{
		method: http.MethodGet, path: runnersPath, query: url.Values{"agentName": {name}},
	})
	if failure != nil {
		return Runner{}, failure
	}
	runner, ok := decodeRunner(r.body, name)
	if !ok {
		return Runner{}, replyError(op.action, r)
	}
	return runner, nil
}

// decodeRunner reads the reply to a search for a runner. It is stricter than decodeMatch, because "no such runner"
// allows the runner's pod to be deleted: the reply must state its count, and the count must be right.
func decodeRunner(body []byte, name string) (Runner, bool) {
	var matches struct {
		Count *int
		Value []struct {
			ID     int64
			Name   string
			Status json.RawMessage
			Busy   *bool
		}
	}
	err := json.Unmarshal(body, &matches)
	if err != nil || matches.Count == nil || *matches.Count != len(matches.Value) || len(matches.Value) > 1 {
		return Runner{}, false
	}
	if len(matches.Value) == 0 {
		return Runner{}, true
	}
	found := matches.Value[0]
	if found.ID <= 0 || !strings.EqualFold(found.Name, name) {
		return Runner{}, false
	}
	return Runner{ID: found.ID, Online: online(found.Status), Busy: found.Busy}, true
}

// online reads a runner's status, which is a word or the number of the runner's TaskAgentStatus.
func online(status json.RawMessage) *bool {
	switch strings.ToLower(strings.Trim(string(status), `"`)) {
	case "online", "idle", "active", "2":
		return new(true)
	case "offline", "1":
		return new(false)
	}
	return nil
}

// RemoveRunner deregisters a runner, or returns ErrRunnerBusy. Success means that it can get no job any more.
func (c *Client) RemoveRunner(ctx context.Context, id int64) error {
	_, failure := c.call(ctx, c.operation("deregister a runner"), serviceCall{
		method: http.MethodDelete, path: fmt.Sprintf("%s/%d", runnersPath, id), success: http.StatusNoContent,
	})
	switch {
	// A 404 that names no exception could come from a proxy or gateway, and proves nothing.
	case failure == nil || failure.exception == "AgentNotFoundException":
		return nil
	case strings.HasSuffix(failure.exception, "JobStillRunningException"):
		return ErrRunnerBusy
	}
	return failure
}
