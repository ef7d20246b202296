// Command caravan compiles OCaml 5.3 to native code. `caravan help` lists its commands.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"

	"caravan/compiler/artifact"
	"caravan/compiler/cli"
	"golang.org/x/sys/unix"
)

// A compiler makes garbage quickly and keeps little, so Go's default of collecting whenever a small heap has doubled
// wastes much of its time. The ballast is never touched, so it takes no memory, but it counts as live: collections
// come only after about 100 MB of allocation.
const (
	ballastBytes = 64 << 20
	gcPercent    = 150
)

// maxStackBytes lets every stage recurse over the deepest tree that the parser accepts.
const maxStackBytes = 2e9

func main() {
	debug.SetMaxStack(maxStackBytes)
	var ballast []byte
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(-1) // or the ballast itself would start a collection
		ballast = make([]byte, ballastBytes)
		debug.SetGCPercent(gcPercent)
	}

	// Without its own path the compiler can still be told where its library is.
	executable, _ := os.Executable()
	_, err := unix.IoctlGetWinsize(int(os.Stderr.Fd()), unix.TIOCGWINSZ)
	terminal := err == nil && os.Getenv("TERM") != "dumb"
	process := cli.Process{
		Executable: executable,
		Stdin:      os.Stdin,
		Stdout:     os.Stdout,
		Stderr:     os.Stderr,
		Terminal:   terminal,
		Color:      terminal && os.Getenv("NO_COLOR") == "",
		Cache:      new(artifact.Cache),
	}
	code := process.Main(context.Background(), os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(code)
}
