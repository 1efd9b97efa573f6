package listener

import (
	"errors"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/controller/listener/poll"
	"github.com/provider-gha/provider-gha/internal/scaleset/trust"
)

var errMayNotPatch = kerrors.NewForbidden(appsv1.Resource("deployments"), "listener",
	errors.New(`User "provider" cannot patch resource "deployments"`)) //nolint:staticcheck // The API server's words.

// expectSecret checks that the Secret has the present credential and the spec that the ScaleSet last wrote.
func (w *world) expectSecret(when string) *corev1.Secret {
	w.t.Helper()
	want, err := poll.SecretData(w.access.Settings, w.written, false)
	w.must(err)
	secret := w.secret()
	w.get(secret)
	expect(w, "the Secret "+when, want, secret.Data)
	return secret
}

func TestTheSecretCarriesOnlyAVerifiedSpec(t *testing.T) {
	inWorld(t, dedicated, func(w *world) {
		w.runPod()
		w.edit(func(s *v1alpha1.ListenerSpec) { s.ScaleSetID, s.RetiringScaleSetIDs = 8, []int64{9} })
		expect(w, "after an edit", v1alpha1.ReasonListening, w.reason())
		w.expectSecret("after an edit")

		w.restartProvider()
		w.reconcile()
		time.Sleep(trust.RecordDelay)
		w.reconcile()
		w.expectSecret("after a restart")
		expect(w, "has a Deployment", true, w.exists(w.deployment()))
	})
}

func TestChangesReachThePodWithoutARestart(t *testing.T) {
	for name, change := range map[string]func(*world){
		"Credential": func(w *world) { w.access.Settings.Credentials.Token = "second" },
		"Bounds":     func(w *world) { w.rewrite(func(s *v1alpha1.ListenerSpec) { s.MaxRunners = new(int32(3)) }) },
		"Replacement": func(w *world) {
			w.rewrite(func(s *v1alpha1.ListenerSpec) { s.ScaleSetID, s.RetiringScaleSetIDs = 2, []int64{1} })
		},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, dedicated, func(w *world) {
				pod := w.runPod()
				before, after := w.deployment(), w.deployment()
				w.get(before)
				change(w)
				w.reconcile()
				w.restartProvider()
				w.reconcile()

				secret := w.expectSecret("after the change")
				w.get(after)
				w.get(pod)
				expect(w, "the Deployment", before.Spec, after.Spec)
				expect(w, "the version on the pod", secret.ResourceVersion, pod.Annotations[annotationSecretVersion])

				annotated := pod.ResourceVersion
				w.reconcile()
				w.get(pod)
				expect(w, "the pod, when nothing has changed", annotated, pod.ResourceVersion)
			})
		})
	}
}

// upgradeWithoutTheRightToPatch leaves a listening pod to a new provider that has the earlier release's RBAC.
func (w *world) upgradeWithoutTheRightToPatch() {
	w.runPod()
	w.patchErr["Deployment"] = errMayNotPatch
	w.restartProvider()
	w.reconciler.Image = &Image{Override: "provider:2"}
}

func (w *world) expectReady(when string, reason xpv2.ConditionReason, namesTheRight bool) {
	w.t.Helper()
	expect(w, "the reason "+when, reason, w.reason())
	message := w.listener.Status.GetCondition(xpv2.TypeReady).Message
	named := strings.Contains(message, "may not patch Deployment") && strings.Contains(message, "cluster/install.yaml")
	expect(w, "whether the right is named "+when+", in: "+message, namesTheRight, named)
}

func TestWithoutTheRightToPatchThePodCarriesOnAndTheRightIsNamed(t *testing.T) {
	inWorld(t, dedicated, func(w *world) {
		w.upgradeWithoutTheRightToPatch()
		w.expectReady("while the pod listens", v1alpha1.ReasonListening, true)

		w.rewrite(func(s *v1alpha1.ListenerSpec) { s.ScaleSetID = 2 })
		w.report(dedicated, v1alpha1.ReasonCredentialsRejected)
		w.expectReady("while the pod has a fault of its own", v1alpha1.ReasonCredentialsRejected, true)
		w.expectSecret("after a new spec")

		clear(w.patchErr)
		w.report(dedicated, v1alpha1.ReasonListening)
		w.expectReady("once the right is granted", v1alpha1.ReasonListening, false)
		d := w.deployment()
		w.get(d)
		expect(w, "the image", "provider:2", d.Spec.Template.Spec.Containers[0].Image)
	})
}

func TestWithoutTheRightToPatchAPauseEnds(t *testing.T) {
	inWorld(t, dedicated, func(w *world) {
		w.upgradeWithoutTheRightToPatch()
		d := w.deployment()
		for _, step := range []struct {
			paused   string
			replicas int32
		}{{"true", 0}, {"false", 1}} {
			w.pause(step.paused)
			w.reconcile()
			w.get(d)
			expect(w, "replicas with paused="+step.paused, step.replicas, *d.Spec.Replicas)
		}
	})
}

func TestWithoutTheRightToPatchAPodThatMustBeReplacedIsNotReady(t *testing.T) {
	for name, change := range map[string]func(*world){
		"PodIsDown": func(w *world) {
			d := w.deployment()
			w.get(d)
			d.Status.AvailableReplicas = 0
			w.must(w.kube.Status().Update(w.t.Context(), d))
		},
		"NewServiceAccount": func(w *world) {
			account := &corev1.ServiceAccount{ObjectMeta: w.childMeta()}
			w.must(w.kube.Delete(w.t.Context(), account))
			account.UID = "another"
			w.must(w.kube.Create(w.t.Context(), account))
		},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, dedicated, func(w *world) {
				w.upgradeWithoutTheRightToPatch()
				change(w)
				w.expectReady("afterwards", v1alpha1.ReasonMissingRights, true)
			})
		})
	}
}

