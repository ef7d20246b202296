package passes

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"caravan/compiler/ir"
	"caravan/compiler/opt/policy"
)

var update = flag.Bool("update", false, "rewrite what the files in testdata expect")

const separator = "-- want --\n"

// rewrite returns the functions that take the place of f.
type rewrite func(f *ir.Func, context *Context) []*ir.Func

func inPlace(pass func(*ir.Func, *Context) bool) rewrite {
	return func(f *ir.Func, context *Context) []*ir.Func {
		pass(f, context)
		return []*ir.Func{f}
	}
}

func rewrites() map[string]rewrite {
	return map[string]rewrite{
		"barriers": inPlace(Barriers), "bounds": inPlace(Bounds), "closures": inPlace(ConvertClosures), "hoist": inPlace(Hoist),
		"peel": inPlace(Peel), "polls": inPlace(Polls),
		"lift": inPlace(Lift), "loops": inPlace(Loops), "prune": inPlace(Prune), "refs": inPlace(Refs),
		"selects": inPlace(Selects), "sink": inPlace(Sink), "thread": inPlace(Thread), "unbox": inPlace(Unbox),
		"arguments": func(f *ir.Func, context *Context) []*ir.Func {
			DropDeadArguments([]*ir.Func{f}, context)
			return []*ir.Func{f}
		},
		"split": func(f *ir.Func, context *Context) []*ir.Func {
			if plan := PlanWorker(f, make([]*Layout, len(f.Params())), context); plan != nil {
				return []*ir.Func{Split(f, plan, f.Name+"$worker", context), f}
			}
			return []*ir.Func{f}
		},
	}
}

// TestGolden runs each pass on the functions in testdata/PASS.ir. After the separator, the file has those that change.
func TestGolden(t *testing.T) {
	if paths, _ := filepath.Glob("testdata/*.ir"); len(paths) != len(rewrites()) {
		t.Errorf("there are %d files for %d passes", len(paths), len(rewrites()))
	}
	for name, pass := range rewrites() {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("testdata", name+".ir")
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			input, want, _ := strings.Cut(string(text), separator)
			switch got := apply(t, pass, input); {
			case *update:
				if err := os.WriteFile(path, []byte(input+separator+got), 0o666); err != nil {
					t.Fatal(err)
				}
			case got != want:
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func apply(t *testing.T, pass rewrite, input string) string {
	unit, err := ir.Parse(input)
	if err == nil {
		err = ir.Verify(unit)
	}
	if err != nil {
		t.Fatal(err)
	}
	context := &Context{
		Policy:   new(policy.New(policy.O2, nil)),
		Data:     func(ir.Symbol) *ir.Data { return nil },
		Captured: func(ir.Symbol, int64) ir.Symbol { return "" },
	}
	var changed []string
	for _, f := range slices.Clone(unit.Funcs) {
		before := f.Clone().String()
		for _, result := range pass(f, context) {
			if err := ir.VerifyFunc(result, func(ir.Symbol) *ir.Func { return nil }); err != nil {
				t.Fatal(err)
			}
			if after := result.Clone().String(); after != before {
				changed = append(changed, after)
			}
		}
	}
	return strings.Join(changed, "\n")
}
