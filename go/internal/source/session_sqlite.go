package source

import "strings"

// pragmas are the switches that last for a session and change its results, each with go-sqlite3's short name.
var pragmas = []struct{ name, short string }{
	{"foreign_keys", "fk"},
	{"defer_foreign_keys", "deferfk"},
	{"case_sensitive_like", "cslike"},
	{"recursive_triggers", "rt"},
	{name: "ignore_check_constraints"},
	{name: "trusted_schema"},
	{name: "legacy_alter_table"},
}

func (r *sessionReader) readSQLite(o option) bool {
	switch key := normalize(o.key); {
	case key == "immutable" && isOn(o.value):
		r.options.Immutable, r.options.ReadOnly = true, true
		return true
	case key == "immutable":
		return isOff(o.value)
	// The JDBC driver takes the flags of sqlite3_open_v2.
	case key == "openmode":
		return r.readOnlyIf(o.value == "1") || listed("2 6", o.value)
	// Go's drivers take _pragma=name(value) and _pragma=name=value.
	case key == "pragma":
		name, value, _ := strings.Cut(strings.Replace(plusAsSpace(o.value), "(", "=", 1), "=")
		r.each([]option{{name, strings.Trim(value, ` )'"+`)}}, r.readPragma)
		return true
	}
	return r.readPragma(o)
}

func (r *sessionReader) readPragma(o option) bool {
	for _, pragma := range pragmas {
		if listed(normalize(pragma.name)+" "+pragma.short, normalize(o.key)) {
			return isOn(o.value) && r.set(pragma.name, "on") || isOff(o.value) && r.set(pragma.name, "off")
		}
	}
	return r.readAccess(o)
}
