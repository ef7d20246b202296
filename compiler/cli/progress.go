package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"sync"
	"time"

	"caravan/compiler/driver"
)

const (
	// progressDelay keeps a quick build silent.
	progressDelay    = 500 * time.Millisecond
	progressInterval = 100 * time.Millisecond
	clearLine        = "\r\x1b[K"
)

// progressLine keeps one line of a terminal up to date, until there is something else to write.
type progressLine struct {
	mu               sync.Mutex
	terminal         io.Writer
	text             string
	isShown, isEnded bool
}

func (p *progressLine) update(done, total int, path string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = fmt.Sprintf("[%d/%d] %s", done, total, filepath.Base(path))
}

func (p *progressLine) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.isEnded {
		fmt.Fprint(p.terminal, clearLine, p.text)
		p.isShown = true
		time.AfterFunc(progressInterval, p.draw)
	}
}

func (p *progressLine) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.isShown {
		fmt.Fprint(p.terminal, clearLine)
	}
	p.isShown, p.isEnded = false, true
}

func (p *progressLine) Write(message []byte) (int, error) {
	p.end()
	return p.terminal.Write(message)
}

// compile compiles a target, with a line of progress on a terminal if that takes long.
func (in *invocation) compile(target *driver.Target) ([]*driver.Unit, error) {
	session := in.session
	if in.Terminal && !session.Renderer.JSON {
		line := &progressLine{terminal: session.Messages, text: "reading the sources"}
		session.Messages, session.Progress = line, line.update
		time.AfterFunc(progressDelay, line.draw)
		defer line.end()
	}
	return session.Compile(in.ctx, target)
}
