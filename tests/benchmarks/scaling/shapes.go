package main

import (
	_ "embed"
	"os"
	"regexp"
	"strconv"
	"strings"
)

//go:embed shapes.txt
var shapesText string

// shape is a family of programs that differ only in size.
type shape struct {
	name     string
	size     int
	template string
	// excuse says why the shape is known to grow faster than its size, or is empty.
	excuse string
}

var (
	shapeHeader = regexp.MustCompile(`(?m)^== (\S+) (\d+) ?(.*)\n`)
	repeated    = regexp.MustCompile(`(?s)<<.*?>>`)
)

func shapes() []shape {
	var all []shape
	templates := shapeHeader.Split(shapesText, -1)[1:]
	for i, header := range shapeHeader.FindAllStringSubmatch(shapesText, -1) {
		size, _ := strconv.Atoi(header[2])
		all = append(all, shape{header[1], size, templates[i], header[3]})
	}
	return all
}

// program returns the source at the given size.
func (s shape) program(size int) string {
	// Multiplying by a prime that does not divide the size visits every number once.
	const stride = 7919
	fill := func(text string, i int) string {
		numbers := map[string]int{"i": i, "p": i - 1, "s": i*stride%size + 1, "n": size}
		return os.Expand(text, func(name string) string { return strconv.Itoa(numbers[name]) })
	}
	return fill(repeated.ReplaceAllStringFunc(s.template, func(part string) string {
		var text strings.Builder
		for i := 1; i <= size; i++ {
			text.WriteString(fill(part[2:len(part)-2], i))
		}
		return text.String()
	}), 0)
}
