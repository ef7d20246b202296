// Package worker speaks Bazel's JSON protocol for multiplex persistent workers.
package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"time"
)

// Handler does one action and returns its exit code. Relative paths among args are relative to dir.
// It runs concurrently with other calls, and should give up soon after ctx is cancelled.
type Handler func(ctx context.Context, dir string, args []string, output io.Writer) int

// FaultCode is the exit code of a request whose handler panicked.
const FaultCode = 70

// idleDelay is how long a worker has had nothing to do when it returns its spare memory to the system.
const idleDelay = 5 * time.Second

type request struct {
	Arguments  []string `json:"arguments"`
	RequestID  int      `json:"requestId"`
	Cancel     bool     `json:"cancel"`
	SandboxDir string   `json:"sandboxDir"`
}

type response struct {
	ExitCode     int    `json:"exitCode"`
	Output       string `json:"output,omitempty"`
	RequestID    int    `json:"requestId"`
	WasCancelled bool   `json:"wasCancelled,omitempty"`
}

type server struct {
	handle Handler
	idle   *time.Timer

	mu       sync.Mutex
	out      *json.Encoder
	writeErr error
	running  map[int]context.CancelFunc
}

// Serve answers the requests on in, each exactly once, until in ends.
func Serve(in io.Reader, out io.Writer, handle Handler) error {
	s := &server{
		handle:  handle,
		idle:    time.AfterFunc(idleDelay, debug.FreeOSMemory),
		out:     json.NewEncoder(out),
		running: map[int]context.CancelFunc{},
	}
	defer s.idle.Stop()
	var pending sync.WaitGroup
	for decoder := json.NewDecoder(in); ; {
		var req request
		if err := decoder.Decode(&req); err != nil {
			pending.Wait()
			if errors.Is(err, io.EOF) {
				return s.writeErr
			}
			return fmt.Errorf("reading a work request: %w", err)
		}
		if req.Cancel {
			s.cancel(req.RequestID)
			continue
		}
		ctx := s.begin(req.RequestID)
		pending.Go(func() { s.finish(s.run(ctx, req)) })
	}
}

func (s *server) begin(id int) context.Context {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle.Stop()
	ctx, cancel := context.WithCancel(context.Background())
	s.running[id] = cancel
	return ctx
}

// cancel ignores a request that has been answered already, as the protocol asks.
func (s *server) cancel(id int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel, ok := s.running[id]; ok {
		cancel()
	}
}

func (s *server) run(ctx context.Context, req request) (resp response) {
	resp.RequestID = req.RequestID
	defer func() {
		if cause := recover(); cause != nil {
			resp.ExitCode, resp.Output = FaultCode, fmt.Sprintf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	var output bytes.Buffer
	code := s.handle(ctx, req.SandboxDir, req.Arguments, &output)
	if ctx.Err() != nil {
		resp.WasCancelled = true
	} else {
		resp.ExitCode, resp.Output = code, output.String()
	}
	return resp
}

func (s *server) finish(resp response) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel, ok := s.running[resp.RequestID]; ok {
		cancel()
		delete(s.running, resp.RequestID)
	}
	if len(s.running) == 0 {
		s.idle.Reset(idleDelay)
	}
	if err := s.out.Encode(resp); s.writeErr == nil {
		s.writeErr = err
	}
}
