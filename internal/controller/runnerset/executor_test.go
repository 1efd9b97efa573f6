package runnerset

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

var (
	errDown     = errors.New("no answer")
	errNotFound = kerrors.NewNotFound(schema.GroupResource{}, "")
	errExists   = kerrors.NewAlreadyExists(schema.GroupResource{}, "")
)

// A script is a GitHub and an API server that record their calls, and fail those that it is told to.
type script struct {
	// failures are by the call as it is recorded.
	failures map[string]error
	// found is the answer to a look-up on GitHub.
	found github.Runner
	// workflow is true if the runner's job has a pod and a Secret.
	workflow bool
	// foreign is true if what the API server has under the runner's name is not the set's.
	foreign bool

	calls   []string
	created []client.Object
	// validation is the field validation of the latest create call.
	validation string
}

func (s *script) call(format string, args ...any) error {
	call := fmt.Sprintf(format, args...)
	s.calls = append(s.calls, call)
	return s.failures[call]
}

func kindOf(o runtime.Object) string {
	kind, _ := apiutil.GVKForObject(o, scheme.Scheme)
	return kind.Kind
}

func (s *script) Register(context.Context, int64, string, string) (github.Registration, error) {
	if err := s.call("register"); err != nil {
		return github.Registration{}, err
	}
	return github.Registration{ID: 7, JITConfig: "config"}, nil
}

func (s *script) FindRunner(context.Context, string) (github.Runner, error) {
	return s.found, s.call("find")
}

func (s *script) RemoveRunner(_ context.Context, id int64) error { return s.call("deregister %d", id) }

func (s *script) ScaleSet(context.Context, int64) (*github.ScaleSet, error) {
	return &github.ScaleSet{Statistics: &v1alpha1.Statistics{RunningJobs: 1}}, s.call("read the scale set")
}

func (s *script) Create(_ context.Context, o client.Object, options ...client.CreateOption) error {
	asked := (&client.CreateOptions{}).ApplyOptions(options)
	o.SetUID("new")
	s.created, s.validation = append(s.created, o), asked.FieldValidation
	return s.call("create %s%s", kindOf(o), strings.Repeat(" (dry run)", len(asked.DryRun)))
}

func (s *script) Patch(_ context.Context, o client.Object, patch client.Patch, _ ...client.PatchOption) error {
	return s.call("patch %s as %s", kindOf(o), patch.Type())
}

func (s *script) Delete(_ context.Context, o client.Object, options ...client.DeleteOption) error {
	return s.call("delete %s %s", kindOf(o), *(&client.DeleteOptions{}).ApplyOptions(options).Preconditions.UID)
}

func (s *script) Get(_ context.Context, _ client.ObjectKey, o client.Object, _ ...client.GetOption) error {
	o.SetUID("stored")
	if !s.foreign {
		o.SetLabels(map[string]string{v1alpha1.LabelScaleSetUID: "owner"})
	}
	return s.call("get %s", kindOf(o))
}

func (s *script) List(_ context.Context, list client.ObjectList, _ ...client.ListOption) error {
	if s.workflow {
		l := list.(*metav1.PartialObjectMetadataList)
		l.Items = []metav1.PartialObjectMetadata{{TypeMeta: l.TypeMeta, ObjectMeta: metav1.ObjectMeta{UID: "workflow"}}}
	}
	return s.failures["list "+kindOf(list)]
}

func (s *script) executor(t *testing.T, template string) *Executor {
	t.Helper()
	pods, err := podspec.ReadTemplate(runtime.RawExtension{Raw: []byte(template)})
	if err != nil {
		t.Fatal(err)
	}
	rs := &v1alpha1.RunnerSet{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "linux"}}
	rs.Spec.ScaleSetRef.UID = "owner"
	return &Executor{Kube: s, Live: s, Workflows: s, GitHub: s, RunnerSet: rs, Spec: &Spec{Pods: pods}}
}

const plainTemplate = `{"spec":{"containers":[{"name":"runner"}]}}`

type taskCase struct {
	task   fleet.Task
	script script
	calls  []string
	want   fleet.Outcome
}

