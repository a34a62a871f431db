package txn

import "dsh-dbhub-live/internal/engine"

// numbering notes which statement each set is of. A procedure may give several.
type numbering struct {
	engine.Sink
	current    int
	statements []int
}

func (n *numbering) Done(affected int64) {
	n.statements = append(n.statements, n.current)
	n.Sink.Done(affected)
}
