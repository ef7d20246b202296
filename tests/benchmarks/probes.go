package main

import (
	"path/filepath"
	"slices"
	"time"
)

// probe builds a program that measures one thing about the runtime, with Caravan and with ocamlopt.
func (s *session) probe(name string) ([]command, error) {
	p, err := readProgram("", filepath.Join(s.home, "probes", name))
	if err != nil {
		return nil, err
	}
	p.needsOCaml5 = true
	return s.commands(p)
}

// oneRow is a table of Caravan and ocamlopt.
func oneRow(title, name string, values []float64, r ratio) []table {
	t := table{title: title, columns: compilerNames()[:2], ratios: []ratio{r}}
	t.add("", name, values)
	return []table{t}
}

func (s *session) startUp() ([]table, error) {
	commands, err := s.probe("empty")
	if err != nil {
		return nil, err
	}
	usages, err := interleave(40*s.runs, commands, command.run)
	return oneRow("Start-up (ms)", "empty program", figures(usages, wallMilliseconds), ratio{"ms more", func(v []float64) float64 { return v[0] - v[1] }}), err
}

func (s *session) effectCost() ([]table, error) {
	commands, err := s.probe("perform")
	if err != nil {
		return nil, err
	}
	times, err := s.times(commands)
	return oneRow(s.timeTitle("Effects"), "50 million times perform and continue", times, ratio{"times as fast", quotient(1, 0)}), err
}

func (s *session) domainScaling() ([]table, error) {
	commands, err := s.probe("domains")
	if err != nil {
		return nil, err
	}
	t := table{title: "A pure computation (ms)", columns: []string{"1 domain", "2 domains"}, ratios: []ratio{{"times as fast on 2", quotient(0, 1)}}}
	for i, c := range commands {
		one, two := c, c
		one.argv, two.argv = []string{c.argv[0], "1"}, []string{c.argv[0], "2"}
		usages, err := interleave(s.runs, []command{one, two}, command.run)
		if err != nil {
			return nil, err
		}
		t.add("", compilerNames()[i], figures(usages, wallMilliseconds))
	}
	return []table{t}, nil
}

// heartbeats times a program's writes from outside, since the standard library has no wall clock.
type heartbeats struct {
	last    time.Time
	longest time.Duration
}

func (h *heartbeats) Write(beats []byte) (int, error) {
	now := time.Now()
	if !h.last.IsZero() {
		h.longest = max(h.longest, now.Sub(h.last))
	}
	h.last = now
	return len(beats), nil
}

func (s *session) longestPause() ([]table, error) {
	commands, err := s.probe("pause")
	if err != nil {
		return nil, err
	}
	usages, err := interleave(min(s.runs, 2), commands, func(c command) (usage, error) {
		var beats heartbeats
		c.watcher, c.expected = &beats, nil
		u, err := c.run()
		u.wall = beats.longest.Seconds()
		return u, err
	})
	against := ratio{"times ocamlopt's", quotient(0, 1)}
	return slices.Concat(
		oneRow("Longest pause (ms)", "1 GB live heap", figures(usages, wallMilliseconds), against),
		oneRow("Peak memory in that run (MB)", "1 GB live heap", figures(usages, megabytes), against),
	), err
}