func runTasks(t *testing.T, action fleet.Action, cases map[string]taskCase) {
	t.Helper()
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			tc.task.Action, tc.task.Name = action, "linux-series0"
			got := tc.script.executor(t, plainTemplate).Run(t.Context(), tc.task)
			if diff := cmp.Diff(tc.calls, tc.script.calls); diff != "" {
				t.Errorf("calls, -want +got:\n%s", diff)
			}
			if diff := cmp.Diff(tc.want, got, cmpopts.EquateErrors(), cmpopts.IgnoreTypes(github.Registration{})); diff != "" {
				t.Errorf("outcome, -want +got:\n%s", diff)
			}
		})
	}
}

func failing(call string, err error) script { return script{failures: map[string]error{call: err}} }

func TestAPodThatMayRunAJobGoesOnlyAfterItsRegistration(t *testing.T) {
	const deregister, deletePod, deleteSecret = "deregister 7", "delete Pod p", "delete Secret s"
	task := func(edit func(*fleet.Task)) fleet.Task {
		task := fleet.Task{
			Registration: github.Registration{ID: 7},
			Pod:          fleet.Object{UID: "p", Delete: true}, Secret: fleet.Object{UID: "s", Delete: true},
		}
		if edit != nil {
			edit(&task)
		}
		return task
	}
	inherited := task(func(t *fleet.Task) { t.Registration.ID = 0 })
	removed := fleet.Outcome{Found: true, Deregistered: true, PodDeleted: true, Cleaned: true}
	runTasks(t, fleet.Retire, map[string]taskCase{
		"InOrder": {
			task: task(nil), script: script{workflow: true}, want: removed,
			calls: []string{deregister, deletePod, "delete Pod workflow", "delete Secret workflow", deleteSecret},
		},
		"GitHubRefuses": {
			task: task(nil), script: failing(deregister, github.ErrRunnerBusy),
			calls: []string{deregister}, want: fleet.Outcome{Found: true, Err: github.ErrRunnerBusy},
		},
		"GitHubDoesNotAnswer": {
			task: task(nil), script: failing(deregister, errDown),
			calls: []string{deregister}, want: fleet.Outcome{Found: true, Err: errDown},
		},
		"AFailedLookUpIsNotANotFound": {
			task: inherited, script: failing("find", errDown), calls: []string{"find"}, want: fleet.Outcome{Err: errDown},
		},
		"AnUnknownIDComesFromGitHub": {
			task: inherited, script: script{found: github.Runner{ID: 9}},
			calls: []string{"find", "deregister 9", deletePod, deleteSecret}, want: removed,
		},
		"GitHubHasForgottenIt": {
			task: inherited, calls: []string{"find", deletePod, deleteSecret},
			want: fleet.Outcome{Deregistered: true, PodDeleted: true, Cleaned: true},
		},
		"AnEndedPodGoesAndItsSecretStaysAsTheRecord": {
			task: task(func(t *fleet.Task) { t.PodMayGo = true }), script: failing(deregister, errDown),
			calls: []string{deregister, deletePod}, want: fleet.Outcome{Found: true, PodDeleted: true, Err: errDown},
		},
		"GivingUpTakesTheSecretToo": {
			task: task(func(t *fleet.Task) { t.PodMayGo, t.GiveUp = true, true }), script: failing(deregister, errDown),
			calls: []string{deregister, deletePod, deleteSecret},
			want:  fleet.Outcome{Found: true, PodDeleted: true, Cleaned: true, Err: errDown},
		},
		"TheSecretOutlastsAPodThatCannotBeDeleted": {
			task: task(nil), script: failing(deletePod, errDown),
			calls: []string{deregister, deletePod}, want: fleet.Outcome{Found: true, Deregistered: true, Err: errDown},
		},
		"TheSecretOutlastsAWorkflowPodThatCannotBeDeleted": {
			task: task(nil), script: script{workflow: true, failures: map[string]error{"delete Pod workflow": errDown}},
			calls: []string{deregister, deletePod, "delete Pod workflow"},
			want:  fleet.Outcome{Found: true, Deregistered: true, PodDeleted: true, Err: errDown},
		},
		"SomeoneElsesPodOfThatNameStays": {
			task:   task(func(t *fleet.Task) { t.Pod = fleet.Object{Tried: true, Delete: true} }),
			script: script{foreign: true}, calls: []string{deregister, "get Pod", deleteSecret}, want: removed,
		},
		"APodThatIsGoneIsNoError": {
			task: task(nil), script: failing(deletePod, errNotFound),
			calls: []string{deregister, deletePod, deleteSecret}, want: removed,
		},
		"APodThatMayHaveBeenCreatedIsLookedUp": {
			task:  task(func(t *fleet.Task) { t.Deregistered, t.Pod = true, fleet.Object{Tried: true, Delete: true} }),
			calls: []string{"get Pod", "delete Pod stored", deleteSecret},
			want:  fleet.Outcome{Deregistered: true, PodDeleted: true, Cleaned: true},
		},
	})
}

