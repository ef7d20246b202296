package cli

import (
	"testing"

	"caravan/tests/harness"
)

const processProgram = `
let attempt name f = try ignore (Sys.opaque_identity (f ())) with e -> Printf.printf "%s: %s\n%!" name (Printexc.to_string e)
let rec endless n = 1 + endless (Sys.opaque_identity n)
let kept = Sys.opaque_identity (ref [])

let () =
  match Sys.argv.(1) with
  | "write" -> while true do print_endline "y" done
  | "spin" -> Printf.printf "ready\n%!"; while true do () done
  | "read" ->
      Sys.set_signal Sys.sigusr1 (Signal_handle (fun _ -> raise Exit));
      attempt "read" (fun () -> Printf.printf "ready\n%!"; read_line ())
  | _ ->
      attempt "array" (fun () -> Array.make (1 lsl 40) 0);
      attempt "buffers" (fun () -> while true do kept := Bytes.create 50_000_000 :: !kept done);
      attempt "stack" (fun () -> endless 0);
      while true do kept := Bytes.create 5000 :: !kept done
`

// A program meets the system as an OCaml program does, and never shows a trace of Go's.
func TestProgramsAsProcesses(t *testing.T) {
	t.Parallel()
	folder := harness.NewFolder(t, harness.Files{"main.ml": processProgram})
	folder.Caravan("build", "-build-dir=", "-o", "program", "main.ml")
	folder.Env = []string{"PATH=/usr/bin:/bin"}
	for _, c := range []struct{ name, script, want string }{
		{"a closed pipe kills", `(./program write; echo $? >&2) | head -1 >/dev/null`, "141\n"},
		{"an inherited disposition is kept", `trap '' PIPE; ./program write | head -1 >/dev/null`,
			"Fatal error: exception Sys_error(\"Broken pipe\")\n"},
		{"an unhandled signal kills", `mkfifo a; ./program spin >a & read line <a; kill -USR2 $!; wait $! 2>/dev/null; echo $?`, "140\n"},
		{"a handler interrupts a read", `mkfifo b c; ./program read <>b >c & exec <c; read line; sleep 0.1; kill -USR1 $!; cat`,
			"read: Stdlib.Exit\n"},
		{"there is no room to start", `ulimit -v 50000; ./program exhaust; echo $?`, "Fatal error: out of memory\n2\n"},
		{"memory runs out", `ulimit -v 400000; ./program exhaust; echo $?`,
			"array: Out of memory\nbuffers: Out of memory\nstack: Stack overflow\nFatal error: out of memory\n2\n"},
	} {
		if got := folder.Run("/bin/sh", "-c", "exec 2>&1; "+c.script).Stdout; got != c.want {
			t.Errorf("%s: printed %q, want %q", c.name, got, c.want)
		}
	}
}
