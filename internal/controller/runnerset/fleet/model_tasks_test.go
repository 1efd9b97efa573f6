package fleet_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

// workers is few enough that tasks wait in their lanes from one plan to the next.
const workers = 4

var (
	errUnreachable = fault.New(v1alpha1.ReasonGitHubUnreachable, "cannot reach GitHub")
	errAPIServer   = errors.New("cannot reach the API server")
	errCrashed     = errors.New("the process has died")
	errNotFound    = kerrors.NewNotFound(schema.GroupResource{}, "")
)

// A running is one task in the hands of the controller's real Executor. It stands in for that Executor's GitHub and
// API server, and suspends the task at each call, so that the model decides how tasks interleave.
type running struct {
	*model
	task    fleet.Task
	input   fleet.Input
	lane    fleet.Lane
	outcome fleet.Outcome

	crashed bool
	yield   func(struct{}) bool
	next    func() (struct{}, bool)
	stop    func()
}

func (m *model) dispatch() {
	busy := map[fleet.Lane]int{}
	for _, r := range m.tasks {
		busy[r.lane]++
	}
	for lane := range fleet.Lanes {
		for range min(m.fleet.Waiting(lane), cmp.Or(m.workers, workers)-busy[lane]) {
			task, ok := m.fleet.Next(lane, m.now)
			if !ok {
				break
			}
			r := &running{model: m, task: task, input: m.in, lane: lane}
			executor := r.executor()
			r.next, r.stop = iter.Pull(func(yield func(struct{}) bool) {
				r.yield = yield
				r.outcome = executor.Run(context.Background(), task)
			})
			m.tasks = append(m.tasks, r)
		}
	}
}

func (r *running) executor() *runnerset.Executor {
	pods, err := podspec.ReadTemplate(runtime.RawExtension{Raw: []byte(`{"spec":{"containers":[{"name":"runner"}]}}`)})
	if err != nil {
		r.t.Fatal(err)
	}
	spec := &runnerset.Spec{Pods: pods}
	pods.Hash = r.input.TemplateHash
	if r.input.Candidate != "" {
		spec.LastGood = new(*pods)
		pods.Hash = r.input.Candidate
	}
	rs := &v1alpha1.RunnerSet{ObjectMeta: metav1.ObjectMeta{
		Namespace: "team", Name: string(base), UID: r.runnerSetUID,
		OwnerReferences: []metav1.OwnerReference{{Kind: "Namespace", Name: "team"}},
	}}
	rs.Spec.ScaleSetRef.UID = "scale-set"
	return &runnerset.Executor{Kube: r, Live: r, Workflows: r, GitHub: r, RunnerSet: rs, Spec: spec}
}

func (m *model) stepTasks() {
	m.tasks = slices.DeleteFunc(m.tasks, func(r *running) bool {
		if _, more := r.next(); more {
			return false
		}
		o := r.outcome
		if strings.HasPrefix(fmt.Sprint(o.Err), "internal error") { // The Executor has panicked.
			m.broken("%v", o.Err)
		}
		if !r.task.NameOnly || o.Found {
			m.note("%s %s: found %t, deregistered %t, error %v", r.task.Action, r.task.Name, o.Found, o.Deregistered, o.Err)
		}
		m.fleet.Done(r.task, o, m.now)
		m.dirty = true
		return true
	})
}

func (m *model) abort() {
	for _, r := range m.tasks {
		r.stop()
	}
}

// call carries out a request. A flaky one fails before or after it has had its effect.
func (r *running) call(down bool, flaky float64, failure error, effect func() error) error {
	if r.crashed {
		return errCrashed
	}
	if down || r.chance(flaky/2) {
		return failure
	}
	err := effect()
	for wait := true; wait; wait = r.chance(flaky) {
		r.crashed = !r.yield(struct{}{})
		if r.crashed {
			return errCrashed
		}
	}
	if r.chance(flaky / 2) {
		return failure
	}
	return err
}

func (r *running) onGitHub(effect func() error) error {
	r.github.calls++
	return r.call(r.github.down, r.github.flaky, errUnreachable, effect)
}

func (r *running) onKube(effect func() error) error {
	return r.call(r.kube.down, r.kube.flaky, errAPIServer, effect)
}

// The methods below are GitHub's.

