package configuration_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func everyField(t *testing.T) (spec, forProvider fields) {
	t.Helper()
	data, err := os.ReadFile("../../internal/function/testdata/every-field.yaml")
	must(t, err)
	file := parse(t, string(data))
	return file["spec"].(fields), file["forProvider"].(fields)
}

func (s subject) expectScaleSet(config string, forProvider fields) {
	s.Helper()
	if s.kind == claimKind {
		forProvider["runnerNamespace"] = s.namespace
	}
	s.expect(s.scaleSet, fields{"spec.forProvider": forProvider, "spec.providerConfigRef.name": config})
}

func TestFieldsReachTheScaleSetAndLeaveIt(t *testing.T) {
	forBothKinds(t, func(s subject) {
		spec, forProvider := everyField(s.T)
		if s.kind == compositeKind {
			forProvider["listener"].(fields)["template"] = fields{"spec": fields{"imagePullSecrets": spec["imagePullSecrets"]}}
		}
		s.apply(spec)
		s.expectScaleSet("other", forProvider)

		const bare = `{name: linux, url: "https://github.com/acme/web", template: {spec: {containers: [{name: runner}]}}}`
		s.apply(parse(s.T, `{url: "https://github.com/acme/web", containerMode: {workVolume: {storageClassName: slow}}}`))
		want := parse(s.T, bare)
		want["containerMode"] = parse(s.T, `workVolumeClaim: {storageClassName: slow}`)
		s.expectScaleSet("default", want)

		s.apply(parse(s.T, `url: https://github.com/acme/web`))
		s.expectScaleSet("default", parse(s.T, bare))
	})
}

// Argo CD compares the stored spec with Git, so the numbers must stay as they were written.
func TestNumbersAreTakenAsAPodTakesThem(t *testing.T) {
	forBothKinds(t, func(s subject) {
		const resources = `{requests: {cpu: 0.5, memory: 1e9}, limits: {cpu: 2}}`
		s.apply(parse(s.T, `{resources: `+resources+`, containerMode: {dind: {resources: `+resources+`}}}`))
		canonical := parse(s.T, `{requests: {cpu: 500m, memory: 1G}, limits: {cpu: "2"}}`)
		s.expect(s.scaleSet, fields{
			"spec.forProvider.template.spec.containers[0].resources": canonical,
			"spec.forProvider.containerMode.dind.resources":          canonical,
		})
		written := parse(s.T, resources)
		s.expect(s.current, fields{
			"condition Synced": "True", "spec.resources": written, "spec.containerMode.dind.resources": written,
		})
	})
}

