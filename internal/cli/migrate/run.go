package migrate

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/provider-gha/provider-gha/internal/cli/output"
)

// DefaultDirectory is where the folder for a cluster goes.
const DefaultDirectory = "arc-migration"

// The help texts, which `kubectl gha migrate` and `provider migrate` share.
const (
	Help = "Print a ScaleSet and its ProviderConfig for each of ARC's runner scale sets. " +
		"Whatever is not carried over or will differ is named on standard error."
	NameHelp = "Name of the objects. Defaults to a valid form of the scale set's name. " +
		"For values without runnerScaleSetName, give the Helm release's name."
	NamespaceHelp = "Namespace of the objects. Defaults to the one in the input, if any."
	CutOverHelp   = "Print each set under a temporary name, so that it can run beside ARC's and take the same jobs."
	DirectoryHelp = "Write a folder for Git there, in place of printing. It must be new or empty."
)

// FileHelp describes the arguments.
var FileHelp = fmt.Sprintf("Values of the gha-runner-scale-set chart or of an umbrella chart (later files override "+
	"earlier ones), a Flux HelmRelease, an Argo CD Application, a Kustomization, a helmfile or AutoscalingRunnerSets. "+
	"Each has at most %d MiB. - is standard input.", MaxFileSize>>20)

// commonNotes are the differences that every set has.
var commonNotes = []string{
	"every set: pods lose the labels helm.sh/chart, app.kubernetes.io/version and pod-template-hash, and " +
		"app.kubernetes.io/managed-by changes; select them by " + labelScaleSetName,
	"every set: the provider's pod now talks to GitHub and serves the metrics; " +
		"point network policies and scrapers at app.kubernetes.io/name=provider-gha",
	"every set: idle runners are marked safe to evict, and a node drain waits for busy ones; " +
		"to let it end their jobs, set disruptionProtection: false",
}

// Run converts the files, and delivers the result.
func Run(paths []string, o Options, stdin io.Reader, stdout, stderr io.Writer) error {
	files := make([]File, len(paths))
	for i, path := range paths {
		// kingpin hands a lone hyphen over as an empty argument.
		if path == "-" || path == "" {
			files[i] = File{Name: "stdin", Content: stdin}
			continue
		}
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		files[i] = File{Name: path, Content: f}
	}
	result, err := Convert(files, o)
	if err != nil {
		return err
	}
	return result.Deliver(o.Directory, stdout, stderr)
}

// Deliver writes the notes to stderr. It saves a folder in directory, and prints a manifest.
func (r Result) Deliver(directory string, stdout, stderr io.Writer) error {
	if r.Folder != nil {
		if err := r.Folder.save(directory); err != nil {
			return err
		}
	}
	if err := output.Lines(stderr, slices.Concat(r.Notes, commonNotes, r.Failures)...); err != nil {
		return err
	}
	if r.Folder == nil {
		_, err := stdout.Write(r.Manifest)
		return err
	}

	scaleSets, claims := filepath.Join(directory, scaleSetsDirectory), filepath.Join(directory, claimsDirectory)
	lines := []string{fmt.Sprintf("Wrote %s to %s.", output.Count(r.Sets, "scale set"), scaleSets)}
	if r.Folder.hasClaims() {
		lines = append(lines,
			"Some share a pod template, so "+claims+" has them as RunnerClasses and claims. Apply one of the two.")
	}
	if len(r.Failures) > 0 {
		lines = append(lines, "Some could not be converted.")
	}
	return output.Lines(stdout, append(lines, "Next: read "+filepath.Join(directory, "README.md"))...)
}
