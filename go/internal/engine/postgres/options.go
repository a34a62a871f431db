package postgres

import (
	"cmp"
	"os"
	"strings"

	"dsh-dbhub-live/internal/source"
)

// parameters are those that any account may set for a transaction. None changes who
// the account is, whether it may write, or where a string ends. The planner's enable_* count too.
const parameters = `
	timezone timezone_abbreviations datestyle intervalstyle extra_float_digits bytea_output xmlbinary xmloption
	lc_monetary lc_numeric lc_time default_text_search_config array_nulls transform_null_equals row_security
	client_min_messages check_function_bodies gin_fuzzy_search_limit
	statement_timeout lock_timeout transaction_timeout idle_in_transaction_session_timeout
	default_transaction_isolation synchronous_commit default_tablespace default_table_access_method
	default_toast_compression work_mem maintenance_work_mem hash_mem_multiplier effective_cache_size
	effective_io_concurrency random_page_cost seq_page_cost cpu_tuple_cost cpu_index_tuple_cost cpu_operator_cost
	parallel_setup_cost parallel_tuple_cost max_parallel_workers max_parallel_workers_per_gather
	max_parallel_maintenance_workers jit jit_above_cost geqo geqo_threshold from_collapse_limit join_collapse_limit
	plan_cache_mode constraint_exclusion cursor_tuple_fraction default_statistics_target`

func readOptions(r *source.OptionReader) {
	r.Read(func(o source.Option) bool { return readParameter(r, o) })
}

// readParameter reads a server's parameter, which most drivers also take as an option of their own.
func readParameter(r *source.OptionReader, o source.Option) bool {
	name := strings.ToLower(strings.ReplaceAll(o.Key, "-", "_"))
	value, _ := source.Unquoted(source.PlusAsSpace(o.Value))
	for known := range strings.FieldsSeq(parameters) {
		if source.Normalize(known) == source.Normalize(name) {
			return value == "" || r.Set(known, value)
		}
	}
	isPlannerSwitch := strings.HasPrefix(name, "enable_") && source.IsIdentifier(name) && isSwitch(value)
	// These names are not from a list, so one could be the rest of a password.
	return !r.AfterSecret && (isPlannerSwitch || isPublicCustomParameter(name, value)) && r.Set(name, value)
}

// isPublicCustomParameter reports whether an application's or an extension's parameter is safe to store in clear.
// People pass encryption keys this way, so its name must say that it picks a tenant, or its value be too small for one.
func isPublicCustomParameter(name, value string) bool {
	const (
		selectors   = "id tenant org organization organisation company customer workspace project region locale env"
		smallNumber = len("0.001")
	)
	prefix, rest, _ := strings.Cut(name, ".")
	if !source.IsIdentifier(prefix) || !source.IsIdentifier(rest) || source.SoundsSecret(name) {
		return false
	}
	isNumber := value != "" && strings.Trim(value, "0123456789.") == ""
	return source.Listed(selectors, rest[strings.LastIndexByte(rest, '_')+1:]) ||
		isSwitch(value) || isNumber && len(value) <= smallNumber
}

func isSwitch(value string) bool { return source.IsOn(value) || source.IsOff(value) }

// defaultHost is where libpq's usual builds look when a string names no host.
func defaultHost(port string) string {
	for _, folder := range []string{"/var/run/postgresql", "/tmp"} {
		if _, err := os.Stat(folder + "/" + socketPrefix + cmp.Or(port, "5432")); err == nil {
			return folder
		}
	}
	return "localhost"
}