func (r *running) Register(_ context.Context, set int64, name, _ string) (github.Registration, error) {
	suffix := strings.TrimPrefix(name, string(base)+"-")
	id, _ := strconv.ParseInt(suffix, 36, 64)
	number, _ := strconv.ParseInt(suffix[6:], 36, 64)
	err := r.onGitHub(func() error {
		if r.github.refusal != nil {
			return r.github.refusal
		}
		if r.github.runners[name] != nil {
			r.broken("%s is registered twice", name)
		}
		r.github.registered++
		r.github.runners[name] = &registration{id: id, set: set, series: suffix[:6], number: number}
		return nil
	})
	if err != nil {
		return github.Registration{}, err
	}
	return github.Registration{ID: id, JITConfig: "config"}, nil
}

func (r *running) FindRunner(_ context.Context, name string) (found github.Runner, err error) {
	err = r.onGitHub(func() error {
		reg := r.github.runners[name]
		if reg == nil {
			return nil
		}
		found.ID = reg.id
		if !r.github.noStatus {
			found.Online = new(reg.connected && !r.github.wrongStatus)
			found.Busy = new(reg.job != nil && !r.github.wrongStatus)
		}
		return nil
	})
	if err != nil {
		return github.Runner{}, err
	}
	return found, nil
}

func (r *running) RemoveRunner(_ context.Context, id int64) error {
	return r.onGitHub(func() error {
		switch reg := r.github.runners[r.task.Name]; {
		case reg == nil:
		case reg.id != id:
			r.broken("%s is removed by the id of another", r.task.Name)
		case reg.job != nil:
			return github.ErrRunnerBusy
		default:
			r.deregister(r.task.Name)
		}
		return nil
	})
}

func (r *running) ScaleSet(_ context.Context, id int64) (*github.ScaleSet, error) {
	counts := &v1alpha1.Statistics{}
	err := r.onGitHub(func() error {
		for _, reg := range r.github.runners {
			if reg.set == id && reg.job != nil && !r.github.zeroReads {
				counts.RunningJobs++
			}
		}
		return nil
	})
	if err != nil || r.github.setDeleted {
		return nil, err
	}
	return &github.ScaleSet{ID: id, Statistics: counts}, nil
}

// The methods below are the API server's.

func isPod(o client.Object) bool {
	_, typed := o.(*corev1.Pod)
	return typed || o.GetObjectKind().GroupVersionKind().Kind == "Pod"
}

// existing returns the metadata of the stored pod or Secret that o names, or nil.
func (m *model) existing(o client.Object) *metav1.ObjectMeta {
	if p := m.kube.pods[o.GetName()]; p != nil && isPod(o) {
		return &p.ObjectMeta
	}
	if s := m.kube.secrets[o.GetName()]; s != nil && !isPod(o) {
		return &s.ObjectMeta
	}
	return nil
}

func (r *running) Get(_ context.Context, _ client.ObjectKey, o client.Object, _ ...client.GetOption) error {
	return r.onKube(func() error {
		stored := r.existing(o)
		if stored == nil {
			return errNotFound
		}
		stored.DeepCopyInto(&o.(*metav1.PartialObjectMetadata).ObjectMeta)
		return nil
	})
}

// List finds no workflow pods.
func (r *running) List(context.Context, client.ObjectList, ...client.ListOption) error { return nil }

func (r *running) Create(_ context.Context, o client.Object, options ...client.CreateOption) error {
	var refusal error
	dryRun := slices.Contains(options, client.CreateOption(client.DryRunAll))
	if isPod(o) {
		refusal = cmp.Or(r.kube.templates[o.GetLabels()[v1alpha1.LabelRevision]].refusal, r.kube.refusal)
		r.gate(o.(*corev1.Pod))
	}
	if isPod(o) && refusal == nil && r.existing(o) == nil {
		refusal = r.quotaRefusal()
	}
	if isPod(o) && dryRun {
		r.kube.dryRuns++
	}
	if refusal != nil || dryRun {
		return r.onKube(func() error { return refusal })
	}
	create := func() error {
		if r.existing(o) != nil {
			return kerrors.NewAlreadyExists(schema.GroupResource{}, o.GetName())
		}
		if err := r.quotaRefusal(); err != nil && isPod(o) {
			return err
		}
		r.store(o)
		return nil
	}
	if !r.crashed && r.chance(r.kube.flaky/4) {
		// The call times out, and is carried out later all the same.
		r.send(&r.kube.late, 2*time.Second, func() { _ = create() })
		return errAPIServer
	}
	return r.onKube(create)
}

