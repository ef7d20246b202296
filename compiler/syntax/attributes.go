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
	name, payload := p.namedPayload()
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
		base := node.Base()
		base.Attrs = p.appendAttributes(base.Attrs, tokLBracketAt)
	}
	return node
}

// prependAttributes gives node the attributes that followed its keyword.
func prependAttributes[T ast.Syntax](attrs ast.Attributes, node T) T {
	if attrs != nil {
		base := node.Base()
		base.Attrs = append(attrs, base.Attrs...)
	}
	return node
}

// finishItem completes a declaration with the attributes after its keyword and any following [@@...].
func finishItem[T ast.Syntax](p *parser, head itemHead, node T) T {
	node.Base().Attrs = p.appendAttributes(head.attrs, tokLBracketAtAt)
	return finish(p, head.start, node)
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
	finish(p, head.start, prependAttributes(head.attrs, e))
	if head.extension == nil {
		return e
	}
	return finish(p, head.start, &ast.ExtensionExpr{Extension: &ast.Extension{Name: *head.extension, Payload: exprPayload(e)}})
}

// finishPattern completes a pattern that began with a keyword.
func (p *parser) finishPattern(head itemHead, pattern ast.Pattern) ast.Pattern {
	finish(p, head.start, prependAttributes(head.attrs, pattern))
	if head.extension == nil {
		return pattern
	}
	payload := ast.Payload{Kind: ast.PatternPayload, Pattern: pattern}
	return finish(p, head.start, &ast.ExtensionPattern{Extension: &ast.Extension{Name: *head.extension, Payload: payload}})
}

func (p *parser) attributeItem() *ast.AttributeItem {
	attribute := p.attribute()
	return &ast.AttributeItem{Node: nodeAt(attribute.Span), Attribute: attribute}
}

func (p *parser) extensionItem() *ast.ExtensionItem {
	head := itemHead{start: p.start()}
	return finishItem(p, head, &ast.ExtensionItem{Extension: p.extension()})
}
