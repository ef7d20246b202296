// Command scaling compiles generated programs at two sizes, one ten times the other, and reports how the compiler's
// time and memory grow. It fails if either grows more than fifteen times, unless the shape says why it must.
//
//	toolchain/devbuild /tmp/toolchain
//	go run ./tests/benchmarks/scaling -caravan /tmp/toolchain/bin/caravan -shape 'match|variant'
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"
)

const (
	growth        = 10
	allowedGrowth = 15
)

type options struct {
	caravan, flags, filter, dir string
	seconds, runs, scale        int
}

// cost is what one compilation took.
type cost struct {
	cpu          time.Duration
	megabytes    float64
	slowestStage string
}

func main() {
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.caravan, "caravan", "caravan", "the compiler's `PATH`")
	flag.StringVar(&o.flags, "flags", "-O3", "the compiler's `FLAGS`")
	flag.StringVar(&o.filter, "shape", "", "only the shapes whose name matches `REGEXP`")
	flag.StringVar(&o.dir, "keep", "", "write the programs to `DIR` and leave them there")
	flag.IntVar(&o.seconds, "limit", 30, "stop a compilation after `N` seconds of CPU time")
	flag.IntVar(&o.runs, "runs", 3, "take the best of `N` runs")
	flag.IntVar(&o.scale, "scale", 1, "multiply every size by `N`")
	flag.Parse()
	if err := o.run(); err != nil {
		log.Fatal("scaling: ", err)
	}
}

func (o options) run() error {
	filter, err := regexp.Compile(o.filter)
	if err != nil {
		return err
	}
	if o.dir == "" {
		if o.dir, err = os.MkdirTemp("", "scaling-"); err != nil {
			return err
		}
		defer os.RemoveAll(o.dir)
	} else if err := os.MkdirAll(o.dir, 0o777); err != nil {
		return err
	}
	fmt.Println("| shape | size | ms | ms at 10 times | growth | MB | MB at 10 times | growth | slowest stage |")
	fmt.Println("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | --- |")
	var missed []string
	for _, s := range shapes() {
		s.size *= o.scale
		if filter.MatchString(s.name) && !o.report(s) && s.excuse == "" {
			missed = append(missed, s.name)
		}
	}
	if len(missed) > 0 {
		return fmt.Errorf("these grow more than %d times: %s", allowedGrowth, strings.Join(missed, ", "))
	}
	return nil
}

// report prints a shape's row, and returns whether it scales.
func (o options) report(s shape) bool {
	var large cost
	small, err := o.measure(s, s.size)
	if err == nil {
		large, err = o.measure(s, s.size*growth)
	}
	if err != nil {
		fmt.Printf("| %s | %d | %d | | | | | | %v |\n", s.name, s.size, small.cpu.Milliseconds(), err)
		return false
	}
	slower, larger := large.cpu.Seconds()/small.cpu.Seconds(), large.megabytes/small.megabytes
	fmt.Printf("| %s | %d | %d | %d | %.1f | %.0f | %.0f | %.1f | %s |\n", s.name, s.size,
		small.cpu.Milliseconds(), large.cpu.Milliseconds(), slower, small.megabytes, large.megabytes, larger, large.slowestStage)
	return max(slower, larger) <= allowedGrowth
}

func (o options) measure(s shape, size int) (best cost, err error) {
	path := filepath.Join(o.dir, fmt.Sprintf("%s_%d.ml", strings.ReplaceAll(s.name, "-", "_"), size))
	if err := os.WriteFile(path, []byte(s.program(size)), 0o666); err != nil {
		return best, err
	}
	for run := range o.runs {
		c, err := o.compile(path)
		if err != nil {
			return best, err
		}
		if run == 0 || c.cpu < best.cpu {
			best = c
		}
	}
	return best, nil
}

var stageTime = regexp.MustCompile(`(?m)\] (.*) \S+\.ml: (\S+)$`)

func (o options) compile(path string) (cost, error) {
	const kilobytes = 3 << 20
	limited := fmt.Sprintf(`ulimit -t %d; ulimit -d %d; exec "$@" %s`, o.seconds, kilobytes, o.flags)
	command := exec.Command("sh", "-c", limited, "sh", o.caravan, "compile", "-v", "1", "-o", filepath.Join(o.dir, "out"), path)
	output, err := command.CombinedOutput()
	var c cost
	var slowest time.Duration
	lastStage := "starting"
	for _, match := range stageTime.FindAllSubmatch(output, -1) {
		lastStage = string(match[1])
		if took, _ := time.ParseDuration(string(match[2])); took > slowest {
			slowest, c.slowestStage = took, lastStage
		}
	}
	if err != nil {
		return c, fmt.Errorf("%w, after %s", err, lastStage)
	}
	state := command.ProcessState
	c.cpu, c.megabytes = state.UserTime()+state.SystemTime(), float64(state.SysUsage().(*syscall.Rusage).Maxrss)/1024
	return c, nil
}
