package github

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
)

// A Repository is a repository's id and the name of its default branch.
type Repository struct {
	ID            int64
	DefaultBranch string `json:"default_branch"`
}

// Repository reads a repository, which is given as owner/name.
func (c *Client) Repository(ctx context.Context, repository string) (Repository, error) {
	path, err := c.repositoryPath(repository)
	if err != nil {
		return Repository{}, err
	}
	const action = "read the repository"
	got, err := readInBackground[Repository](ctx, c, action, path, nil)
	if err == nil && (got.ID == 0 || got.DefaultBranch == "") {
		err = replyError(action, reply{status: http.StatusOK})
	}
	return got, err
}

// BranchTip returns the commit that a branch points at.
func (c *Client) BranchTip(ctx context.Context, repository, branch string) (string, error) {
	return c.readRef(ctx, repository, "heads/"+branch)
}

// HasTag reports whether there is a tag of this name. GitHub also denies it to a credential that BranchTip fails with.
func (c *Client) HasTag(ctx context.Context, repository, tag string) (bool, error) {
	_, err := c.readRef(ctx, repository, "tags/"+tag)
	if e, ok := errors.AsType[*Error](err); ok && e.Status == http.StatusNotFound {
		return false, nil
	}
	return err == nil, err
}

func (c *Client) readRef(ctx context.Context, repository, ref string) (sha string, err error) {
	path, err := c.repositoryPath(repository)
	if err != nil {
		return "", err
	}
	type reference struct {
		Ref    string
		Object struct{ SHA string }
	}
	const action = "read a Git reference"
	escaped := strings.ReplaceAll(url.PathEscape(ref), "%2F", "/")
	got, err := readInBackground[reference](ctx, c, action, path+"/git/ref/"+escaped, nil)
	if err == nil && (got.Ref != "refs/"+ref || got.Object.SHA == "") {
		err = replyError(action, reply{status: http.StatusOK})
	}
	return got.Object.SHA, err
}

// FormerTips returns the commits that the last 100 pushes and merges left a branch at.
func (c *Client) FormerTips(ctx context.Context, repository, branch string) (tips []string, err error) {
	path, err := c.repositoryPath(repository)
	if err != nil {
		return nil, err
	}
	type activity struct{ Ref, After string }
	ref := "refs/heads/" + branch
	query := url.Values{"ref": {ref}, "per_page": {"100"}}
	all, err := readInBackground[[]activity](ctx, c, "list the branch's activity", path+"/activity", query)
	for _, a := range all {
		if a.Ref == ref {
			tips = append(tips, a.After)
		}
	}
	return tips, err
}
