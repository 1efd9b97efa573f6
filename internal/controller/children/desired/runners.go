package desired

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/podspec"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// everyRunner is a budget's minAvailable that no set can reach, so that no busy runner is evicted.
// A maxUnavailable of 0 works only for pods whose controller has a scale subresource.
const everyRunner = 1_000_000

func (b builder) runner() podspec.Runner {
	return podspec.Runner{
		Identity:      podspec.Identity{Name: b.Set.Name(), Namespace: b.Set.RunnerNamespace, Scope: b.Scope},
		Base:          b.base,
		Group:         b.Set.Group(),
		Template:      withDefaultMeta(b.template, b.meta.All),
		Mode:          b.mode,
		Cache:         cacheMounts(b.cache),
		Protect:       b.protectsJobs(),
		Security:      b.security(),
		Network:       b.Config.RunnerNetwork(),
		NetworkDigest: b.Config.RunnerNetworkDigest(),
		CAMountPath:   ptr.Deref(b.Config.Spec.CABundle, v1alpha1.CABundle{}).RunnerMountPath,
	}
}

func (b builder) protectsJobs() bool { return ptr.Deref(b.Set.Spec.DisruptionProtection, true) }

func (b builder) runnerSet(template []byte) *v1alpha1.RunnerSet {
	r := &v1alpha1.RunnerSet{
		ObjectMeta: b.objectMeta(b.Set.RunnerNamespace, string(b.base), b.meta.RunnerSet),
		Spec: v1alpha1.RunnerSetSpec{
			ScaleSetRef:       b.Set.Ref(),
			ScaleSetName:      b.Set.Name(),
			URL:               b.Scope.String(),
			ProviderConfigRef: b.Config.Reference(),
			Scaling:           b.Set.Spec.Scaling,
			RunnerLifetime:    b.Set.Spec.RunnerLifetime,
			Template:          runtime.RawExtension{Raw: template},
			Cache:             b.runnerSetCache(),
			SecretMeta:        b.forAll(b.meta.RunnerSecret),
		},
	}
	r.Finalizers = []string{v1alpha1.FinalizerDrain}
	return r
}

// DrainOnly returns a RunnerSet that can start no runner, for a ScaleSet that is being deleted.
// It uses the config and scope that were last applied, since the present spec may be one that was refused.
func DrainOnly(s *view.ScaleSet) *v1alpha1.RunnerSet {
	applied := &config.Config{Ref: config.RefIn(s.Object.GetNamespace(), s.Observed.ProviderConfigRef)}
	b := builder{Input: Input{Set: s, Config: applied}, base: s.Base()}
	empty, _ := json.Marshal(corev1.PodTemplateSpec{}) // A pod template always marshals.
	r := b.runnerSet(empty)
	r.Spec.ScaleSetID = s.Observed.ID
	r.Spec.URL = s.Observed.URL
	return r
}

// runnerSupport returns what the runners' pods refer to, and what protects them.
func (b builder) runnerSupport(account, hookTemplate string) []client.Object {
	meta := func(name string) metav1.ObjectMeta {
		return b.objectMeta(b.Set.RunnerNamespace, name, v1alpha1.Metadata{})
	}
	var out []client.Object
	// An account that the template names is the user's, and gets no rights from the provider.
	if account == b.base.RunnerSupport() {
		out = b.runnerAccount()
	}
	network := b.Config.RunnerNetwork()
	proxy := network.ProxyData()
	if len(proxy) > 0 {
		out = append(out, &corev1.Secret{ObjectMeta: meta(b.base.Proxy()), Data: proxy})
	}
	if network.CA != "" {
		out = append(out, configMap(meta(b.base.CA()), github.KeyCA, network.CA))
	}
	if hookTemplate != "" {
		out = append(out, configMap(meta(b.base.Hook()), podspec.HookTemplateKey, hookTemplate))
	}
	if b.protectsJobs() {
		out = append(out, b.budget(meta(b.base.Budget())))
	}
	return out
}

// runnerAccount returns the runners' ServiceAccount, with a Role and its binding if the container hooks need them.
func (b builder) runnerAccount() []client.Object {
	meta := func(extra v1alpha1.Metadata) metav1.ObjectMeta {
		return b.objectMeta(b.Set.RunnerNamespace, b.base.RunnerSupport(), extra)
	}
	account := &corev1.ServiceAccount{ObjectMeta: meta(b.meta.RunnerServiceAccount)}
	if !b.mode.Type.UsesHooks() {
		return []client.Object{account}
	}
	role := &rbacv1.Role{ObjectMeta: meta(b.meta.RunnerRole), Rules: runnerRules(b.mode)}
	return []client.Object{account, role, binding(meta(b.meta.RunnerRoleBinding))}
}

func (b builder) budget(meta metav1.ObjectMeta) *policyv1.PodDisruptionBudget {
	busy := map[string]string{v1alpha1.LabelRunnerSet: string(b.base), v1alpha1.LabelBusy: "true"}
	return &policyv1.PodDisruptionBudget{
		ObjectMeta: meta,
		Spec: policyv1.PodDisruptionBudgetSpec{
			MinAvailable: ptr.To(intstr.FromInt32(everyRunner)),
			Selector:     &metav1.LabelSelector{MatchLabels: busy},
		},
	}
}

func configMap(meta metav1.ObjectMeta, key, value string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: meta, Data: map[string]string{key: value}}
}
