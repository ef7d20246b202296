package typed

// BodyOf returns the expression that gives its value to a sequence or to any form of let, and nil for another expression.
func BodyOf(e Expr) Expr {
	switch e := e.(type) {
	case *SequenceExpr:
		return e.Second
	case *LetExpr:
		return e.Body
	case *LetModuleExpr:
		return e.Body
	case *LetExceptionExpr:
		return e.Body
	case *OpenExpr:
		return e.Body
	}
	return nil
}
