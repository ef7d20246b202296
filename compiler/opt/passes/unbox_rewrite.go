package passes

import "caravan/compiler/ir"

// split returns the parameter that v is, if it is being replaced with its parts.
func (u *unboxer) split(v ir.Var) *webParam {
	if int(v) < len(u.params) && u.params[v] != nil && u.params[v].web.chosen {
		return u.params[v]
	}
	return nil
}

func (u *unboxer) rewrite() {
	f := u.f
	oldParams := make([][]ir.Var, len(f.Blocks))
	for _, b := range f.Blocks[1:] {
		oldParams[b.ID], b.Params = b.Params, nil
		for _, v := range oldParams[b.ID] {
			p := u.split(v)
			if p == nil {
				b.Params = append(b.Params, v)
				continue
			}
			if p.web.variant {
				p.parts = append(p.parts, f.NewVar(ir.Int))
			}
			for range p.web.shape.parts {
				p.parts = append(p.parts, f.NewVar(p.web.shape.partKind()))
			}
			if p.web.keepsOriginal {
				p.parts = append(p.parts, f.NewVar(ir.Value))
			}
			b.Params = append(b.Params, p.parts...)
		}
	}
	replaced := make(substitution, len(u.params))
	builder := &ir.Builder{Func: f}
	for _, b := range f.Blocks {
		instrs := b.Instrs
		builder.Block, b.Instrs = b, nil
		for i := range instrs {
			// Operands change in place, so that a source's definition shows its rebuilt fields.
			if in := &instrs[i]; !u.rewriteUses(builder, access{b, in}, in.Args, replaced) {
				builder.Append(*in)
			}
		}
		if b.Exit == ir.Jump {
			b.Args = u.rewriteJump(builder, b.Args, oldParams[b.Succs[0].ID])
		} else {
			u.rewriteUses(builder, access{b, nil}, b.Args, replaced)
		}
	}
	replaced.apply(f)
}

// rewriteUses changes the operands of one instruction or exit, and reports whether the instruction is now needless.
func (u *unboxer) rewriteUses(b *ir.Builder, use access, args []ir.Var, replaced substitution) bool {
	for i, v := range args {
		p := u.split(v)
		switch in := use.instr; {
		case p == nil:
		case !u.answers(p.web, use) && p.web.keepsOriginal:
			original := p.parts[p.web.shape.parts]
			rebuilt := p.web.shape.rebuild(b, p.parts[:p.web.shape.parts])
			args[i] = originalOr(b, original, u.marker(p.web), rebuilt)
		case !u.answers(p.web, use):
			args[i] = p.web.shape.rebuild(b, p.parts)
		case in == nil || in.Op == ir.OpCompare:
			args[i] = p.parts[0]
		default:
			replaced[in.Dst] = answer(b, p, in)
			return true
		}
	}
	return false
}

// marker is what no value that enters w can be mistaken for, except harmlessly.
func (u *unboxer) marker(w *web) ir.Var {
	if w.shape.op == ir.OpBox {
		return w.shape.zeroBox(u.f, u.context)
	}
	return u.f.Int(0)
}

func answer(b *ir.Builder, p *webParam, in *ir.Instr) ir.Var {
	w := p.web
	switch {
	case in.Op == ir.OpIsInt && w.variant:
		return b.Compare(ir.Ge, p.parts[0], b.Int(0))
	case in.Op == ir.OpIsInt:
		return b.Int(0)
	case in.Op == ir.OpBlockTag && w.variant:
		return b.Op(ir.OpSub, ir.Int, b.Int(-1), p.parts[0])
	case in.Op == ir.OpBlockTag:
		return b.Int(w.shape.imm)
	}
	if w.variant {
		return p.parts[1+w.variantPart(b.Func, in)]
	}
	return p.parts[w.shape.partRead(b.Func, in)]
}

func (u *unboxer) rewriteJump(b *ir.Builder, args, params []ir.Var) (split []ir.Var) {
	for i, arg := range args {
		switch from, to := u.split(arg), u.split(params[i]); {
		case to == nil:
			split = append(split, arg)
		case from != nil:
			split = append(split, from.parts...)
		case to.web.variant:
			split = append(split, u.takeVariantApart(b, to.web, u.Describe(arg))...)
		case to.web.guarded && !u.Describe(arg).IsKnown():
			split = append(split, to.web.shape.readIfThere(b, arg, u.context)...)
		default:
			value := u.Describe(arg)
			split = append(split, to.web.shape.takeApart(b, value)...)
			// Passing on a box made here would only make the same web again, to be split without end.
			if to.web.keepsOriginal && (value.DefinedBy(ir.OpBox) || u.isUnshared(source{Value: value, from: b.Block})) {
				split = append(split, u.marker(to.web))
			} else if to.web.keepsOriginal {
				split = append(split, arg)
			}
		}
	}
	return split
}
