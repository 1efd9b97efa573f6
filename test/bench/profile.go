package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/provider-gha/provider-gha/test/cluster"
)

// profile saves profiles in slices of three seconds, for go tool pprof to add up. Each file is named
// for the second at which it ended, as the progress lines count them.
func (r *rig) profile(dir, address string) {
	provider := func(path string) ([]byte, error) {
		body, err := cluster.Get(r.life, address, "/debug/pprof/"+path)
		return []byte(body), err
	}
	for name, fetch := range map[string]func() ([]byte, error){
		"cpu": func() ([]byte, error) { return provider("profile?seconds=3") },
		"heap": func() ([]byte, error) {
			_ = sleep(r.life, 3*time.Second) // The call fails too if the run has ended.
			return provider("heap")
		},
		"apiserver": func() ([]byte, error) {
			return r.Clientset.Discovery().RESTClient().Get().AbsPath("/debug/pprof/profile").Param("seconds", "3").DoRaw(r.life)
		},
	} {
		r.background.Go(func() {
			for r.life.Err() == nil {
				data, err := fetch()
				if err != nil {
					_ = sleep(r.life, 200*time.Millisecond) // The provider is restarting.
				} else if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%04.0f.prof", name, time.Since(began).Seconds())), data, 0o644); err != nil {
					r.cancel(err)
				}
			}
		})
	}
}