func (r *running) store(o client.Object) {
	r.kube.uids++
	o.SetUID(types.UID("uid" + strconv.Itoa(r.kube.uids)))
	o.SetCreationTimestamp(metav1.NewTime(r.now.Truncate(time.Second)))
	if secret, ok := o.(*corev1.Secret); ok {
		r.putSecret(secret.DeepCopy())
		return
	}
	p := &pod{Pod: o.(*corev1.Pod).DeepCopy()}
	if r.kube.script != nil {
		p.behaviour = r.kube.script()
	}
	if t, special := r.kube.templates[p.Labels[v1alpha1.LabelRevision]]; special {
		p.behaviour = t.behaviour
	}
	p.startAt = r.now.Add(p.startDelay)
	r.kube.pods[p.Name] = p
	r.note("pod %s is created", p.Name)
	r.podChanged(p)

	// No controller can keep a call that timed out from bringing back a pod that has been deleted since.
	r.kube.creations[p.Name]++
	live := slices.DeleteFunc(r.capable(), func(name string) bool { return r.kube.creations[name] > 1 })
	if len(live) > max(r.input.Bounds.Max, r.in.Bounds.Max) && slices.Contains(live, p.Name) {
		r.broken("%q are above the cap of %d", live, r.input.Bounds.Max)
	}
}

func (m *model) putSecret(s *corev1.Secret) {
	m.kube.secrets[s.Name] = s
	state := s.DeepCopy()
	m.send(&m.secretEvents, m.kube.lag, func() { m.fleet.SeeSecret(state) })
}

// capable returns the runners that run a job or could take one.
func (m *model) capable() []string {
	return slices.DeleteFunc(m.podNames(), func(name string) bool {
		p := m.kube.pods[name]
		return p.ended || p.DeletionTimestamp != nil || m.github.runners[name] == nil
	})
}

func (r *running) Patch(_ context.Context, o client.Object, patch client.Patch, _ ...client.PatchOption) error {
	var change metav1.PartialObjectMetadata
	data, _ := patch.Data(o)
	if err := json.Unmarshal(data, &change); err != nil {
		return err
	}
	return r.onKube(func() error {
		stored := r.existing(o)
		if stored == nil || stored.UID != change.UID {
			return errNotFound
		}
		if isPod(o) {
			r.kube.patches++
			if r.kube.refusesPatch != nil && r.kube.refusesPatch(change.ObjectMeta) {
				return kerrors.NewForbidden(corev1.Resource("pods"), o.GetName(), errors.New("the policy says no"))
			}
		}
		maps.Copy(stored.Labels, change.Labels)
		maps.Copy(stored.Annotations, change.Annotations)
		switch {
		case patch.Type() == types.StrategicMergePatchType:
			others := slices.DeleteFunc(stored.OwnerReferences, isAnchor)
			stored.OwnerReferences = slices.Concat(others, change.OwnerReferences)
		case change.OwnerReferences != nil:
			stored.OwnerReferences = change.OwnerReferences
		}
		if isPod(o) {
			r.podChanged(r.kube.pods[o.GetName()])
		} else {
			r.putSecret(r.kube.secrets[o.GetName()])
		}
		return nil
	})
}

func isAnchor(o metav1.OwnerReference) bool { return o.Kind == "Namespace" }

// Delete checks the rule that keeps jobs alive.
func (r *running) Delete(_ context.Context, o client.Object, options ...client.DeleteOption) error {
	uid := *(&client.DeleteOptions{}).ApplyOptions(options).Preconditions.UID
	return r.onKube(func() error {
		stored, name := r.existing(o), o.GetName()
		if stored == nil || stored.UID != uid {
			return errNotFound
		}
		if !isPod(o) {
			r.deleteSecret(name)
			return nil
		}
		if slices.Contains(r.capable(), name) && !r.input.Force && (r.github.runners[name].connected || !r.input.GiveUp) {
			r.broken("the pod of %s is deleted while it lives and is registered", name)
		}
		r.deletePod(name)
		return nil
	})
}
