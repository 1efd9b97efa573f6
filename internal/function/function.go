// Package function is the composition function behind claims and composites. It composes one ScaleSet for each,
// and passes that ScaleSet's status, readiness and connection details back. It does no I/O.
package function

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/crossplane/function-sdk-go/response"
	"google.golang.org/protobuf/types/known/structpb"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// Crossplane stores these names on the composed objects, and deletes an object whose name the function stops
// returning. They must never change.
const (
	scaleSetResource = "scale-set"
	// secretResourceSuffix follows the composite's name.
	secretResourceSuffix = "-connection-secret"
)

// A Function answers Crossplane's calls. It keeps no state.
type Function struct {
	fnv1.UnimplementedFunctionRunnerServiceServer
}

// RunFunction composes one composite. It reports a failure as a fatal result, after which Crossplane leaves the
// composed objects as they are.
func (Function) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	rsp := response.To(req, response.DefaultTTL)
	if rsp.Desired == nil {
		rsp.Desired = &fnv1.State{}
	}
	if rsp.Desired.Resources == nil {
		rsp.Desired.Resources = map[string]*fnv1.Resource{}
	}

	err := compose(req.GetObserved(), rsp.Desired)
	_, hasScaleSet := req.GetObserved().GetResources()[scaleSetResource]
	switch {
	case errors.Is(err, errIncomplete) && !hasScaleSet:
		// With nothing composed, Crossplane would call the composite ready.
		rsp.Desired.Composite = &fnv1.Resource{Ready: fnv1.Ready_READY_FALSE}
		response.Warning(rsp, err)
	case err != nil:
		response.Fatal(rsp, err)
	}
	return rsp, nil
}

// compose adds the ScaleSet, the connection details and the composite's status to the desired state.
func compose(observed, desired *fnv1.State) error {
	xr, err := readComposite(observed.GetComposite().GetResource())
	if err != nil {
		return fmt.Errorf("cannot read the composite: %w", err)
	}
	existing := observed.GetResources()[scaleSetResource]
	current, err := decode[v1alpha1.ScaleSet](existing.GetResource())
	if err != nil {
		return fmt.Errorf("cannot read the ScaleSet: %w", err)
	}

	scaleSet, err := xr.scaleSet()
	if err != nil {
		return err
	}
	digest, err := stampDigest(scaleSet)
	if err != nil {
		return err
	}
	pending := unfinished(&current, digest)
	desired.Resources[scaleSetResource], err = encode(scaleSet, readiness(&current, pending))
	if err != nil {
		return err
	}
	reclaimGroup(desired.Resources[scaleSetResource].GetResource(), &current)

	summary := compositeStatus{xr.TypeMeta, status(&current, pending)}
	desired.Composite, err = encode(summary, fnv1.Ready_READY_UNSPECIFIED)
	if err != nil {
		return err
	}
	details := existing.GetConnectionDetails()
	desired.Composite.ConnectionDetails = details

	// Crossplane writes the connection Secret of a claim, but not that of a namespaced composite.
	if xr.Kind == namespacedKind && len(details) > 0 {
		secret := connectionSecret(xr, details)
		desired.Resources[xr.Name+secretResourceSuffix], err = encode(secret, fnv1.Ready_READY_TRUE)
	}
	return err
}

func connectionSecret(xr *composite, details map[string][]byte) *corev1.Secret {
	name := xr.Name + "-connection"
	if ref := xr.Spec.WriteConnectionSecretToRef; ref != nil {
		name = ref.Name
	}
	return &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Namespace: xr.Namespace, Name: name},
		Type:       xpresource.SecretTypeConnection,
		Data:       details,
	}
}

// encode uses encoding/json and not the SDK's encoder, which reads the tag omitempty differently from Kubernetes.
func encode(object any, ready fnv1.Ready) (*fnv1.Resource, error) {
	data, err := json.Marshal(object)
	if err != nil {
		return nil, fmt.Errorf("cannot encode %T: %w", object, err)
	}
	r := &fnv1.Resource{Resource: &structpb.Struct{}, Ready: ready}
	return r, r.Resource.UnmarshalJSON(data)
}
