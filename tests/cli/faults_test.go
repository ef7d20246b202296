package cli

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"caravan/tests/harness"
)

var shopBuild = append([]string{"build", "-o", "p"}, shopSources...)

// The compiler is killed as it reports each stage in turn, so every run stops at another point.
func TestKilledBuildLeavesAWholeProgram(t *testing.T) {
	f := harness.NewFolder(t, shop())
	f.Caravan(shopBuild...)
	f.Replace("price.ml", "120", "105")
	for stages, killed := 1, true; killed; stages++ {
		command := exec.Command(harness.Compiler(t), append(shopBuild, "-v", "1")...)
		command.Dir, command.Stderr = f.Dir, &killer{command, stages}
		killed = command.Run() != nil
		if killed && command.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL {
			t.Fatalf("after %d stages: %v", stages, command.ProcessState)
		}
		if got := f.Must("./p", "100").Stdout; got != "total 105\n" && (!killed || got != "total 120\n") {
			t.Fatalf("after %d stages the program prints %q", stages, got)
		}
	}
}

// killer kills a command once that has written some lines.
type killer struct {
	command *exec.Cmd
	lines   int
}

func (k *killer) Write(text []byte) (int, error) {
	if k.lines -= strings.Count(string(text), "\n"); k.lines <= 0 {
		_ = k.command.Process.Kill() // it may have finished
	}
	return len(text), nil
}

// A limit on the size of files makes a write fail part of the way through, as a full disk does.
func TestInterruptedWriteKeepsTheOldOutput(t *testing.T) {
	f := harness.NewFolder(t, shop())
	f.Caravan(shopBuild...)
	f.Replace("price.ml", "120", "105")
	for _, blocks := range []string{"0", "100"} {
		result := limited(f, "trap '' XFSZ; ulimit -f "+blocks, harness.Compiler(t), shopBuild...)
		if result.Code != 1 || !strings.Contains(result.Stderr, "cannot write") {
			t.Errorf("with %s blocks: %+v", blocks, result)
		}
		expect(t, "the old program", f.Must("./p", "100").Stdout, "total 120\n")
	}
	if litter, _ := filepath.Glob(f.Path(".caravan-*")); len(litter) > 0 {
		t.Errorf("left behind: %q", litter)
	}
	f.Caravan(shopBuild...)
	expect(t, "the next build", f.Must("./p", "100").Stdout, "total 105\n")
}

func TestArgumentFile(t *testing.T) {
	f := harness.NewFolder(t, files{"a.ml": "", "windows": "check\r\na.ml\r\n", "args": "build\n-o\nargs\na.ml"})
	caravan(f, "@windows")
	expectFailure(f, "@args", 2, "would overwrite the input args")
}

func TestNoSegmentIsWritableAndExecutable(t *testing.T) {
	f := harness.NewFolder(t, files{"maps.ml": `let () = print_string (In_channel.(with_open_bin "/proc/self/maps" input_all))`})
	caravan(f, "build -o p maps.ml")
	file, err := elf.Open(f.Path("p"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for _, segment := range file.Progs {
		if segment.Flags&elf.PF_W != 0 && segment.Flags&elf.PF_X != 0 {
			t.Errorf("in the file: %+v", segment.ProgHeader)
		}
	}
	if maps := f.Must("./p").Stdout; strings.Contains(maps, " rwx") || !strings.Contains(maps, " r-x") {
		t.Errorf("while it runs:\n%s", maps)
	}
}

func TestProgramsThatExhaustMemory(t *testing.T) {
	f := harness.NewFolder(t, files{"greedy.ml": `
let rec deep n = 1 + deep (n + 1)
let rec hoard make all = hoard make (Sys.opaque_identity (make () :: all))
let () = match Sys.argv.(1) with
  | "stack" -> print_int (deep 0)
  | "array" -> ignore (Sys.opaque_identity (Array.make (1 lsl 40) 0))
  | "large" -> hoard (fun () -> Bytes.create 10_000_000) []
  | _ -> hoard (fun () -> ref 0) []`})
	caravan(f, "build -o p greedy.ml")
	f.Env = []string{"OCAMLRUNPARAM=l=1M"}
	for how, want := range map[string]string{"stack": "stack overflow", "array": "out of memory", "large": "out of memory", "small": "out of memory"} {
		result := limited(f, "ulimit -d 400000; ulimit -t 10", "./p", how)
		message := strings.ToLower(strings.ReplaceAll(result.Stderr, "_", " "))
		if result.Code == 0 || !strings.Contains(message, want) || strings.Count(message, "\n") != 1 {
			t.Errorf("%s: exit %d:\n%.600s", how, result.Code, result.Stderr)
		}
	}
}

func TestOrdinaryFiles(t *testing.T) {
	const program = "(* a comment *)\nlet text = \"one\ntwo \\\n  three\" ^ {|\nfour|}\nlet newline = '\n'\n" +
		"let () = Printf.printf \"%S %C %d\" text newline __LINE__\n"
	const want = `"one\ntwo three\nfour" '\n' 8`
	const typo = "\nlet x : int = ()"
	for name, change := range map[string]func(string) string{
		"clean":            func(s string) string { return s },
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":              func(s string) string { return "\ufeff" + s },
		"Latin-1":          func(s string) string { return strings.Replace(s, "comment", "d\xe9j\xe0", 1) },
		"UTF-8":            func(s string) string { return strings.NewReplacer("comment", "日本語", "text", "clé").Replace(s) },
		"no final newline": strings.TrimSpace,
		"tabs":             func(s string) string { return strings.ReplaceAll(s, "let ", "\flet\t") },
		"line directive":   func(s string) string { return "\n\n# 1 \"déjà vu/a.ml\"\n" + s },
	} {
		t.Run(name, func(t *testing.T) {
			f := harness.NewFolder(t, files{"déjà vu/a.ml": change(program)})
			result := f.Caravan("build", "-g", "-o", "déjà vu/é p", "déjà vu/a.ml")
			expect(t, "the messages", result.Stderr, "")
			expect(t, "the output", f.Must("./déjà vu/é p").Stdout, want)

			f.Write(files{"déjà vu/a.ml": change(program + typo)})
			place, _, _ := strings.Cut(f.Run(harness.Compiler(t), "check", "déjà vu/a.ml").Stderr, "\n")
			if !strings.HasPrefix(place, `File "déjà vu/a.ml", line 10, characters 1`) {
				t.Errorf("the error is placed at %s", place)
			}
		})
	}
}

func TestUnreadableSources(t *testing.T) {
	f := harness.NewFolder(t, files{"wide.ml": "\xff\xfel\x00e\x00t\x00", "binary.ml": "\x7fELF\x00\x00"})
	if err := os.Mkdir(f.Path("folder.ml"), 0o777); err != nil {
		t.Fatal(err)
	}
	expectFailure(f, "check wide.ml", 1, `^File "wide.ml", line 1.*UTF-8`)
	expectFailure(f, "check binary.ml", 1, `^File "binary.ml", line 1`)
	expectFailure(f, "check folder.ml", 1, `^File "folder.ml".*is a directory`)
}
