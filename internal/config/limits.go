package config

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
)

const maxNamespaceLength = 63

// AdmitsNamespace reports whether a namespace matches any of the patterns. An empty list admits all.
func AdmitsNamespace(patterns []string, namespace string) bool {
	matches := func(pattern string) bool { return matchesText(pattern, namespace) }
	return len(patterns) == 0 || slices.ContainsFunc(patterns, matches)
}

// CheckNamespace refuses a namespace that may not use the config.
func (c *Config) CheckNamespace(namespace string) error {
	if AdmitsNamespace(c.Limits.Namespaces, namespace) {
		return nil
	}
	return fault.New(v1alpha1.ReasonNotAllowed, "namespace %q may not use %s: "+
		"ask its owner to add it to limits.namespaces, or use another provider config", namespace, c.Ref)
}

// CheckGroup refuses a runner group that the config does not allow. An empty name is the default group.
func (c *Config) CheckGroup(name string) error {
	name = cmp.Or(name, github.DefaultGroup.Name)
	allowed := c.Limits.RunnerGroups
	if len(allowed) == 0 || slices.ContainsFunc(allowed, func(g string) bool { return strings.EqualFold(g, name) }) {
		return nil
	}
	return fault.New(v1alpha1.ReasonNotAllowed,
		"runner group %q is not in limits.runnerGroups of %s: use one of %q, or ask that config's owner to add it",
		name, c.Ref, allowed)
}

// CheckContainerMode refuses a container mode that the config does not allow.
func (c *Config) CheckContainerMode(mode v1alpha1.ContainerModeType) error {
	mode = cmp.Or(mode, v1alpha1.ContainerModeNone)
	if len(c.Limits.ContainerModes) == 0 || slices.Contains(c.Limits.ContainerModes, mode) {
		return nil
	}
	return fault.New(v1alpha1.ReasonNotAllowed, "container mode %s is not in limits.containerModes of %s: "+
		"set containerMode.type to one of %v, or ask that config's owner to add it", mode, c.Ref, c.Limits.ContainerModes)
}

// CheckPrefix refuses names and labels that do not start with the namespace, if the config requires that.
func (c *Config) CheckPrefix(namespace string, names ...string) error {
	if !c.Limits.RequireNamespacePrefix {
		return nil
	}
	for _, name := range names {
		if !strings.HasPrefix(strings.ToLower(name)+"-", namespace+"-") {
			return fault.New(v1alpha1.ReasonNotAllowed, "%s requires names and labels to start with the namespace "+
				"(limits.requireNamespacePrefix): change %q to %q", c.Ref, name, namespace+"-"+name)
		}
	}
	return nil
}

// CheckPrefixOwner refuses a name that starts with the longer name of another namespace, if that namespace exists:
// "team-a-linux" belongs to team-a, not to team.
func (c *Config) CheckPrefixOwner(ctx context.Context, live client.Reader, namespace, name string) error {
	for _, other := range c.longerPrefixes(namespace, name) {
		var ns corev1.Namespace
		err := live.Get(ctx, client.ObjectKey{Name: other}, &ns)
		switch {
		case kerrors.IsNotFound(err):
		case err != nil:
			return fmt.Errorf("cannot read namespace %q: %w", other, err)
		case ns.DeletionTimestamp == nil:
			return fault.New(v1alpha1.ReasonNotAllowed, "%q starts with the name of another namespace, %s, "+
				"and %s reserves such names (limits.requireNamespacePrefix): choose another", name, other, c.Ref)
		}
	}
	return nil
}

// longerPrefixes returns the prefixes of name that are longer than namespace, and could be namespaces that may use
// the config.
func (c *Config) longerPrefixes(namespace, name string) []string {
	if !c.Limits.RequireNamespacePrefix {
		return nil
	}
	var out []string
	name = strings.ToLower(name) + "-"
	for i := len(namespace) + 1; i < min(len(name), maxNamespaceLength+1); i++ {
		if name[i] != '-' {
			continue
		}
		prefix := name[:i]
		if len(apivalidation.ValidateNamespaceName(prefix, false)) == 0 && c.CheckNamespace(prefix) == nil {
			out = append(out, prefix)
		}
	}
	return out
}

// CheckAdoption refuses to take over something that already exists on GitHub, if the config forbids that.
func (c *Config) CheckAdoption(what string) error {
	if !c.Limits.ForbidAdoption {
		return nil
	}
	return fault.New(v1alpha1.ReasonNotAllowed, "%s already exists on GitHub, "+
		"and %s forbids adoption (limits.forbidAdoption): choose another name", what, c.Ref)
}
