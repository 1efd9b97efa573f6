package providerconfig

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/providerconfig"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache/informertest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis"
	cluster "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

var users = []User{
	{Object: &v1alpha1.ScaleSet{}, List: &v1alpha1.ScaleSetList{}},
	{Object: &cluster.RunnerGroup{}, List: &cluster.RunnerGroupList{}},
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newScheme(t *testing.T) *runtime.Scheme {
	t.Helper()
	scheme := runtime.NewScheme()
	must(t, apis.AddToScheme(scheme))
	must(t, corev1.AddToScheme(scheme))
	return scheme
}

// An indexingCache passes the indexes that Setup asks for on to a fake client.
type indexingCache struct {
	informertest.FakeInformers
	kube *fake.ClientBuilder
}

func (c *indexingCache) IndexField(_ context.Context, o client.Object, field string, values client.IndexerFunc) error {
	c.kube.WithIndex(o, field, values)
	return nil
}

// newIndexedClient runs Setup on a manager that is never started, and returns a client that has its indexes.
func newIndexedClient(t *testing.T, objects ...client.Object) client.Client {
	t.Helper()
	scheme := newScheme(t)
	kube := fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...).
		WithStatusSubresource(&v1alpha1.ProviderConfig{}, &v1alpha1.ClusterProviderConfig{})
	apiServer := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(apiServer.Close)
	mgr, err := ctrl.NewManager(&rest.Config{Host: apiServer.URL}, ctrl.Options{
		Scheme:   scheme,
		Metrics:  metricsserver.Options{BindAddress: "0"},
		NewCache: func(*rest.Config, cache.Options) (cache.Cache, error) { return &indexingCache{kube: kube}, nil },
	})
	must(t, err)
	must(t, Setup(t.Context(), mgr, controller.Options{SkipNameValidation: new(true)}, users))
	return kube.Build()
}

func scaleSet(namespace, name, configKind string) *v1alpha1.ScaleSet {
	s := &v1alpha1.ScaleSet{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	s.Spec.ProviderConfigReference = &xpv2.ProviderConfigReference{Kind: configKind, Name: "default"}
	return s
}

type state struct {
	Users                    int64
	Finalizer, Blocked, Gone bool
}

func TestReconcile(t *testing.T) {
	namespaced := func() resource.ProviderConfig {
		return &v1alpha1.ProviderConfig{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "default"}}
	}
	shared := func() resource.ProviderConfig {
		return &v1alpha1.ClusterProviderConfig{ObjectMeta: metav1.ObjectMeta{Name: "default"}}
	}
	for name, tc := range map[string]struct {
		config          resource.ProviderConfig
		deleted, unused bool
		want            state
	}{
		"Namespaced":     {config: namespaced(), want: state{Users: 1, Finalizer: true}},
		"Shared":         {config: shared(), want: state{Users: 2, Finalizer: true}},
		"NoLongerUsed":   {config: shared(), unused: true},
		"DeletedInUse":   {config: shared(), deleted: true, want: state{Users: 2, Finalizer: true, Blocked: true}},
		"LastUserLeaves": {config: namespaced(), deleted: true, unused: true, want: state{Gone: true}},
	} {
		t.Run(name, func(t *testing.T) {
			resources := []client.Object{
				scaleSet("a", "own", v1alpha1.ProviderConfigKind),
				scaleSet("b", "own", v1alpha1.ProviderConfigKind),
				scaleSet("a", "shared", v1alpha1.ClusterProviderConfigKind),
				&cluster.RunnerGroup{ObjectMeta: metav1.ObjectMeta{Name: "gpu"}},
			}
			r := newReconciler(t, append(resources, tc.config)...)
			converge(t, r, tc.config)
			if tc.deleted {
				must(t, r.kube.Delete(t.Context(), tc.config))
			}
			if tc.unused {
				for _, o := range resources {
					must(t, r.kube.Delete(t.Context(), o))
				}
			}
			if diff := cmp.Diff(tc.want, converge(t, r, tc.config)); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}

			version := tc.config.GetResourceVersion()
			converge(t, r, tc.config)
			if tc.config.GetResourceVersion() != version {
				t.Error("the config was written although nothing had changed")
			}
		})
	}
}

// converge reconciles twice, for the finalizer and then the status, and reads pc again.
func converge(t *testing.T, r *reconciler, pc resource.ProviderConfig) state {
	t.Helper()
	key := client.ObjectKeyFromObject(pc)
	for range 2 {
		_, err := r.Reconcile(t.Context(), reconcile.Request{NamespacedName: key})
		must(t, err)
	}
	err := r.kube.Get(t.Context(), key, pc)
	if kerrors.IsNotFound(err) {
		return state{Gone: true}
	}
	must(t, err)
	return state{
		Users:     pc.GetUsers(),
		Finalizer: controllerutil.ContainsFinalizer(pc, finalizer),
		Blocked:   pc.GetCondition(providerconfig.TypeTerminating).Status == corev1.ConditionTrue,
	}
}

func TestConfigRequest(t *testing.T) {
	for kind, want := range map[string]client.ObjectKey{
		v1alpha1.ProviderConfigKind:        {Namespace: "a", Name: "default"},
		v1alpha1.ClusterProviderConfigKind: {Name: "default"},
	} {
		got := configRequest(scaleSet("a", "linux", kind))
		if diff := cmp.Diff(reconcile.Request{NamespacedName: want}, got); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", kind, diff)
		}
	}
}

func TestAUsersNewsIsGatheredAndItsMoveIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
		defer q.ShutDown()
		expect := func(what string, want int) {
			t.Helper()
			synctest.Wait()
			if q.Len() != want {
				t.Fatalf("%s: %d configs are queued, want %d", what, q.Len(), want)
			}
		}
		before := scaleSet("a", "linux", v1alpha1.ProviderConfigKind)
		refused := before.DeepCopy()
		refused.Generation++
		refused.SetConditions(xpv2.Condition{
			Type: xpv2.TypeReady, Reason: v1alpha1.ReasonCredentialsRejected, ObservedGeneration: refused.Generation,
		})
		userChanged(t.Context(), event.UpdateEvent{ObjectOld: before, ObjectNew: refused}, q)
		expect("at once", 0)
		time.Sleep(gather)
		expect("after the wait", 1)

		moved := scaleSet("a", "linux", v1alpha1.ClusterProviderConfigKind)
		moved.Generation++
		userChanged(t.Context(), event.UpdateEvent{ObjectOld: before, ObjectNew: moved}, q)
		expect("after a move", 2)
	})
}