func TestWithoutAWayToGitHubNoLivePodGoes(t *testing.T) {
	s := &script{}
	x := s.executor(t, plainTemplate)
	x.GitHub, x.GitHubErr = nil, errDown
	for _, action := range []fleet.Action{fleet.Retire, fleet.Verify} {
		got := x.Run(t.Context(), fleet.Task{Action: action, Pod: fleet.Object{UID: "p", Delete: true}})
		if !errors.Is(got.Err, errDown) || len(s.calls) > 0 {
			t.Errorf("%s: got error %v and calls %q", action, got.Err, s.calls)
		}
	}
}

func TestStart(t *testing.T) {
	created := fleet.Object{UID: "new"}
	retry := fleet.Task{Registration: github.Registration{JITConfig: "config"}, Secret: created, Pod: fleet.Object{Tried: true}}
	all := []string{"register", "create Secret", "create Pod"}
	runTasks(t, fleet.Start, map[string]taskCase{
		"InOrder":       {calls: all, want: fleet.Outcome{Secret: created, Pod: created}},
		"NotRegistered": {script: failing("register", errDown), calls: all[:1], want: fleet.Outcome{Err: errDown}},
		"NoAnswer": {
			script: failing("create Pod", errDown), calls: all,
			want: fleet.Outcome{Secret: created, Pod: fleet.Object{Tried: true}, Err: cmpopts.AnyError},
		},
		"ARetryFindsItsPod": {
			task: retry, script: failing("create Pod", errExists),
			calls: []string{"create Pod", "get Pod"}, want: fleet.Outcome{Pod: fleet.Object{UID: "stored"}},
		},
		"SomeoneElseHasTheName": {
			script: failing("create Secret", errExists),
			calls:  []string{"register", "create Secret", "get Secret"}, want: fleet.Outcome{Err: fleet.ErrNameTaken},
		},
	})
}

func TestARefusalDoesNotNameTheRunner(t *testing.T) {
	refusal := kerrors.NewForbidden(schema.GroupResource{Resource: "pods"}, "linux-series0", errors.New("over quota"))
	s := failing("create Pod (dry run)", refusal)
	err := s.executor(t, plainTemplate).Run(t.Context(), fleet.Task{Action: fleet.DryRun, Name: "linux-series0"}).Err
	if !fault.Is(err, v1alpha1.ReasonPodRefused) || !strings.HasSuffix(err.Error(), `"linux-*" is forbidden: over quota`) {
		t.Errorf("got %v", err)
	}
}

func TestAFieldThatOurTypesLackIsSent(t *testing.T) {
	s := &script{}
	x := s.executor(t, `{"spec":{"containers":[{"name":"runner"}],"future":"kept"}}`)
	if err := x.Run(t.Context(), fleet.Task{Action: fleet.Start, Name: "linux-series0"}).Err; err != nil {
		t.Fatal(err)
	}
	pod := s.created[1].(*unstructured.Unstructured)
	got, _, _ := unstructured.NestedString(pod.Object, "spec", "future")
	if got != "kept" || pod.GetLabels()[v1alpha1.LabelRevision] != x.Spec.Pods.Hash {
		t.Errorf("got %v", pod.Object)
	}
}

