// Package fuzz feeds the compiler damaged input, in process. Whatever it is given, it must succeed or report an error.
//
//	go test ./tests/fuzz -run - -fuzz FuzzSource -fuzztime 50000x
package fuzz

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"caravan/compiler/artifact"
	"caravan/compiler/cli"
	"caravan/compiler/obj"
	"caravan/tests/harness"
)

// compiler runs commands in one folder.
type compiler struct {
	cli.Process
	// phrases are small programs that between them use most of the language.
	phrases []string
}

func newCompiler(t testing.TB) *compiler {
	sample, err := os.ReadFile("testdata/sample.ml")
	if err != nil {
		t.Fatal(err)
	}
	return &compiler{
		Process: cli.Process{Dir: t.TempDir(), Executable: harness.Compiler(t), Cache: new(artifact.Cache)},
		phrases: strings.Split(string(sample), "\n\n"),
	}
}

// run writes a file and gives it to a command, which must not fault. It reports whether the file was accepted.
func (c *compiler) run(t testing.TB, name string, content []byte, command ...string) bool {
	if err := os.WriteFile(filepath.Join(c.Dir, name), content, 0o666); err != nil {
		t.Fatal(err)
	}
	var output bytes.Buffer
	c.Stdout, c.Stderr = &output, &output
	code := c.Main(t.Context(), append(command, name))
	if code != cli.ExitSuccess && (code != cli.ExitInput || !strings.Contains(output.String(), "Error")) {
		t.Fatalf("exit %d for %q:\n%s", code, content, &output)
	}
	return code == cli.ExitSuccess
}

func (c *compiler) compile(t testing.TB, text string) bool {
	return c.run(t, "a.ml", []byte(text), "compile", "-w", "+a", "-verify")
}

func FuzzSource(f *testing.F) {
	c := newCompiler(f)
	for _, phrase := range c.phrases {
		if !c.compile(f, phrase) {
			f.Fatalf("this sample is refused:\n%s", phrase)
		}
		f.Add(phrase)
	}
	f.Fuzz(func(t *testing.T, text string) { c.compile(t, text) })
}

var token = regexp.MustCompile(`"[^"]*"|[\w'` + "`" + `]+|[()\[\]{};,]|[^\s\w()\[\]{};,]+`)

// FuzzEdits changes whole tokens, which leaves far more programs that parse than changing bytes does.
func FuzzEdits(f *testing.F) {
	c := newCompiler(f)
	for seed := range uint64(300) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		c.compile(t, edit(random, c.phrases[random.IntN(len(c.phrases))]))
	})
}

// edit deletes a few tokens of text, or replaces them by others that look alike.
func edit(random *rand.Rand, text string) string {
	for range 1 + random.IntN(2) {
		places := token.FindAllStringIndex(text, -1)
		at, replacement := places[random.IntN(len(places))], ""
		for range random.IntN(12) {
			other := places[random.IntN(len(places))]
			// In ASCII, the top bits tell capitals, small letters and most signs apart.
			if replacement = text[other[0]:other[1]]; replacement[0]>>5 == text[at[0]]>>5 {
				break
			}
		}
		text = text[:at[0]] + replacement + text[at[1]:]
	}
	return text
}

// FuzzCompiledFiles gives each file the right checksum, so that the damage reaches its decoder.
// The linker decodes parts of an object itself, so it gets those that the decoder accepts.
func FuzzCompiledFiles(f *testing.F) {
	const checksumAt, headerSize = 15, 19
	c := newCompiler(f)
	random := rand.New(rand.NewPCG(1, 2))
	for _, phrase := range c.phrases {
		c.compile(f, phrase)
		for _, extension := range []string{artifact.InterfaceExt, artifact.SummaryExt, artifact.ObjectExt} {
			whole, err := os.ReadFile(filepath.Join(c.Dir, "a"+extension))
			if err != nil {
				f.Fatal(err)
			}
			for range 5 {
				damaged := slices.Clone(whole)
				damaged[headerSize+random.IntN(len(whole)-headerSize)] = byte(random.IntN(40))
				f.Add(damaged)
			}
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if data = slices.Clone(data); len(data) >= headerSize {
			binary.LittleEndian.PutUint32(data[checksumAt:], crc32.Checksum(data[headerSize:], crc32.MakeTable(crc32.Castagnoli)))
		}
		if c.run(t, "a.cvo", data, "inspect") && obj.Format.Matches(data) {
			c.run(t, "a.cvo", data, "link", "-g", "-o", os.DevNull)
		}
	})
}
