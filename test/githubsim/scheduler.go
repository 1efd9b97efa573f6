package githubsim

import (
	"container/list"
	"strconv"
	"strings"
	"time"

	"github.com/actions/scaleset"
)

// maxRequeues is how often an assignment is taken back. The next one can hang for hours.
const maxRequeues = 2

// A backlog holds the jobs with one set of labels that no set has room for.
// It exists only while it has jobs.
type backlog struct {
	needs []string
	key   string
	jobs  list.List
}

func (j *job) join(l *list.List) { j.in, j.at = l, l.PushBack(j) }

// move takes a job out of its list, cancels its timer, and gives it a new
// state and set.
func (s *Server) move(j *job, state JobState, set *scaleSet) {
	if j.in != nil {
		j.in.Remove(j.at)
	}
	if b := j.backlog; b != nil && b.jobs.Len() == 0 {
		delete(j.scope.backlogs[b.needs[0]], b.key)
	}
	if j.timer != nil {
		j.timer.Stop()
	}
	j.in, j.at, j.backlog, j.timer = nil, nil, nil, nil
	s.states[j.State]--
	s.states[state]++
	j.State, j.set, j.SetID = state, set, 0
	if set != nil {
		j.SetID = set.id
	}
}

// later runs f after d, unless the job moves first.
func (s *Server) later(j *job, d time.Duration, f func()) {
	var timer *time.Timer
	timer = s.after(d, func() {
		if j.timer == timer {
			f()
		}
	})
	j.timer = timer
}

// route offers a queued job to a matching set with room, or adds it to the
// backlog. A job without labels matches nothing.
func (s *Server) route(j *job) {
	if len(j.needs) == 0 {
		return
	}
	sc, first := j.scope, j.needs[0]
	candidates := sc.setsByLabel[first]
	for _, l := range j.needs[1:] {
		if sets := sc.setsByLabel[l]; len(sets) < len(candidates) {
			candidates = sets
		}
	}
	var refusing *scaleSet
	willing := false
	for _, set := range candidates {
		switch {
		case !set.matches(j):
		case set.room() > 0:
			s.offer(j, set)
			return
		case set.refusing:
			refusing = set
		default:
			willing = true
		}
	}
	if s.opts.StrandAtZero && refusing != nil && !willing {
		j.join(&refusing.stranded)
		return
	}
	key := strings.Join(append([]string{strconv.FormatBool(j.Public)}, j.needs...), "\x00")
	if sc.backlogs[first] == nil {
		sc.backlogs[first] = map[string]*backlog{}
	}
	if sc.backlogs[first][key] == nil {
		sc.backlogs[first][key] = &backlog{needs: j.needs, key: key}
	}
	j.backlog = sc.backlogs[first][key]
	j.join(&j.backlog.jobs)
}

// fill gives a set the oldest matching jobs of the backlog, while it has room.
func (s *Server) fill(set *scaleSet) {
	for set.room() > 0 {
		j := set.oldestMatch()
		if j == nil {
			return
		}
		s.offer(j, set)
	}
}

func (s *Server) fillGroup(g *group) {
	for _, set := range g.sets {
		s.fill(set)
	}
}

func (set *scaleSet) oldestMatch() *job {
	var oldest *job
	for l := range set.answersTo {
		for _, b := range set.scope.backlogs[l] {
			if j := front[*job](&b.jobs); set.matches(j) && (oldest == nil || j.ID < oldest.ID) {
				oldest = j
			}
		}
	}
	return oldest
}

func (set *scaleSet) availableJobs() []*job {
	jobs := make([]*job, 0, set.available.Len())
	for e := set.available.Front(); e != nil; e = e.Next() {
		jobs = append(jobs, e.Value.(*job))
	}
	return jobs
}

