// Command gazelle writes and updates BUILD files.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/bazel-contrib/bazel-gazelle/v2/cmd/gazelle/update"
	"github.com/bazelbuild/bazel-gazelle/language"
	golang "github.com/bazelbuild/bazel-gazelle/language/go"
	"github.com/bazelbuild/bazel-gazelle/language/proto"
)

func run() error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	languages := []language.Language{proto.NewLanguage(), golang.NewLanguage()}

	// Without -external=static, Gazelle looks up unknown imports on the network.
	args := append([]string{"-external=static"}, os.Args[1:]...)
	return update.Run(context.Background(), languages, cmp.Or(os.Getenv("BUILD_WORKSPACE_DIRECTORY"), dir), args)
}

func main() {
	if err := run(); err != nil {
		if !errors.Is(err, update.ErrDiff) {
			fmt.Fprintln(os.Stderr, "gazelle:", err)
		}
		os.Exit(1)
	}
}
