package format

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"caravan/compiler/ast"
)

var (
	simpleIndications = map[byte]string{
		']': "Close_box", '}': "Close_tag", '?': "FFlush", '\n': "Force_newline", '.': "Flush_newline", '@': "Escaped_at",
	}
	breakSizes = regexp.MustCompile(`^< *(-?\d+) *(-?\d+)? *>`)
	magicSize  = regexp.MustCompile(`^ *(-?\d+) *>`)
)

// indication parses what follows an "@": a pretty-printing or scanning indication.
func (p *parser) indication() directive {
	start := p.pos - 1
	literal := func(constructor string, args ...ast.Expr) directive {
		return plain("Formatting_lit", p.construct(constructor, args...))
	}
	if p.accept("%%") {
		return literal("Escaped_percent")
	}
	if p.pos == p.end || p.peek() == '%' {
		return p.charLiteral('@')
	}
	c := p.next()
	switch c {
	case '[':
		return p.opening("Open_box")
	case '{':
		return p.opening("Open_tag")
	case ',':
		return literal("Break", p.str("@,"), p.integer(0), p.integer(0))
	case ' ':
		return literal("Break", p.str("@ "), p.integer(1), p.integer(0))
	case ';':
		sizes, ok := p.numbers(breakSizes)
		if !ok {
			sizes = []int{1, 0}
		}
		return literal("Break", p.str(p.text[start:p.pos]), p.integer(sizes[0]), p.integer(sizes[1]))
	case '<':
		if sizes, ok := p.numbers(magicSize); ok {
			return literal("Magic_size", p.str(p.text[start:p.pos]), p.integer(sizes[0]))
		}
	}
	if constructor, ok := simpleIndications[c]; ok {
		return literal(constructor)
	}
	return literal("Scan_indic", p.char(c))
}

// numbers consumes a match of pattern and returns its groups as numbers, 0 for one that is missing.
func (p *parser) numbers(pattern *regexp.Regexp) (values []int, ok bool) {
	match := pattern.FindStringSubmatch(p.rest())
	if match == nil {
		return nil, false
	}
	for _, group := range match[1:] {
		value, err := strconv.Atoi(cmp.Or(group, "0"))
		if err != nil || max(value, -value) > maxSize {
			return nil, false
		}
		values = append(values, value)
	}
	p.pos += len(match[0])
	return values, true
}

// opening parses the optional <...> after "@[" or "@{", which is a format itself.
func (p *parser) opening(constructor string) directive {
	var text string
	if rest := p.rest(); strings.HasPrefix(rest, "<") {
		text = rest[:strings.IndexByte(rest, '>')+1]
	}
	end := p.end
	p.end = p.pos + len(text)
	inner := p.directives()
	p.end = end
	d := plain("Formatting_gen", p.construct(constructor, p.format(inner, text)))
	d.takes = argumentsOf(inner)
	return d
}
