// Package consumer runs Bazel in a workspace outside the checkout, as a user of the rules would.
package consumer

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Workspace is a Bazel workspace with an output base of its own.
type Workspace struct {
	Dir, OutputBase string
	// Wrapper is the path of bazelw, and Version the Bazel that it should run, if not its default.
	Wrapper, Version string
}

// Command returns a call of Bazel that no setting of the user's or of an enclosing test can affect.
func (w *Workspace) Command(args ...string) *exec.Cmd {
	startup := []string{"--output_base=" + w.OutputBase, "--nohome_rc", "--nosystem_rc", "--max_idle_secs=600"}
	command := exec.Command(w.Wrapper, append(startup, args...)...)
	command.Dir = w.Dir
	command.Env = slices.DeleteFunc(command.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "TEST_") || strings.HasPrefix(setting, "RUNFILES_") || strings.HasPrefix(setting, "BUILD_")
	})
	command.Env = append(command.Env, "BAZELW_VERSION="+w.Version)
	return command
}

// Run returns Bazel's standard output. An error holds its messages too.
func (w *Workspace) Run(args ...string) (string, error) {
	var messages strings.Builder
	command := w.Command(args...)
	command.Stderr = &messages
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("bazel %s: %w\n%s%s", strings.Join(args, " "), err, output, &messages)
	}
	return string(output), err
}

// Close stops the server and removes the output base.
func (w *Workspace) Close() error {
	_, err := w.Run("clean", "--expunge")
	return err
}

// Spawn is an action that Bazel ran, or fetched from a remote cache.
type Spawn struct {
	Mnemonic, Runner      string
	CommandArgs           []string
	EnvironmentVariables  []struct{ Name, Value string }
	Inputs, ActualOutputs []struct{ Path string }
	CacheHit              bool
}

// Name is the name of the first output without its extension, such as money__Rate.
func (s Spawn) Name() string {
	name, _, _ := strings.Cut(filepath.Base(s.ActualOutputs[0].Path), ".")
	return name
}

// Build builds, and returns the spawns of Caravan's actions.
func (w *Workspace) Build(args ...string) (spawns []Spawn, err error) {
	logPath := w.OutputBase + ".spawns"
	defer os.Remove(logPath)
	if _, err := w.Run(append([]string{"build", "--execution_log_json_file=" + logPath, "--noexecution_log_sort"}, args...)...); err != nil {
		return nil, err
	}
	log, err := os.Open(logPath)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	for decoder := json.NewDecoder(bufio.NewReader(log)); ; {
		var spawn Spawn
		if err := decoder.Decode(&spawn); errors.Is(err, io.EOF) {
			return spawns, nil
		} else if err != nil {
			return nil, err
		}
		if strings.HasPrefix(spawn.Mnemonic, "OCaml") {
			spawns = append(spawns, spawn)
		}
	}
}

// Unpack unpacks the release archive into dir, and returns a MODULE.bazel that uses it.
func Unpack(archive, dir string) (module string, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	if output, err := exec.Command("tar", "-xzf", archive, "-C", dir).CombinedOutput(); err != nil {
		return "", fmt.Errorf("tar: %w\n%s", err, output)
	}
	return fmt.Sprintf("bazel_dep(name = \"rules_caravan\")\nlocal_path_override(module_name = \"rules_caravan\", path = %q)\n", dir), nil
}
