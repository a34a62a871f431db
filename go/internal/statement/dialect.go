package statement

// Dialect is how one session of one engine reads SQL. Each engine's folder fills one in. A feature that is left out
// is off, so an empty Grammar takes every statement for a write.
type Dialect struct {
	Syntax
	*Grammar
}

// Syntax says how text is cut into tokens, and how parameters are written. A session's settings can change it, so it
// is comparable.
type Syntax struct {
	// Quotes.
	BackslashEscapes    bool // \' continues a string
	DoubleQuotedStrings bool // "x" is a string and not a name
	Backticks           bool // `x` is a name
	Brackets            bool // [x] is a name
	DollarQuotes        bool // $tag$x$tag$ is a string
	PrefixedQuotes      bool // E'x' and U&"x" have escapes of their own
	QuotedNamesKeepCase bool // "A" and a are different names

	// Comments.
	LineEnds            string // the characters that end a line comment
	NestedComments      bool   // /* /* */ */ is one comment
	HashComments        bool   // # starts a line comment
	DashesNeedSpace     bool   // --x is two minus signs
	ConditionalComments bool   // the server may run what /*! */ holds

	// Words and numbers.
	LooseNames       bool // a name may start with a digit or with $
	LooseNumbers     bool // 1e and 0x are whole numbers, so a keyword may follow them without a space
	SigilsInNames    bool // a name may hold # and @
	UnicodeSpaces    bool // beyond ASCII, what is no letter or digit ends a word
	KeywordsAfterDot bool // a word that follows a dot may still be a keyword
	BareBackslashes  bool // a backslash outside a string means something to the server
	SingleByte       bool // the server reads our UTF-8 one byte at a time
	Variables        bool // @x is one token
	DottedVariables  bool // and so is @@session.x

	// What ends a statement, besides a semicolon.
	ClosingCommands  Names // a native client's commands that do, such as \g
	DelimiterCommand bool  // DELIMITER chooses another ending
	UseEndsAtLine    bool  // a USE needs no ending
	PsqlScripts      bool  // rows follow a COPY FROM stdin, and \restrict lines are left out
	Batches          bool  // only GO does, since statements need no semicolon and share their variables

	// Parameters. Every dialect takes ? and :name.
	PlaceholderPrefix  string // what the server wants before a parameter's number; without one it gets a bare ?
	MaxParameters      int    // the most that one statement may have, or 0 for no limit
	DollarNumbers      bool   // $1 is a placeholder
	DollarNames        bool   // $x is a placeholder
	VariableParameters bool   // @x may be a placeholder
	NumberedVariables  bool   // @p1 may stand for the first parameter
	QuestionOperator   bool   // ? is also an operator
	ArrayParameters    bool   // a list can be bound as one array
	CastsDecimals      bool   // a decimal needs a cast, or the server would compute with it as a double
}

// Grammar says what the keywords mean.
type Grammar struct {
	// Splitting.
	Definitions  Sequences // a statement that starts with one of these
	Bodies       Sequences // and holds one of these has a body, with semicolons of its own
	Blocks       Sequences // compound statements that may stand alone
	NestedBlocks bool      // a body may hold further blocks

	// Mistakes.
	Verbs Names // every word that a statement can start with; empty where any word can

	// Reads.
	Queries    Sequences // how a query starts
	Explains   Sequences // how a request for a plan starts
	Writes     Sequences // what makes a query a write, wherever it stands
	Exceptions Sequences // what only looks like one of the Writes
	Pragmas    Pragmas

	// The statements that a read may use to change its session.
	UseCommand      bool // USE database
	AssignmentLists bool // SET a = 1, @b = 2
	SetStatement    bool // SET STATEMENT a = 1 FOR query
	NamedSettings   bool // SET a TO 1, and RESET a
	SetConfig       bool // SELECT set_config('a', '1', false)
	Cursors         bool // DECLARE, FETCH, MOVE and CLOSE
	PreparedQueries bool // PREPARE name AS query, EXECUTE and DEALLOCATE

	// Settings.
	HarmlessSettings Names             // those that a read may change
	LimitedSettings  map[string]Names  // those that a read may give only one of these values
	ReservedSettings Names             // with NamedSettings, a read may set any name with a dot but these
	SpelledSettings  map[string]string // the setting that a keyword stands for, as in SET TIME ZONE
	NoEscapesSetting string            // the one that turns BackslashEscapes off, which is harmless if they are off
	LexerSettings    Names             // parts of the names of those that change the Syntax
	QuotingModes     bool              // a read may set those, so what follows is judged under every way of quoting
	GuardSettings    Names             // parts of the names of those that we change
	SearchPath       bool              // a setting can change the schemas in which routines are found

	// What statements leave in the session.
	SetUps    Sequences // statements that change only the session
	NotSetUps Sequences // those that only look so
	Transient Sequences // set-ups that leave nothing after their transaction
	Lingering Sequences // what leaves something in the session, wherever it stands
	Leftovers []Leftover

	// What statements can ask about earlier ones.
	UserVariables    bool      // @x needs no declaration, and lasts for the session
	InsertIDs        Names     // what gives the id of the session's last insert
	SettableInsertID bool      // a statement can set that id, with SET or by giving the function an argument
	IDsFromSequences bool      // an insert sees the id that it is making, and the function may take a sequence's name
	LastCounts       Names     // what gives a count of the session's last statement
	LooksBack        Sequences // what shows traces of the statement before
	LooksFarBack     Sequences // what shows traces of any earlier statement

	// Calls.
	SideEffects       Names     // functions that make a statement a write
	RunsSQL           Names     // functions that run the query in their first argument
	RunsSecondSQL     Names     // those of them whose second argument may be a query too
	Builtins          string    // harmless functions, each between line breaks; empty if no call is looked up
	BuiltinsAtTimes   string    // the same, for those that only some versions have
	BuiltinSchema     string    // where the built-ins live, if a call can say so
	BeforeParenthesis Sequences // keywords that a parenthesis follows, and that are no call
	Overloading       bool      // a user's function may share a built-in's name
	MemberCalls       bool      // x.f can mean f(x)
	StrictCalls       bool      // a built-in's name that is quoted, or followed by a space, means a stored function
	AdvancesSequence  Sequences // what takes a sequence's next value without being a call
	DottedSequences   bool      // s.nextval does that too

	// The bodies of routines.
	Escapes          Sequences // what gets past read-only mode, wherever it stands
	EscapingCommands Sequences // what does so at the start of a statement
	HarmlessCommands Sequences // the exceptions to those
	Scopes           Sequences // the words that can precede a system variable in a SET
	AnonymousBlocks  bool      // DO runs the code in a string

	// Writes.
	Controls                  []ControlRule // the first that fits counts; with none, a statement is Transactional
	RunLater                  Sequences     // statements whose words describe changes without making them
	Lasting                   Sequences     // what no rollback undoes
	TablesWithoutTransactions bool          // a change can stay although it was never committed

	Changes ChangeGrammar
	Batch   BatchGrammar
}
