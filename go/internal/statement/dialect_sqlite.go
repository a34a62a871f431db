package statement

import (
	"strings"
	"sync"
)

// SQLite returns SQLite's dialect.
func SQLite() *Dialect {
	return &Dialect{grammar: sqliteGrammar(), Syntax: Syntax{
		backticks:          true,
		brackets:           true,
		lineEnds:           "\n",
		variables:          true,
		dollarParameters:   true,
		variableParameters: true,
		placeholderPrefix:  "?",
	}}
}

var sqliteGrammar = sync.OnceValue(func() *grammar {
	return &grammar{
		definitions: sequencesOf("create trigger, create temp trigger, create temporary trigger"),
		bodies:      sequencesOf("begin"),

		maxParameters: 32766,

		queries:  sequencesOf("select, with, values"),
		explains: sequencesOf("explain"),
		pragmas:  true,
		writes:   sequencesOf("into, pragma_optimize"),

		verbs: strings.Fields(`select insert update delete create alter drop explain with pragma begin commit rollback end
			savepoint release replace values analyze vacuum reindex attach detach`),

		guardSettings: []string{"query_only", "busy_timeout"},
		setUps:        sequencesOf("attach, detach, create temp, create temporary"),
		passing:       sequencesOf("detach"),
		insertIDs:     names{"last_insert_rowid"},
		lastCounts:    names{"changes", "total_changes"},

		sideEffects: strings.Fields("load_extension fts3_tokenizer"),

		runLater: sequencesOf("create, alter"),
		controls: []controlRule{
			rule(OutsideTransaction, "vacuum, attach, detach", ""),
			// Inside a transaction these fail or, worse, do nothing.
			rule(OutsideTransaction, "pragma", "journal_mode, synchronous, wal_checkpoint, temp_store, auto_vacuum, page_size"),
			rule(Savepoint, "savepoint", ""),
			rule(Release, "release", ""),
			rule(RollbackTo, "rollback", "to"),
			rule(Begin, "begin", ""),
			rule(Commit, "commit, end", ""),
			rule(Rollback, "rollback", ""),
		},
	}
})
