package cli

import (
	"fmt"
	"path/filepath"
	"time"

	"caravan/compiler/driver"
)

const (
	// progressDelay keeps a quick build silent.
	progressDelay    = 500 * time.Millisecond
	progressInterval = 50 * time.Millisecond
	clearLine        = "\r\x1b[K"
)

// compile compiles a target, with a line of progress on a terminal if that takes long.
func (in *invocation) compile(target *driver.Target) ([]*driver.Unit, error) {
	if in.Terminal && !in.session.Renderer.JSON {
		next, isShown := time.Now().Add(progressDelay), false
		in.session.Progress = func(done, total int, path string) {
			if now := time.Now(); done < total && now.After(next) {
				fmt.Fprintf(in.Stderr, "%s[%d/%d] %s", clearLine, done, total, filepath.Base(path))
				next, isShown = now.Add(progressInterval), true
			} else if done == total && isShown {
				fmt.Fprint(in.Stderr, clearLine)
			}
		}
	}
	return in.session.Compile(in.ctx, target)
}
