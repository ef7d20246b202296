package syntax

import (
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/source"
)

func (p *parser) attributeName() ast.Name {
	start := p.start()
	parts := separated(p, tokDot, func() string {
		if p.tok.kind >= firstKeyword {
			return p.name().Text
		}
		return p.anyName().Text
	})
	return ast.Name{Text: strings.Join(parts, "."), Span: p.spanFrom(start)}
}

// namedPayload parses an attribute or extension from its opening bracket to its closing one.
func (p *parser) namedPayload() (ast.Name, ast.Payload) {
	defer p.leave(p.nest())
	opener := p.next()
	name := p.attributeName()
	var payload ast.Payload
	switch {
	case p.accept(tokQuestion):
		payload.Kind, payload.Pattern = ast.PatternPayload, p.pattern()
		if p.accept(tokWhen) {
			payload.Guard = p.sequence()
		}
	case !p.accept(tokColon):
		payload.Structure = p.structure()
	case typeStarters[p.tok.kind]:
		payload.Kind, payload.Type = ast.TypePayload, p.typeExpr()
	default:
		payload.Kind, payload.Signature = ast.SignaturePayload, p.signature()
	}
	p.close(tokRBracket, opener)
	return name, payload
}

func (p *parser) attribute() *ast.Attribute {
	start := p.start()
	p.payloadDepth++
	name, payload := p.namedPayload()
	p.payloadDepth--
	return &ast.Attribute{Span: p.spanFrom(start), Name: name, Payload: payload}
}

func (p *parser) appendAttributes(attrs ast.Attributes, opener tokenKind) ast.Attributes {
	for p.at(opener) {
		attrs = append(attrs, p.attribute())
	}
	return attrs
}

// attributes parses any number of [@...].
func (p *parser) attributes() ast.Attributes { return p.appendAttributes(nil, tokLBracketAt) }

// annotate adds any following [@...] to node.
func annotate[T ast.Syntax](p *parser, node T) T {
	if p.at(tokLBracketAt) {
		p.attach(node, p.appendAttributes(node.Attributes(), tokLBracketAt))
	}
	return node
}

// prependAttributes gives node the attributes that followed its keyword.
func prependAttributes[T ast.Syntax](p *parser, attrs ast.Attributes, node T) T {
	if attrs != nil {
		p.attach(node, append(attrs, node.Attributes()...))
	}
	return node
}

// finishClause completes node with the attributes after its keyword and any following [@@...].
func finishClause[T ast.Syntax](p *parser, head itemHead, node T) T {
	p.attach(node, p.appendAttributes(head.attrs, tokLBracketAtAt))
	return finish(p, head.start, node)
}

// finishItem is finishClause for a declaration, which may have documentation.
func finishItem[T ast.Syntax](p *parser, head itemHead, node T) T {
	p.lexed.docs.mark(declaration, finishClause(p, head, node).Loc())
	return node
}

// finishMember completes a constructor, field, tag or method of a type.
func finishMember[T ast.Syntax](p *parser, start source.Pos, node T) T {
	p.lexed.docs.mark(member, finish(p, start, annotate(p, node)).Loc())
	return node
}

// endItems notes the end of a list of items that began at start.
func (p *parser) endItems(start source.Pos) {
	p.lexed.docs.mark(itemList, source.Span{Start: start, End: p.lastEnd})
}

// extension parses [%name ...], [%%name ...] or their quoted-string forms.
func (p *parser) extension() *ast.Extension {
	if !p.at(tokQuotedExtension) && !p.at(tokQuotedItem) {
		name, payload := p.namedPayload()
		return &ast.Extension{Name: name, Payload: payload}
	}
	tok := p.next()
	name := strings.TrimLeft(p.lexed.reporter.File.Text(tok.span), "{%")
	name = name[:strings.IndexAny(name, " \t|")]
	body := &ast.ConstantExpr{Node: nodeAt(tok.span), Value: ast.Constant{Kind: ast.StringConstant, Text: p.text(tok)}}
	return &ast.Extension{Name: ast.Name{Text: name, Span: tok.span}, Payload: exprPayload(body)}
}

func exprPayload(e ast.Expr) ast.Payload {
	return ast.Payload{Structure: ast.Structure{&ast.EvalItem{Node: nodeAt(e.Loc()), Expr: e}}}
}

// itemHead is a keyword's position with the %extension and attributes that may follow it.
type itemHead struct {
	start     source.Pos
	extension *ast.Name
	attrs     ast.Attributes
}

// keyword consumes a keyword and its optional %extension and attributes.
func (p *parser) keyword() itemHead { return p.headFrom(p.next().span.Start) }

func (p *parser) headFrom(start source.Pos) itemHead {
	head := itemHead{start: start}
	if p.accept(tokPercent) {
		name := p.attributeName()
		head.extension = &name
	}
	head.attrs = p.attributes()
	return head
}

// plainKeyword consumes a keyword that may have attributes but no %extension.
func (p *parser) plainKeyword() itemHead {
	start := p.next().span.Start
	return itemHead{start: start, attrs: p.attributes()}
}

// clauses parses "first and second and ...", where head introduced the first.
func clauses[T any](p *parser, head itemHead, clause func(itemHead) T) []T {
	all := []T{clause(head)}
	for p.at(tokAnd) {
		all = append(all, clause(p.plainKeyword()))
	}
	return all
}

// finishExpr completes an expression that began with a keyword.
func (p *parser) finishExpr(head itemHead, e ast.Expr) ast.Expr {
	finish(p, head.start, prependAttributes(p, head.attrs, e))
	if head.extension == nil {
		return e
	}
	return finish(p, head.start, &ast.ExtensionExpr{Extension: &ast.Extension{Name: *head.extension, Payload: exprPayload(e)}})
}

// finishPattern completes a pattern that began with a keyword.
func (p *parser) finishPattern(head itemHead, pattern ast.Pattern) ast.Pattern {
	finish(p, head.start, prependAttributes(p, head.attrs, pattern))
	if head.extension == nil {
		return pattern
	}
	payload := ast.Payload{Kind: ast.PatternPayload, Pattern: pattern}
	return finish(p, head.start, &ast.ExtensionPattern{Extension: &ast.Extension{Name: *head.extension, Payload: payload}})
}

func (p *parser) attributeItem() *ast.AttributeItem {
	isPreamble := p.lastEnd == p.preambleEnd
	attribute := p.attribute()
	item := &ast.AttributeItem{Node: nodeAt(attribute.Span), Attribute: attribute}
	p.lexed.docs.mark(statement, item.Span)
	if isPreamble {
		p.preambleEnd = p.lastEnd
	}
	if p.payloadDepth == 0 {
		p.annotated = append(p.annotated, item)
	}
	return item
}

func (p *parser) extensionItem() *ast.ExtensionItem {
	head := itemHead{start: p.start()}
	return finishItem(p, head, &ast.ExtensionItem{Extension: p.extension()})
}
