package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// procField returns the value of the first line "name: value" in a file under /proc.
func procField(file, name string) (string, error) {
	data, err := os.ReadFile("/proc/" + file)
	if err != nil {
		return "", fmt.Errorf("the benchmark needs Linux's /proc: %w", err)
	}
	for line := range strings.Lines(string(data)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value), nil
		}
	}
	return "", fmt.Errorf("/proc/%s has no %s", file, name)
}

func procMiB(file, name string) (float64, error) {
	value, err := procField(file, name)
	if err != nil {
		return 0, err
	}
	kib, err := strconv.ParseFloat(strings.TrimSuffix(value, " kB"), 64)
	return kib / 1024, err
}

func describeMachine() (string, error) {
	memory, err := procMiB("meminfo", "MemTotal")
	model, modelErr := procField("cpuinfo", "model name")
	if modelErr != nil {
		model = runtime.GOARCH // Arm names no model.
	}
	return fmt.Sprintf("%d cores of %s, %.0f GiB", runtime.NumCPU(), model, memory/1024), err
}

// usage is what a process has consumed. Memory is in MiB.
type usage struct {
	pss, resident, peakResident float64
	cpu                         time.Duration
}

func usageOf(pid int) (u usage, err error) {
	dir := strconv.Itoa(pid)
	var errs [4]error
	u.pss, errs[0] = procMiB(dir+"/smaps_rollup", "Pss")
	u.resident, errs[1] = procMiB(dir+"/status", "VmRSS")
	u.peakResident, errs[2] = procMiB(dir+"/status", "VmHWM")
	u.cpu, errs[3] = cpuTime(dir)
	return u, errors.Join(errs[:]...)
}

func cpuTime(dir string) (time.Duration, error) {
	const tick = 10 * time.Millisecond // USER_HZ is 100 on every architecture that Kubernetes runs on.
	data, err := os.ReadFile("/proc/" + dir + "/stat")
	if err != nil {
		return 0, err
	}
	// After the command's name come the state, ten numbers, and then utime and stime.
	var user, system int64
	fields := strings.Fields(string(data[strings.LastIndexByte(string(data), ')')+1:]))
	_, err = fmt.Sscan(strings.Join(fields[11:], " "), &user, &system)
	return time.Duration(user+system) * tick, err
}

// cpuTimes has the CPU time of this process and of its children, by program.
type cpuTimes map[string]time.Duration

// readCPUTimes leaves out what it cannot read: the times only explain a figure.
func readCPUTimes() cpuTimes {
	dirs := []string{"self"}
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		dirs = append(dirs, strings.Fields(string(children))...)
	}
	times := cpuTimes{}
	for _, dir := range dirs {
		name, nameErr := procField(dir+"/status", "Name")
		if spent, err := cpuTime(dir); err == nil && nameErr == nil {
			times[name] += spent
		}
	}
	return times
}

// since says who has used the cores since t was read.
func (t cpuTimes) since() string {
	var (
		parts []string
		total time.Duration
	)
	now := readCPUTimes()
	for _, name := range slices.Sorted(maps.Keys(now)) {
		total += now[name] - t[name]
		parts = append(parts, fmt.Sprintf("%s %.2f", name, (now[name]-t[name]).Seconds()))
	}
	return fmt.Sprintf("%.2f CPU seconds (%s)", total.Seconds(), strings.Join(parts, ", "))
}
