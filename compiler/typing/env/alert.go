package env

import (
	"caravan/compiler/ast"
	"caravan/compiler/source"
	"caravan/compiler/types"
)

const (
	deprecated = "deprecated"
	// deprecatedMutable is kept among the alerts of a field, and reported only for an assignment.
	deprecatedMutable = "deprecated_mutable"
)

// InfoOf returns the place and the alerts of a declaration.
func InfoOf(node ast.Syntax) types.Info {
	return types.Info{Span: node.Loc(), Alerts: AlertsOf(node.Attributes())}
}

// AlertsOf returns the alerts that attrs put on a declaration.
func AlertsOf(attrs ast.Attributes) (alerts []types.Alert) {
	for _, attr := range attrs {
		for _, kind := range []string{deprecated, deprecatedMutable} {
			if attr.Is(kind) {
				message, _ := attr.Payload.StringLiteral()
				alerts = append(alerts, types.Alert{Kind: kind, Message: message})
			}
		}
		if attr.Is("alert") {
			if alert, ok := parseAlert(attr.Payload.Expr()); ok {
				alerts = append(alerts, alert)
			}
		}
	}
	return alerts
}

// parseAlert reads `kind` or `kind "message"`.
func parseAlert(payload ast.Expr) (alert types.Alert, ok bool) {
	if apply, isApply := payload.(*ast.ApplyExpr); isApply && len(apply.Args) == 1 {
		message, isConstant := apply.Args[0].Value.(*ast.ConstantExpr)
		if !isConstant || message.Value.Kind != ast.StringConstant {
			return alert, false
		}
		payload, alert.Message = apply.Func, message.Value.Text
	}
	kind, ok := payload.(*ast.IdentExpr)
	if ok {
		alert.Kind = kind.Name.Name
	}
	return alert, ok
}

// ReportAlerts reports the alerts of the thing called name, used at span.
func (e *Env) ReportAlerts(span source.Span, name string, alerts []types.Alert) {
	for _, alert := range alerts {
		if alert.Kind == deprecatedMutable || e.Reporter == nil {
			continue
		}
		text := name
		if alert.Message != "" {
			text += "\n" + alert.Message
		}
		e.Reporter.Alert(alert.Kind, span, text)
	}
}

// ReportMutationAlerts reports those alerts of a field that are about assigning to it.
func (e *Env) ReportMutationAlerts(span source.Span, field string, alerts []types.Alert) {
	for _, alert := range alerts {
		if alert.Kind == deprecatedMutable {
			e.ReportAlerts(span, "assigning to the field "+field, []types.Alert{{Kind: deprecated, Message: alert.Message}})
		}
	}
}
