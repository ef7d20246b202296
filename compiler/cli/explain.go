package cli

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"

	"caravan/compiler/artifact"
	"caravan/compiler/driver"
	"caravan/compiler/explain"
	"caravan/compiler/opt"
)

func defineExplain(in *invocation) func([]string) error {
	target := &driver.Target{}
	in.compilerFlags(&target.Options)
	prepare := in.importFlags(target)
	var filter explain.Filter
	var paths []string
	in.list(&filter.Functions, "function", "report only on the function or module `NAME`, such as total or Cart.total")
	in.flags.Func("line", "report only on these `LINES`, such as 12, 12-20 or cart.ml:12; may be repeated", func(text string) error {
		lines, err := explain.ParseLines(text)
		filter.Lines = append(filter.Lines, lines)
		return err
	})
	in.flags.BoolVar(&filter.Nested, "nested", false, "also list the calls that were inlined within other modules' inlined code")
	in.list(&paths, "o", "write the report to `FILE`: a page if it ends in .html, JSON if in .json, else text")
	in.flags.Lookup("json").Usage = "print the report and diagnostics as JSON"
	in.flags.BoolVar(&target.Separate, "separate", false, "decide as the compile command does, from only the modules that each source names")
	return func(sources []string) error {
		for _, path := range paths {
			if err := checkOutput(path); err != nil {
				return err
			}
		}
		if err := prepare(sources); err != nil {
			return err
		}
		target.Optimiser.Explain = true
		units, err := in.compile(target)
		if err != nil {
			return err
		}
		var notes []opt.Note
		for _, unit := range units {
			notes = append(notes, unit.Optimised.Notes...)
		}
		report := explain.New(notes, filter, in.session.ReadFile)
		switch {
		case len(paths) > 0:
			return in.writeReport(report, paths, slices.Concat(sources, target.Imports))
		case in.session.Renderer.JSON:
			return report.WriteJSON(in.Stdout)
		}
		return report.WriteText(in.Stdout)
	}
}

func (in *invocation) writeReport(report *explain.Report, paths, inputs []string) error {
	var outputs []artifact.Output
	for _, path := range paths {
		var write func(io.Writer) error
		switch filepath.Ext(path) {
		case ".html":
			write = report.WriteHTML
		case ".json":
			write = report.WriteJSON
		default:
			write = report.WriteText
		}
		var text bytes.Buffer
		if err := write(&text); err != nil {
			return err
		}
		outputs = append(outputs, artifact.Output{Path: path, Data: text.Bytes()})
	}
	return in.write(inputs, outputs...)
}
