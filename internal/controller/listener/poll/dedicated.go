package poll

import (
	"context"
	"fmt"
	"time"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
)

// rereadInterval is how often a dedicated listener looks at its Secret volume.
const rereadInterval = time.Second

// Dedicated runs the loop of one Listener in a process of its own.
type Dedicated struct {
	Options Options
	// Cache holds that Listener alone, and is started by the caller.
	Cache cache.Cache
	Key   client.ObjectKey
	Scope github.Scope
	// Connect returns equal values for equal settings.
	Connect func(github.Settings) GitHub
	// SecretDirectory is where the listener's Secret is mounted.
	SecretDirectory string
}

// Run serves until ctx ends. A missing Listener or credential is waited for.
func (d Dedicated) Run(ctx context.Context) error {
	changed := make(chan struct{}, 1)
	if err := d.watch(ctx, changed); err != nil {
		return fmt.Errorf("cannot watch Listener %s: %w", d.Key, err)
	}
	ticker := time.NewTicker(rereadInterval)
	defer ticker.Stop()
	s := supervisor{Dedicated: d}
	defer s.stopLoop()
	for {
		s.sync(ctx)
		select {
		case <-changed:
		case <-ticker.C:
		case <-ctx.Done():
			return nil
		}
	}
}

func (d Dedicated) watch(ctx context.Context, changed chan<- struct{}) error {
	informer, err := d.Cache.GetInformer(ctx, &v1alpha1.Listener{}, cache.BlockUntilSynced(false))
	if err != nil {
		return err
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(any) { wake(changed) },
		UpdateFunc: func(_, _ any) { wake(changed) },
		DeleteFunc: func(any) { wake(changed) },
	})
	return err
}

// listenerToServe returns the stored Listener with the spec that the controller has verified, or nil if a
// dedicated listener should hold no session.
func listenerToServe(stored *v1alpha1.Listener, verified *v1alpha1.ListenerSpec) *v1alpha1.Listener {
	if stored.DeletionTimestamp != nil {
		return nil
	}
	dedicated := stored.Spec.Mode == v1alpha1.ListenerDedicated
	if verified == nil {
		// The controller of release 25c8779 hands over no spec, so the stored one is all there is.
		if !dedicated {
			return nil
		}
		return stored
	}
	// A change of mode deletes this pod, which takes a while. The stored mode alone may be an edit, but if the
	// provider's own loop has reported too, the change is real and the two must not compete for the session.
	if !dedicated && stored.Status.Session.Mode == v1alpha1.ListenerEmbedded {
		return nil
	}
	served := *stored
	served.Spec = *verified
	return &served
}

// A supervisor starts, updates and stops the loop as the Listener and the Secret change.
type supervisor struct {
	Dedicated
	loop *Loop
	// served is the Listener that the loop was last given.
	served *v1alpha1.Listener
	// secret is the latest that could be read.
	secret *mountedSecret
	// loggedError keeps an error that lasts from being logged at each read.
	loggedError string
}

func (s *supervisor) sync(ctx context.Context) {
	s.rereadSecret()
	if s.secret == nil {
		return
	}
	stored := &v1alpha1.Listener{}
	err := s.Cache.Get(ctx, s.Key, stored)
	if kerrors.IsNotFound(err) {
		s.stopLoop()
		return
	}
	if err != nil {
		return // The cache has yet to sync, and logs why.
	}

	next := listenerToServe(stored, s.secret.spec)
	if next == nil {
		s.stopLoop()
		return
	}
	if s.loop != nil && next.UID != s.served.UID {
		s.stopLoop()
	}
	s.served = next
	in := Input{Listener: next, GitHub: s.Connect(s.secret.settings), Blocked: s.secret.blocked}
	if s.loop == nil {
		s.loop = Start(ctx, s.Options, in)
		return
	}
	s.loop.Update(in)
}

func (s *supervisor) stopLoop() {
	if s.loop == nil {
		return
	}
	s.loop.Stop()
	<-s.loop.Done()
	s.loop = nil
}

// rereadSecret keeps the last good Secret if the volume cannot be read.
func (s *supervisor) rereadSecret() {
	secret, err := readSecret(s.SecretDirectory, s.Scope)
	switch {
	case err == nil:
		s.secret, s.loggedError = secret, ""
	case err.Error() != s.loggedError:
		s.loggedError = err.Error()
		s.Options.Log.Info("Cannot read the listener's Secret", "error", err)
	}
}
