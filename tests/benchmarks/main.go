// Command benchmarks builds the same programs with Caravan, OCaml 5.3.0 and Flambda 4.13.1, checks what they print, and
// reports how the three compare, as Markdown and as a plot.
//
//	go run ./tests/benchmarks -measure run -program ray_tracer
//	./bazelw run //tests/benchmarks -- -measure all -plot docs/performance.svg
//
// The peers are installed, and the corpus of real libraries is assembled, on first use.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// measure is one part of the report.
type measure struct {
	name string
	take func(*session) ([]table, error)
}

func measures() []measure {
	return []measure{
		{"run", (*session).runTime},
		{"tuned", (*session).tunedRunTime},
		{"memory", (*session).programMemory},
		{"compile", (*session).compileCost},
		{"levels", (*session).levelBudgets},
		{"startup", (*session).startUp},
		{"domains", (*session).domainScaling},
		{"effects", (*session).effectCost},
		{"pause", (*session).longestPause},
		{"link", (*session).linkTime},
	}
}

type options struct {
	toolchain, peers, corpus, flags, measures, programs, plot string
	runs                                                      int
	cpu                                                       bool
}

func main() {
	log.SetFlags(0)
	var names []string
	for _, m := range measures() {
		names = append(names, m.name)
	}
	var o options
	flag.StringVar(&o.toolchain, "toolchain", "", "the `DIR` that holds bin/caravan; by default it is built from this checkout")
	flag.StringVar(&o.peers, "peers", "", "the `DIR` in which the peers are, or are to be, installed; by default ocaml-peers in the user's cache")
	flag.StringVar(&o.corpus, "corpus", "", "a `DIR` of programs, each a folder with a file \"expected\", or none; by default it is assembled from Debian")
	flag.StringVar(&o.flags, "flags", "", "more `FLAGS` for Caravan")
	flag.StringVar(&o.measures, "measure", "run", "what to measure, with commas: all, "+strings.Join(names, ", "))
	flag.StringVar(&o.programs, "program", "", "only the programs whose name, or group (applications, corpus), matches `REGEXP`")
	flag.StringVar(&o.plot, "plot", "", "draw the run times in this SVG `FILE`")
	flag.IntVar(&o.runs, "runs", 5, "take the best of `N` interleaved runs")
	flag.BoolVar(&o.cpu, "cpu", false, "time programs by CPU time instead of the clock, which is steadier on a busy machine")
	flag.Parse()

	chosen := strings.Split(o.measures, ",")
	if o.measures == "all" {
		chosen = names
	}
	filter, err := regexp.Compile(o.programs)
	switch {
	case flag.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q", flag.Arg(0))
	case o.runs < 1:
		err = errors.New("-runs must be at least 1")
	case slices.ContainsFunc(chosen, func(name string) bool { return !slices.Contains(names, name) }):
		err = fmt.Errorf("the measures are all, %s", strings.Join(names, ", "))
	case o.plot != "" && !slices.Contains(chosen, "run"):
		err = errors.New("-plot needs the measure run")
	}
	if err != nil {
		log.Print("benchmarks: ", err)
		os.Exit(2)
	}
	if err := o.run(chosen, filter); err != nil {
		log.Fatal("benchmarks: ", err)
	}
}

func (o options) run(chosen []string, filter *regexp.Regexp) error {
	s, err := o.newSession(filter)
	if err != nil {
		return err
	}
	defer os.RemoveAll(s.scratch)
	fmt.Printf("%s Each figure is the best of %d interleaved runs.\n", describeMachine(), s.runs)
	var failures error
	for _, m := range measures() {
		if !slices.Contains(chosen, m.name) {
			continue
		}
		log.Printf("measuring %s", m.name)
		tables, err := m.take(s)
		failures = errors.Join(failures, err)
		for _, t := range tables {
			fmt.Print("\n", t.markdown())
		}
		if m.name == "run" && o.plot != "" && len(tables) > 0 {
			failures = errors.Join(failures, os.WriteFile(o.plot, []byte(tables[0].plot()), 0o666))
		}
	}
	return failures
}

// checkout returns the root of the repository. Under `bazel run` it also moves to where the user is.
func checkout() (string, error) {
	if root := os.Getenv("BUILD_WORKSPACE_DIRECTORY"); root != "" {
		return root, os.Chdir(os.Getenv("BUILD_WORKING_DIRECTORY"))
	}
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "caravan").Output()
	if err != nil {
		return "", fmt.Errorf("run this inside Caravan's repository: %w", err)
	}
	return filepath.Clean(strings.TrimSpace(string(root))), nil
}
