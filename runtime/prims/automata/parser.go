package automata

import (
	"os"
	"strconv"
	"strings"

	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// parserTables is laid out as Parsing.parse_tables.
type parserTables struct {
	_, constantTokens, blockTokens                            value.Value
	ruleSymbols, ruleLengths, defaultRules, defaultSuccessors shorts
	shifts, reductions, successors                            shorts
	lastEntry                                                 value.Value
	entries, owners                                           shorts
	_, constantNames, blockNames                              value.Value
}

// parserState is laid out as Parsing.parser_env.
type parserState struct {
	states, values, starts, ends value.Value
	capacity, bottom             value.Value
	token, tokenValue            value.Value
	tokenStart, tokenEnd         value.Value
	ruleTop, ruleLength, rule    value.Value
	top, state, recovering       value.Value
}

const tokenValueField = 7

// The constructors of Parsing.parser_input: what the library has just done.
const (
	started = iota
	tokenRead
	grownForShift
	grownForReduction
	actionComputed
	errorDetected
)

// request is a Parsing.parser_output: what the library is to do next.
type request int

const (
	readToken request = iota
	raiseParseError
	growForShift
	growForReduction
	computeAction
	reportError
	// proceed is no request: the parser can take another step.
	proceed
)

const (
	errorToken = 256
	endToken   = 0
	noToken    = -1
	// recoveryShifts is how many tokens must be shifted after an error before another is reported.
	recoveryShifts = 3
)

var tracing bool

func setTrace(_ *machine.Domain, enabled value.Value) value.Value {
	previous := tracing
	tracing = enabled.Bool()
	return value.Bool(previous)
}

func trace(line string) {
	_, _ = os.Stderr.WriteString(line + "\n") // there is nowhere left to complain
}

type parser struct {
	*parserTables
	*parserState
	d *machine.Domain
}

// parse runs until it needs something of the library, which then calls it again with the outcome.
func parse(d *machine.Domain, tables, env, done, outcome value.Value) value.Value {
	p := parser{memory.At[parserTables](uintptr(tables)), memory.At[parserState](uintptr(env)), d}
	next := proceed
	switch done.Int() {
	case started:
		p.state, p.recovering = value.Int(0), value.Int(0)
	case tokenRead:
		d.Set(env, tokenValueField, p.takeToken(outcome))
	case grownForShift:
		p.push(p.tokenValue, p.tokenStart, p.tokenEnd)
	case grownForReduction:
		next = computeAction
	case actionComputed:
		p.pushReduced(outcome)
	case errorDetected:
		next = p.recover()
	}
	for next == proceed {
		next = p.step()
	}
	return value.Int(int(next))
}

func (p *parser) takeToken(token value.Value) (argument value.Value) {
	if tracing {
		p.traceState("read token " + p.describe(token))
	}
	if token.IsInt() {
		p.token = p.constantTokens.Field(token.Int())
		return value.Unit
	}
	p.token = p.blockTokens.Field(int(token.Tag()))
	return token.Field(0)
}

// lookUp returns an entry of the row that starts at the given offset.
func (p *parser) lookUp(row, column int) (entry int, found bool) {
	if i := row + column; row != 0 && i >= 0 && i <= p.lastEntry.Int() && p.owners.at(i) == column {
		return p.entries.at(i), true
	}
	return 0, false
}

func (p *parser) step() request {
	state, token := p.state.Int(), p.token.Int()
	if rule := p.defaultRules.at(state); rule != 0 {
		return p.reduce(rule)
	}
	if token < 0 {
		return readToken
	}
	if next, found := p.lookUp(p.shifts.at(state), token); found {
		p.token, p.recovering = value.Int(noToken), value.Int(max(p.recovering.Int()-1, 0))
		return p.shift(next)
	}
	if rule, found := p.lookUp(p.reductions.at(state), token); found {
		return p.reduce(rule)
	}
	if p.recovering.Int() == 0 {
		return reportError
	}
	return p.recover()
}

func (p *parser) shift(state int) request {
	if tracing {
		p.traceState("shift to state " + strconv.Itoa(state))
	}
	p.state, p.top = value.Int(state), value.Int(p.top.Int()+1)
	if p.top.Int() >= p.capacity.Int() {
		return growForShift
	}
	p.push(p.tokenValue, p.tokenStart, p.tokenEnd)
	return proceed
}

func (p *parser) push(attribute, start, end value.Value) {
	top := p.top.Int()
	p.states.Init(top, p.state)
	p.d.Set(p.values, top, attribute)
	p.d.Set(p.starts, top, start)
	p.d.Set(p.ends, top, end)
}

func (p *parser) reduce(rule int) request {
	if tracing {
		p.traceState("reduce by rule " + strconv.Itoa(rule))
	}
	length, symbol := p.ruleLengths.at(rule), p.ruleSymbols.at(rule)
	below := p.top.Int() - length
	next, found := p.lookUp(p.successors.at(symbol), p.states.Field(below).Int())
	if !found {
		next = p.defaultSuccessors.at(symbol)
	}
	p.ruleTop, p.rule, p.ruleLength = p.top, value.Int(rule), value.Int(length)
	p.state, p.top = value.Int(next), value.Int(below+1)
	if below+1 >= p.capacity.Int() {
		return growForReduction
	}
	return computeAction
}

func (p *parser) pushReduced(attribute value.Value) {
	start, end := p.starts.Field(p.top.Int()), p.ends.Field(p.ruleTop.Int())
	if p.top.Int() > p.ruleTop.Int() { // an empty rule
		start = end
	}
	p.push(attribute, start, end)
}

// recover pops states until one can shift the error token or, straight after an error, drops the token.
func (p *parser) recover() request {
	if p.recovering.Int() >= recoveryShifts {
		if p.token.Int() == endToken {
			return raiseParseError
		}
		if tracing {
			trace("Discarding last token read")
		}
		p.token = value.Int(noToken)
		return proceed
	}
	p.recovering = value.Int(recoveryShifts)
	for ; ; p.top = value.Int(p.top.Int() - 1) {
		state := p.states.Field(p.top.Int()).Int()
		if next, found := p.lookUp(p.shifts.at(state), errorToken); found {
			if tracing {
				trace("Recovering in state " + strconv.Itoa(state))
			}
			return p.shift(next)
		}
		if tracing {
			trace("Discarding state " + strconv.Itoa(state))
		}
		if p.top.Int() <= p.bottom.Int() {
			if tracing {
				trace("No more states to discard")
			}
			return raiseParseError
		}
	}
}

func (p *parser) traceState(event string) {
	trace("State " + strconv.Itoa(p.state.Int()) + ": " + event)
}

func (p *parser) describe(token value.Value) string {
	if token.IsInt() {
		return tokenName(p.constantNames, token.Int())
	}
	shown := "_"
	switch argument := token.Field(0); {
	case argument.IsInt():
		shown = strconv.Itoa(argument.Int())
	case argument.Tag() == abi.StringTag:
		shown = argument.View()
	case argument.Tag() == abi.DoubleTag:
		shown = strconv.FormatFloat(argument.Float(), 'g', 6, 64)
	}
	return tokenName(p.blockNames, int(token.Tag())) + "(" + shown + ")"
}

func tokenName(names value.Value, number int) string {
	if all := strings.Split(names.View(), "\x00"); number < len(all) && all[number] != "" {
		return all[number]
	}
	return "<unknown token>"
}
