package syntax

// maxSyntaxErrors is the most that are reported for one file.
const maxSyntaxErrors = 10

// reportLaterErrors runs parseItems again from each place, after the error at p.tok, where a definition surely starts.
// A token that merely cannot follow a definition is passed over: it may close something that was skipped.
func (p *parser) reportLaterErrors(parseItems func()) {
	errors := 1
	for _, index := range p.topLevelStarts() {
		if index < p.index {
			continue
		}
		p.seek(index)
		p.depth, p.typeVariables, p.recovering = 0, nil, true
		if !p.lexed.reporter.Guard(parseItems) {
			if errors++; errors == maxSyntaxErrors {
				return
			}
		}
	}
}

// topLevelStarts returns the keywords of definitions that begin a line and are inside no block.
func (p *parser) topLevelStarts() (starts []int) {
	blocks := 0
	for index, tok := range p.lexed.tokens {
		switch kind := tok.kind; {
		case kind == tokStruct || kind == tokSig || kind == tokObject || kind == tokBegin:
			blocks++
		case kind == tokEnd:
			blocks = max(blocks-1, 0)
		case blocks == 0 && (kind == tokLet || itemStarters[kind]) && tok.span.Start > 0 && p.lexed.src[tok.span.Start-1] == '\n':
			starts = append(starts, index)
		}
	}
	return starts
}
