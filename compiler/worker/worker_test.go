package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
)

// handle does what its first argument says.
func handle(ctx context.Context, dir string, args []string, output io.Writer) int {
	switch args[0] {
	case "hang":
		<-ctx.Done()
	case "panic":
		panic("broken")
	}
	fmt.Fprint(output, dir, args)
	return len(args)
}

func TestRequestsAreIndependent(t *testing.T) {
	requests, send := io.Pipe()
	receive, responses := io.Pipe()
	served := make(chan error)
	go func() { served <- Serve(requests, responses, handle) }()
	encoder, decoder := json.NewEncoder(send), json.NewDecoder(receive)
	exchange := func(requests ...request) (resp response) {
		t.Helper()
		for _, req := range requests {
			if err := encoder.Encode(req); err != nil {
				t.Fatal(err)
			}
		}
		if err := decoder.Decode(&resp); err != nil {
			t.Fatal(err)
		}
		return resp
	}

	got := exchange(request{RequestID: 1, Arguments: []string{"hang"}}, request{RequestID: 2, Arguments: []string{"panic"}})
	if got.RequestID != 2 || got.ExitCode != FaultCode || !strings.Contains(got.Output, "broken") {
		t.Errorf("a panic beside a running request gave %+v", got)
	}
	got = exchange(request{RequestID: 2, Cancel: true}, request{RequestID: 3, Arguments: []string{"a", "b"}, SandboxDir: "box"})
	if want := (response{RequestID: 3, ExitCode: 2, Output: "box[a b]"}); got != want {
		t.Errorf("after a late cancellation got %+v, want %+v", got, want)
	}
	got = exchange(request{RequestID: 1, Cancel: true})
	if want := (response{RequestID: 1, WasCancelled: true}); got != want {
		t.Errorf("cancelling gave %+v, want %+v", got, want)
	}
	send.Close()
	if err := <-served; err != nil {
		t.Error(err)
	}
}

func TestGarbageEndsTheWorker(t *testing.T) {
	if err := Serve(strings.NewReader("{nonsense"), io.Discard, handle); err == nil {
		t.Error("a malformed request was accepted")
	}
}
