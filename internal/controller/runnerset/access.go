package runnerset

import (
	"context"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/expiry"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/rerun"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/volumes"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/scaleset/credential"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// An access is a RunnerSet's way to GitHub. Without one, github is nil and err says why.
type access struct {
	github budgetedGitHub
	scope  github.Scope
	// maxRunners is the config's limit, or nil.
	maxRunners *int32
	// lastGoodForbidden is true if the config's limits no longer allow the set's last good template.
	lastGoodForbidden bool
	err               error
	// rest is for the calls that no runner waits for. allowsReruns is the config's consent.
	rest         restAPI
	allowsReruns bool
}

type restAPI interface {
	rerun.GitHub
	expiry.GitHub
	volumes.GitHub
}

// A budgetedGitHub is what the controller needs of a github.Tenant.
type budgetedGitHub interface {
	GitHub
	BookReplacements(set int64, n int) int
}

// revoked reports whether the config's limits no longer admit the set. Its credential is then good only for cleaning up.
func (a access) revoked() bool { return a.github != nil && a.err != nil }

// A connectFunc returns the access of a RunnerSet, whose owner is nil if its ScaleSet is gone.
type connectFunc func(ctx context.Context, rs *v1alpha1.RunnerSet, owner *view.ScaleSet) access

// connectThrough borrows the ScaleSet's credential.
func connectThrough(connector credential.Connector) connectFunc {
	return func(ctx context.Context, rs *v1alpha1.RunnerSet, owner *view.ScaleSet) access {
		var (
			lent *credential.Access
			err  error
		)
		if owner == nil {
			lent, err = connector.ConnectOrphan(ctx, rs)
		} else {
			lent, err = connector.Connect(ctx, owner)
		}
		if lent == nil {
			return access{err: err}
		}
		tenant := github.Tenant{Client: lent.Client, Share: github.Share{
			Namespace: rs.Namespace,
			Percent:   int(lent.Config.Limits.RegistrationSharePercent),
			Config:    lent.Config.String(),
		}}
		return access{
			github: tenant, scope: lent.Settings.Scope, maxRunners: lent.Config.Limits.MaxRunners, err: err,
			rest: lent.Client, allowsReruns: lent.Config.Spec.AllowReruns, lastGoodForbidden: lent.LastGoodForbidden,
		}
	}
}
