package lineage

import (
	"sync"

	"dsh-dbhub-live/internal/statement"
)

// A process that serves many calls meets the same definitions in each. It keeps how they read by their exact text, so
// nothing that it keeps can be out of date. Nodes are never changed, and so calls can share them.

const mostKeptTrees, longestKeptSQL = 128, 16 << 10

type treeKey struct {
	dialect statement.Dialect
	sql     string
}

var keptTrees struct {
	sync.Mutex
	of map[treeKey]nodes
}

// parse reads SQL from the catalog or from a string. If that is not SQL, all that it names is in reach.
func (a *analysis) parse(sql string) nodes {
	ns, isParsed := a.parsed[sql]
	if isParsed || sql == "" {
		return ns
	}
	tokens, err := a.dialect.Lex(sql, nil)
	if ns = a.tree(sql, tokens); err != nil || ns == nil && len(tokens) > 0 {
		ns = nodes{{kind: statement.Word, text: unreadable, inner: nodes{{kind: statement.Literal, text: sql}}}}
	}
	a.parsed[sql] = ns
	return ns
}

// parseDefinition is parse for the SQL of a table or a view.
func (a *analysis) parseDefinition(sql string) nodes {
	if sql == "" || len(sql) > longestKeptSQL {
		return a.parse(sql)
	}
	keptTrees.Lock()
	defer keptTrees.Unlock()
	key := treeKey{*a.dialect, sql}
	ns, isKept := keptTrees.of[key]
	if !isKept {
		if keptTrees.of == nil || len(keptTrees.of) == mostKeptTrees {
			keptTrees.of = map[treeKey]nodes{}
		}
		ns = a.parse(sql)
		keptTrees.of[key] = ns
	}
	a.parsed[sql] = ns
	return ns
}

// unreadable is the one word of SQL that could not be read. No real word has a space.
const unreadable = "not sql"
