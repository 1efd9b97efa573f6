package function

import (
	"encoding/json"
	"fmt"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"google.golang.org/protobuf/types/known/structpb"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	"github.com/provider-gha/provider-gha/apis/lenient"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/function/api"
)

// The kinds of composite. Crossplane makes one of claimedKind for each RunnerScaleSetClaim.
const (
	claimedKind    = "XRunnerScaleSet"
	namespacedKind = "RunnerScaleSet"
)

// A composite is an object of either kind, as the function reads it.
type composite struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec compositeSpec `json:"spec"`

	// settings are the fields of the spec that a ScaleSet has under the same names.
	settings settings
}

type compositeSpec struct {
	api.Additions `json:",inline"`

	ProviderConfigRef          api.TypedConfigRef    `json:"providerConfigRef"`
	RunnerGroupRef             *api.GroupRef         `json:"runnerGroupRef"`
	WriteConnectionSecretToRef *xpv2.SecretReference `json:"writeConnectionSecretToRef"`

	// ClaimRef is written by Crossplane, so a team cannot choose the namespace in it.
	ClaimRef *corev1.ObjectReference `json:"claimRef"`
}

// settings has the ScaleSet's own types, so a new setting needs no code here. Those that tools/xrd withholds
// never arrive, because the API server drops what the XRD lacks.
type settings struct {
	v1alpha1.CommonParameters `json:",inline"`

	Listener v1alpha1.ListenerSettings `json:"listener"`
}

// readComposite decodes the spec twice, because containerMode and resourceMeta hold both settings and additions.
func readComposite(object *structpb.Struct) (*composite, error) {
	xr, err := decode[composite](object)
	if err != nil {
		return nil, err
	}
	xr.settings, err = decode[settings](object.GetFields()["spec"].GetStructValue())
	return &xr, err
}

// decode ignores the fields that T lacks, such as those that Crossplane adds to a composite. An absent object
// gives the zero T.
func decode[T any](object *structpb.Struct) (out T, err error) {
	data, err := json.Marshal(object.AsMap())
	if err != nil {
		return out, err
	}
	// An object may be older than its schema's bounds, and some quantities take for ever to decode.
	if bad := lenient.Check[T](data); bad != nil {
		return out, fmt.Errorf("%s %s", strings.TrimPrefix(bad.Path, "."), bad.Advice)
	}
	err = kjson.UnmarshalCaseSensitivePreserveInts(data, &out)
	return out, err
}
