package runnerclass

import (
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/kube/progress"
	"github.com/provider-gha/provider-gha/internal/scaleset/class"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// An edit is a class that has just been edited, with sets that all wait for their turn.
type edit struct {
	*testing.T
	class *v1alpha1.RunnerClass
	sets  map[string]*view.ScaleSet
	now   time.Time
}

// newEdit takes the sets as NAMESPACE/NAME.
func newEdit(t *testing.T, sets string) *edit {
	t.Helper()
	e := &edit{T: t, class: &v1alpha1.RunnerClass{}, sets: map[string]*view.ScaleSet{}, now: time.Unix(1e9, 0)}
	e.class.Name = "large"
	for key := range strings.FieldsSeq(sets) {
		namespace, name, _ := strings.Cut(key, "/")
		s := &v1alpha1.ScaleSet{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
		s.Spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionAll}
		s.Status.AtProvider = v1alpha1.ScaleSetObservation{
			Ownership: v1alpha1.OwnershipCreated, RunnerClassName: "large", RunnerClassRevision: class.Revision(e.class),
			Rollout: &v1alpha1.ScaleSetRollout{State: v1alpha1.RolloutHeld, OfClass: true},
		}
		e.sets[key] = view.Of(s)
	}
	return e
}

func (e *edit) report(state v1alpha1.RolloutState, sets string) {
	for key := range strings.FieldsSeq(sets) {
		e.sets[key].Observed.Rollout.State = state
	}
}

// expect requires the sets whose turn it is, and the reason of the class's Reconciling or Stalled condition.
func (e *edit) expect(turn string, reason xpv2.ConditionReason) {
	e.Helper()
	var sets []*view.ScaleSet
	for _, s := range e.sets {
		sets = append(sets, s)
	}
	e.class.Status = *statusOf(e.class, sets, nil, e.now)
	var chosen []string
	if first := e.class.Status.Rollout; first != nil {
		for _, ref := range first.Sets {
			chosen = append(chosen, ref.Namespace+"/"+ref.Name)
		}
	}
	kubetest.Equal(e.T, turn, strings.Join(chosen, " "))
	if unfinished := progress.Unfinished(&e.class.Status.ConditionedStatus); reason == "" {
		kubetest.Must(e.T, unfinished)
	} else {
		kubetest.Fault(e.T, unfinished, reason, "the edit")
	}
}

func TestOneTenantCannotTakeEveryTurn(t *testing.T) {
	for sets, want := range map[string]string{
		"a/1 a/2 a/3 b/1 c/1 d/1": "a/1 b/1 c/1",
		"a/1 a/2 a/3 b/1 b/2":     "a/1 a/2 b/1",
		"a/1 a/2 a/3 a/4":         "a/1 a/2 a/3",
		"a/1":                     "a/1",
	} {
		newEdit(t, sets).expect(want, v1alpha1.ReasonStarting)
	}
}

func TestAnEditGoesOnWhenOneSetSucceeds(t *testing.T) {
	e := newEdit(t, "a/1 b/1 c/1 d/1")
	e.expect("a/1 b/1 c/1", v1alpha1.ReasonStarting)
	e.report(v1alpha1.RolloutFailed, "a/1 b/1")
	e.expect("a/1 b/1 c/1", v1alpha1.ReasonStarting)
	e.report(v1alpha1.RolloutFailed, "c/1")
	e.now = e.now.Add(time.Hour)
	e.expect("a/1 b/1 c/1", v1alpha1.ReasonRolloutFailed)
	kubetest.Equal(t, v1alpha1.ReasonRolloutFailed, e.class.Status.GetCondition(xpv2.TypeSynced).Reason)

	seen := e.sets["c/1"].Observed
	seen.Rollout, seen.VerifiedClassRevision = nil, seen.RunnerClassRevision
	e.expect("", "")
	kubetest.Equal(t, 1, e.class.Status.UpdatedSets)
	delete(e.sets, "c/1")
	e.expect("", "")
	kubetest.Equal(t, class.Revision(e.class), e.class.Status.VerifiedRevision)
}

func TestASetThatCannotTryLosesItsTurn(t *testing.T) {
	e := newEdit(t, "a/1 b/1 c/1 d/1 e/1 f/1")
	e.expect("a/1 b/1 c/1", v1alpha1.ReasonStarting)
	e.sets["a/1"].Object.SetManagementPolicies(nil)
	e.expect("b/1 c/1 d/1", v1alpha1.ReasonStarting)

	e.report(v1alpha1.RolloutWaiting, "b/1 c/1 d/1")
	e.now = e.now.Add(patience - time.Second)
	e.expect("b/1 c/1 d/1", v1alpha1.ReasonStarting)
	e.now = e.now.Add(time.Second)
	e.expect("b/1 e/1 f/1", v1alpha1.ReasonStarting)
}
