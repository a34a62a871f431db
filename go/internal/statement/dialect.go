package statement

import (
	"dsh-dbhub-live/internal/source"
)

// Dialect is how one session of one engine reads SQL.
type Dialect struct {
	Syntax
	*grammar
}

// Syntax holds the lexical differences between engines and their modes. It is comparable.
type Syntax struct {
	backslashEscapes    bool   // \' continues a string
	doubleQuotedStrings bool   // "x" is a string and not a name
	backticks           bool   // `x` is a name
	brackets            bool   // [x] is a name
	dollarQuotes        bool   // $tag$x$tag$, and E'x' and U&"x" with them
	nestedComments      bool   // /* /* */ */ is one comment
	lineEnds            string // the characters that end a line comment
	variables           bool   // @x is one token
	dollarParameters    bool   // $1 is a placeholder
	questionOperator    bool   // ? is also an operator
	variableParameters  bool   // @x may be a placeholder
	castsDecimals       bool   // a decimal is bound as text, which the server would compute with as a double
	singleByte          bool   // the server reads our UTF-8 one byte at a time
	placeholderPrefix   string // what precedes a parameter's number; without one it is a bare ?

	// mysqlWords: # and "-- " start comments, /*! runs, a name may start with a digit, DELIMITER.
	mysqlWords bool
	// batches: statements need no semicolon and share variables, so only GO separates them.
	batches bool
}

// grammar holds what the keywords mean.
type grammar struct {
	// Splitting.
	definitions, bodies sequences // a statement that starts with the one and holds the other has a body
	blocks              sequences // compound statements that may stand alone
	nestedBlocks        bool      // a body may hold further blocks
	lexerSettings       []string

	// maxParameters is the most that the protocol lets one statement have, or 0 for no limit.
	maxParameters int

	// Reads.
	queries, explains  sequences // how a read starts
	pragmas            bool
	writes, exceptions sequences // what makes a query a write wherever it stands, and what only looks so

	// Mistakes.
	verbs           names     // every word that a statement can start with; nil where any can
	takesClientFile sequences // statements that ask the client for a file

	// The session.
	judgeSession      func(*Dialect, tokens) (verdict Verdict, known bool)
	harmlessSettings  names
	limitedSettings   map[string]string // settings that are harmless only with one of these values
	guardSettings     []string          // parts of the names of the settings that we change
	setUps, notSetUps sequences         // statements that change only the session, and those that only look so
	passing           sequences         // set-ups that leave nothing after their transaction
	lingering         sequences         // what leaves something in the session wherever it stands
	insertIDs         names             // what gives the id of the session's last insert
	lastCounts        names             // what gives a count of the session's last statement
	looksBack         sequences         // what shows traces of the statement before
	looksFarBack      sequences         // and of any earlier one

	// Calls.
	runsSQL           names // functions that run the queries in their string arguments
	sideEffects       names
	builtins          string    // one harmless function a line; empty where no routine can have side effects
	builtinsAtTimes   string    // the same, for those that depend on the version
	beforeParenthesis sequences // keywords that a parenthesis follows
	builtinSchema     string    // where the built-ins live, if a call can say so
	overloading       bool      // a user's function may share a built-in's name, and x.f can mean f(x)
	strictCalls       bool      // a built-in's name that is quoted, or followed by a space, means a stored function
	advancesSequence  sequences
	dottedSequences   bool // s.nextval

	// Routine bodies: what gets past read-only mode, anywhere or at the start of a statement.
	escapes, escapingCommands, harmlessCommands sequences
	scopes                                      sequences // of system variables
	anonymousBlocks                             bool      // DO runs the code in a string

	// Writes.
	controls                     []controlRule
	hasTablesWithoutTransactions bool
	runLater                     sequences // statements whose words describe changes without making them
	lasting                      sequences // what no rollback undoes
	plansRunSubqueries           bool
}

// Default returns an engine's dialect under its default settings, for when there is no session to ask.
func Default(engine source.Engine) *Dialect {
	switch engine {
	case source.Postgres:
		return Postgres(true)
	case source.SQLite:
		return SQLite()
	case source.SQLServer:
		return SQLServer()
	case source.MariaDB:
		return MySQL(MariaDB, "")
	default:
		return MySQL(MySQL8, "")
	}
}

// HasTablesWithoutTransactions reports whether a change can stay although it was never committed.
func (d *Dialect) HasTablesWithoutTransactions() bool { return d.hasTablesWithoutTransactions }
