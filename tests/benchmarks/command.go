package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

const commandTimeout = 20 * time.Minute

// command is a process to measure. Of the user's environment it gets only PATH.
type command struct {
	dir       string
	argv, env []string
	// expected, if set, is what it must print.
	expected *string
	// watcher, if set, gets the output as it comes.
	watcher io.Writer
}

// usage is what a command cost, with its children, in seconds and megabytes.
type usage struct {
	wall, cpu, memory float64
	output, messages  string
}

func (c command) run() (usage, error) {
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	var stdout, stderr strings.Builder
	process := exec.CommandContext(ctx, c.argv[0], c.argv[1:]...)
	process.Dir, process.Env = c.dir, append([]string{"PATH=" + os.Getenv("PATH")}, c.env...)
	process.Stdout, process.Stderr = &stdout, &stderr
	if c.watcher != nil {
		process.Stdout = c.watcher
	}
	start := time.Now()
	if err := process.Run(); err != nil {
		return usage{}, fmt.Errorf("%s: %w\n%.1500s", c.argv[0], err, stderr.String())
	}
	wall, state := time.Since(start), process.ProcessState
	if c.expected != nil && stdout.String() != *c.expected {
		return usage{}, fmt.Errorf("%s did not print what is expected, but\n%.300s", c.argv[0], stdout.String())
	}
	return usage{
		wall:     wall.Seconds(),
		cpu:      (state.UserTime() + state.SystemTime()).Seconds(),
		memory:   float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024,
		output:   stdout.String(),
		messages: stderr.String(),
	}, nil
}

// interleave measures each subject in turn, several times over, so that a slow spell of the machine hits them all. It
// returns the least of each figure: disturbances only ever add.
func interleave[Subject any](runs int, subjects []Subject, measure func(Subject) (usage, error)) ([]usage, error) {
	best := make([]usage, len(subjects))
	for run := range runs {
		for i, subject := range subjects {
			u, err := measure(subject)
			if err != nil {
				return nil, err
			}
			if run > 0 {
				u = usage{wall: min(u.wall, best[i].wall), cpu: min(u.cpu, best[i].cpu), memory: min(u.memory, best[i].memory)}
			}
			best[i] = u
		}
	}
	return best, nil
}

// figures picks one figure from each usage.
func figures(usages []usage, pick func(usage) float64) []float64 {
	values := make([]float64, len(usages))
	for i, u := range usages {
		values[i] = pick(u)
	}
	return values
}

func wallMilliseconds(u usage) float64 { return u.wall * 1000 }
func cpuMilliseconds(u usage) float64  { return u.cpu * 1000 }
func megabytes(u usage) float64        { return u.memory }