// setCapacity withdraws offers that no longer fit. Assigned jobs stay.
func (s *Server) setCapacity(set *scaleSet, capacity int) {
	set.capacity, set.refusing = capacity, capacity == 0
	for set.room() < 0 && set.available.Len() > 0 {
		j := front[*job](&set.available)
		s.move(j, JobQueued, nil)
		s.route(j)
	}
	s.fill(set)
}

func (s *Server) offer(j *job, set *scaleSet) {
	if !s.opts.RequireAcquire {
		s.assign(j, set)
		return
	}
	s.move(j, JobQueued, set)
	j.join(&set.available)
	s.announce(j, scaleset.MessageTypeJobAvailable, "")
}

func (s *Server) assign(j *job, set *scaleSet) {
	s.move(j, JobAssigned, set)
	j.join(&set.waiting)
	j.AssignedAt = time.Now()
	s.announce(j, scaleset.MessageTypeJobAssigned, "")
	if j.Requeues < maxRequeues {
		s.later(j, s.opts.AssignmentTimeout, func() { s.timeOut(j) })
	}
	s.dispatch(set)
}

// timeOut takes back an assignment that no runner took.
func (s *Server) timeOut(j *job) {
	set := j.set
	s.announce(j, scaleset.MessageTypeJobCompleted, ResultCanceled)
	s.move(j, JobQueued, nil)
	j.Requeues++
	s.route(j)
	s.fill(set)
}

// dispatch starts a set's waiting jobs on its idle runners.
func (s *Server) dispatch(set *scaleSet) {
	for !s.outage && set.waiting.Len() > 0 && set.idle.Len() > 0 {
		j, reg := front[*job](&set.waiting), front[*registration](&set.idle)
		reg.leaveIdle()
		s.move(j, JobRunning, set)
		set.running++
		s.counts.Jobs.Started++
		reg.job, reg.work, j.runner = j, j, reg
		j.RunnerID, j.RunnerName, j.StartedAt = reg.id, reg.name, time.Now()
		s.announce(j, scaleset.MessageTypeJobStarted, "")
		reg.tell(RunnerEvent{Type: RunnerJobStarted, Job: j.Name})

		finish := func() { s.end(j, JobFinished) }
		switch {
		case reg.real:
		case j.released:
			s.later(j, 0, finish)
		case !j.Hold:
			s.later(j, j.Duration, finish)
		}
	}
}

// end ends a job both on its runner and for the service.
func (s *Server) end(j *job, state JobState) {
	s.conclude(j, state)
	s.settle(j, j.Result)
}

// lose ends the job of a runner that went away. The service notices only after the delay.
func (s *Server) lose(j *job, delay time.Duration) {
	s.conclude(j, JobKilled)
	if !j.settled {
		j.lost = true
		j.set.lost++
	}
	s.after(delay, func() { s.settle(j, j.Result) })
}

// conclude gives a job its final state in the ledger, and tells its runner.
func (s *Server) conclude(j *job, state JobState) {
	if !j.EndedAt.IsZero() {
		return
	}
	s.move(j, state, j.set)
	j.EndedAt = time.Now()
	if j.Result == "" {
		j.Result = map[JobState]string{JobFinished: ResultSucceeded, JobKilled: ResultFailed, JobCancelled: ResultCanceled}[state]
	}
	if reg := j.runner; reg != nil {
		reg.work = nil
		reg.tell(RunnerEvent{Type: RunnerJobEnded, Job: j.Name, Result: j.Result})
	}
}

// settle makes the service take a job for over. Its runner's registration goes with it.
func (s *Server) settle(j *job, result string) {
	if j.settled {
		return
	}
	j.settled, j.settledAt = true, time.Now()
	if reg := j.runner; reg != nil {
		reg.job = nil
		j.set.running--
		if j.lost {
			j.set.lost--
		}
		s.deregister(reg)
	}
	s.announce(j, scaleset.MessageTypeJobCompleted, result)
	if j.set != nil {
		s.fill(j.set)
	}
}
