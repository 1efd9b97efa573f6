package runnergroup

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// A listed is one of an organisation's runner groups.
type listed struct {
	id                   int64
	name                 string
	isDefault, inherited bool
}

// A wish is what a RunnerGroup says of the group that it stands for.
type wish struct {
	// id is the external name, or 0.
	id              int64
	name, namespace string
	manages         bool
	record          v1alpha1.RunnerGroupRecord
}

func wishOf(g group) (wish, error) {
	w := wish{name: g.name(), namespace: g.object.GetNamespace(), manages: g.manages(), record: *g.record}
	if external := meta.GetExternalName(g.object); external != "" {
		id, err := strconv.ParseInt(external, 10, 64)
		if err != nil || id <= 0 {
			return w, fault.New(v1alpha1.ReasonInvalidSpec, "the annotation %s must be GitHub's id for the group, in digits: correct it, or remove it and put the name in spec.forProvider.name", meta.AnnotationKeyExternalName)
		}
		w.id = id
	}
	return w, nil
}

// settled reports whether the record already answers the wish, so that no list of groups is needed.
func (w wish) settled() bool {
	return w.id != 0 && w.id == w.record.ID && (w.record.Ownership.Held() || !w.manages)
}

// checkConfig refuses a config through which the RunnerGroup may not act at all.
func (w wish) checkConfig(c *config.Config) error {
	scope := c.Settings.Scope
	switch {
	case !c.AllowRunnerGroupManagement:
		return fault.New(v1alpha1.ReasonNotAllowed, "%s does not serve RunnerGroups: ask its owner to set allowRunnerGroupManagement, or use another provider config", c.Ref)
	case scope.Organization == "" || scope.Repository != "":
		return fault.New(v1alpha1.ReasonInvalidProviderConfig, "a RunnerGroup belongs to an organisation, and the url of %s does not name one: use a provider config with a url such as https://github.com/ORG", c.Ref)
	case w.record.URL != "" && w.record.URL != scope.String():
		return fault.New(v1alpha1.ReasonScopeChanged, "the group is in %s, and %s is for another URL: restore spec.providerConfigRef, and create a new RunnerGroup for the other organisation", w.record.URL, c.Ref)
	case w.namespace != "":
		return c.CheckNamespace(w.namespace)
	}
	return nil
}

// checkName refuses a group name that the config's limits rule out. A cluster-scoped RunnerGroup has no prefix to keep.
func (w wish) checkName(c *config.Config, name string) error {
	if err := c.CheckGroup(name); err != nil || w.namespace == "" {
		return err
	}
	return c.CheckPrefix(w.namespace, name)
}

// checkFound is checkName for a name that came from GitHub, which a refusal must not reveal.
func (w wish) checkFound(c *config.Config, found listed) error {
	if w.checkName(c, found.name) != nil {
		return fault.New(v1alpha1.ReasonNotAllowed, "runner group %d is outside the limits of %s: correct the annotation %s, or use another provider config", found.id, c.Ref, meta.AnnotationKeyExternalName)
	}
	return nil
}

// own returns the group that the RunnerGroup already holds, or whose creation it did not live to record.
func (w wish) own(groups []listed) (listed, bool) {
	switch {
	case w.record.Ownership.Held():
		return first(groups, func(l listed) bool { return l.id == w.record.ID })
	case w.record.Ownership == v1alpha1.OwnershipPending:
		return first(groups, func(l listed) bool { return !l.inherited && strings.EqualFold(l.name, w.record.PendingName) })
	}
	return listed{}, false
}

// find returns the group that the RunnerGroup means: by external name, then by record, then by name.
func (w wish) find(groups []listed) (listed, bool) {
	if found, ok := first(groups, func(l listed) bool { return l.id == w.id }); ok {
		return found, true
	}
	if found, ok := w.own(groups); ok {
		return found, true
	}
	if !w.manages && w.id != 0 && w.id != w.record.ID {
		return listed{}, false
	}
	// An enterprise's group can have the name of one of the organisation's own.
	if found, ok := first(groups, func(l listed) bool { return !l.inherited && strings.EqualFold(l.name, w.name) }); ok || w.manages {
		return found, ok
	}
	return first(groups, func(l listed) bool { return strings.EqualFold(l.name, w.name) })
}

// ownership returns the right by which the RunnerGroup may stand for found, which is one of groups.
func (w wish) ownership(c *config.Config, found listed, groups []listed) (v1alpha1.Ownership, error) {
	if own, ok := w.own(groups); ok && own.id == found.id {
		if w.record.Ownership == v1alpha1.OwnershipPending {
			return v1alpha1.OwnershipCreated, nil
		}
		return w.record.Ownership, nil
	}
	if err := w.checkFound(c, found); err != nil {
		return "", err
	}
	switch {
	case !w.manages:
		return v1alpha1.OwnershipObserved, nil
	case found.inherited:
		return "", fault.New(v1alpha1.ReasonNotAllowed, "runner group %q belongs to the enterprise: set managementPolicies to [Observe]", found.name)
	case !strings.EqualFold(found.name, w.name):
		return "", fault.New(v1alpha1.ReasonImportMismatch, "runner group %d is named %q, not %q: correct the annotation %s, or import the group under its present name and rename it afterwards",
			found.id, found.name, w.name, meta.AnnotationKeyExternalName)
	}
	return v1alpha1.OwnershipAdopted, c.CheckAdoption(fmt.Sprintf("runner group %q", found.name))
}

// contests reports whether other has, or is creating, the group with this id (0 if there is none yet) and name.
func contests(other group, url string, id int64, name string) bool {
	r := other.record
	switch {
	case r.URL != url:
		return false
	case r.Ownership == v1alpha1.OwnershipPending:
		return strings.EqualFold(r.PendingName, name)
	}
	return r.Ownership.Held() && (r.ID == id || strings.EqualFold(other.observedName(), name) && id == 0)
}

func first(groups []listed, match func(listed) bool) (listed, bool) {
	if i := slices.IndexFunc(groups, match); i >= 0 {
		return groups[i], true
	}
	return listed{}, false
}
