// Package harness gives tests a built toolchain, under `go test` and under Bazel, and a folder to use it in.
package harness

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// Toolchain returns a folder that holds bin/caravan and lib/caravan. CARAVAN_TEST_TOOLCHAIN names one that
// toolchain/devbuild has made; otherwise it is Bazel's, or is built from this checkout if that has changed.
func Toolchain(t testing.TB) string {
	t.Helper()
	dir, err := toolchain()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Compiler returns the path of the caravan executable.
func Compiler(t testing.TB) string {
	t.Helper()
	return filepath.Join(Toolchain(t), "bin", "caravan")
}

// Runfile returns the path of one of the test's data files, or "" outside Bazel.
func Runfile(path string) string {
	if os.Getenv("TEST_SRCDIR") == "" {
		return ""
	}
	return filepath.Join(os.Getenv("TEST_SRCDIR"), os.Getenv("TEST_WORKSPACE"), path)
}

// Checkout returns the root of the repository. Under Bazel it needs //:bazelw among the test's data.
func Checkout() (string, error) {
	if wrapper := Runfile("bazelw"); wrapper != "" {
		wrapper, err := filepath.EvalSymlinks(wrapper)
		return filepath.Dir(wrapper), err
	}
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	return filepath.Dir(strings.TrimSpace(string(goMod))), err
}

var toolchain = sync.OnceValues(func() (string, error) {
	if dir := os.Getenv("CARAVAN_TEST_TOOLCHAIN"); dir != "" {
		return filepath.Abs(dir)
	}
	if Runfile("") != "" {
		return installRunfiles()
	}
	return buildCheckout()
})

// installRunfiles copies, because the compiler would see through a symbolic link and miss its library.
func installRunfiles() (string, error) {
	dir := filepath.Join(os.Getenv("TEST_TMPDIR"), "toolchain")
	for name, runfile := range map[string]string{
		"bin/caravan":            "compiler/cmd/caravan/caravan_/caravan",
		"lib/caravan/runtime":    "runtime/cmd/runtime/runtime_/runtime",
		"lib/caravan/stdlib.cva": "toolchain/stdlib.cva",
	} {
		if err := CopyFile(filepath.Join(dir, name), Runfile(runfile)); err != nil {
			return "", err
		}
	}
	return dir, nil
}

// CopyFile makes an executable copy of a file, and the folders above it.
func CopyFile(to, from string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	// A child that another test forked meanwhile would hold the file open, and it could not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), os.WriteFile(to, data, 0o777))
}

func buildCheckout() (string, error) {
	root, rootErr := Checkout()
	cache, cacheErr := os.UserCacheDir()
	if err := errors.Join(rootErr, cacheErr); err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "caravan", fmt.Sprintf("test-%.6x", sha256.Sum256([]byte(root))))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	// `go test` runs packages side by side.
	lock, err := os.Open(dir)
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}

	stamp, err := sourceStamp(root)
	stampPath := filepath.Join(dir, "stamp")
	if built, _ := os.ReadFile(stampPath); err != nil || string(built) == stamp {
		return dir, err
	}
	_ = os.Remove(stampPath)
	if output, err := exec.Command(filepath.Join(root, "toolchain", "devbuild"), dir, "-verify").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the toolchain: %w\n%s", err, output)
	}
	return dir, os.WriteFile(stampPath, []byte(stamp), 0o666)
}

// sourceStamp changes with the toolchain's sources. Looking at them also tells `go test` when its results are stale.
func sourceStamp(root string) (string, error) {
	hash := sha256.New()
	for _, top := range []string{"compiler", "runtime"} {
		err := filepath.WalkDir(filepath.Join(root, top), func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.Name() == "testdata":
				return fs.SkipDir
			case entry.IsDir() || strings.HasSuffix(path, "_test.go"):
				return nil
			}
			info, err := os.Stat(path)
			if err == nil {
				fmt.Fprintln(hash, path, info.Size(), info.ModTime().UnixNano())
			}
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}
