package desired

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

// A Class is a RunnerClass that makes a valid runner by itself.
type Class struct {
	*v1alpha1.RunnerClass
	// UnknownFields must pass a fieldcheck.Checker, whose fault then goes through ClassFault.
	UnknownFields []podspec.UnknownFields

	pods podspec.Pods
}

// ReadClass builds a runner from the class alone, so that a fault of the class is not blamed on a set.
func ReadClass(rc *v1alpha1.RunnerClass) (*Class, error) {
	if err := fault.Unreadable(rc); err != nil {
		return nil, ClassFault(rc, err)
	}
	settings := podspec.Settings{Template: rc.Spec.Template, Mode: ptr.Deref(rc.Spec.ContainerMode, v1alpha1.ContainerMode{})}
	security := podspec.Security{Required: rc.Spec.PodSecurity, Source: "spec.podSecurity"}
	rendered, err := podspec.Runner{
		Template: settings.Template, Mode: settings.Mode, Cache: cacheMounts(rc.Spec.Cache), Security: security,
	}.Render()
	if err == nil && settings.Mode.Type.UsesHooks() {
		_, err = security.SecureJobPod(settings.Mode.JobPodTemplate)
	}
	if err == nil {
		_, err = podspec.Inherit(settings, podspec.Settings{}) // It also reads what the class's own mode leaves unused.
	}
	if err != nil {
		return nil, ClassFault(rc, err)
	}
	pods := podspec.Pods{Settings: settings, Runner: rendered.Known.Spec, Mode: settings.Mode}
	return &Class{RunnerClass: rc, UnknownFields: rendered.Unknown, pods: pods}, nil
}

// ClassFault makes a fault of a pod's settings name the class and its fields. It passes other errors on.
func ClassFault(rc *v1alpha1.RunnerClass, err error) error {
	if _, isFault := errors.AsType[*fault.Error](err); !isFault {
		return err
	}
	return fault.New(v1alpha1.ReasonInvalidRunnerClass, "a cluster admin must correct RunnerClass %q: %s",
		rc.Name, strings.ReplaceAll(err.Error(), "spec.forProvider.", "spec."))
}

// ownSettings returns what the set itself says about its pods.
func (in Input) ownSettings() podspec.Settings {
	return podspec.Settings{Template: in.Set.Spec.Template, Mode: ptr.Deref(in.Set.Spec.ContainerMode, v1alpha1.ContainerMode{})}
}

// settings returns the set's settings over its class's.
func (in Input) settings() (podspec.Inherited, error) {
	if in.Class == nil {
		return podspec.Inherited{Settings: in.ownSettings()}, nil
	}
	return podspec.Inherit(in.Class.pods.Settings, in.ownSettings())
}

// security returns the stricter of the set's level and its class's. If they are equal, only the class's owner can loosen it.
func (in Input) security() podspec.Security {
	s := podspec.Security{Required: in.Set.Spec.PodSecurity, Source: "spec.forProvider.podSecurity", Namespace: in.Namespace}
	if in.Class != nil && podspec.Stricter(s.Required, in.Class.Spec.PodSecurity) == in.Class.Spec.PodSecurity {
		s.Required, s.Source = in.Class.Spec.PodSecurity, fmt.Sprintf("RunnerClass %q, which a cluster admin owns", in.Class.Name)
	}
	return s
}
