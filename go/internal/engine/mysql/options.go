package mysql

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/source"
)

// variables are the session's variables that are honoured. None ends a
// transaction, allows a write, cuts a result or changes the character set.
const variables = `
	time_zone sql_mode lc_time_names default_week_format div_precision_increment group_concat_max_len
	block_encryption_mode max_sort_length cte_max_recursion_depth max_recursive_iterations sql_auto_is_null
	windowing_use_high_precision information_schema_stats_expiry transaction_isolation tx_isolation
	foreign_key_checks unique_checks check_constraint_checks sql_safe_updates sql_require_primary_key
	explicit_defaults_for_timestamp default_storage_engine default_tmp_storage_engine innodb_strict_mode
	auto_increment_increment auto_increment_offset max_execution_time max_statement_time lock_wait_timeout
	innodb_lock_wait_timeout sql_big_selects max_join_size optimizer_switch optimizer_search_depth sort_buffer_size
	join_buffer_size tmp_table_size max_heap_table_size wsrep_sync_wait`

const (
	// setStatementKeys hold SQL to run at the start, and setListKeys what would follow a SET.
	setStatementKeys = "initcommand initsql initstmt"
	setListKeys      = "sessionvariables"
)

// optionReader holds what cannot be settled by one option alone.
type optionReader struct {
	*source.OptionReader
	charset, collation source.Option
	// names is the character set of a SET NAMES, which no driver knows of and so none decodes.
	names string
}

func readOptions(shared *source.OptionReader) {
	r := &optionReader{OptionReader: shared}
	r.Read(r.read)
	r.chooseCharset()
}

// passesBytes reports whether the string is for a driver that hands text on undecoded, as PHP's and Go's do.
func (r *optionReader) passesBytes() bool {
	isDotNet, s := source.HasKey(r.Given, "server datasource driver"), r.Scheme
	return !isDotNet && !s.IsJDBC && !s.IsR2DBC && s.Driver == "" && !source.Listed("mysql2 trilogy", s.Name)
}

// forcesZone reports whether Connector/J gives the session its own time zone.
func (r *optionReader) forcesZone() bool {
	return slices.ContainsFunc(r.Given, func(o source.Option) bool {
		return o.Is("forceconnectiontimezonetosession") && source.IsOn(o.Value)
	})
}

func (r *optionReader) read(o source.Option) bool {
	switch {
	case o.Is("charset defaultcharacterset"):
		r.charset = o
		return true
	case o.Is("collation connectioncollation"):
		r.collation = o
		return true
	case o.Is("servertimezone connectiontimezone"):
		return strings.EqualFold(o.Value, "SERVER") || r.forcesZone() && r.setJavaZone(o.Value)
	case o.Is(setStatementKeys):
		return r.readSetStatements(source.PlusAsSpace(o.Value))
	case o.Is(setListKeys):
		return r.readSetList(splitSQL(source.PlusAsSpace(o.Value), ",;"))
	}
	return r.readVariable(o)
}

// readVariable reads a variable whose value is written as in SQL, where the quotes around one word are optional.
func (r *optionReader) readVariable(o source.Option) bool {
	name := strings.ToLower(o.Key)
	value, quoted := source.Unquoted(o.Value)
	switch word := strings.ToLower(value); {
	case name == "collation_connection":
		r.collation = source.Option{Key: o.Key, Value: value}
		return true
	case !source.Listed(variables, name):
		return r.ReadAccess(o)
	case quoted && name == "optimizer_switch":
		return source.IsName(strings.NewReplacer("=on", "", "=off", "").Replace(word), "_,") && r.Keep(name, word)
	case quoted:
		return r.Set(name, value)
	case word == "", word == "default":
		r.Unset(name)
		return true
	case word == "true":
		return r.Set(name, "1")
	case word == "false":
		return r.Set(name, "0")
	case name == "time_zone", strings.HasSuffix(name, "_isolation"):
		return r.Set(name, value)
	}
	value = strings.TrimPrefix(value, "+")
	return source.IsName(value, "_.,") && r.Set(name, value)
}

// setJavaZone spells a fixed offset as the server does, which then needs no table of time zones.
func (r *optionReader) setJavaZone(zone string) bool {
	offset, _ := source.CutAnyPrefix(zone, "GMT", "UTC", "Z")
	if offset = cmp.Or(offset, "+0"); offset[0] != '+' && offset[0] != '-' {
		return !strings.EqualFold(zone, "LOCAL") && r.Set("time_zone", zone)
	}
	hours, minutes, _ := strings.Cut(offset[1:], ":")
	n, err := strconv.ParseUint(hours, 10, 4)
	return err == nil && r.Set("time_zone", fmt.Sprintf("%c%02d:%s", offset[0], n, cmp.Or(minutes, "00")))
}

// convertedCharsets give the application the same characters that the server gives us in utf8mb4.
const convertedCharsets = `utf8 utf8mb3 utf8mb4 ascii gbk gb2312 gb18030 big5 sjis cp932 ujis eucjpms euckr tis620
	latin2 latin5 latin7 cp1250 cp1251 cp1256 cp1257 cp850 cp852 cp866 koi8r koi8u greek hebrew`

// chooseCharset passes bytes through only as latin1, in which applications keep UTF-8 unconverted.
// A collation is honoured if it belongs to the session's character set.
func (r *optionReader) chooseCharset() {
	collation := strings.ToLower(r.collation.Value)
	owner, rules, _ := strings.Cut(collation, "_")
	// Go's driver takes a list, and uses the first that the server has.
	stated, _, _ := strings.Cut(source.Normalize(r.charset.Value), ",")
	if stated != "" && !source.Listed(convertedCharsets+" latin1", stated) {
		r.Ignore(r.charset.Key, true)
	}
	if r.names == "latin1" || r.passesBytes() && cmp.Or(r.names, stated, owner) == "latin1" {
		r.Options.Charset = "latin1"
	}
	switch {
	case collation == "":
	case source.IsIdentifier(collation) && rules != "" && owner == cmp.Or(r.Options.Charset, "utf8mb4"):
		r.Options.Collation = collation
	// These have a twin that sorts the same characters in the same way.
	case r.Options.Charset == "" && source.Listed("utf8 utf8mb3", owner) &&
		source.Listed("general_ci unicode_ci unicode_520_ci bin", rules):
		r.Options.Collation = "utf8mb4_" + rules
	default:
		r.Ignore(r.collation.Key, true)
	}
}
