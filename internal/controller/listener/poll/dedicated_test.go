package poll

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
)

// A fakeCache serves the world's Listener and sends no events, so changes are seen at the next reread.
type fakeCache struct {
	cache.Cache
	w *world
}

func (c fakeCache) Get(_ context.Context, _ client.ObjectKey, o client.Object, _ ...client.GetOption) error {
	*o.(*v1alpha1.Listener) = *c.w.stored()
	return nil
}

func (fakeCache) GetInformer(context.Context, client.Object, ...cache.InformerGetOption) (cache.Informer, error) {
	return silentInformer{}, nil
}

type silentInformer struct{ cache.Informer }

func (silentInformer) AddEventHandler(toolscache.ResourceEventHandler) (toolscache.ResourceEventHandlerRegistration, error) {
	return nil, nil
}

// A pod is a dedicated listener with its Secret volume.
type pod struct {
	*world
	volume string
}

func startPod(w *world) pod {
	p := pod{w, w.t.TempDir()}
	w.listener.Spec.Mode = v1alpha1.ListenerDedicated
	d := Dedicated{
		Options: w.options(), Cache: fakeCache{w: w}, SecretDirectory: p.volume,
		Connect: func(s github.Settings) GitHub { return fakeGitHub{w, s.Credentials.Token} },
	}
	d.Options.Mode = v1alpha1.ListenerDedicated
	go func() {
		if err := d.Run(w.t.Context()); err != nil {
			w.t.Error(err)
		}
	}()
	return p
}

// mount replaces the volume's files as the kubelet does, and waits until the listener has read them.
func (p pod) mount(data map[string][]byte) {
	version, err := os.MkdirTemp(p.volume, "..")
	expect(p.world, "making a directory", nil, err)
	for key, value := range data {
		expect(p.world, "writing "+key, nil, os.WriteFile(filepath.Join(version, key), value, 0o600))
	}
	link := filepath.Join(p.volume, "..next")
	expect(p.world, "linking", nil, os.Symlink(version, link))
	expect(p.world, "moving the link", nil, os.Rename(link, filepath.Join(p.volume, "..data")))
	p.run(2 * rereadInterval)
}

func withToken(token string) github.Settings {
	return github.Settings{Credentials: github.Credentials{Token: token}}
}

// mountStored does what the controller does once it has verified the stored spec.
func (p pod) mountStored(token string) {
	data, err := SecretData(withToken(token), p.stored().Spec, false)
	expect(p.world, "encoding the Secret", nil, err)
	p.mount(data)
}

func TestADedicatedListenerIgnoresAnEditedSpec(t *testing.T) {
	for name, edit := range map[string]func(*v1alpha1.ListenerSpec){
		"ScaleSet": func(s *v1alpha1.ListenerSpec) { s.ScaleSetID = 2 },
		"Retiring": func(s *v1alpha1.ListenerSpec) { s.RetiringScaleSetIDs = []int64{2} },
		"Bounds":   func(s *v1alpha1.ListenerSpec) { s.MaxRunners = new(int32(0)) },
		"Mode":     func(s *v1alpha1.ListenerSpec) { s.Mode = v1alpha1.ListenerEmbedded },
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				startPod(w).mountStored("first")
				w.change(func() { edit(&w.listener.Spec) })
				w.run(time.Minute)
				expect(w, "its own session", "1-1", w.set(1).session)
				expect(w, "its own capacity", 5, w.set(1).capacity)
				expect(w, "sessions on the other scale set", 0, w.set(2).opened)
			})
		})
	}
}

func TestADedicatedListenerFollowsItsSecret(t *testing.T) {
	inWorld(t, func(w *world) {
		p := startPod(w)
		w.run(time.Minute)
		expect(w, "sessions without a Secret", 0, w.count("open"))

		p.mountStored("first")
		w.change(func() { w.listener.Spec.MaxRunners = new(int32(9)) })
		p.mountStored("second")
		set := w.set(1)
		expect(w, "session, credential and capacity", []any{"1-1", "second", 9}, []any{set.session, set.token, set.capacity})

		broken := withToken("third").Data()
		broken[keySpec] = []byte("{")
		w.change(func() { w.listener.Spec.ScaleSetID, w.listener.Spec.RetiringScaleSetIDs = 2, []int64{1} })
		p.mount(broken)
		expect(w, "the session, with a broken Secret", "1-1", w.set(1).session)

		p.mountStored("second")
		w.run(resync)
		expect(w, "capacities after a replacement", []int{0, 9}, []int{w.set(1).capacity, w.set(2).capacity})
	})
}

// This is a new image under the controller of release 25c8779, also after a rollback.
func TestWithoutASpecInTheSecretTheStoredOneCounts(t *testing.T) {
	inWorld(t, func(w *world) {
		p := startPod(w)
		p.mountStored("first")
		w.change(func() { w.listener.Spec.MaxRunners = new(int32(9)) })
		p.mount(withToken("first").Data())
		expect(w, "capacity", 9, w.set(1).capacity)

		w.change(func() { w.listener.Spec.Mode = v1alpha1.ListenerEmbedded })
		w.run(2 * rereadInterval)
		expect(w, "the session, after a change of mode", "", w.set(1).session)
	})
}

func TestADedicatedListenerGivesUpItsSession(t *testing.T) {
	for name, tc := range map[string]struct {
		change  func(*v1alpha1.Listener)
		session string
	}{
		"Deleted":   {func(l *v1alpha1.Listener) { l.DeletionTimestamp = new(metav1.Now()) }, ""},
		"MadeAgain": {func(l *v1alpha1.Listener) { l.UID = "another" }, "1-2"},
		"TheProviderTookOver": {func(l *v1alpha1.Listener) {
			l.Spec.Mode, l.Status.Session.Mode = v1alpha1.ListenerEmbedded, v1alpha1.ListenerEmbedded
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				startPod(w).mountStored("first")
				w.change(func() { tc.change(&w.listener) })
				w.run(2 * rereadInterval)
				expect(w, "session", tc.session, w.set(1).session)
			})
		})
	}
}
