package function

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	clusterv1alpha1 "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

const (
	defaultConfig = "default"
	// annotationSpecDigest tells a later call whether the ScaleSet has the latest spec. The specs themselves cannot be
	// compared, since defaults, webhooks and the provider add to the stored one.
	annotationSpecDigest = v1alpha1.KeyPrefix + "composed-spec"
)

// errIncomplete means that a composite lacks a field that Crossplane fills in.
var errIncomplete = errors.New("cannot compose a ScaleSet")

// scaleSet returns the ScaleSet that a composite asks for.
//
// Its name follows from the name that the team chose, and its children are named after it. With a name that
// Crossplane makes up, a claim that is created again would get another service account, which no cloud role trusts.
func (xr *composite) scaleSet() (metav1.Object, error) {
	if err := checkReferences(xr.Spec.Pod); err != nil {
		return nil, err
	}
	switch xr.Kind {
	case claimedKind:
		return xr.clusterScaleSet()
	case namespacedKind:
		return xr.namespacedScaleSet(), nil
	default:
		return nil, fmt.Errorf("this function composes only %s and %s, not %q", claimedKind, namespacedKind, xr.Kind)
	}
}

func (xr *composite) clusterScaleSet() (*clusterv1alpha1.ScaleSet, error) {
	claim, connection := xr.Spec.ClaimRef, xr.Spec.WriteConnectionSecretToRef
	if claim == nil {
		return nil, fmt.Errorf("%w without spec.claimRef: create a RunnerScaleSetClaim instead", errIncomplete)
	}
	if connection == nil {
		return nil, fmt.Errorf("%w without spec.writeConnectionSecretToRef: "+
			"set writeConnectionSecretsToNamespace in the Composition", errIncomplete)
	}

	set := &clusterv1alpha1.ScaleSet{
		TypeMeta:   typeMeta(clusterv1alpha1.ScaleSetGroupVersionKind),
		ObjectMeta: xr.scaleSetMeta(claim.Name + "." + claim.Namespace + ".claim"),
	}
	set.Spec.ProviderConfigReference = &xpv2.Reference{Name: cmp.Or(xr.Spec.ProviderConfigRef.Name, defaultConfig)}
	set.Spec.WriteConnectionSecretToReference = &xpv2.SecretReference{
		Namespace: connection.Namespace,
		Name:      xr.scaleSetSecretName(),
	}
	set.Spec.ForProvider = clusterv1alpha1.ScaleSetParameters{
		CommonParameters: xr.parameters(claim.Name),
		RunnerNamespace:  claim.Namespace,
		Listener:         clusterv1alpha1.ListenerSettings{ListenerSettings: xr.settings.Listener},
	}
	return set, nil
}

// namespacedScaleSet leaves the namespace to Crossplane, which gives it the composite's.
func (xr *composite) namespacedScaleSet() *v1alpha1.ScaleSet {
	set := &v1alpha1.ScaleSet{
		TypeMeta:   typeMeta(v1alpha1.ScaleSetGroupVersionKind),
		ObjectMeta: xr.scaleSetMeta(xr.Name + ".composite"),
	}
	set.Spec.ProviderConfigReference = &xpv2.ProviderConfigReference{
		Kind: cmp.Or(xr.Spec.ProviderConfigRef.Kind, v1alpha1.ClusterProviderConfigKind),
		Name: cmp.Or(xr.Spec.ProviderConfigRef.Name, defaultConfig),
	}
	set.Spec.WriteConnectionSecretToReference = &xpv2.LocalSecretReference{Name: xr.scaleSetSecretName()}
	set.Spec.ForProvider = v1alpha1.ScaleSetParameters{
		CommonParameters: xr.parameters(xr.Name),
		RunnerGroupRef:   groupReference(xr.Spec.RunnerGroupRef),
		Listener:         xr.settings.Listener,
	}
	// A dedicated listener shares the runners' namespace, where the provider's own pull Secret is not.
	set.Spec.ForProvider.Listener.Template = listenerTemplate(xr.Spec.ImagePullSecrets)
	return set
}

// parameters returns the team's settings, with the additions turned into the templates that they stand for.
func (xr *composite) parameters(defaultName string) v1alpha1.CommonParameters {
	p := *xr.settings.DeepCopy()
	p.Name = cmp.Or(p.Name, defaultName)
	p.Template = runnerTemplate(xr.Spec.Additions)
	if volume := xr.Spec.ContainerMode.WorkVolume; volume != nil {
		// The volume lies within containerMode, so p has one.
		p.ContainerMode.WorkVolumeClaim = workVolumeClaim(*volume, p.RunnerClassName)
	}
	// Nothing is left of a resourceMeta that held only runnerPod.
	if equality.Semantic.DeepEqual(p.ResourceMeta, &v1alpha1.ResourceMeta{}) {
		p.ResourceMeta = nil
	}
	return p
}

// scaleSetSecretName names the Secret from which Crossplane reads the ScaleSet's connection details.
func (xr *composite) scaleSetSecretName() string { return string(xr.UID) + "-scale-set" }

// stampDigest annotates a composed ScaleSet with its own digest, and returns that.
func stampDigest(set metav1.Object) (string, error) {
	data, err := json.Marshal(set)
	if err != nil {
		return "", fmt.Errorf("cannot encode the ScaleSet: %w", err)
	}
	digest := names.Hash(string(data))
	set.GetAnnotations()[annotationSpecDigest] = digest
	return digest, nil
}

func typeMeta(gvk schema.GroupVersionKind) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: gvk.GroupVersion().String(), Kind: gvk.Kind}
}

func (xr *composite) scaleSetMeta(name string) metav1.ObjectMeta {
	// Without this, Argo CD refreshes the whole Application at each write of the ScaleSet's status.
	annotations := map[string]string{"argocd.argoproj.io/ignore-resource-updates": "true"}
	if reset := xr.Annotations[v1alpha1.AnnotationCacheReset]; reset != "" {
		annotations[v1alpha1.AnnotationCacheReset] = reset
	}
	return metav1.ObjectMeta{Name: name, Annotations: annotations}
}
