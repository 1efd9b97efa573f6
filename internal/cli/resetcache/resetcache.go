// Package resetcache is `kubectl gha reset-cache`.
package resetcache

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/cli/output"
)

// Command returns the reset-cache command.
func Command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reset-cache SET",
		Short: "Empty a set's cache",
		Long: `Deletes the generations of a set's cache, and replaces its idle runners. Running jobs keep their volumes,
and none of those is published.

It sets the annotation ` + v1alpha1.AnnotationCacheReset + ` on the claim, composite or ScaleSet, so it needs the
right to patch that.`,
		Example: "  kubectl gha reset-cache linux -n team-a",
		Args:    cobra.ExactArgs(1),
	}
	flags := inventory.AddFlags(cmd)
	cmd.ValidArgsFunction = flags.CompleteSets
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		reader, err := flags.Reader()
		if err != nil {
			return err
		}
		snapshot := reader.Read(cmd.Context(), inventory.SetResources()...)
		if err := snapshot.Unusable(); err != nil {
			return err
		}
		set, err := choose(snapshot.Sets(), args[0], reader.Where())
		if err != nil {
			return err
		}
		if err := annotate(cmd.Context(), reader, set, time.Now()); err != nil {
			return err
		}
		return output.Lines(cmd.OutOrStdout(), "The cache of "+set.String()+" is being emptied.")
	}
	return cmd
}

// choose takes no runs-on label for a name, since several sets may share one.
func choose(sets []inventory.Set, name, where string) (inventory.Set, error) {
	sets = slices.DeleteFunc(sets, func(s inventory.Set) bool { return name != s.Name && name != s.String() })
	cached := slices.DeleteFunc(slices.Clone(sets), func(s inventory.Set) bool { return s.RunnerSet != nil && s.Cache == nil })
	switch {
	case len(sets) == 0:
		return inventory.Set{}, fmt.Errorf("no set named %q was found %s: kubectl gha status lists them", name, where)
	case len(cached) == 0:
		return inventory.Set{}, fmt.Errorf("%s has no cache", sets[0])
	case len(cached) > 1:
		return inventory.Set{}, fmt.Errorf("%s %s and %s %s share that name: give a namespace, or set the annotation %s "+
			"to a new value on one of them",
			cached[0].Kind, cached[0], cached[1].Kind, cached[1], v1alpha1.AnnotationCacheReset)
	}
	return cached[0], nil
}

func annotate(ctx context.Context, reader inventory.Reader, set inventory.Set, now time.Time) error {
	var patch metav1.PartialObjectMetadata
	patch.Annotations = map[string]string{v1alpha1.AnnotationCacheReset: now.UTC().Format(time.RFC3339Nano)}
	data, _ := json.Marshal(patch) // Metadata always marshals.
	namespace := ""
	if set.Written.Namespaced {
		namespace = set.Namespace
	}
	objects := reader.Client.Resource(set.Written.GroupVersionResource).Namespace(namespace)
	if _, err := objects.Patch(ctx, set.Name, types.MergePatchType, data, metav1.PatchOptions{}); err != nil {
		return fmt.Errorf("cannot annotate %s %s: %w", set.Kind, set, err)
	}
	return nil
}
