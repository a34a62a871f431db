package statement

import (
	"cmp"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/phrase"
)

// Verdict is what can be told about a statement or a routine's body from its text.
type Verdict struct {
	// Write says why it is not a read. It is empty for a read.
	Write phrase.Phrase
	// Routines are the calls that only the catalog can judge.
	Routines []Routine
	// Builtins are the harmless functions that it calls by a name that a user's function could have too,
	// and Members the names after a dot, where x.f can mean f(x).
	Builtins, Members []string
	// PlansWrite marks a plain EXPLAIN of a write.
	PlansWrite bool
	// Commits marks procedural code that may end its transaction.
	Commits bool
	// Session marks a read that changes its session for the rest of the call, as SET and BEGIN do.
	Session bool

	// prepared names the prepared statement that it runs or drops.
	prepared string
}

// IsRead reports whether nothing was found that writes.
func (v Verdict) IsRead() bool { return v.Write.IsZero() }

func (v Verdict) and(other Verdict) Verdict {
	if v.IsRead() {
		v.Write = other.Write
	}
	v.Routines = append(v.Routines, other.Routines...)
	v.Builtins, v.Members = append(v.Builtins, other.Builtins...), append(v.Members, other.Members...)
	v.PlansWrite, v.Commits = v.PlansWrite || other.PlansWrite, v.Commits || other.Commits
	v.Session, v.prepared = v.Session || other.Session, cmp.Or(v.prepared, other.prepared)
	return v
}

func write(format string, args ...any) Verdict { return Verdict{Write: phrase.New(format, args...)} }

func uses(keywords []string) Verdict {
	return write("it uses %s", strings.ToUpper(strings.Trim(strings.Join(keywords, " "), " *@")))
}

// everyCondition is the bit set of a server that runs every conditional comment.
const everyCondition = 1<<maxConditions - 1

// reading returns what a server sees that runs the conditional comments in the bit set and skips the rest.
func (ts tokens) reading(conditions int) tokens {
	hidden := func(t token) bool {
		return t.kind == marker || t.condition != 0 && conditions&(1<<(t.condition-1)) == 0
	}
	if !slices.ContainsFunc(ts, hidden) {
		return ts
	}
	return slices.DeleteFunc(slices.Clone(ts), hidden)
}

// underEveryReading judges ts as any server might see it, since a proxy can lie about the version.
func underEveryReading(ts tokens, judge func(tokens) Verdict) Verdict {
	used := 0
	for _, t := range ts {
		if t.kind == ambiguous {
			return Verdict{Write: *t.reason}
		}
		if t.condition != 0 {
			used |= 1 << (t.condition - 1)
		}
	}
	var verdict Verdict
	for conditions := used; conditions >= 0; conditions-- {
		if code := ts.reading(conditions); conditions&^used == 0 && len(code) > 0 {
			verdict = verdict.and(judge(code))
		}
	}
	return verdict
}

func (d *Dialect) classify(ts tokens) Verdict {
	head := ts.head()
	if calls := configCalls(ts); calls != nil && d.SetConfig {
		return d.setConfig(calls)
	}
	switch {
	case d.Queries.starts(head):
		return d.query(ts).and(d.calls(ts))
	case d.Explains.starts(ts):
		return d.explain(ts)
	case d.Pragmas != Pragmas{} && head.at(0).is("pragma"):
		return d.Pragmas.judge(head)
	case head.at(0).kind != word:
		return write("it does not start with a keyword")
	case d.SetStatement && ts[0].is("set") && ts.at(1).is("statement") && d.Queries.starts(ts.after("for").head()):
		return d.setStatement(ts)
	case ts[0].is("copy") && ts.after("to").at(0).is("stdout"):
		return d.copyOut(ts)
	}
	if verdict, known := d.sessionCommand(ts); known {
		return verdict
	}
	verdict := write("it starts with %.40s", strings.ToUpper(head[0].text))
	if reason, ok := lookLikeReads[head[0].text]; ok {
		verdict.Write = reason
	}
	switch {
	case head[0].is("call"):
		verdict.Routines = d.calls(ts).Routines
	case head[0].is("do") && d.AnonymousBlocks:
		verdict.Commits = d.JudgeBody(head.firstString()).Commits
	}
	return verdict
}

