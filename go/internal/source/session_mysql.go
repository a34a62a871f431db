package source

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// mysqlVariables are the session's variables that are honoured. None ends a
// transaction, allows a write, cuts a result or changes the character set.
const mysqlVariables = `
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

// mysqlSession is what cannot be settled by one option alone.
type mysqlSession struct {
	// passesBytes means that the string is for a driver that hands text on undecoded, as PHP's and Go's do.
	passesBytes bool
	// forcesZone means that Connector/J gives the session its own time zone.
	forcesZone         bool
	charset, collation option
	// names is the character set of a SET NAMES, which no driver knows of and so none decodes.
	names string
}

func newMySQLSession(s scheme, options []option) mysqlSession {
	isDotNet := slices.ContainsFunc(options, func(o option) bool {
		return listed("server datasource driver", normalize(o.key))
	})
	return mysqlSession{
		passesBytes: !isDotNet && !s.jdbc && !s.r2dbc && s.driver == "" && !listed("mysql2 trilogy", s.name),
		forcesZone: slices.ContainsFunc(options, func(o option) bool {
			return normalize(o.key) == "forceconnectiontimezonetosession" && isOn(o.value)
		}),
	}
}

func (r *sessionReader) readMySQL(o option) bool {
	switch key := normalize(o.key); {
	case listed("charset defaultcharacterset", key):
		r.mysql.charset = o
		return true
	case listed("collation connectioncollation", key):
		r.mysql.collation = o
		return true
	case listed("servertimezone connectiontimezone", key):
		return strings.EqualFold(o.value, "SERVER") || r.mysql.forcesZone && r.setJavaZone(o.value)
	case listed(setStatementKeys, key):
		return r.readSetStatements(plusAsSpace(o.value))
	case listed(setListKeys, key):
		return r.readSetList(splitSQL(plusAsSpace(o.value), ",;"))
	}
	return r.readVariable(o)
}

// readVariable reads a variable whose value is written as in SQL, where the quotes around one word are optional.
func (r *sessionReader) readVariable(o option) bool {
	name := strings.ToLower(o.key)
	value, quoted := unquoted(o.value)
	switch word := strings.ToLower(value); {
	case name == "collation_connection":
		r.mysql.collation = option{o.key, value}
		return true
	case !listed(mysqlVariables, name):
		return r.readAccess(o)
	case quoted && name == "optimizer_switch":
		return isName(strings.NewReplacer("=on", "", "=off", "").Replace(word), "_,") && r.keep(name, word)
	case quoted:
		return r.set(name, value)
	case word == "", word == "default":
		r.unset(name)
		return true
	case word == "true":
		return r.set(name, "1")
	case word == "false":
		return r.set(name, "0")
	case name == "time_zone", strings.HasSuffix(name, "_isolation"):
		return r.set(name, value)
	}
	value = strings.TrimPrefix(value, "+")
	return isName(value, "_.,") && r.set(name, value)
}

// setJavaZone spells a fixed offset as the server does, which then needs no table of time zones.
func (r *sessionReader) setJavaZone(zone string) bool {
	offset, _ := cutAnyPrefix(zone, "GMT", "UTC", "Z")
	if offset = cmp.Or(offset, "+0"); offset[0] != '+' && offset[0] != '-' {
		return !strings.EqualFold(zone, "LOCAL") && r.set("time_zone", zone)
	}
	hours, minutes, _ := strings.Cut(offset[1:], ":")
	n, err := strconv.ParseUint(hours, 10, 4)
	return err == nil && r.set("time_zone", fmt.Sprintf("%c%02d:%s", offset[0], n, cmp.Or(minutes, "00")))
}

// convertedCharsets give the application the same characters that the server gives us in utf8mb4.
const convertedCharsets = `utf8 utf8mb3 utf8mb4 ascii gbk gb2312 gb18030 big5 sjis cp932 ujis eucjpms euckr tis620
	latin2 latin5 latin7 cp1250 cp1251 cp1256 cp1257 cp850 cp852 cp866 koi8r koi8u greek hebrew`

// chooseCharset passes bytes through only as latin1, in which applications keep UTF-8 unconverted.
// A collation is honoured if it belongs to the session's character set.
func (r *sessionReader) chooseCharset() {
	m := r.mysql
	collation := strings.ToLower(m.collation.value)
	owner, rules, _ := strings.Cut(collation, "_")
	// Go's driver takes a list, and uses the first that the server has.
	stated, _, _ := strings.Cut(normalize(m.charset.value), ",")
	if stated != "" && !listed(convertedCharsets+" latin1", stated) {
		r.ignore(m.charset.key, true)
	}
	if m.names == "latin1" || m.passesBytes && cmp.Or(m.names, stated, owner) == "latin1" {
		r.options.Charset = "latin1"
	}
	switch {
	case collation == "":
	case isIdentifier(collation) && rules != "" && owner == cmp.Or(r.options.Charset, "utf8mb4"):
		r.options.Collation = collation
	// These have a twin that sorts the same characters in the same way.
	case r.options.Charset == "" && listed("utf8 utf8mb3", owner) &&
		listed("general_ci unicode_ci unicode_520_ci bin", rules):
		r.options.Collation = "utf8mb4_" + rules
	default:
		r.ignore(m.collation.key, true)
	}
}
