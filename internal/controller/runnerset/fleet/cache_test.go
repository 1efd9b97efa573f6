package fleet_test

import (
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
)

func (m *model) connectedRunners() (n int) {
	for _, r := range m.github.runners {
		if r.connected {
			n++
		}
	}
	return n
}

func TestOutdatedCachesAreReplacedWithoutAGap(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct{ min, max, leastConnected, left int }{
		"WithRoom":             {min: 6, max: 20, leastConnected: 6},
		"WithRoomForOne":       {min: 3, max: 4, leastConnected: 3},
		"AtTheMaximum":         {min: 3, max: 3, leastConnected: 2},
		"TheOnlyOneThereCanBe": {min: 1, max: 1, leastConnected: 1, left: 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newModel(t, 1, tc.min, tc.max)
			old := sets.New(m.settle()...)
			m.script(behaviour{startDelay: 20 * time.Second})
			m.edit(func(in *fleet.Input) { in.Caches.Outdated = old })
			m.throughout(5*time.Minute, "enough runners are connected", func() bool { return m.connectedRunners() >= tc.leastConnected })
			want(m, "outdated runners", tc.left, old.Intersection(sets.New(m.settle()...)).Len())
			launches := slices.DeleteFunc(m.decisions, func(d fleet.Decision) bool { return d.To != v1alpha1.RunnerLaunching })
			want(m, "launches", 2*tc.min-tc.left, len(launches))
		})
	}
}

func TestAnUnusableCacheEndsNoJob(t *testing.T) {
	t.Parallel()
	m := newModel(t, 1, 1, 1)
	first := m.settle()
	m.hold(1)
	m.edit(func(in *fleet.Input) { in.Caches.Unusable = sets.New(first...) })
	m.throughout(time.Hour, "the pod stays", m.has(first...))
}

func TestAFullCacheIsNoFaultOfTheTemplate(t *testing.T) {
	t.Parallel()
	m := newModel(t, 1, 0, 1)
	m.settle()
	m.script(behaviour{status: &corev1.PodStatus{Phase: corev1.PodFailed, InitContainerStatuses: []corev1.ContainerStatus{{
		Name: "gha-cache", State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 28}},
	}}}})
	m.queue(1, time.Second)
	m.within(time.Minute, "the runner to retire", func() bool {
		return slices.ContainsFunc(m.decisions, func(d fleet.Decision) bool { return d.Reason == v1alpha1.RetireCacheUnusable })
	})
	want(m, "failures", 0, m.plan.Failures)
}
