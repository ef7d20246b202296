// Command gazelle writes and updates BUILD files for OCaml and, in Caravan's own repository, for Go.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"

	"caravan/rules/gazelle"
	"github.com/bazel-contrib/bazel-gazelle/v2/cmd/gazelle/update"
	golang "github.com/bazelbuild/bazel-gazelle/language/go"
	"github.com/bazelbuild/bazel-gazelle/language/proto"
)

func run() error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	// Without -external=static, Gazelle looks up unknown Go imports on the network.
	args := append([]string{"-external=static"}, os.Args[1:]...)
	return gazelle.Run(cmp.Or(os.Getenv("BUILD_WORKSPACE_DIRECTORY"), dir), args, os.Stderr, proto.NewLanguage(), golang.NewLanguage())
}

func main() {
	switch err := run(); {
	case err == nil, errors.Is(err, flag.ErrHelp):
	case errors.Is(err, update.ErrDiff):
		os.Exit(1)
	default:
		fmt.Fprintln(os.Stderr, "gazelle:", err)
		os.Exit(1)
	}
}
