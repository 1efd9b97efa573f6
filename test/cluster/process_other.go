//go:build !linux

package cluster

import "syscall"

// childAttributes leaves a child in its parent's process group: without a
// parent-death signal, that is what lets Ctrl-C end both.
func childAttributes() *syscall.SysProcAttr { return nil }
