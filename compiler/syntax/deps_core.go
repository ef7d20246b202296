package syntax

import "caravan/compiler/ast"

// coreItem scans an item that binds no module.
func (s *scanner) coreItem(item ast.Syntax) {
	switch item := item.(type) {
	case *ast.EvalItem:
		s.expr(item.Expr)
	case *ast.LetItem:
		s.bindings(item.Rec, item.Bindings)
	case *ast.ValueDecl:
		s.types(item.Type)
	case *ast.TypeItem:
		s.typeDecls(item.Decls...)
	case *ast.TypeSubstItem:
		s.typeDecls(item.Decls...)
	case *ast.TypeExtension:
		s.qualifier(item.Name)
		s.extensionConstructors(item.Constructors...)
	case *ast.ExceptionDecl:
		s.extensionConstructors(item.Constructor)
	case *ast.ClassItem:
		for _, decl := range item.Decls {
			s.class(decl.Expr)
		}
	case *ast.ClassDescriptionItem:
		for _, decl := range item.Decls {
			s.classType(decl.Type)
		}
	case *ast.ClassTypeItem:
		for _, decl := range item.Decls {
			s.classType(decl.Type)
		}
	}
}

func (s *scanner) typeDecls(decls ...*ast.TypeDecl) {
	for _, decl := range decls {
		s.types(decl.Manifest)
		s.labels(decl.Labels)
		for _, constructor := range decl.Constructors {
			s.constructor(constructor)
		}
		for _, equation := range decl.Constraints {
			s.types(equation.Left, equation.Right)
		}
	}
}

func (s *scanner) labels(labels []*ast.LabelDecl) {
	for _, label := range labels {
		s.types(label.Type)
	}
}

func (s *scanner) constructor(constructor *ast.ConstructorDecl) {
	s.types(constructor.Args...)
	s.labels(constructor.Record)
	s.types(constructor.Result)
}

func (s *scanner) extensionConstructors(constructors ...*ast.ExtensionConstructor) {
	for _, constructor := range constructors {
		s.constructor(&constructor.ConstructorDecl)
		if constructor.Rebind != nil {
			s.qualifier(constructor.Rebind)
		}
	}
}

func (s *scanner) types(types ...ast.Type) {
	for _, typ := range types {
		switch typ := typ.(type) {
		case *ast.ArrowType:
			s.types(typ.Param, typ.Result)
		case *ast.TupleType:
			s.types(typ.Elems...)
		case *ast.ConstrType:
			s.qualifier(typ.Name)
			s.types(typ.Args...)
		case *ast.HashType:
			s.qualifier(typ.Name)
			s.types(typ.Args...)
		case *ast.ObjectType:
			for _, field := range typ.Fields {
				s.types(field.Type)
			}
		case *ast.AliasType:
			s.types(typ.Type)
		case *ast.VariantType:
			for _, field := range typ.Fields {
				s.types(field.Inherit)
				s.types(field.Args...)
			}
		case *ast.PolyType:
			s.types(typ.Body)
		case *ast.PackageType:
			s.qualifier(typ.Name)
			for _, constraint := range typ.Constraints {
				s.types(constraint.Type)
			}
		case *ast.OpenType:
			mark := s.mark()
			s.openPath(typ.Module)
			s.types(typ.Type)
			s.unwind(mark)
		}
	}
}

// bindPattern scans a pattern and brings the modules that it unpacks into scope.
func (s *scanner) bindPattern(pattern ast.Pattern) { s.bindAll(s.patterns(nil, pattern)) }

func (s *scanner) bindAll(modules []ast.Name) {
	for _, name := range modules {
		s.bindModule(name, shape{})
	}
}

