package runnergroup

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
)

// An external is one pass of the managed reconciler. Observe connects, so that every fault reaches the Ready condition.
type external struct {
	*shared
	// hurry ends the back-off of earlier faults, which would also delay the pass that confirms a creation or deletion.
	hurry func()

	config *config.Config
	remote *remote
}

var _ managed.ExternalClient = &external{}

func (e *external) Observe(ctx context.Context, mg resource.Managed) (managed.ExternalObservation, error) {
	g, observe := groupOf(mg), e.observe
	if meta.WasDeleted(mg) {
		observe = e.observeDeleted
	}
	o, err := observe(ctx, g)
	if err != nil {
		g.setReady(fault.Condition(xpv2.TypeReady, err))
	}
	return o, err
}

// connect prepares the calls to GitHub, if the config allows them. Deletion makes do with the credential last read.
func (e *external) connect(ctx context.Context, g group, w wish) error {
	c, err := e.Resolver.Resolve(ctx, config.RefOf(g.object))
	if err != nil && (c == nil || !meta.WasDeleted(g.object)) {
		return err
	}
	if err := w.checkConfig(c); err != nil {
		return err
	}
	e.config = c
	e.remote, err = newRemote(e.Pool.Client(c.Settings), e.Logger)
	return err
}

func (e *external) observe(ctx context.Context, g group) (o managed.ExternalObservation, err error) {
	if err := e.Usages.Track(ctx, g.object, g.gvk); err != nil {
		return o, err
	}
	w, err := wishOf(g)
	if err != nil {
		return o, err
	}
	if err := e.connect(ctx, g, w); err != nil {
		return o, err
	}
	if err := e.checkWantedName(ctx, g, w); err != nil {
		return o, err
	}
	if w.settled() {
		if o, err = e.read(ctx, g, w, w.id); err != nil || o.ResourceExists {
			return o, err
		}
	}
	// GitHub also answers 404 to a credential that has lost its rights, so only the list proves absence.
	id, err := e.identify(ctx, g, w)
	if err != nil {
		return o, err
	}
	if o, err = e.read(ctx, g, w, id); err == nil && id != 0 && !o.ResourceExists {
		err = fault.New(v1alpha1.ReasonGitHubError, "GitHub lists runner group %d but does not show it; the provider keeps trying", id)
	}
	return o, err
}

// checkWantedName applies the limits to the name that the group is to have, or to be found by.
func (e *external) checkWantedName(ctx context.Context, g group, w wish) error {
	if !w.manages && w.id != 0 {
		return nil
	}
	if err := w.checkName(e.config, w.name); err != nil || w.namespace == "" || strings.EqualFold(w.name, g.observedName()) {
		return err
	}
	return e.config.CheckPrefixOwner(ctx, e.live, w.namespace, w.name)
}

// identify finds the group that g stands for, records it, and returns its id, or 0 if there is none.
func (e *external) identify(ctx context.Context, g group, w wish) (int64, error) {
	groups, err := e.remote.list(ctx)
	if err != nil {
		return 0, err
	}
	found, ok := w.find(groups)
	if !ok {
		*g.atProvider = v1alpha1.RunnerGroupObservation{}
		if !g.policy().ShouldCreate() {
			g.setReady(fault.Condition(xpv2.TypeReady, fault.New(v1alpha1.ReasonRunnerGroupNotFound,
				"%s has no such runner group: correct spec.forProvider.name or the external name, or allow Create in managementPolicies", e.url())))
		}
		return 0, nil
	}
	ownership, err := w.ownership(e.config, found, groups)
	if err != nil {
		return 0, err
	}
	if record := (v1alpha1.RunnerGroupRecord{URL: e.url(), Ownership: ownership, ID: found.id}); record != *g.record {
		if err := e.claim(ctx, g, record, found.name); err != nil {
			return 0, err
		}
		if ownership == v1alpha1.OwnershipAdopted {
			e.Recorder.Event(g.object, event.Normal("Adopted", fmt.Sprintf("Took over the existing runner group %q", found.name)))
		}
	}
	return found.id, e.setExternalName(ctx, g, found.id)
}

// read observes the group that has this id, and shows it in the status.
func (e *external) read(ctx context.Context, g group, w wish, id int64) (managed.ExternalObservation, error) {
	o, err := e.remote.read(ctx, g, id)
	if err != nil || !o.ResourceExists {
		return managed.ExternalObservation{}, err
	}
	*g.atProvider = e.remote.observed()
	if !w.manages {
		if err := w.checkFound(e.config, listed{id: id, name: g.observedName()}); err != nil {
			*g.atProvider = v1alpha1.RunnerGroupObservation{}
			return managed.ExternalObservation{}, err
		}
	}
	g.setReady(xpv2.Available())
	return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: o.ResourceUpToDate, ConnectionDetails: managed.ConnectionDetails{
		"runnerGroupId": strconv.AppendInt(nil, id, 10),
		"runnerGroup":   []byte(g.observedName()),
		"url":           []byte(e.url()),
	}}, nil
}

// Create records its intent first, so that a group whose id was lost on the way is still known as ours.
func (e *external) Create(ctx context.Context, mg resource.Managed) (managed.ExternalCreation, error) {
	g := groupOf(mg)
	outcome := *g.record
	if err := e.claim(ctx, g, v1alpha1.RunnerGroupRecord{URL: e.url(), Ownership: v1alpha1.OwnershipPending, PendingName: g.name()}, g.name()); err != nil {
		return managed.ExternalCreation{}, err
	}
	id, err := e.remote.create(ctx)
	switch {
	case id != 0:
		outcome = v1alpha1.RunnerGroupRecord{URL: e.url(), Ownership: v1alpha1.OwnershipCreated, ID: id}
		meta.SetExternalName(mg, strconv.FormatInt(id, 10))
		e.hurry()
	case github.Uncertain(err):
		return managed.ExternalCreation{}, err
	}
	return managed.ExternalCreation{}, errors.Join(err, e.saveRecord(ctx, g, outcome))
}

func (e *external) Update(ctx context.Context, mg resource.Managed) (managed.ExternalUpdate, error) {
	err := e.remote.update(ctx)
	if err == nil {
		*groupOf(mg).atProvider = e.remote.observed()
	}
	return managed.ExternalUpdate{}, err
}

func (e *external) Disconnect(context.Context) error { return nil }

// url is the organisation's.
func (e *external) url() string { return e.config.Settings.Scope.String() }
