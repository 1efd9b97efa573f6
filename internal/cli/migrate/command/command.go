// Package command is `kubectl gha migrate`. It is apart from the converter so that the provider, which has the
// converter too, does not link kubectl's libraries.
package command

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/provider-gha/provider-gha/internal/cli"
	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/cli/migrate"
)

const clusterHelp = "With no FILE it reads ARC's scale sets from the cluster, in all namespaces or the one of " +
	"--namespace. It changes nothing there, and writes a folder for Git."

// New returns the command.
func New() *cobra.Command {
	var o migrate.Options
	cmd := &cobra.Command{
		Use:   "migrate [FILE...]",
		Short: "Convert ARC's runner scale sets",
		Long:  migrate.Help + "\n\n" + clusterHelp + "\n\nFILE: " + migrate.FileHelp,
		Example: "  kubectl gha migrate\n" +
			"  kubectl gha migrate --cut-over helmrelease.yaml\n" +
			"  helm get values linux -n team-a | kubectl gha migrate --name linux -n team-a -",
	}
	cmd.Flags().StringVar(&o.Name, "name", "", migrate.NameHelp)
	cmd.Flags().BoolVar(&o.CutOver, "cut-over", false, migrate.CutOverHelp)
	cmd.Flags().StringVar(&o.Directory, "output-dir", "",
		migrate.DirectoryHelp+" With no FILE it defaults to "+migrate.DefaultDirectory+".")
	flags := inventory.AddFlags(cmd)
	cmd.Flag("namespace").Usage = migrate.NamespaceHelp + " With no FILE, the only namespace to read."

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		o.Namespace = cmd.Flag("namespace").Value.String()
		if len(paths) > 0 {
			return migrate.Run(paths, o, cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		}
		return runOnCluster(cmd, flags, o)
	}
	return cmd
}

func runOnCluster(cmd *cobra.Command, flags *inventory.Flags, o migrate.Options) error {
	if o.Name != "" {
		return errors.New("--name is for a FILE: add one, or - for standard input")
	}
	reader, err := flags.Reader()
	if err != nil {
		return err
	}
	if flags.All {
		o.Namespace = ""
	}
	cluster, err := readCluster(cmd.Context(), reader, o.Namespace)
	if err != nil {
		return err
	}
	result, err := migrate.ConvertCluster(cluster)
	// The converter takes a failed look-up for a note, and an interrupted one must not leave a folder.
	err = cmp.Or(cmd.Context().Err(), err)
	if err != nil {
		return err
	}
	err = result.Deliver(cmp.Or(o.Directory, migrate.DefaultDirectory), cmd.OutOrStdout(), cmd.ErrOrStderr())
	if err == nil && len(result.Failures) > 0 {
		return cli.ExitUnfinished
	}
	return err
}
