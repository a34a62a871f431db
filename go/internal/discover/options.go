package discover

import (
	"cmp"
	"net/url"
	"strings"

	"dsh-dbhub-live/internal/source"
)

// options are the settings that a file gives beside a connection, written as the query of a connection string.
type options string

func (o options) with(key, value string) options {
	if value == "" || isUnfilled(key+value) {
		return o
	}
	escape := func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
	return o + options("&"+escape(key)+"="+escape(value))
}

// optionsFor keeps those of the common settings that mean something on the engine. Files often have all of them.
func optionsFor(engine source.Engine, charset, collation, searchPath string) (kept options) {
	if engine.Traits().HasCharset {
		kept = kept.with("charset", charset).with("collation", collation)
	}
	if engine.Traits().HasSearchPath {
		kept = kept.with("search_path", searchPath)
	}
	return kept
}

// apply gives target what the options would mean in a connection string for the driver, which is a URL's scheme.
func (o options) apply(target source.Target, driver string) (source.Target, error) {
	if o == "" {
		return target, nil
	}
	configured, _, err := source.Parse(cmp.Or(driver, string(target.Engine))+"://host/name?"+string(o[1:]), "")
	return withSession(target, configured), err
}

// withSession fills in what target leaves open about its sessions.
func withSession(target, configured source.Target) source.Target {
	own, other := &target.Options, configured.Options
	if own.Charset+own.Collation == "" {
		own.Charset, own.Collation = other.Charset, other.Collation
	}
	own.Settings, own.Ignored = cmp.Or(own.Settings, other.Settings), cmp.Or(own.Ignored, other.Ignored)
	own.ReadOnly = own.ReadOnly || other.ReadOnly
	target.SearchPath = cmp.Or(target.SearchPath, configured.SearchPath)
	return target
}
