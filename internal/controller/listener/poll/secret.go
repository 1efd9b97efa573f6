package poll

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
)

// keySpec is the key of a dedicated listener's Secret that holds the spec to obey.
//
// The pod cannot read its ScaleSet, so it cannot tell whether someone has edited its Listener. The controller
// can, and hands over the spec that it has verified. The Secret is the one channel that needs no restart and
// that only someone who has the credential anyway can write.
const keySpec = "listener-spec.json"

// keyBlocked is in that Secret while the set can start no runner.
const keyBlocked = "blocked"

// SecretData returns the data of a dedicated listener's Secret, for a spec that its ScaleSet wrote.
func SecretData(settings github.Settings, spec v1alpha1.ListenerSpec, blocked bool) (map[string][]byte, error) {
	// The loop has no use for what shapes the Deployment and the Secret, and that can be large.
	spec.Template, spec.ResourceRefs = nil, nil
	spec.DeploymentMeta, spec.SecretMeta = v1alpha1.Metadata{}, v1alpha1.Metadata{}
	encoded, err := json.Marshal(spec)
	if err != nil {
		return nil, fmt.Errorf("cannot encode the Listener's spec: %w", err)
	}
	data := settings.Data()
	data[keySpec] = encoded
	if blocked {
		data[keyBlocked] = []byte("true")
	}
	return data, nil
}

// A mountedSecret is a dedicated listener's Secret, as its pod reads it.
type mountedSecret struct {
	settings github.Settings
	// spec is nil if release 25c8779 wrote the Secret.
	spec    *v1alpha1.ListenerSpec
	blocked bool
}

func readSecret(directory string, scope github.Scope) (*mountedSecret, error) {
	data, err := readVolume(directory)
	if err != nil {
		return nil, err
	}
	secret := &mountedSecret{blocked: len(data[keyBlocked]) > 0}
	secret.settings, err = github.ParseSettings(scope, data)
	if err != nil {
		return nil, err
	}
	if encoded, ok := data[keySpec]; ok {
		secret.spec = &v1alpha1.ListenerSpec{}
		if err := json.Unmarshal(encoded, secret.spec); err != nil {
			return nil, fmt.Errorf("cannot decode the key %s: %w", keySpec, err)
		}
	}
	return secret, nil
}

func readVolume(directory string) (map[string][]byte, error) {
	// The kubelet replaces all files at once by moving this link. Following it once gives files of one version.
	current, err := filepath.EvalSymlinks(filepath.Join(directory, "..data"))
	if err == nil {
		directory = current
	}
	files, err := os.ReadDir(directory)
	if err != nil {
		return nil, err
	}
	data := map[string][]byte{}
	for _, f := range files {
		if f.IsDir() || strings.HasPrefix(f.Name(), "..") {
			continue
		}
		data[f.Name()], err = os.ReadFile(filepath.Join(directory, f.Name()))
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}