// lookLikeReads says why a statement that may only be meant to look is a write all the same.
var lookLikeReads = map[string]phrase.Phrase{
	"check": phrase.New("it starts with CHECK, which locks the table against writes, " +
		"and may update its statistics or mark it as corrupt"),
	"call":    phrase.New("it starts with CALL, which runs a procedure, and that could leave the read-only transaction"),
	"prepare": phrase.New("it starts with PREPARE, which makes a statement from a string"),
	"execute": phrase.New("it starts with EXECUTE, which runs a statement made from a string"),
	"lock":    phrase.New("it starts with LOCK, which makes other sessions wait"),
	"attach":  phrase.New("it starts with ATTACH, which can create a file"),
}

// copyOut judges COPY … TO STDOUT, of a table or of a query.
func (d *Dialect) copyOut(ts tokens) Verdict {
	if !ts[1].is("(") {
		return Verdict{}
	}
	return d.innerQuery(ts[1 : max(ts.partners()[1], 1)+1])
}

// firstString returns the contents of the first string.
func (ts tokens) firstString() string {
	if i := slices.IndexFunc(ts, func(t token) bool { return t.kind == literal }); i >= 0 {
		return ts[i].value()
	}
	return ""
}

// head skips what may stand before a statement's first keyword.
func (ts tokens) head() tokens {
	for ts.at(0).is("(", ";") {
		ts = ts[1:]
	}
	return ts
}

// query looks for what turns a SELECT into a write.
func (d *Dialect) query(ts tokens) Verdict {
	if change := ts.changeInWith(); change != "" {
		return uses([]string{change})
	}
	for i := 0; i < len(ts); i++ {
		if found := d.Exceptions.match(ts[i:]); found != nil {
			i += len(found) - 1
		} else if found := d.Writes.match(ts[i:]); found != nil {
			return uses(found)
		}
	}
	return Verdict{}
}

// innerQuery judges the query that another statement holds.
func (d *Dialect) innerQuery(ts tokens) Verdict {
	if !d.Queries.starts(ts.head()) {
		return write("what it holds is not a query")
	}
	return d.query(ts).and(d.calls(ts))
}

// changeInWith returns the verb of a change in or after a WITH clause. Elsewhere
// in a query the same words are names or string functions.
func (ts tokens) changeInWith() string {
	if !ts.has("with") {
		return ""
	}
	for i, t := range ts {
		isVerb := t.is("update", "delete", "merge") || t.is("insert", "replace") && !ts.at(i+1).is("(")
		if isVerb && (ts.at(i-1).is(")") || ts.at(i-1).is("(") && ts.at(i-2).is("as", "materialized")) {
			return t.text
		}
	}
	return ""
}

const (
	explainOptions = Sequences("analyze, analyse, verbose, extended, partitions, query plan, format = *")
	changes        = Sequences("insert, update, delete, replace, merge")
	exports        = Sequences("into outfile, into dumpfile")
)

// explain judges EXPLAIN, DESCRIBE and a bare ANALYZE, which run their subject only when analyzing.
func (d *Dialect) explain(ts tokens) Verdict {
	analyzes, subject := ts[0].is("analyze"), ts[1:]
	if end := subject.index(")"); end > 0 && subject[0].is("(") && !d.Queries.starts(subject.head()) {
		for i, option := range subject[:end] {
			isOff := slices.Contains([]string{"false", "off", "0"}, subject[i+1].text)
			analyzes = analyzes || (option.text == "analyze" || option.text == "analyse") && !isOff
		}
		subject = subject[end+1:]
	}
	for option := explainOptions.match(subject); option != nil; option = explainOptions.match(subject) {
		analyzes = analyzes || subject[0].is("analyze", "analyse")
		subject = subject[len(option):]
	}

	switch {
	case ts[0].is("analyze") && !subject.head().at(0).is("select", "with", "values"), d.Explains.starts(subject):
		return uses([]string{ts[0].text})
	case subject.at(0).is("pragma"): // a pragma takes effect while it is compiled
		return d.Pragmas.judge(subject)
	case analyzes && (d.Queries.starts(subject.head()) || subject.at(0).is("execute")):
		return d.classify(subject)
	case analyzes:
		return write("it runs the %.40s that it explains", strings.ToUpper(subject.head().at(0).text))
	case exports.anywhere(subject), subject.has("analyze", "analyse"):
		return write("it may run what it explains")
	}
	// Planning can evaluate functions, so the calls count even here.
	verdict := d.calls(subject)
	verdict.PlansWrite = changes.starts(subject) || !d.query(subject).IsRead()
	return verdict
}
