package doctor

import (
	"fmt"
	"path"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	pkgv1 "github.com/crossplane/crossplane/apis/v2/pkg/v1"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/cli/output"
)

// The last parts of the packages' paths in a registry.
const (
	providerName      = "provider-gha"
	functionName      = "function-gha"
	configurationName = "configuration-gha"
)

const applyInstall = "Run kubectl apply -f cluster/install.yaml, and set the Provider's spec.runtimeConfigRef.name to provider-gha."

// A pkg is what Providers, Functions and Configurations share.
type pkg struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec   pkgv1.PackageSpec `json:"spec"`
	Status struct {
		xpv2.ConditionedStatus
		pkgv1.PackageStatus
	} `json:"status"`
}

// source splits the last part of the package's reference into its name and its tag, which may be empty.
func (p *pkg) source() (name, tag string) {
	reference, _, _ := strings.Cut(p.Spec.Package, "@")
	name, tag, _ = strings.Cut(path.Base(reference), ":")
	return name, tag
}

func (f facts) packages(kind inventory.Resource, name string) []*pkg {
	return slices.DeleteFunc(inventory.Decode[pkg](f.Snapshot, kind), func(p *pkg) bool {
		source, _ := p.source()
		return source != name
	})
}

func (f facts) podsOf(p *pkg) []*corev1.Pod {
	return slices.DeleteFunc(inventory.Decode[corev1.Pod](f.Snapshot, packagePods), func(pod *corev1.Pod) bool {
		return pod.Labels[pkgv1.LabelRevision] != p.Status.CurrentRevision || pod.DeletionTimestamp != nil
	})
}

func (f facts) checkInstall() []Result {
	providers := f.packages(inventory.Providers, providerName)
	absent := f.Snapshot[inventory.RunnerSets].Absent
	switch {
	case len(providers) == 0 && absent:
		return []Result{{
			Verdict: Fault, Summary: "provider-gha is not installed in this cluster.",
			Fix: "Check --context, or install Crossplane and the packages as docs/install.md says.",
		}}
	case !f.Sees(inventory.Providers, ""):
		return unseen("Crossplane's Providers")
	case len(providers) == 0:
		return []Result{{
			Verdict: Warning, Summary: "The provider's kinds exist, but no Provider has the package provider-gha.",
			Fix: "Unless you run the provider yourself, install it as docs/install.md says.",
		}}
	case len(providers) > 1:
		return []Result{{
			Verdict: Fault, Summary: fmt.Sprintf("Providers %s and %s both have provider-gha.", providers[0].Name, providers[1].Name),
			Fix: "Keep the one with Crossplane's default name, and delete the other.",
		}}
	}
	p := providers[0]
	results := f.checkRunning(p)
	if absent && len(results) == 0 {
		results = append(results, Result{
			Verdict: Fault, Summary: "The provider's kinds are missing.",
			Fix: "See kubectl describe providerrevision " + p.Status.CurrentRevision + ".",
		})
	}
	_, tag := p.source()
	return orPassed(results, "Provider %s is healthy.", strings.TrimSpace(p.Name+" "+tag))
}

// checkPackage returns the package's fault as Crossplane sees it, if it has one.
func checkPackage(p *pkg) []Result {
	for _, t := range []xpv2.ConditionType{pkgv1.TypeInstalled, pkgv1.TypeHealthy} {
		c := p.Status.GetCondition(t)
		if c.Status != corev1.ConditionTrue {
			return []Result{{
				Verdict: Fault, Summary: fmt.Sprintf("%s %s is not %s.", p.Kind, p.Name, strings.ToLower(string(t))), Detail: c.Message,
				Fix: fmt.Sprintf("See kubectl describe %ss.pkg %s. A private registry needs an ImageConfig.", strings.ToLower(p.Kind), p.Name),
			}}
		}
	}
	return nil
}

// checkRunning also looks at the package's pods, since Crossplane calls it healthy while one of them runs.
func (f facts) checkRunning(p *pkg) []Result {
	results := checkPackage(p)
	if !f.Sees(packagePods, "") {
		return results
	}
	pods := f.podsOf(p)
	if len(pods) == 0 && len(results) == 0 {
		return []Result{{
			Verdict: Fault, Summary: fmt.Sprintf("%s %s has no pod.", p.Kind, p.Name),
			Fix: "See the Deployment " + p.Status.CurrentRevision + " in Crossplane's namespace, and its replicas in cluster/install.yaml.",
		}}
	}
	verdict := Fault
	if slices.ContainsFunc(pods, podReady) {
		verdict = Warning
	}
	for _, pod := range pods {
		switch {
		case !podReady(pod):
			results = append(results, Result{
				Verdict: verdict, Summary: fmt.Sprintf("Pod %s/%s is not ready.", pod.Namespace, pod.Name),
				Fix: fmt.Sprintf("See kubectl -n %s describe pod %s, and its log.", pod.Namespace, pod.Name),
			})
		case slices.ContainsFunc(pod.Status.ContainerStatuses, wasOOMKilled):
			results = append(results, Result{
				Verdict: Warning, Summary: fmt.Sprintf("Pod %s/%s has run out of memory before.", pod.Namespace, pod.Name),
				Fix: "Give it more in its DeploymentRuntimeConfig.",
			})
		}
	}
	return results
}

func podReady(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

func wasOOMKilled(c corev1.ContainerStatus) bool {
	return c.LastTerminationState.Terminated != nil && c.LastTerminationState.Terminated.Reason == "OOMKilled"
}

func (f facts) checkRights() []Result {
	account := f.account.Namespace + "/" + f.account.Name
	switch {
	case f.account.Name == "" && f.Sees(installBinding, ""):
		return []Result{{Verdict: Fault, Summary: "The ClusterRoleBinding provider-gha is missing.", Fix: applyInstall}}
	case f.account.Name == "":
		return unseen("the provider's service account")
	case kerrors.IsForbidden(f.rightsErr):
		return unseen("the provider's rights, since you may not create SubjectAccessReviews")
	case f.rightsErr != nil:
		return []Result{{Verdict: Unknown, Summary: "Cannot review the provider's rights.", Detail: f.rightsErr.Error()}}
	case len(f.lacks) == 0:
		return passed("Service account %s has the rights that the provider needs.", account)
	}
	var lacks []string
	for _, right := range f.lacks {
		lacks = append(lacks, right.Verb+" "+right.Resource)
	}
	return []Result{{
		Verdict: Fault, Summary: fmt.Sprintf("Service account %s may not %s.", account, output.Some(lacks)),
		Fix: applyInstall + " The file's binding must name Crossplane's namespace.",
	}}
}
