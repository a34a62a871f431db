package sqlite

import (
	"strings"

	"dsh-dbhub-live/internal/source"
)

// optionPragmas are the switches that last for a session and change its results, each with go-sqlite3's short name.
var optionPragmas = []struct{ name, short string }{
	{"foreign_keys", "fk"},
	{"defer_foreign_keys", "deferfk"},
	{"case_sensitive_like", "cslike"},
	{"recursive_triggers", "rt"},
	{name: "ignore_check_constraints"},
	{name: "trusted_schema"},
	{name: "legacy_alter_table"},
}

func readOptions(shared *source.OptionReader) { shared.Read(optionReader{shared}.read) }

type optionReader struct{ *source.OptionReader }

func (r optionReader) read(o source.Option) bool {
	switch key := source.Normalize(o.Key); {
	case key == "immutable" && source.IsOn(o.Value):
		r.Options.Immutable, r.Options.ReadOnly = true, true
		return true
	case key == "immutable":
		return source.IsOff(o.Value)
	// The JDBC driver takes the flags of sqlite3_open_v2.
	case key == "openmode":
		return r.ReadOnlyIf(o.Value == "1") || source.Listed("2 6", o.Value)
	// Go's drivers take _pragma=name(value) and _pragma=name=value.
	case key == "pragma":
		name, value, _ := strings.Cut(strings.Replace(source.PlusAsSpace(o.Value), "(", "=", 1), "=")
		r.Each([]source.Option{{Key: name, Value: strings.Trim(value, ` )'"+`)}}, r.readPragma)
		return true
	}
	return r.readPragma(o)
}

func (r optionReader) readPragma(o source.Option) bool {
	for _, pragma := range optionPragmas {
		if o.Is(source.Normalize(pragma.name) + " " + pragma.short) {
			return source.IsOn(o.Value) && r.Set(pragma.name, "on") || source.IsOff(o.Value) && r.Set(pragma.name, "off")
		}
	}
	return r.ReadAccess(o)
}
