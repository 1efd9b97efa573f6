// Package rights finds out whether the provider holds the rights of cluster/install.yaml, which a
// Crossplane package cannot carry.
package rights

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	authorizationv1 "k8s.io/api/authorization/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/backoff"
)

var recheck = backoff.Policy{First: 500 * time.Millisecond, Max: 5 * time.Second}

// A need is the right to use some verbs on a resource, in all namespaces.
type need struct{ group, resource, verbs string }

const manage = "get list watch create update delete"

// toRun are the rights without which no job can run.
var toRun = []need{
	{"", "pods", "get list watch create patch delete"},
	{"", "namespaces", "get"},
	{"", "serviceaccounts", manage},
	{"rbac.authorization.k8s.io", "roles", manage},
	{"rbac.authorization.k8s.io", "rolebindings", manage},
	{"apps", "deployments", manage},
	{"policy", "poddisruptionbudgets", manage},
	{v1alpha1.SchemeGroupVersion.Group, "listeners", "delete"},
	{v1alpha1.SchemeGroupVersion.Group, "runnersets", "delete"},
}

// toApply are the rights for changing these children by server-side apply. Jobs run without them, and must:
// a provider can be upgraded before its ClusterRole is.
var toApply = []need{
	{"", "serviceaccounts", "patch"},
	{"rbac.authorization.k8s.io", "roles", "patch"},
	{"rbac.authorization.k8s.io", "rolebindings", "patch"},
	{"apps", "deployments", "patch"},
	{"policy", "poddisruptionbudgets", "patch"},
}

// A Gate holds back what needs those rights: a watch that may not list would end the process.
type Gate struct {
	kube client.Writer
	log  logging.Logger
	open []func(context.Context) error

	decided chan struct{}
	once    sync.Once
	mu      sync.Mutex
	missing error
}

// NewGate returns a closed Gate.
func NewGate(kube client.Writer, log logging.Logger) *Gate {
	return &Gate{kube: kube, log: log, decided: make(chan struct{})}
}

// OnOpen adds f to what runs, in order, once the rights are there. It must be called before Start.
func (g *Gate) OnOpen(f func(context.Context) error) { g.open = append(g.open, f) }

// Start waits for the rights and opens the Gate. It implements manager.Runnable.
func (g *Gate) Start(ctx context.Context) error {
	for attempt := 1; ; attempt++ {
		err := g.check(ctx, toRun)
		if err == nil {
			break
		}
		// Crossplane may bind the rights a moment after it starts the pod.
		if fault.Is(err, v1alpha1.ReasonMissingRights) && attempt > 1 {
			g.decide(err)
		}
		if !backoff.Sleep(ctx, recheck.Delay(attempt)) {
			return nil
		}
	}
	for _, f := range g.open {
		if err := f(ctx); err != nil && ctx.Err() == nil {
			return err
		}
	}
	g.decide(nil)
	if err := g.check(ctx, toApply); fault.Is(err, v1alpha1.ReasonMissingRights) {
		g.log.Info("Jobs run, but some children cannot be changed", "error", err)
	}
	return nil
}

// Err returns the fault that keeps the Gate closed, or nil once it is open. It waits for the first verdict.
func (g *Gate) Err(ctx context.Context) error {
	select {
	case <-g.decided:
	case <-ctx.Done():
		return fmt.Errorf("cannot check the provider's rights: %w", ctx.Err())
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.missing
}

func (g *Gate) decide(missing error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.missing = missing
	g.once.Do(func() { close(g.decided) })
}

// Needed returns each right that the provider needs, to run jobs and to change its children.
func Needed() []authorizationv1.ResourceAttributes { return each(slices.Concat(toRun, toApply)) }

func each(needs []need) (rights []authorizationv1.ResourceAttributes) {
	for _, n := range needs {
		for verb := range strings.FieldsSeq(n.verbs) {
			rights = append(rights, authorizationv1.ResourceAttributes{Group: n.group, Resource: n.resource, Verb: verb})
		}
	}
	return rights
}

// check names the first right that is missing.
func (g *Gate) check(ctx context.Context, needs []need) error {
	for _, right := range each(needs) {
		review := &authorizationv1.SelfSubjectAccessReview{}
		review.Spec.ResourceAttributes = &right
		if err := g.kube.Create(ctx, review); err != nil {
			return err
		}
		if !review.Status.Allowed {
			return fault.New(v1alpha1.ReasonMissingRights, "the provider lacks the right to %s %s in all namespaces: "+
				"apply cluster/install.yaml, and set the Provider's spec.runtimeConfigRef.name to provider-gha",
				right.Verb, right.Resource)
		}
	}
	return nil
}
