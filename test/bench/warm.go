package main

import (
	"context"
	"slices"
)

// warm runs one job at a time on sets that keep a spare runner, and times that runner's replacement.
func warm(ctx context.Context, r *rig) ([]sample, error) {
	floor, err := r.floorSubject(ctx, floorName)
	if err != nil {
		return nil, err
	}
	floor.spare = 1
	floor.queued(floorName, floor.spare)

	site, err := r.site(ctx, "provider")
	if err != nil {
		return nil, err
	}
	provider := &subject{Site: site, name: "provider", namespace: site.Namespace, spare: 1}
	set := site.ScaleSet(provider.name)
	set.Spec.ForProvider.MinRunners = new(int32(provider.spare))
	if err := provider.create(ctx, set); err != nil {
		return nil, err
	}

	waits := map[*subject][]float64{}
	for _, s := range slices.Repeat(r.turns(floor, provider), singleJobs) {
		if err := steps(func() error { return s.awaitSpare(ctx) }, func() error { return sleep(ctx, gap) }); err != nil {
			return nil, err
		}
		took, err := s.cycle(ctx, 1)
		if err != nil {
			return nil, err
		}
		waits[s] = append(waits[s], milliseconds(took))
	}
	replaced := measure{"A spare runner takes a job, until its successor's Pod exists, p50", "ms", timesFloor(1.5)}
	return []sample{replaced.against(median(waits[floor]), median(waits[provider]))}, nil
}

func (s *subject) awaitSpare(ctx context.Context) error {
	return until(ctx, "the spare runner of "+s.name, func() bool {
		set, found := s.GitHub.FindScaleSet(s.Scope, s.name)
		return found && set.Statistics.TotalIdleRunners == s.spare
	})
}
