package config

import (
	"fmt"
	"slices"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// This file has the limits on what a set's runners are and how many there are.

// AllowsClass reports whether sets may use the class of this name. An empty name stands for no class.
func (c *Config) AllowsClass(name string) bool {
	return len(c.Limits.RunnerClasses) == 0 || slices.Contains(c.Limits.RunnerClasses, name)
}

// CheckScaling refuses a bound above limits.maxRunners.
func (c *Config) CheckScaling(s v1alpha1.Scaling) error {
	limit := c.Limits.MaxRunners
	check := func(path string, minRunners, maxRunners *int32) error {
		field, value := "maxRunners", maxRunners
		if value == nil {
			field, value = "minRunners", minRunners
		}
		if limit == nil || value == nil || *value <= *limit {
			return nil
		}
		return fault.New(v1alpha1.ReasonNotAllowed, "%s.%s is %d, above limits.maxRunners of %s, which is %d: "+
			"lower it, or ask that config's owner to raise the limit", path, field, *value, c.Ref, *limit)
	}
	// The API server has checked that each minimum is at most the maximum beside it.
	if err := check("spec.forProvider", s.MinRunners, s.MaxRunners); err != nil {
		return err
	}
	for i, w := range s.Schedules {
		if err := check(fmt.Sprintf("spec.forProvider.schedules[%d]", i), w.MinRunners, w.MaxRunners); err != nil {
			return err
		}
	}
	return nil
}

// LimitsRunners reports whether CheckRunner could refuse a ScaleSet that is no claim's or composite's.
func (c *Config) LimitsRunners() bool {
	l := c.Limits
	return len(l.Images)+len(l.MaxResources)+len(l.PriorityClasses)+len(l.RuntimeClasses) > 0
}

// CheckRunner refuses pods that break a limit. A composed set is a claim's or a composite's.
func (c *Config) CheckRunner(r v1alpha1.RunnerSummary, composed bool) error {
	for _, image := range r.Images {
		if len(c.Limits.Images) > 0 && !allowsImage(c.Limits.Images, image.Value) {
			return c.notListed(image, "images", c.Limits.Images)
		}
	}
	// A high priority evicts other teams' pods, and a runtime can undo a sandbox. A ScaleSet's author could
	// create such a pod anyway, but a claim's must be given the right.
	for _, class := range r.PriorityClasses {
		if allowed := c.Limits.PriorityClasses; (composed || len(allowed) > 0) && !slices.Contains(allowed, class.Value) {
			return c.notListed(class, "priorityClasses", allowed)
		}
	}
	for _, class := range r.RuntimeClasses {
		if allowed := c.Limits.RuntimeClasses; (composed || len(allowed) > 0) && !slices.Contains(allowed, class.Value) {
			return c.notListed(class, "runtimeClasses", allowed)
		}
	}
	if err := c.checkCacheStorageClass(r.CacheStorageClass); err != nil {
		return err
	}
	return c.checkResources(r)
}

// checkCacheStorageClass also refuses the cluster's default, which can change to any other.
func (c *Config) checkCacheStorageClass(class *v1alpha1.Setting) error {
	allowed := c.Limits.CacheStorageClasses
	if class == nil || len(allowed) == 0 || slices.Contains(allowed, class.Value) {
		return nil
	}
	return c.notListed(*class, "cacheStorageClasses", allowed)
}

func (c *Config) notListed(s v1alpha1.Setting, limit string, allowed []string) error {
	fix := fmt.Sprintf("use one of %q, or ask that config's owner to add it", allowed)
	switch {
	case !c.Shared():
		fix = "remove it, or ask a cluster admin for a RunnerClass that has it"
	case len(allowed) == 0:
		fix = "remove it, or ask that config's owner to add it"
	}
	return fault.New(v1alpha1.ReasonNotAllowed,
		"%s %.200q is not in limits.%s of %s: %s", s.Field, s.Value, limit, c.Ref, fix)
}

func (c *Config) checkResources(r v1alpha1.RunnerSummary) error {
	if len(c.Limits.MaxResources) > 0 && len(r.ResourceClaims) > 0 {
		return fault.New(v1alpha1.ReasonNotAllowed, "%s asks for devices that limits.maxResources of %s cannot count: "+
			"remove it, or ask that config's owner for a RunnerClass that has it", r.ResourceClaims[0].Field, c.Ref)
	}
	for _, use := range r.Resources {
		limit, limited := c.Limits.MaxResources[use.Name]
		switch {
		case !limited:
		case use.Amount == nil:
			return fault.New(v1alpha1.ReasonNotAllowed, "%s has no resources.limits.%s, and so could exceed "+
				"limits.maxResources of %s, which is %s: give it a limit above 0, or ask that config's owner",
				use.Field, use.Name, c.Ref, &limit)
		case use.Amount.Cmp(limit) > 0:
			return fault.New(v1alpha1.ReasonNotAllowed, "%s brings a pod's %s to %s, above limits.maxResources of %s, "+
				"which is %s: ask for less, or ask that config's owner to raise the limit",
				use.Field, use.Name, use.Amount, c.Ref, &limit)
		}
	}
	return nil
}
