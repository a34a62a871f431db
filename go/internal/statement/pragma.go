package statement

import "strings"

var (
	pragmasWithSubject = names(strings.Fields(`foreign_key_check foreign_key_list index_info index_list index_xinfo
		integrity_check quick_check table_info table_list table_xinfo`))
	// harmlessPragmas last for a session, and no value of theirs lets it write.
	harmlessPragmas = names(strings.Fields(`analysis_limit automatic_index busy_timeout cache_size cache_spill
		case_sensitive_like cell_size_check checkpoint_fullfsync defer_foreign_keys foreign_keys full_column_names fullfsync
		ignore_check_constraints legacy_alter_table mmap_size read_uncommitted recursive_triggers reverse_unordered_selects
		secure_delete short_column_names synchronous temp_store threads`))
	// otherSessionPragmas last for a session too.
	otherSessionPragmas = names(strings.Fields(`journal_size_limit locking_mode max_page_count query_only trusted_schema
		wal_autocheckpoint writable_schema`))
	pragmasThatReport = names(strings.Fields(`application_id auto_vacuum collation_list compile_options data_version
		database_list encoding freelist_count function_list hard_heap_limit journal_mode module_list page_count page_size
		pragma_list schema_version soft_heap_limit user_version`))
)

// PragmaReads reports whether a SQLite pragma changes nothing but, in a harmless way, its session.
func PragmaReads(pragma string, hasArgument bool) bool {
	pragma = lowerASCII(pragma)
	return pragmasWithSubject.has(pragma) || harmlessPragmas.has(pragma) ||
		!hasArgument && (pragmasThatReport.has(pragma) || otherSessionPragmas.has(pragma))
}

func pragma(ts tokens) Verdict {
	if !PragmaReads(pragmaNamed(ts)) {
		return write("it is a PRAGMA that may change something")
	}
	return Verdict{Session: setsSessionPragma(ts)}
}

func setsSessionPragma(ts tokens) bool {
	name, hasArgument := pragmaNamed(ts)
	return hasArgument && (harmlessPragmas.has(name) || otherSessionPragmas.has(name))
}

func pragmaNamed(ts tokens) (name string, hasArgument bool) {
	if ts = ts[1:]; ts.at(1).is(".") {
		ts = ts[2:]
	}
	return lowerASCII(ts.at(0).text), len(ts) > 1
}
