// Command runner is the stand-in Actions runner, for use in a container. It
// takes its JIT config from ACTIONS_RUNNER_INPUT_JITCONFIG and ignores its
// arguments, so it can stand in for run.sh.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/provider-gha/provider-gha/test/runner"
)

func main() {
	config := os.Getenv(runner.EnvJITConfig)
	if config == "" {
		fmt.Fprintf(os.Stderr, "runner: set %s to an encoded JIT config\n", runner.EnvJITConfig)
		os.Exit(runner.ExitFailed)
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	code, err := runner.Run(ctx, config, runner.Options{Log: os.Stdout})
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "runner:", err)
	}
	os.Exit(code)
}
