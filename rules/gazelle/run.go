package gazelle

import (
	"context"
	"fmt"
	"io"

	"github.com/bazel-contrib/bazel-gazelle/v2/cmd/gazelle/update"
	"github.com/bazelbuild/bazel-gazelle/language"
)

// Run runs Gazelle with its usual flags in the workspace around dir. Any other languages are off unless a
// `# gazelle:lang` directive turns them on.
func Run(dir string, args []string, messages io.Writer, others ...language.Language) error {
	ocaml := NewLanguage(messages)
	if err := update.Run(context.Background(), append(others, ocaml), dir, append([]string{"-lang=" + languageName}, args...)); err != nil {
		return err
	}
	if ocaml.Problems() > 0 {
		return fmt.Errorf("some targets could not be brought up to date")
	}
	return nil
}
