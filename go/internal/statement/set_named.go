package statement

import (
	"strings"
)

// This file judges the SET and RESET of a dialect with NamedSettings, and set_config, which does the same.

func (d *Dialect) setNamed(ts tokens) Verdict {
	switch name, value := d.assigned(ts); {
	case name == "transaction":
		return transactionModes(value)
	case name == "characteristics":
		return transactionModes(value.from(1))
	case name == "constraints", name == "all" && ts[0].is("reset"):
		return Verdict{}
	default:
		return d.namedSetting(name, value)
	}
}

func (d *Dialect) namedSetting(name string, value tokens) Verdict {
	isApplications := strings.Contains(name, ".") && !d.ReservedSettings.has(name)
	keepsEscapesOff := name != "" && name == d.NoEscapesSetting && !d.BackslashEscapes
	if isApplications || keepsEscapesOff && len(value) == 1 && value[0].bare() == "on" {
		return Verdict{}
	}
	return d.setting(name, value)
}

// assigned returns the setting that a SET or a RESET names, and its value.
func (d *Dialect) assigned(ts tokens) (name string, value tokens) {
	// Twice, for SET LOCAL SESSION AUTHORIZATION.
	ts = withoutScope(withoutScope(ts[1:]))
	if spelled := d.SpelledSettings[ts.at(0).text]; spelled != "" && !ts.at(1).is(".") {
		return spelled, ts[1:]
	}
	for name = LowerASCII(ts.at(0).text); ts.at(1).is("."); ts = ts.from(2) {
		name += "." + LowerASCII(ts.at(2).text)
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
		verdict = verdict.and(d.namedSetting(call.name, tokens{call.value}))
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
	name, _ := s.dialect.assigned(s.code)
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
	name, value := s.dialect.assigned(s.code)
	isDefault := s.code[0].is("reset") || value.at(len(value)-1).is("default") ||
		name == "timezone" && value.has("local")
	return isDefault && (name == setting || name == "all")
}

// DefaultIsolation returns the isolation level that the statement sets for later transactions, or "".
func (s *Statement) DefaultIsolation() string {
	if name := s.SetsSession(); name != "characteristics" && name != "default_transaction_isolation" {
		return ""
	}
	text := strings.Join(strings.Fields(LowerASCII(s.String())), " ")
	for _, level := range []string{"serializable", "repeatable read", "read committed", "read uncommitted"} {
		if strings.Contains(text, level) {
			return level
		}
	}
	return ""
}
