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
		definitions: phrasesOf("create trigger, create temp trigger, create temporary trigger"),
		bodies:      phrasesOf("begin"),

		maxParameters: 32766,

		queries:  phrasesOf("select, with, values"),
		explains: phrasesOf("explain"),
		pragmas:  true,
		writes:   phrasesOf("into, pragma_optimize"),

		verbs: strings.Fields(`select insert update delete create alter drop explain with pragma begin commit rollback end
			savepoint release replace values analyze vacuum reindex attach detach`),

		guardSettings: []string{"query_only", "busy_timeout"},
		setUps:        phrasesOf("attach, detach, create temp, create temporary"),
		passing:       phrasesOf("detach"),
		insertIDs:     names{"last_insert_rowid"},
		lastCounts:    names{"changes", "total_changes"},

		sideEffects: strings.Fields("load_extension fts3_tokenizer"),

		runLater: phrasesOf("create, alter"),
		controls: []controlRule{
			rule(Alone, "vacuum, attach, detach", ""),
			// Inside a transaction these fail or, worse, do nothing.
			rule(Alone, "pragma", "journal_mode, synchronous, wal_checkpoint, temp_store, auto_vacuum, page_size"),
			rule(Savepoint, "savepoint", ""),
			rule(Release, "release", ""),
			rule(RollbackTo, "rollback", "to"),
			rule(Begin, "begin", ""),
			rule(Commit, "commit, end", ""),
			rule(Rollback, "rollback", ""),
		},
	}
})
