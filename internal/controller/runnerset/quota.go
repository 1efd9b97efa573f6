package runnerset

import (
	"regexp"
	"strings"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// A quota's refusals have no code of their own, so they are told by the words of the API server's admission plugin.
var (
	quotaExceeded = regexp.MustCompile(`is forbidden: exceeded quota: (\S+), requested: (\S+), used: \S+, limited: (\S+)$`)
	// A new quota refuses everything until its controller has counted what exists.
	quotaUncounted = regexp.MustCompile(`is forbidden: status unknown for quota: ([^\s,]+)`)
	// Creates that race to be counted can lose.
	quotaContended = regexp.MustCompile(`^Operation cannot be fulfilled on resourcequotas "([^"]+)"`)
)

// quotaFault returns the fault for a create call that a ResourceQuota refused, or nil for any other error.
// The message leaves out the usage, which changes with every pod.
func quotaFault(err error) error {
	if !kerrors.IsForbidden(err) && !kerrors.IsConflict(err) {
		return nil
	}
	for _, passing := range []*regexp.Regexp{quotaUncounted, quotaContended} {
		if match := passing.FindStringSubmatch(err.Error()); match != nil {
			return fault.New(v1alpha1.ReasonWaitingForQuota,
				"new runners wait for Kubernetes to count the usage of ResourceQuota %q", match[1])
		}
	}
	match := quotaExceeded.FindStringSubmatch(err.Error())
	if match == nil {
		return nil
	}
	quota, requests, limits := match[1], strings.Split(match[2], ","), strings.Split(match[3], ",")
	if len(requests) != len(limits) {
		return nil
	}
	// Both lists have the exceeded resources, in the same order.
	for i := range requests {
		if exceeds(requests[i], limits[i]) {
			return fault.New(v1alpha1.ReasonPodRefused, "ResourceQuota %q can never fit a runner, which needs %s where "+
				"the quota allows %s in all: ask the namespace's admin to raise it, or make the runner smaller",
				quota, requests[i], limits[i])
		}
	}
	return fault.New(v1alpha1.ReasonWaitingForQuota, "new runners wait for room in ResourceQuota %q, which allows %s: "+
		"they start as that is freed, or when the namespace's admin raises it", quota, strings.Join(limits, " and "))
}

// exceeds compares two amounts of the form resource=quantity.
func exceeds(request, limit string) bool {
	_, requested, _ := strings.Cut(request, "=")
	_, limited, _ := strings.Cut(limit, "=")
	a, errA := resource.ParseQuantity(requested)
	b, errB := resource.ParseQuantity(limited)
	return errA == nil && errB == nil && a.Cmp(b) > 0
}
