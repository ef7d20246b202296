package harness

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Levels are the flags of the optimisation levels.
func Levels() []string { return []string{"-O0", "-Oclassic", "-O2", "-O3"} }

// Files are contents by path.
type Files map[string]string

// Folder is a temporary folder in which a test runs commands. Its methods end the test on an unexpected failure.
type Folder struct {
	T   testing.TB
	Dir string
	// Env is the whole environment of the commands.
	Env []string
	// Timeout stops a command that hangs.
	Timeout time.Duration
}

// Result is how a command ended. Code is -1 if a signal killed it.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// NewFolder returns a folder that holds files.
func NewFolder(t testing.TB, files Files) *Folder {
	t.Helper()
	f := &Folder{T: t, Dir: t.TempDir(), Timeout: 2 * time.Minute}
	f.Write(files)
	return f
}

// Path returns the absolute path of a file in the folder.
func (f *Folder) Path(name string) string { return filepath.Join(f.Dir, name) }

// Write adds or replaces files.
func (f *Folder) Write(files Files) {
	f.T.Helper()
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(f.Path(name)), 0o777), os.WriteFile(f.Path(name), []byte(content), 0o666)); err != nil {
			f.T.Fatal(err)
		}
	}
}

// Read returns the contents of a file.
func (f *Folder) Read(name string) string {
	f.T.Helper()
	content, err := os.ReadFile(f.Path(name))
	if err != nil {
		f.T.Fatal(err)
	}
	return string(content)
}

// Replace edits a file, which must contain old.
func (f *Folder) Replace(name, old, replacement string) {
	f.T.Helper()
	content := f.Read(name)
	if !strings.Contains(content, old) {
		f.T.Fatalf("%s does not contain %q", name, old)
	}
	f.Write(Files{name: strings.Replace(content, old, replacement, 1)})
}

// Run runs a program in the folder, however it ends.
func (f *Folder) Run(program string, args ...string) Result {
	f.T.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), f.Timeout)
	defer cancel()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env, command.Stdout, command.Stderr = f.Dir, append([]string{}, f.Env...), &stdout, &stderr
	command.WaitDelay = 10 * time.Second
	err := command.Run()
	if ctx.Err() != nil || command.ProcessState == nil {
		f.T.Fatalf("%s %q: %v\n%s%s", program, args, errors.Join(ctx.Err(), err), &stdout, &stderr)
	}
	return Result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// Must runs a program that has to succeed.
func (f *Folder) Must(program string, args ...string) Result {
	f.T.Helper()
	result := f.Run(program, args...)
	if result.Code != 0 {
		f.T.Fatalf("%s %q: exit %d\n%s%s", program, args, result.Code, result.Stdout, result.Stderr)
	}
	return result
}

// Caravan runs the compiler, which has to succeed.
func (f *Folder) Caravan(args ...string) Result {
	f.T.Helper()
	return f.Must(Compiler(f.T), args...)
}
