package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// times returns the milliseconds of each command.
func (s *session) times(commands []command) ([]float64, error) {
	usages, err := interleave(s.runs, commands, command.run)
	if s.cpu {
		return figures(usages, cpuMilliseconds), err
	}
	return figures(usages, wallMilliseconds), err
}

func (s *session) timeTitle(title string) string {
	if s.cpu {
		return title + " (ms of CPU)"
	}
	return title + " (ms)"
}

func (s *session) runTime() ([]table, error) { return s.runTimeWith("Run time") }

func (s *session) tunedRunTime() ([]table, error) {
	const tuning = "OCAMLRUNPARAM=s=4M,o=200"
	return s.runTimeWith("Run time, the peers with `"+tuning+"`", tuning)
}

func (s *session) runTimeWith(title string, peersEnv ...string) ([]table, error) {
	t := table{title: s.timeTitle(title), columns: compilerNames(), ratios: []ratio{
		{"times as fast as the better peer", func(v []float64) float64 { return slices.Min(v[1:]) / v[0] }},
		{"as ocamlopt", quotient(1, 0)},
	}}
	err := s.eachProgram(func(p program) error {
		commands, err := s.commands(p)
		if err != nil {
			return err
		}
		for i := 1; i < len(commands); i++ {
			commands[i].env = peersEnv
		}
		times, err := s.times(commands)
		t.add(p.group, p.name, times)
		return err
	})
	return []table{t}, err
}

func (s *session) programMemory() ([]table, error) {
	t := table{title: "Peak memory of programs (MB)", columns: compilerNames(), ratios: []ratio{
		{"times the smaller peer's", func(v []float64) float64 { return v[0] / slices.Min(v[1:]) }},
		{"share of 1.3 times that plus 32 MB", func(v []float64) float64 { return v[0] / (1.3*slices.Min(v[1:]) + 32) }},
	}}
	err := s.eachProgram(func(p program) error {
		commands, err := s.commands(p)
		if err != nil {
			return err
		}
		usages, err := interleave(1, commands, peakMemory)
		t.add(p.group, p.name, figures(usages, megabytes))
		return err
	})
	return []table{t}, err
}

// peakMemory goes through GNU time, because Linux counts the memory of the process that started a child as the child's,
// and this one is larger than a small OCaml program.
func peakMemory(c command) (usage, error) {
	c.argv = append([]string{"time", "-f", "%M"}, c.argv...)
	u, err := c.run()
	if err != nil {
		return u, fmt.Errorf("measuring memory with GNU time: %w", err)
	}
	messages := strings.TrimSpace(u.messages)
	kilobytes, err := strconv.ParseFloat(messages[strings.LastIndexByte(messages, '\n')+1:], 64)
	u.memory = kilobytes / 1024
	return u, err
}
