package main

import (
	"debug/elf"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"unicode"

	"caravan/compiler/ir"
	"caravan/compiler/obj"
)

// compileRuns caps the repeats of a build, which is much longer than a run.
const compileRuns = 2

func (s *session) buildCosts(compilers []compiler, p program) ([]usage, error) {
	return interleave(min(s.runs, compileRuns), compilers, func(c compiler) (usage, error) { return s.buildAfresh(c, p) })
}

func (s *session) compileCost() ([]table, error) {
	time := table{title: "CPU time to compile and link (ms)", columns: compilerNames(), ratios: []ratio{
		{"share of ocamlopt's", quotient(0, 1)},
		{"share of Flambda's", quotient(0, 2)},
	}}
	memory := table{title: "Peak memory of the compiler (MB)", columns: compilerNames(), ratios: []ratio{
		{"times ocamlopt's, per core", func(v []float64) float64 { return v[0] / v[1] / float64(runtime.GOMAXPROCS(0)) }},
	}}
	err := s.eachProgram(func(p program) error {
		usages, err := s.buildCosts(s.compilers(p), p)
		time.add(p.group, p.name, figures(usages, cpuMilliseconds))
		memory.add(p.group, p.name, figures(usages, megabytes))
		return err
	})
	return []table{time, memory}, err
}

func (s *session) levelBudgets() ([]table, error) {
	size := table{
		title:   "Machine code of the program's own modules (KB)",
		columns: []string{"linked, -Oclassic", "linked, -O2", "objects, -Oclassic", "objects, -O2"},
		ratios:  []ratio{{"linked, -O2 / -Oclassic", quotient(1, 0)}, {"objects, -O2 / -Oclassic", quotient(3, 2)}},
	}
	time := table{title: "CPU time to compile and link, by level (ms)", columns: []string{"-O2", "-O3"}, ratios: []ratio{{"-O3 / -O2", quotient(1, 0)}}}
	err := s.eachProgram(func(p program) error {
		var sizes []float64
		for _, measure := range []func(compiler, program) (int, error){s.linkedSize, s.codeSize} {
			for _, level := range []string{"-Oclassic", "-O2"} {
				bytes, err := measure(s.caravan.with(level), p)
				if err != nil {
					return err
				}
				sizes = append(sizes, float64(bytes)/1024)
			}
		}
		size.add(p.group, p.name, sizes)
		usages, err := s.buildCosts([]compiler{s.caravan.with("-O2"), s.caravan.with("-O3")}, p)
		time.add(p.group, p.name, figures(usages, cpuMilliseconds))
		return err
	})
	return []table{size, time}, err
}

// compileObjects has Caravan compile p without linking, and returns the paths of the object files.
func (s *session) compileObjects(c compiler, p program) ([]string, error) {
	dir, err := os.MkdirTemp(s.scratch, "")
	if err != nil {
		return nil, err
	}
	if _, err := (command{dir: p.dir, argv: slices.Concat([]string{c.path, "compile", "-w", "-a", "-o", dir}, c.flags, p.sources)}).run(); err != nil {
		return nil, err
	}
	return filepath.Glob(filepath.Join(dir, "*.cvo"))
}

// linkedSize counts the code of p's own modules that the linker keeps. Only OCaml's symbols start with a capital.
func (s *session) linkedSize(c compiler, p program) (int, error) {
	dir, err := os.MkdirTemp(s.scratch, "")
	if err != nil {
		return 0, err
	}
	if _, err := c.build(p, dir); err != nil {
		return 0, err
	}
	executable, err := elf.Open(filepath.Join(dir, executableName))
	if err != nil {
		return 0, err
	}
	defer executable.Close()
	symbols, err := executable.Symbols()
	size := 0
	for _, symbol := range symbols {
		if elf.ST_TYPE(symbol.Info) == elf.STT_FUNC && unicode.IsUpper(rune(symbol.Name[0])) && !ir.Symbol(symbol.Name).IsStandard() {
			size += int(symbol.Size)
		}
	}
	return size, err
}

// codeSize leaves out the runtime and the standard library, which are the same at every level.
func (s *session) codeSize(c compiler, p program) (int, error) {
	paths, err := s.compileObjects(c, p)
	if err != nil {
		return 0, err
	}
	size := 0
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return 0, err
		}
		object, err := obj.Decode(data)
		if err != nil {
			return 0, err
		}
		for _, atom := range object.Atoms {
			if atom.Section == obj.Text {
				size += len(atom.Bytes)
			}
		}
	}
	return size, nil
}
