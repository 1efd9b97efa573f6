// Package runner is a stand-in for the Actions runner. It connects to the
// simulated GitHub with a JIT config, runs one job and exits.
package runner

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/provider-gha/provider-gha/test/githubsim"
)

// EnvJITConfig is the variable from which a runner reads its JIT config.
const EnvJITConfig = "ACTIONS_RUNNER_INPUT_JITCONFIG"

// Exit codes.
const (
	ExitOK = 0
	// ExitFailed means a bad, used or deregistered JIT config, or a lost
	// connection.
	ExitFailed = 1
	// ExitOutdated means that GitHub refuses the runner's version.
	ExitOutdated = 7
	// ExitTerminated is the code of a process ended by SIGTERM.
	ExitTerminated = 143
)

// A Transport connects a runner to the simulator.
type Transport interface {
	Connect(ctx context.Context, config githubsim.JITConfig) (Conn, error)
}

// A Conn keeps a runner online until it is closed.
type Conn interface {
	// Next waits for an event, or for the end of Connect's context.
	Next() (githubsim.RunnerEvent, error)
	Close()
}

// Options configure a runner.
type Options struct {
	// Transport is HTTP by default.
	Transport Transport
	// HangWhenRemoved keeps an idle runner going after it is deregistered.
	HangWhenRemoved bool
	// HangAfterJob keeps the runner going after its job.
	HangAfterJob bool
	// Log gets a line for each event.
	Log io.Writer
}

func (o Options) logf(format string, args ...any) {
	if o.Log != nil {
		_, _ = fmt.Fprintf(o.Log, format+"\n", args...)
	}
}

// Run runs a runner and returns its exit code, with an error for ExitFailed
// and ExitOutdated. Cancelling ctx acts as SIGTERM and kills a running job.
func Run(ctx context.Context, encodedJITConfig string, o Options) (int, error) {
	if o.Transport == nil {
		o.Transport = HTTP()
	}
	hang, err := serve(ctx, encodedJITConfig, o)
	switch {
	case hang:
		<-ctx.Done()
		return ExitTerminated, nil
	case err == nil:
		return ExitOK, nil
	case ctx.Err() != nil:
		return ExitTerminated, nil // The error is only the cancellation.
	case errors.Is(err, githubsim.ErrRunnerOutdated):
		return ExitOutdated, err
	default:
		return ExitFailed, err
	}
}

// serve returns when the runner's registration is gone, and reports whether
// the runner should hang on.
func serve(ctx context.Context, encoded string, o Options) (bool, error) {
	config, err := githubsim.DecodeJITConfig(encoded)
	if err != nil {
		return false, err
	}
	conn, err := o.Transport.Connect(ctx, config)
	if err != nil {
		return false, fmt.Errorf("cannot connect runner %q: %w", config.Name, err)
	}
	defer conn.Close()
	o.logf("Runner %s is listening for jobs", config.Name)
	for {
		e, err := conn.Next()
		if err != nil {
			return false, fmt.Errorf("runner %q lost its connection: %w", config.Name, err)
		}
		switch e.Type {
		case githubsim.RunnerJobStarted:
			o.logf("Running job: %s", e.Job)
		case githubsim.RunnerJobEnded:
			o.logf("Job %s completed with result: %s", e.Job, e.Result)
			return o.HangAfterJob, nil
		case githubsim.RunnerRemoved:
			o.logf("The runner's registration was removed")
			return o.HangWhenRemoved, nil
		}
	}
}
