package cli

import (
	"os/exec"
	"regexp"
	"testing"

	"caravan/tests/harness"
)

func TestDebuggerShowsOCamlFramesBelowAPrimitive(t *testing.T) {
	gdb, err := exec.LookPath("gdb")
	if err != nil {
		t.Skip("gdb is not installed")
	}
	f := harness.NewFolder(t, files{
		"log.ml":  "let[@inline never] say text =\n  print_endline text; 1",
		"main.ml": "let twice text = 2 * Log.say text\n\nlet () = exit (twice \"hello\")",
	})
	caravan(f, "build -g -o p log.ml main.ml")
	session := f.Run(gdb, "-nx", "-batch", "-ex", "set startup-with-shell off", "-ex", "catch syscall write", "-ex", "run", "-ex", "backtrace", "./p")
	if regexp.MustCompile(`ptrace|not permitted`).MatchString(session.Stderr) {
		t.Skipf("processes cannot be traced here: %s", session.Stderr)
	}
	want := regexp.MustCompile(`(?s)Log\.say \(\) at log.ml:2\n.*Main\.twice \(\) at main.ml:1\n.* at main.ml:3\n`)
	if !want.MatchString(session.Stdout) || regexp.MustCompile(`\?\?`).MatchString(session.Stdout) {
		t.Errorf("gdb printed:\n%s%s", session.Stdout, session.Stderr)
	}
}
