package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// ticksPerSecond is the unit of the times in /proc on Linux.
const ticksPerSecond = 100

// clock is a reading, or a difference of readings, in seconds.
type clock struct{ wall, cpu float64 }

func (c clock) since(start clock) clock { return clock{c.wall - start.wall, c.cpu - start.cpu} }

func (c clock) String() string { return fmt.Sprintf("%.1f s (%.1f s)", c.wall, c.cpu) }

// now counts the CPU time of this process, of all that it has run, and of Bazel's server and workers, which outlive
// a command.
func (b *benchmark) now() clock {
	reading := clock{wall: float64(time.Now().UnixMilli()) / 1000}
	for _, pid := range append(b.bazelProcesses(), "self") {
		stat, _ := os.ReadFile("/proc/" + pid + "/stat")
		// After the command's name, fields 11 to 14 are user and system time, the process's own and its ended children's.
		if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > 14 {
			for _, field := range fields[11:15] {
				ticks, _ := strconv.Atoi(field)
				reading.cpu += float64(ticks) / ticksPerSecond
			}
		}
	}
	return reading
}

// bazelProcesses returns the server, if it runs, and then its descendants.
func (b *benchmark) bazelProcesses() []string {
	server, _ := os.ReadFile(filepath.Join(b.bazel.OutputBase, "server", "server.pid.txt"))
	pids := strings.Fields(string(server))
	for i := 0; i < len(pids); i++ {
		lists, _ := filepath.Glob("/proc/" + pids[i] + "/task/*/children")
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			pids = append(pids, strings.Fields(string(children))...)
		}
	}
	return pids
}

// peakMegabytes returns the largest resident size that a process has had.
func peakMegabytes(pid string) int {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes >> 10
}
