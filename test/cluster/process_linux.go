package cluster

import "syscall"

// childAttributes makes a child die with its parent. A process group of its
// own keeps Ctrl-C away from it, so the parent can stop things in order.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}
