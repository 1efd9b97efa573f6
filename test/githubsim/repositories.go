package githubsim

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// This file has the REST API for a repository's refs. Each run has a commit of its own, to which its ref was moved.

const defaultBranch = "main"

type refKey struct{ repository, ref string }

func (j *job) commit() string { return fmt.Sprintf("%040x", j.RunID) }

// moveRef points a ref at the commit of a new run.
func (s *Server) moveRef(first *job) {
	if !first.Fork {
		key := refKey{fold(first.Repository), first.Ref}
		s.refs[key] = append(s.refs[key], first.commit())
	}
}

// DeleteRef deletes a branch or a tag, such as refs/tags/v1.
func (s *Server) DeleteRef(repository, ref string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.refs, refKey{fold(repository), ref})
}

func getRepository(r *request) reply {
	return ok(map[string]any{"id": RepositoryID(r.scope.name), "full_name": r.scope.name, "default_branch": defaultBranch})
}

func (s *Server) getRef(r *request) reply {
	ref := "refs/" + r.PathValue("ref")
	tips := s.refs[refKey{r.scope.name, ref}]
	if len(tips) == 0 {
		return notFound()
	}
	return ok(map[string]any{"ref": ref, "object": map[string]string{"type": "commit", "sha": tips[len(tips)-1]}})
}

// listActivity lists the pushes to one branch, the newest first.
func (s *Server) listActivity(r *request) reply {
	ref := "refs/heads/" + strings.TrimPrefix(r.URL.Query().Get("ref"), "refs/heads/")
	var pushes []map[string]string
	for _, tip := range slices.Backward(s.refs[refKey{r.scope.name, ref}]) {
		pushes = append(pushes, map[string]string{"activity_type": "push", "ref": ref, "after": tip})
	}
	page, header := paginate(s.url, r, pushes)
	return reply{status: http.StatusOK, header: header, value: append([]map[string]string{}, page...)}
}
