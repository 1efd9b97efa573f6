package main

import (
	"os"

	"github.com/alecthomas/kingpin/v2"

	"github.com/provider-gha/provider-gha/internal/cli/migrate"
)

// addMigrate adds a second name for `kubectl gha migrate FILE...`.
func addMigrate(app *kingpin.Application) {
	cmd := app.Command("migrate", migrate.Help)
	var o migrate.Options
	cmd.Flag("name", migrate.NameHelp).NoEnvar().StringVar(&o.Name)
	cmd.Flag("namespace", migrate.NamespaceHelp).Short('n').NoEnvar().StringVar(&o.Namespace)
	cmd.Flag("cut-over", migrate.CutOverHelp).NoEnvar().BoolVar(&o.CutOver)
	cmd.Flag("output-dir", migrate.DirectoryHelp).NoEnvar().StringVar(&o.Directory)
	paths := cmd.Arg("file", migrate.FileHelp).Required().Strings()

	cmd.Action(func(*kingpin.ParseContext) error {
		// A fault in a file is no usage error, which is how kingpin would report it.
		app.FatalIfError(migrate.Run(*paths, o, os.Stdin, os.Stdout, os.Stderr), "")
		return nil
	})
}
