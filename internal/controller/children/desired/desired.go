// Package desired turns a ScaleSet into the children that it should have. It does no I/O.
package desired

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/apply"
	"github.com/provider-gha/provider-gha/internal/podspec"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// Input is all that shapes a ScaleSet's children.
type Input struct {
	Set               *view.ScaleSet
	Config            *config.Config
	Scope             github.Scope
	ProviderNamespace string
	// Class is nil for a set without one.
	Class *Class
	// Namespace is the runners' namespace, or nil if it does not exist.
	Namespace *corev1.Namespace
}

// Children are the objects that a ScaleSet should own.
type Children struct {
	RunnerSet *v1alpha1.RunnerSet
	// RunnerSupport is what running jobs need. It gets the RunnerSet as a second owner, to outlive the drain.
	RunnerSupport   []client.Object
	Listener        *v1alpha1.Listener
	ListenerSupport []client.Object
	// Connection is nil unless the ScaleSet asks for it.
	Connection *corev1.Secret
	// UnknownFields must pass a fieldcheck.Checker before the children are applied.
	UnknownFields []podspec.UnknownFields
	Profile       Profile

	// in is what the children were built from.
	in Input
}

// A builder holds the Input, and the optional parts of its spec with their defaults and its class's settings.
type builder struct {
	Input
	base     names.Base
	template *runtime.RawExtension
	mode     v1alpha1.ContainerMode
	meta     v1alpha1.ResourceMeta
	// cache is nil if the set has none.
	cache *v1alpha1.Cache
	// unprivileged are the containers that lost their class's privileges.
	unprivileged []string
}

func newBuilder(in Input) (b builder, err error) {
	if err := fault.Unreadable(in.Set.Object); err != nil {
		return b, err
	}
	settings, err := in.settings()
	if err != nil {
		return b, err
	}
	b = builder{
		Input:        in,
		base:         in.Set.Base(),
		template:     settings.Template,
		mode:         settings.Mode,
		meta:         ptr.Deref(in.Set.Spec.ResourceMeta, v1alpha1.ResourceMeta{}),
		cache:        inheritCache(in.classCache(), in.Set.Spec.Cache),
		unprivileged: settings.Unprivileged,
	}
	if err := b.check(); err != nil {
		return b, err
	}
	if b.mode.Type.UsesHooks() {
		b.mode.JobPodTemplate, err = in.security().SecureJobPod(withDefaultMeta(b.mode.JobPodTemplate, b.meta.All))
	}
	return b, err
}

// Build checks the ScaleSet and returns its children. They are complete once Bind has been called.
func Build(in Input) (*Children, error) {
	b, err := newBuilder(in)
	if err != nil {
		return nil, err
	}
	runner := b.runner()
	template, err := runner.Render()
	if err != nil {
		return nil, err
	}
	account := template.Known.Spec.ServiceAccountName
	c := &Children{
		RunnerSet:     b.runnerSet(template.JSON),
		RunnerSupport: b.runnerSupport(account, runner.HookTemplate()),
		Listener:      b.listener(),
		UnknownFields: template.Unknown,
		in:            in,
	}
	if c.Listener.Spec.Mode == v1alpha1.ListenerDedicated {
		pod, err := podspec.Listener{Template: c.Listener.Spec.Template}.Render()
		if err != nil {
			return nil, err
		}
		c.UnknownFields = append(c.UnknownFields, pod.Unknown...)
		c.ListenerSupport = b.listenerSupport(c.Listener)
	}
	c.Profile = b.profile(template, c.Listener)
	if err := in.Config.CheckRunner(c.Profile.summary, in.Set.Composed()); err != nil {
		return nil, err
	}
	if in.Set.Connection != nil {
		c.Connection = b.connection(c, account)
	}
	return c, nil
}

// Bind ties the children to the scale set as GitHub has it.
func (c *Children) Bind(set *v1alpha1.ScaleSetObservation) {
	if c.Listener != nil {
		c.RunnerSet.Spec.ScaleSetID = set.ID
		c.Listener.Spec.ScaleSetID = set.ID
		c.Listener.Spec.RetiringScaleSetIDs = slices.Clone(set.RetiringIDs)
	}
	if c.Connection != nil {
		addScaleSetDetails(c.Connection, set)
	}
}

// ConnectionOnly drops all but the connection Secret, for a ScaleSet that only observes.
func (c *Children) ConnectionOnly() {
	c.RunnerSet, c.Listener, c.RunnerSupport, c.ListenerSupport = nil, nil, nil, nil
	if c.Connection != nil {
		dropChildDetails(c.Connection)
	}
}

// All returns every child, in the order of spec.resourceRefs.
func (c *Children) All() []client.Object {
	var all []client.Object
	if c.Listener != nil {
		all = append(all, c.Listener)
		all = append(all, c.ListenerSupport...)
		all = append(all, c.RunnerSet)
		all = append(all, c.RunnerSupport...)
	}
	if c.Connection != nil {
		all = append(all, c.Connection)
	}
	return all
}

// objectMeta returns the metadata of a child, with resourceMeta.all and the entries for its kind.
func (b builder) objectMeta(namespace, name string, specific v1alpha1.Metadata) metav1.ObjectMeta {
	return b.objectMetaWith(namespace, name, b.forAll(specific))
}

func (b builder) objectMetaWith(namespace, name string, extra v1alpha1.Metadata) metav1.ObjectMeta {
	key := client.ObjectKey{Namespace: namespace, Name: name}
	controller := metav1.NewControllerRef(b.Set.Object, b.Set.GVK)
	return apply.Meta(b.Set.Object.GetUID(), key, extra, *controller)
}
