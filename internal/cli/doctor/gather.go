package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"

	pkgv1 "github.com/crossplane/crossplane/apis/v2/pkg/v1"
	"golang.org/x/sync/errgroup"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	authorization "k8s.io/client-go/kubernetes/typed/authorization/v1"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/kube/rights"
)

const parallelReviews = 8

var (
	// packagePods are those of every Crossplane package, in whichever namespace Crossplane runs.
	packagePods = inventory.Pods("packages' pods", pkgv1.LabelRevision)
	// installBinding is the binding of cluster/install.yaml.
	installBinding = inventory.Resource{
		GroupVersionResource: rbacv1.SchemeGroupVersion.WithResource("clusterrolebindings"),
		Title:                "ClusterRoleBindings", Fields: "metadata.name=" + providerName,
	}

	errNoAccount = errors.New("neither the provider's pod nor its ClusterRoleBinding was seen")
)

// facts are what was read of the cluster. The checks are pure functions of them.
type facts struct {
	inventory.Snapshot

	// account is the provider's service account, and lacks the rights that it was refused.
	account rbacv1.Subject
	lacks   []authorizationv1.ResourceAttributes
	// rightsErr is why its rights could not be reviewed.
	rightsErr error
}

func gather(ctx context.Context, reader inventory.Reader) (facts, error) {
	f := facts{Snapshot: reader.Read(ctx, append(inventory.SetResources(),
		inventory.Configs, inventory.ClusterConfigs, inventory.Classes, inventory.Groups, inventory.ClusterGroups,
		inventory.Providers, inventory.Functions, inventory.Configurations, inventory.Compositions, installBinding,
	)...)}
	if err := f.Unreadable(); err != nil {
		return f, err
	}
	everywhere := reader
	everywhere.All = true
	maps.Copy(f.Snapshot, everywhere.Read(ctx, packagePods))

	f.account, f.rightsErr = f.providerAccount()
	if f.rightsErr == nil {
		f.lacks, f.rightsErr = review(ctx, reader, f.account)
	}
	return f, ctx.Err()
}

// providerAccount returns the account that the provider runs as, or else the one that is meant for it.
func (f facts) providerAccount() (rbacv1.Subject, error) {
	for _, provider := range f.packages(inventory.Providers, providerName) {
		pods := f.podsOf(provider)
		if len(pods) > 0 {
			return accountOf(pods[0]), nil
		}
	}
	for _, binding := range inventory.Decode[rbacv1.ClusterRoleBinding](f.Snapshot, installBinding) {
		for _, subject := range binding.Subjects {
			if subject.Kind == rbacv1.ServiceAccountKind {
				return subject, nil
			}
		}
	}
	return rbacv1.Subject{}, errNoAccount
}

func accountOf(pod *corev1.Pod) rbacv1.Subject {
	return rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: pod.Namespace, Name: pod.Spec.ServiceAccountName}
}

// review asks the API server which of the provider's rights the account lacks. A review stores nothing.
func review(ctx context.Context, reader inventory.Reader, account rbacv1.Subject) ([]authorizationv1.ResourceAttributes, error) {
	client, err := authorization.NewForConfig(reader.Config)
	if err != nil {
		return nil, err
	}
	needed := rights.Needed()
	allowed := make([]bool, len(needed))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReviews)
	for i := range needed {
		group.Go(func() error {
			question := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
				ResourceAttributes: &needed[i],
				User:               fmt.Sprintf("system:serviceaccount:%s:%s", account.Namespace, account.Name),
				Groups:             []string{"system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + account.Namespace},
			}}
			answer, err := client.SubjectAccessReviews().Create(ctx, question, metav1.CreateOptions{})
			allowed[i] = err == nil && answer.Status.Allowed
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var lacks []authorizationv1.ResourceAttributes
	for i, right := range needed {
		if !allowed[i] {
			lacks = append(lacks, right)
		}
	}
	return lacks, nil
}
