package cluster

import (
	"context"
	"fmt"
	"time"
)

const (
	startTimeout = 3 * time.Minute

	firstPause, longestPause = 20 * time.Millisecond, 250 * time.Millisecond
)

// Poll calls check until it succeeds. If time runs out first, the error holds
// the last thing that check had to say.
func Poll(ctx context.Context, timeout time.Duration, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	start := time.Now()
	var last error
	for pause := firstPause; ; pause = min(pause*3/2, longestPause) {
		err := check(ctx)
		if err == nil {
			return nil
		}
		// A check that the deadline cut short says nothing of the cause.
		if last == nil || ctx.Err() == nil {
			last = err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("gave up after %s: %w", time.Since(start).Round(time.Second), last)
		case <-time.After(pause):
		}
	}
}
