package printf

import (
	"cmp"
	"regexp"
	"strconv"
)

var (
	plainDirectives = map[string]string{
		"Close_box": "pp_close_box", "Close_tag": "pp_close_stag", "FFlush": "pp_print_flush",
		"Force_newline": "pp_force_newline", "Flush_newline": "pp_print_newline",
	}
	boxDescription = regexp.MustCompile(`^(?:<[ \t]*(b|h|v|hv|hov|)[ \t]*(-?[0-9]{1,9})?[ \t]*>)?$`)
)

func (f *Format) addDirective(function string, args ...int64) bool {
	return f.add(piece{form: directive, text: function, numbers: args})
}

// readDirective adds a CamlinternalFormatBasics.formatting_lit.
func (f *Format) readDirective(t term) bool {
	if function, ok := plainDirectives[t.name]; ok {
		return f.addDirective(function, 0)
	}
	switch t.name {
	case "Break":
		width, hasWidth := constantOf(t.args[1])
		offset, hasOffset := constantOf(t.args[2])
		_, hasText := constantOf(t.args[0])
		return hasWidth && hasOffset && hasText && f.addDirective("pp_print_break", width.Int, offset.Int)
	case "Escaped_at":
		return f.addCharacter('@')
	case "Escaped_percent":
		return f.addCharacter('%')
	case "Scan_indic":
		c, ok := constantOf(t.args[0])
		return ok && f.addCharacter('@') && f.addCharacter(byte(c.Int))
	}
	return false
}

// readBox adds the opening of a box whose description is a literal.
func (f *Format) readBox(t term) bool {
	if t.name != "Open_box" {
		return false
	}
	inner, ok := Parse(t.args[0], false)
	if !ok || len(inner.pieces) > 1 || len(inner.pieces) == 1 && inner.pieces[0].form != literal {
		return false
	}
	description := ""
	if len(inner.pieces) == 1 {
		description = inner.pieces[0].text
	}
	match := boxDescription.FindStringSubmatch(description)
	if match == nil {
		return false
	}
	kind := match[1]
	indent, _ := strconv.ParseInt(cmp.Or(match[2], "0"), 10, 64)
	if kind == "b" {
		kind = ""
	}
	// The function that opens a horizontal box takes no indentation.
	return (kind != "h" || indent == 0) && f.addDirective("pp_open_"+kind+"box", indent)
}
