// Command monorepo generates a large OCaml repository and times Bazel with Caravan on it, beside dune's release profile.
//
//	./bazelw build //toolchain:dist && go run ./tests/monorepo -dune PATH
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"caravan/tests/consumer"
)

const (
	program    = "//app:main"
	baseModule = "lib0000/m00.ml"
)

type options struct {
	modules                      int
	archive, wrapper, dune, keep string
	cleanOnly                    bool
}

// benchmark holds the same sources three times: for Bazel, for dune, and for a second user of the remote cache.
type benchmark struct {
	options
	scratch, duneDir string
	bazel            *consumer.Workspace
}

func main() {
	var o options
	flag.IntVar(&o.modules, "modules", 2000, "the number of modules, 20 to a library")
	flag.StringVar(&o.archive, "dist", "bazel-bin/toolchain/rules_caravan.tar.gz", "the release archive")
	flag.StringVar(&o.wrapper, "bazelw", "bazelw", "the path of bazelw")
	flag.StringVar(&o.dune, "dune", "", "a dune that drives OCaml 5.3; without it only Caravan is measured")
	flag.StringVar(&o.keep, "generate", "", "only write the sources to this folder")
	flag.BoolVar(&o.cleanOnly, "clean-only", false, "measure only the clean build")
	flag.Parse()
	if err := run(o); err != nil {
		log.Fatal(err)
	}
}

func run(o options) (err error) {
	if o.keep != "" {
		return generate(o.keep, o.modules/modulesPerLibrary)
	}
	b := &benchmark{options: o}
	if b.wrapper, err = filepath.Abs(o.wrapper); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "monorepo-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	b.duneDir = filepath.Join(b.scratch, "dune")
	if err := generate(b.duneDir, o.modules/modulesPerLibrary); err != nil {
		return err
	}
	if b.bazel, err = b.newWorkspace("first"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.bazel.Close()) }()

	fmt.Printf("| %d modules | Caravan, wall (CPU) | dune | ratio | Caravan's actions |\n| --- | ---: | ---: | ---: | --- |\n", o.modules)
	if err := b.cleanBuild(); err != nil || o.cleanOnly {
		return err
	}
	return errors.Join(
		b.edit("a comment in a base module", "module Names", "(* A comment. *)\nmodule Names"),
		b.edit("a body that is not exported", "item %d", "entry %d"),
		b.edit("an inlined body", "n * 31", "n * 37"),
		b.warmCache(),
	)
}

// newWorkspace generates the sources, and their BUILD files from the dune files.
func (b *benchmark) newWorkspace(name string) (*consumer.Workspace, error) {
	dir, toolchain := filepath.Join(b.scratch, name), filepath.Join(b.scratch, name+"-toolchain")
	module, err := consumer.Unpack(b.archive, toolchain)
	if err != nil {
		return nil, err
	}
	err = errors.Join(
		generate(dir, b.modules/modulesPerLibrary),
		os.WriteFile(filepath.Join(dir, "MODULE.bazel"), []byte(module), 0o666),
		os.WriteFile(filepath.Join(dir, ".bazelrc"), []byte("common --noenable_workspace\n"), 0o666),
	)
	if err == nil {
		_, err = output(dir, filepath.Join(toolchain, "bin", "gazelle"))
	}
	return &consumer.Workspace{Dir: dir, OutputBase: dir + "-out", Wrapper: b.wrapper}, err
}

func output(dir, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	command.Dir = dir
	text, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", program, err, text)
	}
	return string(text), err
}

// measure times build and then dune, checks that their programs agree, and prints a row.
func (b *benchmark) measure(step string, build func() (note string, err error)) error {
	start := b.now()
	note, err := build()
	ours := b.now().since(start)
	if err != nil {
		return err
	}
	got, err := output(b.bazel.Dir, "bazel-bin/app/main")
	if err != nil || b.dune == "" {
		fmt.Printf("| %s | %v | | | %s |\n", step, ours, note)
		return err
	}
	start = b.now()
	if _, err := output(b.duneDir, b.dune, "build", "--root=.", "--profile=release", "app/main.exe"); err != nil {
		return err
	}
	theirs := b.now().since(start)
	if want, err := output(b.duneDir, "_build/default/app/main.exe"); err != nil || got != want {
		return errors.Join(err, fmt.Errorf("%s: Caravan's program printed %s and dune's %s", step, got, want))
	}
	fmt.Printf("| %s | %v | %v | %.1f (%.1f) | %s |\n", step, ours, theirs, theirs.wall/ours.wall, theirs.cpu/ours.cpu, note)
	return nil
}

// cleanBuild includes the start of Bazel's server.
func (b *benchmark) cleanBuild() error {
	return b.measure("clean build", func() (string, error) {
		_, err := b.bazel.Run("build", program)
		var sizes []string
		for _, pid := range b.bazelProcesses() {
			sizes = append(sizes, fmt.Sprint(peakMegabytes(pid)))
		}
		return "peak memory of Bazel and the worker: " + strings.Join(sizes, " + ") + " MB", err
	})
}

func (b *benchmark) edit(step, old, replacement string) error {
	for _, dir := range []string{b.bazel.Dir, b.duneDir} {
		path := filepath.Join(dir, baseModule)
		text, err := os.ReadFile(path)
		if err != nil || !strings.Contains(string(text), old) {
			return errors.Join(err, fmt.Errorf("no %q in %s", old, path))
		}
		if err := os.WriteFile(path, []byte(strings.Replace(string(text), old, replacement, 1)), 0o666); err != nil {
			return err
		}
	}
	return b.measure(step, func() (string, error) {
		spawns, err := b.bazel.Build(program)
		count := map[string]int{}
		for _, spawn := range spawns {
			count[spawn.Mnemonic]++
		}
		return fmt.Sprintf("%d compile, %d link", count["OCamlCompile"], count["OCamlLink"]), err
	})
}

// warmCache fills a remote cache from one fresh checkout, and builds another from it.
func (b *benchmark) warmCache() error {
	cache, err := consumer.StartCache(b.scratch)
	if err != nil {
		return err
	}
	defer cache.Stop()
	for _, name := range []string{"writer", "reader"} {
		workspace, err := b.newWorkspace(name)
		if err != nil {
			return err
		}
		start := time.Now()
		spawns, err := workspace.Build(program, "--remote_cache="+cache.URL)
		took := time.Since(start).Seconds()
		if err := errors.Join(err, workspace.Close()); err != nil {
			return err
		}
		hits := 0
		for _, spawn := range spawns {
			if spawn.CacheHit {
				hits++
			}
		}
		if name == "reader" {
			fmt.Printf("| a fresh checkout, warm remote cache | %.1f s | | | %d of %d hits, from %s |\n", took, hits, len(spawns), cache.Server)
		}
	}
	return nil
}