// patterns scans patterns and appends the modules that they unpack.
func (s *scanner) patterns(unpacked []ast.Name, patterns ...ast.Pattern) []ast.Name {
	for _, pattern := range patterns {
		switch pattern := pattern.(type) {
		case *ast.UnpackPattern:
			unpacked = append(unpacked, pattern.Name)
		case *ast.AliasPattern:
			unpacked = s.patterns(unpacked, pattern.Pattern)
		case *ast.TuplePattern:
			unpacked = s.patterns(unpacked, pattern.Elems...)
		case *ast.ArrayPattern:
			unpacked = s.patterns(unpacked, pattern.Elems...)
		case *ast.ConstructPattern:
			s.qualifier(pattern.Name)
			unpacked = s.patterns(unpacked, pattern.Arg)
		case *ast.VariantPattern:
			unpacked = s.patterns(unpacked, pattern.Arg)
		case *ast.RecordPattern:
			for _, field := range pattern.Fields {
				s.qualifier(field.Label)
				unpacked = s.patterns(unpacked, field.Pattern)
			}
		case *ast.OrPattern:
			unpacked = s.patterns(unpacked, pattern.Left, pattern.Right)
		case *ast.ConstraintPattern:
			s.types(pattern.Type)
			unpacked = s.patterns(unpacked, pattern.Pattern)
		case *ast.TypePattern:
			s.qualifier(pattern.Name)
		case *ast.LazyPattern:
			unpacked = s.patterns(unpacked, pattern.Pattern)
		case *ast.ExceptionPattern:
			unpacked = s.patterns(unpacked, pattern.Pattern)
		case *ast.EffectPattern:
			unpacked = s.patterns(unpacked, pattern.Effect, pattern.Continuation)
		case *ast.OpenPattern:
			mark := s.mark()
			s.openPath(pattern.Module)
			unpacked = s.patterns(unpacked, pattern.Pattern)
			s.unwind(mark)
		}
	}
	return unpacked
}

// bindings scans the clauses of a let and brings the modules that they unpack into scope.
func (s *scanner) bindings(rec bool, bindings []*ast.ValueBinding) {
	var unpacked []ast.Name
	for _, binding := range bindings {
		unpacked = s.patterns(unpacked, binding.Pattern)
	}
	if rec {
		s.bindAll(unpacked)
	}
	for _, binding := range bindings {
		if binding.Constraint != nil {
			s.types(binding.Constraint.Type, binding.Constraint.CoerceTo)
		}
		s.expr(binding.Expr)
	}
	s.bindAll(unpacked)
}

func (s *scanner) cases(cases []*ast.Case) {
	for _, c := range cases {
		mark := s.mark()
		s.bindPattern(c.Pattern)
		s.exprs(c.Guard, c.Body)
		s.unwind(mark)
	}
}

func (s *scanner) arguments(args []ast.Argument) {
	for _, arg := range args {
		s.expr(arg.Value)
	}
}

func (s *scanner) exprs(exprs ...ast.Expr) {
	for _, e := range exprs {
		s.expr(e)
	}
}

func (s *scanner) expr(e ast.Expr) {
	mark := s.mark()
	switch e := e.(type) {
	case *ast.IdentExpr:
		s.qualifier(e.Name)
	case *ast.LetExpr:
		s.bindings(e.Rec, e.Bindings)
		s.expr(e.Body)
	case *ast.FunctionExpr:
		s.function(e)
	case *ast.ApplyExpr:
		s.expr(e.Func)
		s.arguments(e.Args)
	case *ast.MatchExpr:
		s.expr(e.Scrutinee)
		s.cases(e.Cases)
	case *ast.TryExpr:
		s.expr(e.Body)
		s.cases(e.Cases)
	case *ast.TupleExpr:
		s.exprs(e.Elems...)
	case *ast.ArrayExpr:
		s.exprs(e.Elems...)
	case *ast.ConstructExpr:
		s.qualifier(e.Name)
		s.expr(e.Arg)
	case *ast.VariantExpr:
		s.expr(e.Arg)
	case *ast.RecordExpr:
		s.expr(e.With)
		for _, field := range e.Fields {
			s.qualifier(field.Label)
			s.expr(field.Value)
		}
	case *ast.FieldExpr:
		s.qualifier(e.Label)
		s.expr(e.Record)
	case *ast.SetFieldExpr:
		s.qualifier(e.Label)
		s.exprs(e.Record, e.Value)
	case *ast.IfExpr:
		s.exprs(e.Cond, e.Then, e.Else)
	case *ast.SequenceExpr:
		s.exprs(e.First, e.Second)
	case *ast.WhileExpr:
		s.exprs(e.Cond, e.Body)
	case *ast.ForExpr:
		s.exprs(e.From, e.To, e.Body)
	case *ast.ConstraintExpr:
		s.expr(e.Expr)
		s.types(e.Type)
	case *ast.CoerceExpr:
		s.expr(e.Expr)
		s.types(e.From, e.To)
	case *ast.SendExpr:
		s.expr(e.Object)
	case *ast.NewExpr:
		s.qualifier(e.Class)
	case *ast.SetInstanceVarExpr:
		s.expr(e.Value)
	case *ast.OverrideExpr:
		for _, field := range e.Fields {
			s.expr(field.Value)
		}
	case *ast.LetModuleExpr:
		s.bindModule(e.Name, s.module(e.Module))
		s.expr(e.Body)
	case *ast.LetExceptionExpr:
		s.extensionConstructors(e.Constructor)
		s.expr(e.Body)
	case *ast.AssertExpr:
		s.expr(e.Cond)
	case *ast.LazyExpr:
		s.expr(e.Body)
	case *ast.PolyExpr:
		s.types(e.Type)
		s.expr(e.Body)
	case *ast.ObjectExpr:
		s.classStructure(e.Body)
	case *ast.NewTypeExpr:
		s.expr(e.Body)
	case *ast.PackExpr:
		s.module(e.Module)
	case *ast.OpenExpr:
		s.openModule(e.Open.Module)
		s.expr(e.Body)
	case *ast.LetOpExpr:
		var unpacked []ast.Name
		for _, op := range append([]*ast.BindingOp{e.Let}, e.Ands...) {
			s.expr(op.Expr)
			unpacked = s.patterns(unpacked, op.Pattern)
		}
		s.bindAll(unpacked)
		s.expr(e.Body)
	case *ast.ExtensionExpr:
		// The one extension that the compiler itself expands; other payloads need not be OCaml.
		if name := e.Extension.Name.Text; name == "extension_constructor" || name == "ocaml.extension_constructor" {
			s.expr(e.Extension.Payload.Expr())
		}
	}
	s.unwind(mark)
}

