package cluster

import (
	"context"
	"fmt"
	"time"
)

const (
	startTimeout = 3 * time.Minute

	firstPause, longestPause = 20 * time.Millisecond, 400 * time.Millisecond
	slowestPause             = 3 * time.Second
)

// Poll calls check until it succeeds. If time runs out first, the error holds
// the last thing that check had to say.
func Poll(ctx context.Context, timeout time.Duration, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	start := time.Now()
	var last error
	for pause := firstPause; ; pause = min(pause*3/2, longestPause) {
		began := time.Now()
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
		// A check that is slow is costly, or meets a busy machine: its repeats must not add to that.
		case <-time.After(max(pause, min(4*time.Since(began), slowestPause))):
		}
	}
}
