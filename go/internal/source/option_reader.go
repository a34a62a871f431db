package source

import (
	"slices"
	"strings"

	"dsh-dbhub-live/internal/phrase"
)

const (
	maxSettings     = 32
	maxValueBytes   = 512
	maxIgnoredNames = 10
	maxKeyBytes     = 63
)

// Ignored lists the options that are not honoured. Its names are one string, so that a Target stays comparable.
type Ignored struct {
	names   string
	unnamed int
}

// Phrase names the options, and counts those whose names are not safe to repeat. It is zero if there are none.
func (i Ignored) Phrase() phrase.Phrase {
	if i.unnamed == 0 {
		return phrase.Plain(i.names)
	}
	return phrase.Join(", ", phrase.Plain(i.names), phrase.New("%d unnamed", i.unnamed))
}

// OptionReader collects what the options of one string say of a session. Each option is honoured, or is known to be
// harmless to drop, or is named to the user. An engine's Strings.ReadOptions supplies the part that is its own.
type OptionReader struct {
	// Scheme and Given are the string.
	Scheme Scheme
	Given  []Option
	// Options is the result, but for its Settings and Ignored.
	Options Options
	// AfterSecret means that the next key may be the rest of a password that held a separator.
	AfterSecret bool

	traits   Traits
	settings []Option
	ignored  []string
	unnamed  int
}

func readOptions(engine Engine, s Scheme, options []Option) Options {
	r := &OptionReader{Scheme: s, Given: options, traits: engine.Traits()}
	if read := r.traits.Strings.ReadOptions; read != nil {
		read(r)
	} else {
		r.Read(func(Option) bool { return false })
	}
	for _, setting := range r.settings {
		r.Options.Settings = r.Options.Settings.With(setting.Key, setting.Value)
	}
	r.Options.Ignored = Ignored{strings.Join(r.ignored, ", "), r.unnamed}
	return r.Options
}

// Read reads the string's options. Those that not every engine has go to readOwn, which reports whether it honours one.
func (r *OptionReader) Read(readOwn func(Option) bool) {
	r.Each(r.Given, func(o Option) bool {
		switch meaning := meaningOf(o.Key); {
		case meaning == unknown:
			return r.ReadAccess(o) || readOwn(o)
		case o.Value == "":
			return true
		case meaning == searchPath, meaning == schemaName:
			return r.traits.HasSearchPath
		case meaning == instanceName:
			return r.traits.HasInstances
		case meaning == applicationIntent, meaning == fileMode:
			return r.ReadOnlyIf(Listed("readonly ro", Normalize(o.Value))) ||
				Listed("readwrite readwritecreate rw rwc", Normalize(o.Value))
		case meaning == serverOptions && r.traits.Strings.TakesLibpq:
			r.Each(startupOptions(o.Value), func(o Option) bool {
				return meaningOf(o.Key) == searchPath || r.ReadAccess(o) || readOwn(o)
			})
			return true
		default:
			return meaning != serverOptions
		}
	})
}

// Each passes every option to read, which reports whether it has dealt with it, and names the others.
func (r *OptionReader) Each(options []Option, read func(Option) bool) {
	r.AfterSecret = false
	for _, o := range options {
		if o.Key = strings.TrimSpace(o.Key); o == (Option{}) {
			continue
		}
		familiar := read(o) || isTuning(o)
		if !familiar {
			familiar = isFamiliar(o)
			r.Ignore(o.Key, familiar || !r.AfterSecret && o.Value != "")
		}
		if familiar {
			r.AfterSecret = meaningOf(o.Key) == passwordText && o.Value != ""
		} else {
			r.AfterSecret = r.AfterSecret || SoundsSecret(o.Key)
		}
	}
}

const (
	// readOnlySwitches are the drivers' own, and readOnlyVariables the servers'.
	readOnlySwitches  = "readonly queryonly"
	readOnlyVariables = "defaulttransactionreadonly transactionreadonly txreadonly"
	serverKindKeys    = "targetsessionattrs targetsessionattributes targetservertype"
)

// ReadAccess reads a request for a read-only session. A value that does not clearly say no says yes.
func (r *OptionReader) ReadAccess(o Option) bool {
	key, value := Normalize(o.Key), Normalize(strings.Trim(o.Value, `'" `))
	switch {
	case Listed(readOnlySwitches, key):
		return r.ReadOnlyIf(!IsOff(value)) || IsOff(value)
	// To turn one off would undo the administrator's default, so that is not honoured.
	case Listed(readOnlyVariables, key):
		return r.ReadOnlyIf(!IsOff(value))
	// With one host, the other kinds of server leave nothing to choose.
	case Listed(serverKindKeys, key):
		r.ReadOnlyIf(Listed("readonly standby secondary slave", value))
		return true
	}
	return false
}

// ReadOnlyIf makes the connection read-only if that is asked, and returns asked.
func (r *OptionReader) ReadOnlyIf(asked bool) bool {
	r.Options.ReadOnly = r.Options.ReadOnly || asked
	return asked
}

// Set keeps a setting if its value is plain. Anything else is an expression, or has
// swallowed the next option, which may be the password, for want of a separator.
func (r *OptionReader) Set(name, value string) bool {
	return (value == "" || IsName(value, " _-+:./,")) && r.Keep(name, value)
}

// Keep is Set for a value that the engine has checked. It lets the last of several values win, as the servers do.
func (r *OptionReader) Keep(name, value string) bool {
	if r.Unset(name); len(r.settings) == maxSettings || len(value) > maxValueBytes {
		return false
	}
	r.settings = append(r.settings, Option{name, value})
	return true
}

// Unset drops a setting.
func (r *OptionReader) Unset(name string) {
	r.settings = slices.DeleteFunc(r.settings, func(earlier Option) bool { return earlier.Key == name })
}

// Ignore records an option that is not honoured. One whose name is not safe to repeat is only counted.
func (r *OptionReader) Ignore(name string, safe bool) {
	switch {
	case slices.Contains(r.ignored, name):
	case safe && IsName(name, " _-.[]") && len(name) <= maxKeyBytes && len(r.ignored) < maxIgnoredNames:
		r.ignored = append(r.ignored, name)
	default:
		r.unnamed++
	}
}

// isFamiliar reports whether some driver or server has the key, which is then no piece of a password.
func isFamiliar(o Option) bool {
	isSetting := func(t Traits) bool {
		return o.Is(strings.ReplaceAll(t.Strings.Settings, "_", "")) || o.Is(t.Strings.SQLKeys)
	}
	return meaningOf(o.Key) != unknown || o.Is(unhonouredKeys) || o.Is(readOnlyVariables) || EngineWith(isSetting) != ""
}
