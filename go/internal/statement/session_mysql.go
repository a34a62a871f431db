package statement

import (
	"slices"
	"strings"
)

const mysqlHarmlessSettings = `time_zone sql_mode autocommit timestamp lc_time_names lc_messages default_week_format
	div_precision_increment group_concat_max_len block_encryption_mode windowing_use_high_precision old_mode
	character_set_results character_set_connection collation_connection default_collation_for_utf8mb4
	optimizer_switch optimizer_trace* optimizer_search_depth optimizer_prune_level optimizer_use_condition_selectivity
	eq_range_index_dive_limit range_optimizer_max_mem_size join_cache_level use_stat_tables in_predicate_conversion_threshold
	explain_format explain_json_format_version end_markers_in_json profiling profiling_history_size
	sort_buffer_size join_buffer_size read_buffer_size read_rnd_buffer_size tmp_table_size max_heap_table_size
	max_sort_length max_length_for_sort_data max_join_size max_seeks_for_key max_error_count big_tables
	cte_max_recursion_depth max_recursive_iterations max_sp_recursion_depth standard_compliant_cte
	sql_select_limit sql_big_selects sql_buffer_result sql_safe_updates sql_notes sql_warnings sql_auto_is_null
	sql_quote_show_create show_create_table_verbosity information_schema_stats_expiry query_cache_type
	foreign_key_checks unique_checks transaction_isolation tx_isolation system_versioning_asof default_regex_flags
	max_execution_time max_statement_time lock_wait_timeout innodb_lock_wait_timeout net_read_timeout net_write_timeout
	wait_timeout interactive_timeout innodb_parallel_read_threads`

// In these character sets no byte of a longer character can be taken for a quote or a backslash.
const asciiSafeCharsets = "utf8 utf8mb3 utf8mb4 latin1 ascii binary"

var mysqlLimitedSettings = map[string]string{
	"names": asciiSafeCharsets, "character_set_client": asciiSafeCharsets,
	"transaction_read_only": "1 on true", "tx_read_only": "1 on true",
}

func mysqlSession(d *Dialect, ts tokens) (Verdict, bool) {
	switch {
	case ts[0].is("use"):
		return Verdict{}, len(ts) == 2 && ts[1].isName()
	case !ts[0].is("set") || d.notSetUps.starts(ts):
		return Verdict{}, false
	}
	if rest := withoutScope(ts[1:]); rest.at(0).is("transaction") {
		return transactionModes(rest), true
	}
	verdict := d.query(ts).and(d.calls(ts))
	for _, assignment := range ts[1:].list() {
		verdict = verdict.and(d.assignment(withoutScope(assignment)))
	}
	return verdict, true
}

// setStatement judges MariaDB's SET STATEMENT … FOR, whose settings last for one query.
func (d *Dialect) setStatement(ts tokens) Verdict {
	query := ts.after("for")
	settings := ts[2:max(len(ts)-len(query)-1, 2)]
	verdict := d.innerQuery(query).and(d.calls(settings))
	for _, assignment := range settings.list() {
		verdict = verdict.and(d.assignment(assignment))
	}
	return verdict
}

func withoutScope(ts tokens) tokens {
	if ts.at(0).is("session", "local") {
		return ts[1:]
	}
	return ts
}

func (d *Dialect) assignment(ts tokens) Verdict {
	switch target := ts.at(0); {
	case target.isUserVariable():
		return Verdict{}
	case target.is("global", "persist", "persist_only"), isGlobal(target):
		return write("it changes a setting of the whole server")
	case target.is("names", "charset"):
		return d.setting("names", tokens{ts.at(1)})
	case target.is("character", "char"):
		return d.setting("names", tokens{ts.at(2)})
	case ts.at(1).is("="):
		return d.setting(settingName(target), ts[2:])
	case ts.at(1).is(":"):
		return d.setting(settingName(target), ts.from(3))
	}
	return write("it is a SET of a form that is not known to be harmless")
}

// settingName drops the marks of a session's variable, as in @@session.time_zone.
func settingName(t token) string {
	name := strings.TrimPrefix(lowerASCII(t.text), "@@")
	return strings.TrimPrefix(strings.TrimPrefix(name, "session."), "local.")
}

func isGlobal(t token) bool {
	return t.kind == variable && names{"@@global*", "@@persist*"}.has(lowerASCII(t.text))
}

func (s *Statement) setsGlobal() bool {
	return s.code[0].is("set") && (s.code.outermost().has("global", "persist", "persist_only") ||
		slices.ContainsFunc(s.code[1:].list(), func(assignment tokens) bool { return isGlobal(assignment.at(0)) }))
}

// TurnsAutocommitOff reports whether the script takes it upon itself to commit what follows.
func (s *Statement) TurnsAutocommitOff() bool {
	return s.code[0].is("set") && slices.ContainsFunc(s.code[1:].list(), func(assignment tokens) bool {
		assignment = withoutScope(assignment)
		return settingName(assignment.at(0)) == "autocommit" && names{"0", "off", "false"}.has(assignment.at(len(assignment)-1).bare())
	})
}

// InCharset returns the dialect of a MySQL session whose client character set is not the default.
func (d *Dialect) InCharset(charset string) *Dialect {
	changed := *d
	changed.singleByte = charset != "" && !strings.HasPrefix(charset, "utf8")
	return &changed
}

// underEveryMode judges a statement as the server might read it once the script has set sql_mode or the character set.
// A reading in which a quote is never closed is one that the server rejects.
func (s *Statement) underEveryMode(singleByte bool) (verdict Verdict) {
	for mode := range 1 << 3 {
		d := *s.dialect
		d.backslashEscapes, d.doubleQuotedStrings, d.brackets = mode&1 != 0, mode&2 != 0, mode&4 != 0
		d.singleByte = d.singleByte || singleByte
		if ts, err := d.lex(s.script[s.start:s.end]); err == nil {
			verdict = verdict.and(underEveryReading(ts, d.classify))
		}
	}
	return verdict
}
