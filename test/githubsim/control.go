package githubsim

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

const maxJobsPerRequest = 10000

// controlAPI lets a person with curl queue jobs and read the ledger.
func (s *Server) controlAPI() http.Handler {
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(*http.Request) reply{
		"GET /_sim/ledger":            func(*http.Request) reply { return ok(s.Ledger()) },
		"GET /_sim/jobs":              func(*http.Request) reply { return ok(s.Jobs()) },
		"GET /_sim/scalesets":         func(*http.Request) reply { return ok(s.ScaleSets()) },
		"GET /_sim/runners":           func(*http.Request) reply { return ok(s.Runners()) },
		"POST /_sim/jobs":             s.queueJobs,
		"POST /_sim/jobs/{id}/finish": s.onJob(s.Finish),
		"POST /_sim/jobs/{id}/cancel": s.onJob(s.Cancel),
		"POST /_sim/finish":           func(*http.Request) reply { s.FinishAll(); return noContent() },
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			neverSilence(r.Context())
			r.Body = http.MaxBytesReader(w, r.Body, maxBody)
			rep := handle(r)
			if rep.value != nil {
				rep.raw, rep.value = string(mustJSON(rep.value))+"\n", nil
			}
			write(w, rep, false)
		})
	}
	return mux
}

func (s *Server) queueJobs(r *http.Request) reply {
	in := struct {
		JobSpec
		Duration string `json:"duration"`
		Count    int    `json:"count"`
	}{Duration: "5s", Count: 1}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&in); err != nil {
		return restError(http.StatusBadRequest, "cannot read the job: "+err.Error())
	}
	d, err := time.ParseDuration(in.Duration)
	switch {
	case in.Scope == "":
		return restError(http.StatusBadRequest, "scope is missing: give an organisation, owner/repository or enterprises/name")
	case len(in.Labels) == 0:
		return restError(http.StatusBadRequest, "labels is missing: give a list that holds the scale set's name")
	case err != nil || d < 0:
		return restError(http.StatusBadRequest, "duration must be like 5s or 2m")
	case in.Count < 1 || in.Count > maxJobsPerRequest:
		return restError(http.StatusBadRequest, fmt.Sprintf("count must be from 1 to %d", maxJobsPerRequest))
	}
	in.JobSpec.Duration = d
	return reply{status: http.StatusCreated, value: map[string][]JobID{"ids": s.QueueN(in.Count, in.JobSpec)}}
}

func (s *Server) onJob(act func(JobID)) func(*http.Request) reply {
	return func(r *http.Request) reply {
		n, _ := strconv.ParseInt(r.PathValue("id"), 10, 64)
		id := JobID(n)
		if s.Job(id).ID == 0 {
			return restError(http.StatusNotFound, "no such job: GET /_sim/jobs lists them")
		}
		act(id)
		return ok(s.Job(id))
	}
}
