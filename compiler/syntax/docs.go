package syntax

import (
	"strings"

	"caravan/compiler/diag"
	"caravan/compiler/source"
)

// docComments checks, for warning 50, that each (** comment *) belongs to exactly one declaration or stands apart as text.
// The comments are not kept in the tree. The methods do nothing on a nil receiver, which means that the warning is off.
type docComments struct {
	// comments are all the comments of the file, in order.
	comments []source.Span
	// startsAt and endsAt say what the parser found to start or end at a position.
	startsAt, endsAt map[source.Pos]docHolder
}

// docHolder is a set of things that can take a documentation comment.
type docHolder uint8

const (
	// declaration takes the comment that touches it on either side. Text may stand before it.
	declaration docHolder = 1 << iota
	// statement is an item that takes no comment, but makes one between it and a declaration ambiguous.
	statement
	// member is a constructor, field, tag, method or parameter in a type. It takes the comment after it.
	member
	// itemList is a structure, a signature or an object. Text may stand at either end.
	itemList
	// separator is ";;". Text may stand before it.
	separator
)

func (d *docComments) mark(holder docHolder, span source.Span) {
	if d != nil {
		d.startsAt[span.Start] |= holder
		d.endsAt[span.End] |= holder
	}
}

// check looks at the comments in each gap between two tokens.
func (d *docComments) check(l *lexer) {
	if d == nil {
		return
	}
	var previousEnd source.Pos
	for _, tok := range l.tokens {
		gap := source.Span{Start: previousEnd, End: tok.span.Start}
		count := 0
		for count < len(d.comments) && d.comments[count].Start < gap.End {
			count++
		}
		if count > 0 {
			docs, ended := groupDocs(l.src, gap, d.comments[:count]), d.endsAt[gap.Start]
			docs.check(l.reporter, ended, d.startsAt[gap.End])
			if tok.kind == tokSemi && ended&member != 0 && docs.trailing > 0 {
				d.endsAt[tok.span.End] &^= member // a field takes one comment, before or after its semicolon
			}
		}
		d.comments, previousEnd = d.comments[count:], tok.span.End
	}
}

// docGap is the documentation comments between two tokens, divided by blank lines.
type docGap struct {
	all []source.Span
	// The first trailing of them touch the token before the gap, and the last leading the one after it.
	// Without a blank line they are the same comments.
	trailing, leading int
}

func groupDocs(src string, gap source.Span, comments []source.Span) docGap {
	var g docGap
	isBlankBefore, isApart := false, false
	at := gap.Start
	for _, comment := range comments {
		isBlankBefore = isBlankBefore || strings.Count(src[at:comment.Start], "\n") > 1
		at = comment.End
		text := src[comment.Start:comment.End]
		if !strings.HasPrefix(text, "(**") || strings.HasPrefix(text, "(***") {
			continue
		}
		// The stop comment of documentation tools always stands apart.
		isStop := text == "(**/**)"
		if isBlankBefore || isStop {
			isApart, g.leading = true, 0
		}
		g.all, isBlankBefore = append(g.all, comment), false
		if !isApart {
			g.trailing++
		}
		if !isStop {
			g.leading++
		}
	}
	if isBlankBefore || strings.Count(src[at:gap.End], "\n") > 1 {
		g.leading = 0
	}
	return g
}

func (g docGap) check(reporter *diag.Reporter, ended, started docHolder) {
	firstLeading := len(g.all) - g.leading
	// A member takes its comment before the declaration around it does.
	forMember := 0
	if ended&member != 0 {
		forMember = min(g.trailing, 1)
	}
	for i, comment := range g.all[forMember:] {
		i += forMember
		trails, leads := i < g.trailing, i >= firstLeading
		isTaken := trails && i == forMember && ended&declaration != 0 || leads && i == len(g.all)-1 && started&declaration != 0
		isText := !trails && !leads && started&^member != 0 ||
			trails && !leads && started&itemList != 0 ||
			!trails && ended&itemList != 0 ||
			started&ended&itemList != 0
		switch {
		case !isTaken && !isText:
			reporter.Warnf(diag.UnexpectedDocstring, comment,
				"this documentation comment belongs to no declaration, so tools ignore it. Write (* for an ordinary comment.")
		case trails && leads && ended&(declaration|statement) != 0 && started&(declaration|statement) != 0:
			reporter.Warnf(diag.UnexpectedDocstring, comment,
				"this documentation comment touches two declarations. Put a blank line between it and the one that it is not about.")
		}
	}
}
