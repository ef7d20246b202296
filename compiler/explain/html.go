package explain

import (
	_ "embed"
	"html"
	"io"
	"strconv"
	"strings"
)

//go:embed page.html
var pageFrame string

// markup builds a page. html/template would serve, but it makes Go's linker keep every exported method of the compiler.
type markup struct{ strings.Builder }

// add writes a pattern in which each ? stands for the next of texts, escaped.
func (m *markup) add(pattern string, texts ...string) {
	for _, text := range texts {
		before, after, _ := strings.Cut(pattern, "?")
		m.WriteString(before + html.EscapeString(readable(text)))
		pattern = after
	}
	m.WriteString(pattern + "\n")
}

// WriteHTML writes one page, which needs no other file and no script, with the entries beside the source.
func (r *Report) WriteHTML(w io.Writer) error {
	var page markup
	files := r.files()
	page.add(`<nav><p>?</p>`, totals(r.Entries))
	for _, file := range files {
		page.add(`<a href="#?">?</a>`, file.Name, file.Name)
	}
	page.add(`</nav>`)
	for _, file := range files {
		page.listing(file)
	}
	_, err := io.WriteString(w, strings.Replace(pageFrame, "<!-- report -->\n", page.String(), 1))
	return err
}

func (m *markup) listing(file listing) {
	m.add(`<section id="?"><h2>? <small>?</small></h2>`, file.Name, file.Name, totals(file.Entries))
	entries := file.Entries
	for number := 1; number <= len(file.lines) || len(entries) > 0; number++ {
		if number > len(file.lines) {
			number = entries[0].Line
		}
		anchor := file.Name + ":" + strconv.Itoa(number)
		m.add(`<div class="line" id="?"><a href="#?" data-line="?"></a><pre>?</pre><ul>`, anchor, anchor, strconv.Itoa(number), file.line(number))
		for ; len(entries) > 0 && entries[0].Line <= number; entries = entries[1:] {
			e := entries[0]
			copied := "original"
			if e.elsewhere() != "" {
				copied = "copy"
			}
			m.add(`<li class="? ?"><b>?</b> <code>?</code> <span>?</span></li>`, string(e.Outcome), copied, e.Headline(), file.excerpt(e), e.Detail())
		}
		m.add(`</ul></div>`)
	}
	m.add(`</section>`)
}
