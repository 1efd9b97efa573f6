// Command kubectl-gha is provider-gha's kubectl plugin.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/provider-gha/provider-gha/internal/cli"
	"github.com/provider-gha/provider-gha/internal/cli/check"
	"github.com/provider-gha/provider-gha/internal/cli/doctor"
	migrate "github.com/provider-gha/provider-gha/internal/cli/migrate/command"
	"github.com/provider-gha/provider-gha/internal/cli/output"
	"github.com/provider-gha/provider-gha/internal/cli/resetcache"
	"github.com/provider-gha/provider-gha/internal/cli/status"
	"github.com/provider-gha/provider-gha/internal/cli/why"
	"github.com/provider-gha/provider-gha/internal/version"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// The first signal lets a command clean up, and the second ends the process.
	context.AfterFunc(ctx, stop)
	// Ctrl-C also ends a program that our output is piped to. Without this, the next write would end ours too,
	// before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	build, _ := debug.ReadBuildInfo()
	version.Version = versionOf(version.Version, build)
	root := newRoot()
	root.SetArgs(arguments(os.Args))
	err := root.ExecuteContext(ctx)
	code, reported := errors.AsType[cli.Exit](err)
	if reported {
		os.Exit(int(code))
	}
	if errors.Is(err, context.Canceled) {
		os.Exit(int(cli.ExitInterrupted))
	}
	if err != nil {
		// An error may quote a server.
		_ = output.Lines(os.Stderr, strings.Split("kubectl gha: "+err.Error(), "\n")...)
		os.Exit(int(cli.ExitUsage))
	}
}

// versionOf returns the version that the linker set. `go install` sets none, but records the module's.
func versionOf(linked string, build *debug.BuildInfo) string {
	if linked != "dev" || build == nil || !strings.HasPrefix(build.Main.Version, "v") {
		return linked
	}
	return build.Main.Version
}

// arguments returns those for the root command. To complete a plugin's arguments, kubectl runs a program named
// kubectl_complete-gha. A link of that name to this binary is that program.
func arguments(commandLine []string) []string {
	program := strings.TrimSuffix(strings.ToLower(filepath.Base(commandLine[0])), ".exe")
	if program == "kubectl_complete-gha" {
		return append([]string{cobra.ShellCompRequestCmd}, commandLine[1:]...)
	}
	return commandLine[1:]
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "kubectl-gha",
		Short:         "Work with provider-gha's runner scale sets",
		Version:       version.Version,
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl gha"},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w: see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(status.Command(), why.Command(), doctor.Command(), check.Command(), resetcache.Command(), migrate.New())
	return root
}
