package githubsim

import "time"

// RunnerVersion is the version of every runner that has connected.
const RunnerVersion = "2.337.0"

// DeprecateVersion publishes the end of a runner version's life. A zero time stands for the newest version, which
// has no date. Any other version gets a 404, as on a server without this API. Runners are not refused for it.
func (s *Server) DeprecateVersion(version string, at time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deprecations[version] = at
}

// getDeprecation leaves registration_deprecates_at out, as github.com was seen to do.
func (s *Server) getDeprecation(r *request) reply {
	at, known := s.deprecations[r.PathValue("version")]
	if !known {
		return notFound()
	}
	schedule := struct {
		Version string     `json:"runner_version"`
		Runtime *time.Time `json:"runtime_deprecates_at"`
	}{Version: r.PathValue("version")}
	if !at.IsZero() {
		schedule.Runtime = new(at.UTC().Truncate(time.Second))
	}
	return ok(schedule)
}

// listRunners serves only a search by name.
func listRunners(r *request) reply {
	type runner struct {
		ID      int     `json:"id"`
		Name    string  `json:"name"`
		Version *string `json:"version"`
	}
	found := []runner{}
	if reg := r.scope.runners[fold(r.URL.Query().Get("name"))]; reg != nil {
		found = append(found, runner{ID: reg.id, Name: reg.name})
		if reg.events != nil || reg.job != nil {
			found[0].Version = new(RunnerVersion)
		}
	}
	return ok(map[string]any{"total_count": len(found), "runners": found})
}
