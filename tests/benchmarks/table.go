package main

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"strings"
)

func compilerNames() []string { return []string{"Caravan", "ocamlopt", "Flambda"} }

// table holds measured values, and ratios that are worked out from each row of them.
type table struct {
	title   string
	columns []string
	ratios  []ratio
	rows    []row
}

// row lacks its last values if a compiler cannot build the program.
type row struct {
	group, name string
	values      []float64
}

type ratio struct {
	name string
	// of returns NaN if a value that it needs is missing.
	of func(values []float64) float64
}

func quotient(above, below int) func([]float64) float64 {
	return func(values []float64) float64 {
		if max(above, below) >= len(values) {
			return math.NaN()
		}
		return values[above] / values[below]
	}
}

// add ignores a measurement that failed, and so has no values.
func (t *table) add(group, name string, values []float64) {
	if len(values) > 0 {
		t.rows = append(t.rows, row{group, name, values})
	}
}

// line is a row with its ratios, or the geometric means of a group's.
type line struct {
	name           string
	values, ratios []float64
	isMean         bool
}

func (t table) lines() []line {
	var lines []line
	start := 0
	for i, r := range t.rows {
		l := line{name: r.name, values: r.values}
		for _, ratio := range t.ratios {
			l.ratios = append(l.ratios, ratio.of(r.values))
		}
		lines = append(lines, l)
		if r.group != "" && (i+1 == len(t.rows) || t.rows[i+1].group != r.group) {
			mean := line{name: r.group + ", geometric mean", isMean: true}
			for column := range t.ratios {
				mean.ratios = append(mean.ratios, geometricMean(lines[start:], column))
			}
			lines = append(lines, mean)
			start = len(lines)
		}
	}
	return lines
}

func geometricMean(lines []line, column int) float64 {
	var sum, count float64
	for _, l := range lines {
		if value := l.ratios[column]; !math.IsNaN(value) {
			sum, count = sum+math.Log(value), count+1
		}
	}
	return math.Exp(sum / count)
}

func (t table) markdown() string {
	var text strings.Builder
	header := append([]string{""}, t.columns...)
	for _, r := range t.ratios {
		header = append(header, r.name)
	}
	fmt.Fprintf(&text, "### %s\n\n| %s |\n| --- |%s\n", t.title, strings.Join(header, " | "), strings.Repeat(" ---: |", len(header)-1))
	for _, l := range t.lines() {
		cells := make([]string, len(header))
		cells[0] = l.name
		for i, value := range l.values {
			cells[1+i] = formatValue(value)
		}
		for i, value := range l.ratios {
			if !math.IsNaN(value) {
				cells[1+len(t.columns)+i] = fmt.Sprintf("%.2f", value)
			}
		}
		for i, cell := range cells {
			if l.isMean && cell != "" {
				cells[i] = "**" + cell + "**"
			}
		}
		fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | "))
	}
	return text.String()
}

func formatValue(value float64) string {
	switch {
	case value < 10:
		return fmt.Sprintf("%.2f", value)
	case value < 100:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.0f", value)
}

func describeMachine() string {
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo")
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); match != nil {
		processor = string(match[1])
	}
	return fmt.Sprintf("Measured on %d cores of %s.", runtime.GOMAXPROCS(0), processor)
}