// The test writes runnerGroup as the provider does, by a merge patch.
func TestAResolvedGroupStaysUntilTheReferenceGoes(t *testing.T) {
	t.Parallel()
	s := subject{T: t, kind: compositeKind, namespace: "by-reference"}
	must(t, local.CreateNamespace(t.Context(), s.namespace))
	const group, reference = "spec.forProvider.runnerGroup", "spec.forProvider.runnerGroupRef.name"
	s.apply(parse(t, `runnerGroupRef: {name: deploy}`))
	s.expect(s.scaleSet, fields{reference: "deploy", group: nil})
	set, err := s.scaleSet(t.Context())
	must(t, err)
	resolved := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"forProvider": {"runnerGroup": "Deployers"}}}`))
	must(t, local.Client.Patch(t.Context(), set, resolved, client.FieldOwner("provider")))

	s.apply(parse(t, `{runnerGroupRef: {name: deploy}, maxRunners: 2}`))
	s.expect(s.scaleSet, fields{"spec.forProvider.maxRunners": int64(2), group: "Deployers"})
	s.apply(parse(t, `runnerGroup: Deployers`))
	s.expect(s.scaleSet, fields{reference: nil, group: "Deployers"})
	s.apply(parse(t, `maxRunners: 3`))
	s.expect(s.scaleSet, fields{group: ""})
}

func TestExternalNameStaysOffTheScaleSet(t *testing.T) {
	forBothKinds(t, func(s subject) {
		u := s.object(fields{})
		u.SetAnnotations(map[string]string{"crossplane.io/external-name": "7"})
		must(s.T, local.Apply(s.Context(), u))
		s.expect(s.scaleSet, fields{"spec.forProvider.name": "linux", "metadata.annotations[crossplane.io/external-name]": nil})
	})
}

// report writes the ScaleSet's status as the provider would.
func (s subject) report(ready, synced, reason string) {
	s.Helper()
	set, err := s.scaleSet(s.Context())
	must(s.T, err)
	patch := fmt.Sprintf(`{"status": {"atProvider": {"id": 7, "name": "linux", "reason": %[3]q, "message": "It is %[3]s."}, "conditions": [
		{"type": "Ready", "status": %[1]q, "reason": %[3]q, "lastTransitionTime": "2026-01-01T00:00:00Z"},
		{"type": "Synced", "status": %[2]q, "reason": %[3]q, "lastTransitionTime": "2026-01-01T00:00:00Z"}]}}`, ready, synced, reason)
	must(s.T, local.Client.Status().Patch(s.Context(), set, client.RawPatch(types.MergePatchType, []byte(patch))))
}

func TestReadinessAndReason(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.apply(fields{})
		s.expect(s.scaleSet, fields{"condition Ready": "Unknown"})
		s.expect(s.current, fields{"condition Ready": "False", "status.reason": "Pending"})

		for _, step := range []struct{ ready, synced, reason, want string }{
			{"True", "True", "Available", "True"},
			{"True", "False", "RunnerGroupNotFound", "False"},
			{"True", "True", "Available", "True"},
			{"False", "True", "ImagePullFailed", "False"},
		} {
			s.report(step.ready, step.synced, step.reason)
			s.expect(s.current, fields{
				"condition Ready": step.want, "status.reason": step.reason, "status.message": "It is " + step.reason + ".",
				"status.scaleSetId": int64(7), "status.runsOn": "linux",
			})
		}
	})
}

func TestConnectionDetails(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.apply(parse(s.T, `writeConnectionSecretToRef: {name: mine}`))
		s.expect(s.scaleSet, fields{"spec.forProvider.name": "linux"})
		set, err := s.scaleSet(s.Context())
		must(s.T, err)
		source := corev1.SecretReference{Namespace: s.namespace}
		must(s.T, fieldpath.Pave(set.Object).GetValueInto("spec.writeConnectionSecretToRef", &source))

		want := map[string][]byte{}
		for key := range strings.FieldsSeq(`scaleSetId runsOn labels url runnerGroup runnerSet runnerNamespace runnerServiceAccount
			runnerRole listener listenerNamespace listenerServiceAccount listenerRole`) {
			want[key] = []byte("the " + key)
		}
		must(s.T, local.Client.Create(s.Context(), &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: source.Namespace, Name: source.Name, OwnerReferences: []metav1.OwnerReference{
				*metav1.NewControllerRef(set, set.GroupVersionKind()),
			}},
			Data: want,
		}))
		s.report("True", "True", "Available")

		s.eventually(func(ctx context.Context) error {
			got := &corev1.Secret{}
			if err := local.Client.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: "mine"}, got); err != nil {
				return err
			}
			if diff := cmp.Diff(want, got.Data); diff != "" {
				return errors.New("-want, +got:\n" + diff)
			}
			return nil
		})
	})
}

func TestRefusals(t *testing.T) {
	cases := map[string]struct{ spec, want string }{
		"MinAboveMax":       {`{minRunners: 3, maxRunners: 2}`, "lower minRunners or raise maxRunners"},
		"NegativeMax":       {`maxRunners: -1`, "spec.maxRunners"},
		"MalformedURL":      {`url: github.com/acme`, "url must look like"},
		"PaddedName":        {`name: " linux"`, "white space"},
		"TooManyLabels":     {`labels: [` + strings.Repeat("a,", 101) + `]`, "at most 100"},
		"ScheduleTime":      {`schedules: [{start: "25:00", end: "09:00", minRunners: 1}]`, "start must be a time"},
		"IdleSchedule":      {`schedules: [{start: "08:00", end: "09:00"}]`, "a schedule changes nothing"},
		"Days":              {`maxIdleAge: 2d`, "must be a duration"},
		"BlankImage":        {`image: " "`, "must be an image reference"},
		"VolumeWithoutUnit": {`containerMode: {workVolume: {size: "10"}}`, "a number with a unit"},
		"Mirror":            {`containerMode: {dind: {registryMirror: mirror.example.com}}`, "must be a URL"},
		"VariableName":      {`env: [{name: A=B}]`, "put the value in value"},
		"RepeatedVariable":  {`env: [{name: A}, {name: A}]`, "Duplicate value"},
		"OthersSecretKey":   {`env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}]`, "must start with gha-runner"},
		"OthersMapKey":      {`env: [{name: A, valueFrom: {configMapKeyRef: {name: s, key: k}}}]`, "must start with gha-runner"},
		"OthersSecret":      {`envFrom: [{secretRef: {name: github}}]`, "must start with gha-runner"},
		"OthersMap":         {`envFrom: [{configMapRef: {name: not-gha-runner}}]`, "must start with gha-runner"},
		"OthersSecretFile":  {`files: [{mountPath: /a, secretRef: {name: github}}]`, "must start with gha-runner"},
		"OthersMapFile":     {`files: [{mountPath: /a, configMapRef: {name: github}}]`, "must start with gha-runner"},
		"Optional":          {`envFrom: [{secretRef: {name: gha-runner, optional: true}}]`, `unknown field "spec.envFrom[0].secretRef.optional"`},
		"TwoValues":         {`env: [{name: A, value: a, valueFrom: {secretKeyRef: {name: gha-runner, key: k}}}]`, "either value or valueFrom"},
		"NoValueSource":     {`env: [{name: A, valueFrom: {}}]`, "either secretKeyRef or configMapKeyRef"},
		"NoEnvSource":       {`envFrom: [{prefix: A}]`, "either secretRef or configMapRef"},
		"NoFileSource":      {`files: [{mountPath: /a}]`, "either secretRef or configMapRef"},
		"RelativePath":      {`files: [{mountPath: .npmrc, secretRef: {name: gha-runner}}]`, "must be an absolute path"},
		"UncleanPath":       {`files: [{mountPath: /a/../b, secretRef: {name: gha-runner}}]`, "must be an absolute path"},
		"KeyWithPath":       {`files: [{mountPath: /a, key: ../b, secretRef: {name: gha-runner}}]`, "must be a key"},
		"PriorityClass":     {`priorityClassName: High`, "must be the name of an object"},
		"EndlessQuantity":   {`resources: {limits: {cpu: "1e-999999999"}}`, "spec.resources.limits.cpu"},
		"HugeQuantity":      {`resources: {limits: {cpu: 1e300}}`, "spec.resources.limits.cpu"},
		"ObjectAsQuantity":  {`resources: {limits: {cpu: {cores: 1}}}`, "spec.resources.limits.cpu"},
		"Template":          {`template: {spec: {hostPID: true}}`, `unknown field "spec.template"`},
		"RunnerNamespace":   {`runnerNamespace: kube-system`, `unknown field "spec.runnerNamespace"`},
		"ListenerNamespace": {`listener: {namespace: team-b}`, `unknown field "spec.listener.namespace"`},
		"SecretNamespace":   {`writeConnectionSecretToRef: {name: s, namespace: team-b}`, `unknown field "spec.writeConnectionSecretToRef.namespace"`},
		"OthersAccount":     {`serviceAccountName: deployer`, "must start with gha-runner"},
		"ListenerSecret":    {`resourceMeta: {listenerSecret: {}}`, `unknown field "spec.resourceMeta.listenerSecret"`},
		"ListenerTemplate":  {`listener: {template: {}}`, `unknown field "spec.listener.template"`},
		"JobPodTemplate":    {`containerMode: {jobPodTemplate: {}}`, `unknown field "spec.containerMode.jobPodTemplate"`},
		"GroupReference":    {`runnerGroupRef: {name: theirs, namespace: team-b}`, `unknown field "spec.runnerGroupRef`},
		"RoleRules":         {`containerMode: {extraRoleRules: []}`, `unknown field "spec.containerMode.extraRoleRules"`},
	}
	forBothKinds(t, func(s subject) {
		refused := func(name string, err error, want string) {
			if err == nil || !strings.Contains(err.Error(), want) {
				s.Errorf("%s: got %v, want an error that says %q", name, err, want)
			}
		}
		create := func(spec fields) error {
			return local.Client.Create(s.Context(), s.object(spec), client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict))
		}
		for name, tc := range cases {
			refused(name, create(parse(s.T, tc.spec)), tc.want)
		}

		pinned := fields{"compositionUpdatePolicy": "Manual"}
		if s.kind == compositeKind {
			pinned = fields{"crossplane": pinned}
			refused("TwoGroups", create(parse(s.T, `{runnerGroup: a, runnerGroupRef: {name: b}}`)), "either runnerGroup or")
		}
		refused("PinnedRevision", create(pinned), "must be Automatic")

		s.apply(fields{"url": "https://github.com/acme"})
		refused("ChangedURL", local.Apply(s.Context(), s.object(fields{"url": "https://github.com/other"})), "url cannot change")
		refused("RemovedURL", local.Apply(s.Context(), s.object(fields{"minRunners": int64(0)})), "url cannot change")
	})
}

func TestACompositeWithoutAClaimComposesNothing(t *testing.T) {
	t.Parallel()
	s := subject{T: t, kind: "XRunnerScaleSet"}
	s.apply(fields{})
	s.expect(s.current, fields{"condition Synced": "True", "condition Ready": "False", "spec.resourceRefs[0]": nil})
}

func TestCompositionIsEnforced(t *testing.T) {
	forBothKinds(t, func(s subject) {
		spec := parse(s.T, `compositionRef: {name: mine}`)
		if s.kind == compositeKind {
			spec = fields{"crossplane": spec}
		}
		s.apply(spec)
		s.expect(s.scaleSet, fields{"spec.forProvider.name": "linux"})
	})
}
