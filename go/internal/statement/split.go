package statement

// span is the half-open range of a statement's tokens.
type span struct{ from, to int }

// split cuts at semicolons and at the client's separators, and keeps a routine's body whole.
func (d *Dialect) split(ts tokens) []span {
	var spans []span
	body := -1 // the span that a piece starting with END belongs to
	from, depth := 0, 0
	for i := 0; i <= len(ts); i++ {
		t := ts.at(i)
		switch {
		case t.is("("):
			depth++
		case t.is(")"):
			depth = max(depth-1, 0)
		}
		isSemicolon := t.is(";") && depth == 0 && !d.Batches
		if !isSemicolon && t.kind != boundary && t.kind != none {
			continue
		}

		// Inside a body only the last statement of a block can start with END. Joining
		// back from there needs no knowledge of the block syntax.
		switch piece := ts[from:i].reading(everyCondition); {
		case body >= 0 && piece.at(0).is("end", "until"):
			spans = append(spans[:body], span{spans[body].from, i})
			if !d.NestedBlocks {
				body = -1
			}
		case d.opensBody(piece), body < 0 && d.Blocks.starts(piece):
			body = len(spans)
			fallthrough
		default:
			spans = append(spans, span{from, i})
		}
		if from = i + 1; !isSemicolon {
			body, depth = -1, 0
		}
	}
	return spans
}

func (d *Dialect) opensBody(piece tokens) bool {
	// Inside a body, ALTER TABLE t ADD event must not pass for the start of another.
	isTable := piece.at(1).is("table", "temporary") && !piece.at(2).is("trigger")
	return d.Definitions.starts(piece) && !isTable && d.Bodies.anywhere(piece.outermost())
}
