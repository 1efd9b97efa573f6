package desired

import (
	"maps"
	"slices"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/podspec"
	"github.com/provider-gha/provider-gha/internal/scaleset/scaling"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// check refuses what the config's limits forbid, and what the API server could not check.
func (b builder) check() error {
	if err := b.checkLimits(); err != nil {
		return err
	}
	if err := b.checkListener(); err != nil {
		return err
	}
	if err := b.checkMeta(); err != nil {
		return err
	}
	if err := b.checkConnection(); err != nil {
		return err
	}
	if err := b.checkCache(); err != nil {
		return err
	}
	return scaling.Validate(b.Set.Spec.Scaling)
}

func (b builder) checkLimits() error {
	if err := b.Config.CheckGroup(b.Set.Group()); err != nil {
		return err
	}
	if err := b.Config.CheckContainerMode(b.mode.Type); err != nil {
		return err
	}
	if err := b.Config.CheckPrefix(b.Set.RunnerNamespace, b.Set.Labels()...); err != nil {
		return err
	}
	if err := b.Config.CheckScaling(b.Set.Spec.Scaling); err != nil {
		return err
	}
	if b.Set.Spec.RerunLostJobs != nil && !b.Config.Spec.AllowReruns {
		return fault.New(v1alpha1.ReasonNotAllowed, "spec.forProvider.rerunLostJobs needs allowReruns in %s: "+
			"remove it, or ask the config's owner to allow re-runs", b.Config.Ref)
	}
	if !b.mode.Type.UsesHooks() {
		return nil
	}
	return b.Config.CheckRoleRules(b.mode.ExtraRoleRules)
}

func (b builder) checkListener() error {
	if b.Set.Listener.Mode != v1alpha1.ListenerDedicated {
		return nil
	}
	return CheckCredentialCopy(b.Set, b.Config.Ref)
}

// CheckCredentialCopy refuses a dedicated listener that would put a shared credential in a tenant's namespace.
func CheckCredentialCopy(s *view.ScaleSet, ref config.Ref) error {
	if s.Object.GetNamespace() == "" || !ref.Shared() {
		return nil
	}
	return fault.New(v1alpha1.ReasonNotAllowed, "a dedicated listener would copy the credential of %s into this "+
		"namespace: set listener.mode to Embedded, or use a namespaced ProviderConfig", ref)
}

// checkConnection keeps two writers off one Secret, each of which would undo the other's write at once.
func (b builder) checkConnection() error {
	key := b.Set.Connection
	reserved := []string{b.base.Proxy(), b.base.ListenerSupport()}
	if key == nil || !slices.Contains(reserved, key.Name) {
		return nil
	}
	return fault.New(v1alpha1.ReasonInvalidSpec, "spec.writeConnectionSecretToRef.name %q is reserved for "+
		"another of this ScaleSet's Secrets: choose another", key.Name)
}

func (b builder) checkMeta() error {
	m := b.meta
	fields := map[string]v1alpha1.Metadata{
		"all":                    m.All,
		"listener":               m.Listener,
		"listenerDeployment":     m.ListenerDeployment,
		"listenerSecret":         m.ListenerSecret,
		"listenerServiceAccount": m.ListenerServiceAccount,
		"listenerRole":           m.ListenerRole,
		"listenerRoleBinding":    m.ListenerRoleBinding,
		"runnerSet":              m.RunnerSet,
		"runnerSecret":           m.RunnerSecret,
		"runnerServiceAccount":   m.RunnerServiceAccount,
		"runnerRole":             m.RunnerRole,
		"runnerRoleBinding":      m.RunnerRoleBinding,
	}
	// The order is fixed, so that the message stays the same while the fault does.
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if err := podspec.CheckMetadata("spec.forProvider.resourceMeta."+name, fields[name]); err != nil {
			return err
		}
	}
	return nil
}
