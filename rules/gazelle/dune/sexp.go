package dune

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxDepth bounds the nesting of lists, and so the parser's stack.
const maxDepth = 1000

// sexp is an atom or a list.
type sexp struct {
	atom   string
	list   []sexp
	isList bool
	line   int
}

// head returns the atom that starts a list, if there is one.
func (s sexp) head() string {
	if len(s.list) == 0 {
		return ""
	}
	return s.list[0].atom
}

// rest returns what follows the head.
func (s sexp) rest() []sexp { return s.list[min(1, len(s.list)):] }

// atoms returns the atoms among items at any depth.
func atoms(items []sexp) (all []string) {
	for _, item := range items {
		if item.isList {
			all = append(all, atoms(item.list)...)
		} else {
			all = append(all, item.atom)
		}
	}
	return all
}

type parser struct {
	rest string
	line int
}

func parse(text string) ([]sexp, error) {
	p := &parser{rest: text, line: 1}
	items, err := p.items(0)
	if err == nil && p.rest != "" {
		err = fmt.Errorf("line %d: this ) closes nothing", p.line)
	}
	return items, err
}

func (p *parser) take(n int) string {
	taken := p.rest[:n]
	p.rest, p.line = p.rest[n:], p.line+strings.Count(taken, "\n")
	return taken
}

func (p *parser) takeUntil(stops string) string {
	if n := strings.IndexAny(p.rest, stops); n >= 0 {
		return p.take(n)
	}
	return p.take(len(p.rest))
}

// items reads up to a closing parenthesis or the end.
func (p *parser) items(depth int) (items []sexp, err error) {
	const blanks = " \t\r\n\f"
	if depth > maxDepth {
		return nil, fmt.Errorf("line %d: lists are nested more than %d deep", p.line, maxDepth)
	}
	for {
		p.take(len(p.rest) - len(strings.TrimLeft(p.rest, blanks)))
		item := sexp{line: p.line}
		switch {
		case p.rest == "" || p.rest[0] == ')':
			return items, nil
		case p.rest[0] == ';':
			p.takeUntil("\n")
			continue
		case p.rest[0] == '(':
			p.take(1)
			item.isList = true
			if item.list, err = p.items(depth + 1); err != nil {
				return nil, err
			}
			if p.rest == "" {
				return nil, fmt.Errorf("line %d: this ( is not closed", item.line)
			}
			p.take(1)
		case strings.HasPrefix(p.rest, `"\|`), strings.HasPrefix(p.rest, `"\>`):
			item.atom = p.takeUntil("\n")[3:]
		case p.rest[0] == '"':
			if item.atom, err = p.quoted(); err != nil {
				return nil, err
			}
		default:
			item.atom = p.takeUntil(blanks + `();"`)
		}
		items = append(items, item)
	}
}

func (p *parser) quoted() (string, error) {
	for end := 1; end < len(p.rest); end++ {
		switch p.rest[end] {
		case '\\':
			end++
		case '"':
			literal := p.take(end + 1)
			if text, err := strconv.Unquote(literal); err == nil {
				return text, nil
			}
			// Dune has escapes that Go lacks, but not in any field that matters here.
			return literal[1:end], nil
		}
	}
	return "", fmt.Errorf("line %d: this string is not closed", p.line)
}

// evaluateSet computes an ordered set of dune's: a union, less what follows a backslash.
func evaluateSet(items []sexp, standard []string, normalise func(string) string) (set []string) {
	for i, item := range items {
		switch {
		case item.isList:
			set = append(set, evaluateSet(item.list, standard, normalise)...)
		case item.atom == ":standard":
			set = append(set, standard...)
		case item.atom == `\`:
			removed := map[string]bool{}
			for _, name := range evaluateSet(items[i+1:], standard, normalise) {
				removed[name] = true
			}
			return slices.DeleteFunc(set, func(name string) bool { return removed[name] })
		default:
			set = append(set, normalise(item.atom))
		}
	}
	return set
}
