package inventory

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/provider-gha/provider-gha/internal/cli/output"
)

// completionTimeout keeps a cluster that does not answer from freezing the shell.
const completionTimeout = 5 * time.Second

// Flags are kubectl's flags for finding a cluster and a namespace.
type Flags struct {
	config *genericclioptions.ConfigFlags
	// All is --all-namespaces.
	All bool
}

// AddFlags gives cmd the flags, and their completion. They are not the root's, since there `check --token` would
// take a GitHub token without a word.
func AddFlags(cmd *cobra.Command) *Flags {
	f := &Flags{config: genericclioptions.NewConfigFlags(true)}
	cmd.Flags().BoolVarP(&f.All, "all-namespaces", "A", false, "Look in all namespaces")
	cmd.Flags().SortFlags = false
	f.config.AddFlags(cmd.Flags())
	for flag, complete := range map[string]cobra.CompletionFunc{
		"namespace": f.completeNamespaces,
		"context":   completeKeys(f, func(c clientcmdapi.Config) map[string]*clientcmdapi.Context { return c.Contexts }),
		"cluster":   completeKeys(f, func(c clientcmdapi.Config) map[string]*clientcmdapi.Cluster { return c.Clusters }),
		"user":      completeKeys(f, func(c clientcmdapi.Config) map[string]*clientcmdapi.AuthInfo { return c.AuthInfos }),
	} {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, complete))
	}
	return f
}

// NamesNamespace reports whether --namespace was given.
func (f *Flags) NamesNamespace() bool { return *f.config.Namespace != "" }

// Reader returns a Reader for the cluster and the namespace that the flags name.
func (f *Flags) Reader() (Reader, error) {
	config, err := f.config.ToRESTConfig()
	if err != nil {
		return Reader{}, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	namespace, _, err := f.config.ToRawKubeConfigLoader().Namespace()
	if err != nil {
		return Reader{}, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	// A command makes a bounded number of calls, which client-go's default of 5 a second would only draw out.
	config.QPS = -1
	config.WarningHandler = rest.NoWarnings{}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return Reader{}, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	return Reader{Config: config, Client: client, Namespace: namespace, All: f.All}, nil
}

// CompleteSets completes a command's one argument with the names of sets.
func (f *Flags) CompleteSets(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if len(args) == 0 {
		for _, set := range f.readQuickly(cmd, SetResources()...).Sets() {
			names = append(names, set.Name)
		}
	}
	return completions(names)
}

func (f *Flags) completeNamespaces(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	namespaces := clusterScoped(corev1.SchemeGroupVersion, "namespaces", "namespaces")
	var names []string
	for _, namespace := range f.readQuickly(cmd, namespaces)[namespaces].Items {
		names = append(names, namespace.GetName())
	}
	return completions(names)
}

func completeKeys[T any](f *Flags, entries func(clientcmdapi.Config) map[string]T) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		config, _ := f.config.ToRawKubeConfigLoader().RawConfig() // A broken kubeconfig offers nothing.
		return completions(slices.Collect(maps.Keys(entries(config))))
	}
}

func (f *Flags) readQuickly(cmd *cobra.Command, resources ...Resource) Snapshot {
	reader, err := f.Reader()
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
	defer cancel()
	return reader.Read(ctx, resources...)
}

func completions(names []string) ([]string, cobra.ShellCompDirective) {
	for i, name := range names {
		names[i] = output.Line(name)
	}
	slices.Sort(names)
	return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
}
