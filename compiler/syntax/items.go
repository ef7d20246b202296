package syntax

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
)

var itemStarters = setOf(tokType, tokException, tokExternal, tokVal, tokModule, tokOpen, tokInclude, tokClass)

// structure parses items up to the first token that cannot start one.
func (p *parser) structure() ast.Structure {
	defer p.endItems(p.start())
	var items ast.Structure
	// An expression may stand alone only at the start or after ";;".
	for exprAllowed := true; ; exprAllowed = false {
		for p.acceptSeparator() {
			exprAllowed = true
		}
		switch {
		case p.at(tokLet) && !p.atLocalDefinition():
			items = append(items, p.letItem(exprAllowed))
		case exprStarters[p.tok.kind] && exprAllowed:
			items = append(items, p.evalItem(p.sequence()))
		case exprStarters[p.tok.kind]:
			diag.Fail(p.expecting("a definition").WithHint(strayExprHint))
		default:
			item := p.item(false)
			if item == nil {
				return items
			}
			items = append(items, item.(ast.StructureItem))
		}
	}
}

const strayExprHint = "To run an expression between definitions, write 'let () = ...', or put ';;' before it."

func (p *parser) evalItem(e ast.Expr) *ast.EvalItem {
	item := finishClause(p, itemHead{start: e.Loc().Start}, &ast.EvalItem{Expr: e})
	p.lexed.docs.mark(statement, item.Span)
	return item
}

func (p *parser) acceptSeparator() bool {
	if p.at(tokSemiSemi) {
		p.lexed.docs.mark(separator, p.tok.span)
	}
	return p.accept(tokSemiSemi)
}

func (p *parser) letItem(exprAllowed bool) ast.StructureItem {
	opener := p.tok
	head := p.keyword()
	rec, bindings := p.letBindings(head)
	if !p.at(tokIn) {
		for _, binding := range bindings {
			p.lexed.docs.mark(declaration, binding.Span)
		}
		return p.wrapItem(head, finish(p, head.start, &ast.LetItem{Rec: rec, Bindings: bindings}), false).(ast.StructureItem)
	}
	if !exprAllowed && !p.recovering {
		diag.Fail(p.expecting("a definition").
			WithNote(opener.span, "This 'let' starts a top-level definition, which has no 'in'").WithHint(strayExprHint))
	}
	return p.evalItem(p.letIn(opener, head, rec, bindings))
}

// signature parses items up to the first token that cannot start one.
func (p *parser) signature() ast.Signature {
	defer p.endItems(p.start())
	var items ast.Signature
	for {
		if p.acceptSeparator() {
			continue
		}
		if p.at(tokLet) {
			diag.Fail(p.expecting("a declaration").WithHint("A signature declares a value with 'val name : type'."))
		}
		item := p.item(true)
		if item == nil {
			return items
		}
		items = append(items, item.(ast.SignatureItem))
	}
}

// item parses a signature item, or a structure item other than an expression or let.
// It returns nil if none comes next.
func (p *parser) item(inSignature bool) ast.Syntax {
	switch {
	case p.at(tokLBracketAtAtAt):
		return p.attributeItem()
	case p.at(tokLBracketPercentPercent), p.at(tokQuotedItem):
		return p.extensionItem()
	case !itemStarters[p.tok.kind]:
		return nil
	}
	keyword := p.next()
	ofType := (keyword.kind == tokModule || keyword.kind == tokClass) && p.accept(tokType)
	override := keyword.kind == tokOpen && p.accept(tokBang)
	head := p.headFrom(keyword.span.Start)
	var item ast.Syntax
	switch kind := keyword.kind; {
	case kind == tokType:
		item = p.typeItem(head, inSignature)
	case kind == tokException:
		item = p.exceptionDecl(head, !inSignature)
	case kind == tokVal, kind == tokExternal:
		item = p.valueDecl(head, kind == tokExternal)
	case kind == tokModule && ofType:
		item = p.moduleTypeItem(head, inSignature)
	case kind == tokClass && ofType:
		item = finish(p, head.start, &ast.ClassTypeItem{Decls: clauses(p, head, p.classTypeDecl)})
	case inSignature:
		item = p.signatureOnlyItem(kind, head, override)
	default:
		item = p.structureOnlyItem(kind, head, override)
	}
	return p.wrapItem(head, item, inSignature)
}

