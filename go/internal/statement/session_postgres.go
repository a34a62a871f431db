package statement

import (
	"slices"
	"strings"
)

const postgresHarmlessSettings = `search_path timezone datestyle intervalstyle timezone_abbreviations extra_float_digits
	bytea_output xmloption xmlbinary lc_monetary lc_numeric lc_time default_text_search_config application_name
	client_min_messages role session_authorization row_security array_nulls transform_null_equals quote_all_identifiers
	escape_string_warning check_function_bodies default_tablespace default_table_access_method
	enable_* jit jit_above_cost jit_inline_above_cost jit_optimize_above_cost geqo* cpu_* parallel_* max_parallel_workers* min_parallel_* seq_page_cost random_page_cost
	effective_cache_size effective_io_concurrency from_collapse_limit join_collapse_limit constraint_exclusion
	cursor_tuple_fraction plan_cache_mode recursive_worktable_factor force_parallel_mode debug_parallel_query
	work_mem maintenance_work_mem hash_mem_multiplier temp_buffers gin_fuzzy_search_limit synchronize_seqscans
	default_statistics_target stats_fetch_consistency track_io_timing synchronous_commit
	statement_timeout lock_timeout transaction_timeout idle_in_transaction_session_timeout
	transaction_isolation default_transaction_isolation transaction_deferrable default_transaction_deferrable`

var postgresLimitedSettings = map[string]string{
	"transaction_read_only": "1 on true", "default_transaction_read_only": "1 on true", "client_encoding": "utf8 utf-8 unicode",
}

// auditors are the extensions whose settings a read must leave alone. Other names with a dot are an application's own.
var auditors = names{"pgaudit.*", "pg_stat_statements.*", "sepgsql.*", "anon.*", "set_user.*", "supautils.*", "rds.*"}

func postgresSession(d *Dialect, ts tokens) (Verdict, bool) {
	switch {
	case ts[0].is("set", "reset"):
		return d.postgresSet(ts), true
	case ts[0].is("fetch", "move", "close"):
		return Verdict{}, true
	case ts[0].is("declare"):
		return d.innerQuery(ts.after("for")), true
	case ts[0].is("prepare") && ts.at(2).is("as", "("):
		return d.innerQuery(ts.after("as")), true
	case ts[0].is("execute"):
		verdict := d.calls(ts.from(2))
		verdict.prepared = ts.at(1).text
		return verdict, true
	case ts[0].is("deallocate"):
		return Verdict{prepared: ts[len(ts)-1].text}, true
	}
	return Verdict{}, false
}

// innerQuery judges the query that another statement holds.
func (d *Dialect) innerQuery(ts tokens) Verdict {
	if !d.queries.starts(ts.head()) {
		return write("what it holds is not a query")
	}
	return d.query(ts).and(d.calls(ts))
}

// after returns what follows the first keyword that stands in no parentheses.
func (ts tokens) after(keyword string) tokens {
	outer := ts.outermost()
	at := slices.IndexFunc(outer, func(t token) bool { return t.is(keyword) })
	if at < 0 {
		return nil
	}
	return ts[slices.Index(ts, outer[at])+1:]
}

func (d *Dialect) postgresSet(ts tokens) Verdict {
	switch name, value := assigned(ts); {
	case name == "transaction":
		return transactionModes(value)
	case name == "characteristics":
		return transactionModes(value.from(1))
	case name == "constraints", name == "all" && ts[0].is("reset"):
		return Verdict{}
	default:
		return d.postgresSetting(name, value)
	}
}

func (d *Dialect) postgresSetting(name string, value tokens) Verdict {
	switch {
	case strings.Contains(name, ".") && !auditors.has(name):
		return Verdict{}
	case name == "standard_conforming_strings" && !d.backslashEscapes && len(value) == 1 && value[0].bare() == "on":
		return Verdict{}
	}
	return d.setting(name, value)
}

// spelledSettings are those that SQL has words of its own for.
var spelledSettings = map[string]string{
	"time": "timezone", "schema": "search_path", "names": "client_encoding", "xml": "xmloption", "authorization": "session_authorization",
}

// assigned returns the setting that a SET or a RESET names, and its value.
func assigned(ts tokens) (name string, value tokens) {
	// Twice, for SET LOCAL SESSION AUTHORIZATION.
	ts = withoutScope(withoutScope(ts[1:]))
	if spelled := spelledSettings[ts.at(0).text]; spelled != "" && !ts.at(1).is(".") {
		return spelled, ts[1:]
	}
	for name = lowerASCII(ts.at(0).text); ts.at(1).is("."); ts = ts.from(2) {
		name += "." + lowerASCII(ts.at(2).text)
	}
	if ts.at(1).is("to", "=") {
		return name, ts[2:]
	}
	return name, ts.from(1)
}

// configCall is a call of set_config, which is SET in a form that takes a parameter.
type configCall struct {
	name    string
	value   token
	isLocal bool
}

// configCalls takes apart a SELECT of nothing but set_config('name', value, is_local), and is nil for any other.
func configCalls(ts tokens) (calls []configCall) {
	if !ts.at(0).is("select") || ts.at(1).text != "set_config" && ts.at(3).text != "set_config" {
		return nil
	}
	for _, call := range ts[1:].list() {
		if call.at(0).is("pg_catalog") && call.at(1).is(".") {
			call = call[2:]
		}
		if len(call) == 10 && call[8].is("as") {
			call = call[:8]
		}
		isPlain := len(call) == 8 && call[0].isName() && call[0].text == "set_config" && call[1].is("(") &&
			call[2].kind == literal && call[3].is(",") && (call[4].kind == literal || call[4].kind == placeholder) &&
			call[5].is(",") && call[6].is("true", "false") && call[7].is(")")
		if !isPlain || len(calls) > 0 && calls[0].isLocal != call[6].is("true") {
			return nil
		}
		calls = append(calls, configCall{call[2].bare(), call[4], call[6].is("true")})
	}
	return calls
}

