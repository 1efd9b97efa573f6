// Package doctor is `kubectl gha doctor`.
package doctor

import (
	"context"
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/spf13/cobra"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/discovery"

	"github.com/provider-gha/provider-gha/internal/cli"
	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/cli/output"
	"github.com/provider-gha/provider-gha/internal/version"
)

// defaultBundle is the value of a bare --bundle. TIME is filled in.
const defaultBundle = "gha-bundle-TIME.tar.gz"

// Command returns the doctor command.
func Command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the install, rights, function, configs, classes and credentials",
		Long: `Checks the install, the provider's rights, the function, configs, credentials, classes and sets, and gives the
fix for each fault. It looks in every namespace that you can see, unless you name one. It changes nothing, and
reads no Secret.

--bundle also writes an archive for a bug report. It holds only listed fields: names, counts, times and reasons,
and no message, log, annotation, template or environment variable.

Exit codes: 0 no fault, 1 a fault, 2 bad flag or no cluster, 3 no fault, but a read failed.`,
		Example: "  kubectl gha doctor\n  kubectl gha doctor --bundle",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return errors.New("doctor takes no arguments: to name the bundle's file, write --bundle=FILE")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	bundle := cmd.Flags().String("bundle", "", "Also write an archive for a bug report to this new `FILE`")
	cmd.Flags().Lookup("bundle").NoOptDefVal = defaultBundle
	format := output.AddFormat(cmd, output.FormatJSON)
	flags := inventory.AddFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		reader, err := flags.Reader()
		if err != nil {
			return err
		}
		reader.All = reader.All || !flags.NamesNamespace()
		return run(cmd, reader, format.String(), *bundle)
	}
	return cmd
}

func run(cmd *cobra.Command, reader inventory.Reader, format, bundle string) error {
	f, err := gather(cmd.Context(), reader)
	if err != nil {
		return err
	}
	report := judge(f)
	var unsaved error
	if bundle != "" {
		report.Bundle, unsaved = makeBundle(cmd.Context(), reader, f, report, bundle)
	}
	if format == output.FormatJSON {
		err = output.JSON(cmd.OutOrStdout(), report)
	} else {
		err = report.print(cmd.OutOrStdout())
	}
	if err != nil || unsaved != nil {
		return errors.Join(err, unsaved)
	}
	return exit(f, report)
}

// exit takes a tenant's narrow rights for normal, and any other failure to read for an unfinished check.
func exit(f facts, report Report) error {
	reviewFailed := f.account.Name != "" && f.rightsErr != nil && !kerrors.IsForbidden(f.rightsErr)
	switch {
	case report.count(Fault) > 0:
		return cli.ExitFailed
	case f.Failed() || reviewFailed:
		return cli.ExitUnfinished
	}
	return nil
}

// makeBundle reads what only the bundle needs, writes it, and returns its path.
func makeBundle(ctx context.Context, reader inventory.Reader, f facts, report Report, path string) (string, error) {
	f.Snapshot = maps.Clone(f.Snapshot)
	maps.Copy(f.Snapshot, reader.Read(ctx, inventory.Listeners, inventory.RunnerPods, inventory.OwnEvents))
	a := about{Time: time.Now().UTC().Truncate(time.Second), Plugin: version.Version, Kubernetes: serverVersion(reader)}
	if path == defaultBundle {
		path = strings.Replace(path, "TIME", a.Time.Format("20060102-150405"), 1)
	}
	if err := saveBundle(path, bundleFiles(f, report, a), a.Time); err != nil {
		return "", err
	}
	return path, nil
}

// serverVersion returns nothing if the server does not tell.
func serverVersion(reader inventory.Reader) string {
	client, err := discovery.NewDiscoveryClientForConfig(reader.Config)
	if err != nil {
		return ""
	}
	info, err := client.ServerVersion()
	if err != nil {
		return ""
	}
	return info.GitVersion
}