// wrapItem turns "keyword%name ..." into [%%name keyword ...].
func (p *parser) wrapItem(head itemHead, item ast.Syntax, inSignature bool) ast.Syntax {
	if head.extension == nil {
		return item
	}
	extension := &ast.Extension{Name: *head.extension}
	if inSignature {
		extension.Payload = ast.Payload{Kind: ast.SignaturePayload, Signature: ast.Signature{item.(ast.SignatureItem)}}
	} else {
		extension.Payload.Structure = ast.Structure{item.(ast.StructureItem)}
	}
	return finish(p, head.start, &ast.ExtensionItem{Extension: extension})
}

func (p *parser) structureOnlyItem(keyword tokenKind, head itemHead, override bool) ast.StructureItem {
	switch keyword {
	case tokOpen:
		return finishItem(p, head, &ast.OpenDecl{Override: override, Module: p.moduleExpr()})
	case tokInclude:
		return finishItem(p, head, &ast.IncludeDecl{Module: p.moduleExpr()})
	case tokClass:
		return finish(p, head.start, &ast.ClassItem{Decls: clauses(p, head, p.classDecl)})
	}
	if p.accept(tokRec) {
		return finish(p, head.start, &ast.RecModuleItem{Bindings: clauses(p, head, p.moduleBinding)})
	}
	return p.moduleBinding(head)
}

func (p *parser) moduleBinding(head itemHead) *ast.ModuleBinding {
	return finishItem(p, head, &ast.ModuleBinding{Name: p.moduleBinder(), Module: p.moduleBindingBody()})
}

func (p *parser) signatureOnlyItem(keyword tokenKind, head itemHead, override bool) ast.SignatureItem {
	switch keyword {
	case tokOpen:
		return finishItem(p, head, &ast.OpenDescription{Override: override, Module: p.appliedPath()})
	case tokInclude:
		return finishItem(p, head, &ast.IncludeDescription{Type: p.moduleType()})
	case tokClass:
		return finish(p, head.start, &ast.ClassDescriptionItem{Decls: clauses(p, head, p.classDescription)})
	}
	if p.accept(tokRec) {
		return finish(p, head.start, &ast.RecModuleDeclItem{Decls: clauses(p, head, p.recModuleDecl)})
	}
	name := p.moduleBinder()
	switch {
	case name.Text != "" && p.accept(tokColonEqual):
		return finishItem(p, head, &ast.ModuleSubstItem{Name: name, Target: p.appliedPath()})
	case p.accept(tokEqual):
		target := p.modulePath()
		return finishItem(p, head, &ast.ModuleDecl{Name: name, Type: &ast.AliasModuleType{Node: nodeAt(target.Span), Name: target}})
	}
	return finishItem(p, head, &ast.ModuleDecl{Name: name, Type: p.moduleDeclBody()})
}

func (p *parser) recModuleDecl(head itemHead) *ast.ModuleDecl {
	name := p.moduleBinder()
	p.expect(tokColon)
	return finishItem(p, head, &ast.ModuleDecl{Name: name, Type: p.moduleType()})
}

func (p *parser) moduleTypeItem(head itemHead, inSignature bool) ast.Syntax {
	name := p.anyName()
	if inSignature && p.accept(tokColonEqual) {
		return finishItem(p, head, &ast.ModuleTypeSubstItem{Name: name, Type: p.moduleType()})
	}
	decl := &ast.ModuleTypeDecl{Name: name}
	if p.accept(tokEqual) {
		decl.Type = p.moduleType()
	}
	return finishItem(p, head, decl)
}
