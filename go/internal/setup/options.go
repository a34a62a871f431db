package setup

import (
	"strings"

	"dsh-dbhub-live/internal/source"
)

// OptionList shows what a target has from its connection string, and no form has a field for.
func OptionList(s source.Target) (list []string) {
	add := func(applies bool, option string) {
		if applies {
			list = append(list, option)
		}
	}
	add(s.Options.Charset != "", "charset="+s.Options.Charset)
	add(s.Options.Collation != "", "collation="+s.Options.Collation)
	add(s.Options.Immutable, "immutable=1")
	add(s.ReadIntent, "ApplicationIntent=ReadOnly")
	for name, value := range s.Options.Settings.All() {
		list = append(list, name+"="+value)
	}
	return list
}

// withOptionsOf gives a target those options of an earlier one, of the same protocol, that it does not state itself.
func withOptionsOf(earlier, target source.Target) source.Target {
	options, kept := &target.Options, earlier.Options
	target.ReadIntent = target.ReadIntent || earlier.ReadIntent
	if options.Charset+options.Collation == "" {
		options.Charset, options.Collation = kept.Charset, kept.Collation
	}
	// That nothing changes a file is a promise about that one file.
	options.Immutable = options.Immutable || kept.Immutable && target.Database == earlier.Database

	isStated := map[string]bool{}
	for name := range options.Settings.All() {
		isStated[strings.ToLower(name)] = true
	}
	for name, value := range kept.Settings.All() {
		if !isStated[strings.ToLower(name)] {
			options.Settings = options.Settings.With(name, value)
		}
	}
	return target
}