func TestARefusedWriteIsReportedAlthoughThePodListens(t *testing.T) {
	for _, kind := range []string{"Deployment", "Secret"} {
		t.Run(kind, func(t *testing.T) {
			inWorld(t, dedicated, func(w *world) {
				w.runPod()
				w.patchErr[kind] = kerrors.NewBadRequest("an admission policy says no")
				w.reconciler.Image = &Image{Override: "provider:2"}
				w.access.Settings.Credentials.Token = "second"
				expect(w, "reason", xpv2.ReasonReconcileError, w.reason())
				message := w.listener.Status.GetCondition(xpv2.TypeReady).Message
				expect(w, "whether the refusal is quoted in: "+message, true, strings.Contains(message, "says no"))
			})
		})
	}
}

func TestANewSpecReachesThePodAlthoughItsTemplateIsRefused(t *testing.T) {
	inWorld(t, dedicated, func(w *world) {
		w.runPod()
		w.rewrite(func(s *v1alpha1.ListenerSpec) {
			s.ScaleSetID = 2
			s.Template = &runtime.RawExtension{Raw: []byte(`{"spec":{"serviceAccountName":"other"}}`)}
		})
		expect(w, "whether it is Listening", false, w.reason() == v1alpha1.ReasonListening)
		w.expectSecret("afterwards")
	})
}

func TestAPauseStopsThePodAndDeletesNothing(t *testing.T) {
	inWorld(t, dedicated, func(w *world) {
		w.runPod()
		w.pause("true")
		expect(w, "reason", v1alpha1.ReasonPaused, w.reason())
		d := w.deployment()
		w.get(d)
		expect(w, "replicas", 0, *d.Spec.Replicas)
		expect(w, "has a Secret", true, w.exists(w.secret()))
		expect(w, "calls while the pod may still run", nil, w.github.takeCalls())

		time.Sleep(podStopTime)
		w.reconcile()
		time.Sleep(2 * podStopTime)
		expect(w, "calls", []string{"close 1 reported"}, w.github.takeCalls())

		w.pause("false")
		w.reconcile()
		w.get(d)
		expect(w, "replicas after the pause", 1, *d.Spec.Replicas)
	})
}

func TestTheCopyOfTheCredentialIsDeleted(t *testing.T) {
	for name, change := range map[string]func(*world){
		"ChangeOfMode": func(w *world) { w.rewrite(func(s *v1alpha1.ListenerSpec) { s.Mode = embedded }) },
		"SharedConfig": func(w *world) { w.access.Config.Ref = config.Ref{Kind: v1alpha1.ClusterProviderConfigKind} },
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, dedicated, func(w *world) {
				w.runPod()
				change(w)
				w.reconcile()
				expect(w, "has a Secret", false, w.exists(w.secret()))
				expect(w, "has a Deployment", false, w.exists(w.deployment()))
			})
		})
	}
}

func TestSomeoneElsesSecretIsLeftAlone(t *testing.T) {
	inWorld(t, embedded, func(w *world) {
		w.must(w.kube.Create(w.t.Context(), w.secret()))
		w.reconcile()
		expect(w, "the Secret exists", true, w.exists(w.secret()))
	})
}

func TestThePodWaitsForItsServiceAccount(t *testing.T) {
	inWorld(t, dedicated, func(w *world) {
		w.must(w.kube.Delete(w.t.Context(), &corev1.ServiceAccount{ObjectMeta: w.childMeta()}))
		expect(w, "reason", v1alpha1.ReasonStarting, w.reason())
		expect(w, "has a Deployment", false, w.exists(w.deployment()))
	})
}

func TestTheImageIsTheProvidersUnlessTheTemplateNamesOne(t *testing.T) {
	inWorld(t, dedicated, func(w *world) {
		provider := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "system", Name: "provider"}, Spec: corev1.PodSpec{
			Containers: []corev1.Container{
				{Name: "sidecar", Image: "mesh"}, {Name: runtimeContainer, Image: "provider:2"},
			},
			ImagePullSecrets: []corev1.LocalObjectReference{{Name: "registry"}},
		}}
		w.reconciler.Image = &Image{Live: w.kube, Pod: client.ObjectKeyFromObject(provider)}
		deployed := func() corev1.PodSpec {
			w.reconcile()
			d := w.deployment()
			w.get(d)
			return d.Spec.Template.Spec
		}
		expect(w, "without any image", v1alpha1.ReasonListenerUnavailable, w.reason())

		w.rewrite(func(s *v1alpha1.ListenerSpec) {
			s.Template = &runtime.RawExtension{Raw: []byte(`{"spec":{"containers":[{"image":"mine","name":"listener"}]}}`)}
		})
		expect(w, "the template's image", "mine", deployed().Containers[0].Image)

		w.must(w.kube.Create(w.t.Context(), provider))
		w.rewrite(func(s *v1alpha1.ListenerSpec) { s.Template = nil })
		expect(w, "the provider's image", "provider:2", deployed().Containers[0].Image)
		expect(w, "pull Secrets in another namespace", 0, len(deployed().ImagePullSecrets))

		w.rewrite(func(s *v1alpha1.ListenerSpec) {
			s.Template = &runtime.RawExtension{Raw: []byte(`{"spec":{"imagePullSecrets":[{"name":"a"},{"name":"a"}]}}`)}
		})
		expect(w, "a pull Secret that is named twice", 1, len(deployed().ImagePullSecrets))

		_, secrets, err := w.reconciler.Image.For(w.t.Context(), "system")
		w.must(err)
		expect(w, "pull Secrets in the provider's namespace", provider.Spec.ImagePullSecrets, secrets)
	})
}