// A cluster that is older than our types must go on dropping the fields that it lacks.
func TestOnlyAPodWithFieldsThatOurTypesLackIsValidatedStrictly(t *testing.T) {
	for field, want := range map[string]string{
		"hostnameOverride": metav1.FieldValidationWarn,
		"future":           metav1.FieldValidationStrict,
	} {
		s := &script{}
		x := s.executor(t, fmt.Sprintf(`{"spec":{"containers":[{"name":"runner"}],%q:"a"}}`, field))
		err := x.Run(t.Context(), fleet.Task{Action: fleet.Start, Name: "linux-series0"}).Err
		if err != nil || s.validation != want {
			t.Errorf("%s: got validation %q and error %v, want %q", field, s.validation, err, want)
		}
	}
}

func TestVerify(t *testing.T) {
	runTasks(t, fleet.Verify, map[string]taskCase{
		"Idle": {script: script{found: github.Runner{ID: 7}}, calls: []string{"find"}, want: fleet.Outcome{Found: true}},
		"ItsJobIsConfirmed": {
			task: fleet.Task{Busy: true}, script: script{found: github.Runner{ID: 7, Busy: new(true)}},
			calls: []string{"find"}, want: fleet.Outcome{Found: true, Busy: new(true)},
		},
		"ItsJobIsInDoubt": {
			task:  fleet.Task{Busy: true},
			calls: []string{"find", "read the scale set"}, want: fleet.Outcome{Counts: &v1alpha1.Statistics{RunningJobs: 1}},
		},
	})
}

func TestMark(t *testing.T) {
	const merge, strategic = " as application/merge-patch+json", " as application/strategic-merge-patch+json"
	adopt := fleet.Object{Adopt: true}
	runTasks(t, fleet.Mark, map[string]taskCase{
		"Busy":             {task: fleet.Task{Busy: true}, calls: []string{"patch Pod" + merge}},
		"AnAnchorOnlyAdds": {task: fleet.Task{Anchor: true}, calls: []string{"patch Pod" + strategic}},
		"AdoptionReplacesAll": {
			task: fleet.Task{Pod: adopt, Secret: adopt}, calls: []string{"patch Pod" + merge, "patch Secret" + merge},
		},
	})
}

func TestTheHooksJobsGoWithTheirRunner(t *testing.T) {
	task := fleet.Task{Hooked: true, Deregistered: true, Secret: fleet.Object{UID: "s", Delete: true}}
	removed := fleet.Outcome{Deregistered: true, PodDeleted: true, Cleaned: true}
	forbidden := kerrors.NewForbidden(schema.GroupResource{Resource: "jobs"}, "", errDown)
	runTasks(t, fleet.Retire, map[string]taskCase{
		"BeforeTheSecretsThatTheyUse": {
			task: task, script: script{workflow: true}, want: removed,
			calls: []string{"delete Job workflow", "delete Pod workflow", "delete Secret workflow", "delete Secret s"},
		},
		"WithoutTheRightTheRestGoes": {
			task: task, script: failing("list Job", forbidden), calls: []string{"delete Secret s"}, want: removed,
		},
		"AnyOtherFailureIsRetried": {
			task: task, script: failing("list Job", errDown),
			want: fleet.Outcome{Deregistered: true, PodDeleted: true, Err: errDown},
		},
	})
}

func TestDryRun(t *testing.T) {
	const pod, secret = "create Pod (dry run)", "create Secret (dry run)"
	both := func(podErr, secretErr error) script {
		return script{failures: map[string]error{pod: podErr, secret: secretErr}}
	}
	full := forbiddenBecause("exceeded quota: team, requested: pods=1, used: pods=2, limited: pods=2")
	tooSmall := forbiddenBecause("exceeded quota: team, requested: secrets=1, used: secrets=0, limited: secrets=0")
	for want, s := range map[xpv2.ConditionReason]script{
		v1alpha1.ReasonWaitingForQuota: both(full, nil),
		v1alpha1.ReasonPodRefused:      both(full, tooSmall),
	} {
		err := s.executor(t, plainTemplate).Run(t.Context(), fleet.Task{Action: fleet.DryRun}).Err
		if !fault.Is(err, want) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
	runTasks(t, fleet.DryRun, map[string]taskCase{
		"BothAreTried":                    {calls: []string{pod, secret}},
		"ARunnerThatTookTheNameIsNoFault": {script: failing(pod, errExists), calls: []string{pod, "get Pod"}},
	})
}
