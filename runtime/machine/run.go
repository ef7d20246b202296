package machine

import (
	"os"
	"strconv"
	"strings"

	"caravan/runtime/abi"
	"caravan/runtime/backtrace"
	"caravan/runtime/heap"
	"caravan/runtime/memory"
	"caravan/runtime/stack"
	"caravan/runtime/value"
)

// Start sets the runtime up for a program and returns its first domain. Run does this itself; tests of primitives,
// which run no OCaml code, call it once.
func Start(linked *abi.Program) *Domain {
	program = linked
	settings.read()
	stack.WatermarkStub = uintptr(watermarkStub)
	heap.Poisoning = settings.stress > 0
	worker.marker.OnContinuation = markContinuation
	d := newDomain()
	if d == nil {
		outOfMemory()
	}
	d.active.Store(true)
	activeDomains.Store(1)
	d.enterWorld()
	d.rearm()
	return d
}

// Run runs a program to its end.
func Run(linked *abi.Program) {
	if linked.Initialisers.Address == 0 {
		Fatal("this is Caravan's runtime, with no program linked into it")
	}
	goHeap.takeOver()
	d := Start(linked)
	restoreSignals()
	for _, code := range memory.Slice[uintptr](uintptr(linked.Initialisers.Address), int(linked.Initialisers.Count)) {
		if d.callCode(code, 0, &[4]Value{}); d.Raising() {
			d.reportUncaught(d.Catch())
			Exit(2)
		}
	}
	Exit(0)
}

func (d *Domain) reportUncaught(exception Value) {
	if handler := Named("Printexc.handle_uncaught_exception"); handler != 0 {
		d.Call(handler, exception, value.False)
		return
	}
	report := "Fatal error: exception " + describeException(exception) + "\n" + backtrace.Format(program, d.resolvedTrace())
	if atExit := Named("Pervasives.do_at_exit"); atExit != 0 {
		d.Call(atExit, value.Unit)
	}
	_, _ = os.Stderr.WriteString(report) // there is nowhere left to complain
}

// describeException writes an exception's constructor, and those of its arguments that are integers or strings.
func describeException(exception Value) string {
	if exception.Tag() != 0 {
		return exception.Field(0).Text()
	}
	constructor, arguments := exception.Field(0), exception.Fields()[1:]
	switch constructor {
	case MatchFailure.Constructor(), AssertFailure.Constructor(), UndefinedRecursiveModule.Constructor():
		arguments = arguments[0].Fields()
	}
	shown := make([]string, len(arguments))
	for i, argument := range arguments {
		switch {
		case argument.IsInt():
			shown[i] = strconv.Itoa(argument.Int())
		case argument.Tag() == abi.StringTag:
			shown[i] = `"` + argument.Text() + `"`
		default:
			shown[i] = "_"
		}
	}
	return constructor.Field(0).Text() + "(" + strings.Join(shown, ", ") + ")"
}