func (s *scanner) function(function *ast.FunctionExpr) {
	for _, param := range function.Params {
		s.expr(param.Default)
		s.bindPattern(param.Pattern)
	}
	if function.Constraint != nil {
		s.types(function.Constraint.Type, function.Constraint.CoerceTo)
	}
	s.expr(function.Body)
	if function.Cases != nil {
		s.cases(function.Cases.Cases)
	}
}

func (s *scanner) class(class ast.ClassExpr) {
	defer s.unwind(s.mark())
	switch class := class.(type) {
	case *ast.ConstrClass:
		s.qualifier(class.Name)
		s.types(class.Args...)
	case *ast.StructureClass:
		s.classStructure(class.Body)
	case *ast.FunClass:
		s.expr(class.Default)
		s.bindPattern(class.Pattern)
		s.class(class.Body)
	case *ast.ApplyClass:
		s.class(class.Class)
		s.arguments(class.Args)
	case *ast.LetClass:
		s.bindings(class.Rec, class.Bindings)
		s.class(class.Body)
	case *ast.ConstraintClass:
		s.class(class.Class)
		s.classType(class.Type)
	case *ast.OpenClass:
		s.openPath(class.Open.Module)
		s.class(class.Body)
	}
}

func (s *scanner) classStructure(structure *ast.ClassStructure) {
	s.bindPattern(structure.Self)
	for _, field := range structure.Fields {
		switch field := field.(type) {
		case *ast.InheritField:
			s.class(field.Class)
		case *ast.ValField:
			s.types(field.Virtual)
			s.expr(field.Expr)
		case *ast.MethodField:
			s.types(field.Virtual)
			s.expr(field.Expr)
		case *ast.ConstraintField:
			s.types(field.Left, field.Right)
		case *ast.InitializerField:
			s.expr(field.Expr)
		}
	}
}

func (s *scanner) classType(classType ast.ClassType) {
	defer s.unwind(s.mark())
	switch classType := classType.(type) {
	case *ast.ConstrClassType:
		s.qualifier(classType.Name)
		s.types(classType.Args...)
	case *ast.ArrowClassType:
		s.types(classType.Param)
		s.classType(classType.Result)
	case *ast.OpenClassType:
		s.openPath(classType.Open.Module)
		s.classType(classType.Body)
	case *ast.SignatureClassType:
		s.types(classType.Self)
		for _, field := range classType.Fields {
			switch field := field.(type) {
			case *ast.InheritSpec:
				s.classType(field.Class)
			case *ast.ValSpec:
				s.types(field.Type)
			case *ast.MethodSpec:
				s.types(field.Type)
			case *ast.ConstraintSpec:
				s.types(field.Left, field.Right)
			}
		}
	}
}