func (d *Dialect) setConfig(calls []configCall) Verdict {
	verdict := Verdict{Session: true, Builtins: []string{"set_config"}}
	for _, call := range calls {
		verdict = verdict.and(d.postgresSetting(call.name, tokens{call.value}))
	}
	return verdict
}

// SetsSession names the settings that a statement changes beyond its transaction, with commas between them.
// It is "all" for RESET ALL.
func (s *Statement) SetsSession() string {
	if calls := configCalls(s.code); calls != nil && !calls[0].isLocal {
		names := make([]string, len(calls))
		for i, call := range calls {
			names[i] = call.name
		}
		return strings.Join(names, ",")
	}
	if !s.IsSetting() || s.code.at(1).is("local", "transaction", "constraints") {
		return ""
	}
	name, _ := assigned(s.code)
	return name
}

// SetsLocal reports whether the statement changes a setting until its transaction ends.
func (s *Statement) SetsLocal() bool {
	return (configCalls(s.code) != nil || s.IsSetting()) && s.SetsSession() == ""
}

// Restores reports whether the statement gives a setting back the value that the session started with.
func (s *Statement) Restores(setting string) bool {
	if !s.IsSetting() {
		return s.code.at(0).is("discard") && s.code.at(1).is("all")
	}
	name, value := assigned(s.code)
	isDefault := s.code[0].is("reset") || value.at(len(value)-1).is("default") || name == "timezone" && value.has("local")
	return isDefault && (name == setting || name == "all")
}

// DefaultIsolation returns the isolation level that the statement sets for later transactions, or "".
func (s *Statement) DefaultIsolation() string {
	if name := s.SetsSession(); name != "characteristics" && name != "default_transaction_isolation" {
		return ""
	}
	text := strings.Join(strings.Fields(lowerASCII(s.String())), " ")
	for _, level := range []string{"serializable", "repeatable read", "read committed", "read uncommitted"} {
		if strings.Contains(text, level) {
			return level
		}
	}
	return ""
}

// DeclaresCursor reports whether the statement opens a cursor, and whether that is meant to outlast its transaction.
func (s *Statement) DeclaresCursor() (declares, held bool) {
	if !s.code.at(0).is("declare") {
		return false, false
	}
	options := s.code[:len(s.code)-len(s.code.after("for"))]
	return true, options.has("hold") && options.has("with")
}

// TakesSnapshot reports whether the statement fixes what its transaction sees. The others may precede SET TRANSACTION.
func (s *Statement) TakesSnapshot() bool {
	return !s.IsSetting() && !s.Control().IsTransactionControl() && !s.code.at(0).is("lock")
}

// Cleanup returns the statements that clear what this one leaves in a PostgreSQL session after its transaction.
// Behind a pooler it would otherwise pass to the next client.
func (s *Statement) Cleanup() (cleanup []string) {
	switch name := s.SetsSession(); {
	case name == "characteristics":
		return []string{"RESET default_transaction_read_only", "RESET default_transaction_isolation", "RESET default_transaction_deferrable"}
	case name != "" && name != "all":
		for name := range strings.SplitSeq(name, ",") {
			cleanup = append(cleanup, `RESET "`+strings.ReplaceAll(name, `"`, `""`)+`"`)
		}
		return cleanup
	case s.SetsLocal():
		return nil
	case s.code.at(0).is("prepare"):
		return []string{"DEALLOCATE ALL"}
	}
	code := s.withBlock()
	for _, leftover := range postgresLeftovers {
		// SQL that a block makes from strings could do anything.
		if slices.ContainsFunc(code, func(t token) bool { return t.isName() && leftover.marks.has(t.text) }) ||
			len(code) > len(s.code) && code.has("execute") {
			cleanup = append(cleanup, leftover.cleanup...)
		}
	}
	return cleanup
}

// withBlock returns the statement's tokens and, if it is a DO, those of its code. A SET there counts as a set_config.
func (s *Statement) withBlock() tokens {
	if !s.code.at(0).is("do") || !s.dialect.anonymousBlocks {
		return s.code
	}
	block, _ := s.dialect.lex(s.code.firstString())
	for i, t := range block {
		if t.is("set") && block.at(i-1).is(";", "begin", "then", "else", "loop") && !block.at(i+1).is("local", "constraints") {
			block[i].text = "set_config"
		}
	}
	return slices.Concat(s.code, block)
}

// postgresLeftovers are the words of statements that may leave something behind, with what clears it.
var postgresLeftovers = []struct {
	marks   names
	cleanup []string
}{
	{names{"temp", "temporary", "pg_temp"}, []string{"DISCARD TEMP"}},
	{names{"hold"}, []string{"CLOSE ALL"}},
	{names{"listen"}, []string{"UNLISTEN *"}},
	{names{"pg_advisory_lock*", "pg_try_advisory_lock*"}, []string{"SELECT pg_catalog.pg_advisory_unlock_all()"}},
	{names{"set_config"}, []string{"RESET ALL", "RESET ROLE", "RESET SESSION AUTHORIZATION"}},
}
