package source

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// location is what follows the login in a URL, still encoded.
type location struct{ address, database, query string }

// readURL reads [user[:password]@]address[/database][?query]. It is lenient where net/url
// is not, because people paste passwords that hold #, @, /, spaces or Chinese without encoding them.
func readURL(s Scheme, text string) ([]Option, error) {
	userinfo, where, err := cutLogin(s, text)
	if err != nil {
		return nil, err
	}
	user, password, _ := strings.Cut(userinfo, ":")
	if s.isGoDSN {
		where.address = cmp.Or(where.address, "127.0.0.1")
	} else {
		user, password = decode(user), decode(password)
	}
	options := queryOptions(where.query)
	// go-mssqldb names the instance in the path, and the database in the query.
	pathKey, path := "database", decode(where.database)
	database := valueOf(options, databaseName)
	if s.engine.Traits().HasInstances && database != "" && database != path {
		pathKey = "instance"
	}
	return append(options, Option{"host", decode(where.address)}, Option{pathKey, path},
		Option{"user", user}, Option{"password", password}), nil
}

// cutLogin finds the @ that ends the login, by trying each. It never guesses,
// since a wrong cut would show the model part of a password as a host or a database.
func cutLogin(s Scheme, text string) (userinfo string, where location, err error) {
	end := strings.IndexAny(text+"/", "/?")
	usual := strings.LastIndexByte(text[:end], '@')
	last := strings.LastIndexByte(text, '@')
	// JDBC gives the login as options, where an @ is at home.
	if usual == last || usual < 0 && s.IsJDBC && namesOption(text[:strings.IndexByte(text, '@')]) {
		return text[:max(usual, 0)], cutLocation(text[usual+1:]), nil
	}
	var cuts []int
	for at := usual; at <= last && len(cuts) < 2; at++ {
		// Only a password, which follows a colon, can hold a / or a ?.
		if at != usual && (text[at] != '@' || !strings.Contains(text[:end], ":")) {
			continue
		}
		if cutLocation(text[at+1:]).isPossible(s.engine) {
			cuts = append(cuts, at)
		}
	}
	if len(cuts) == 1 {
		userinfo, where = text[:max(cuts[0], 0)], cutLocation(text[cuts[0]+1:])
		if !where.hasStrayAt() && (cuts[0] == usual || !namesOption(userinfo)) {
			return userinfo, where, nil
		}
	}
	return "", location{}, invalid("the URL has an @ after a / or a ?, and it is unclear where the password ends and " +
		"the host starts. Write / as %%2F and ? as %%3F in the password, and @ as %%40 after the host.")
}

func cutLocation(text string) (where location) {
	// In tcp(host:port) and unix(/path), the brackets hold the address.
	if inner, found := CutAnyPrefix(text, "tcp(", "tcp4(", "tcp6(", "unix(", "("); found {
		address, rest, closed := strings.Cut(inner, ")")
		if closed && strings.IndexAny(rest+"/", "/?") == 0 && !strings.Contains(address, "@") {
			rest, where.query, _ = strings.Cut(rest, "?")
			where.address, where.database = address, strings.TrimPrefix(rest, "/")
			return where
		}
	}
	text, where.query, _ = strings.Cut(text, "?")
	where.address, where.database, _ = strings.Cut(text, "/")
	return where
}

func (l location) isPossible(engine Engine) bool {
	_, err := parseAddress(engine, decode(l.address))
	return (err == nil || l.address == "") && !strings.Contains(l.database, "/") &&
		!slices.ContainsFunc(queryOptions(l.query), func(o Option) bool { return strings.Contains(o.Key, "@") })
}

// hasStrayAt reports an @ that may be the true end of the login, before a mistyped host.
func (l location) hasStrayAt() bool {
	for pair := range strings.SplitSeq(l.query, "&") {
		key, value, _ := strings.Cut(pair, "=")
		// MySQL writes a variable as @@name.
		if EngineWith(func(t Traits) bool { return Listed(t.Strings.SQLKeys, Normalize(key)) }) != "" {
			value = strings.ReplaceAll(value, "@@", "")
		}
		if meaningOf(key) == unknown && strings.Contains(value, "@") {
			return true
		}
	}
	return strings.Contains(l.database, "@")
}

// namesOption reports whether a known option starts anywhere in text.
func namesOption(text string) bool {
	parts := strings.Split(strings.NewReplacer("?", ";", "&", ";").Replace(text), ";")
	return slices.ContainsFunc(parts[1:], func(part string) bool {
		key, _, found := strings.Cut(part, "=")
		return found && meaningOf(key) != unknown
	})
}

func queryOptions(query string) (options []Option) {
	// A URL copied out of an XML file has &amp;.
	for pair := range strings.SplitSeq(strings.ReplaceAll(query, "&amp;", "&"), "&") {
		key, value, _ := strings.Cut(pair, "=")
		// Elsewhere a + is kept, as it is far more often part of a password than a space.
		if meaning := meaningOf(key); meaning == odbcString {
			value = strings.ReplaceAll(value, "+", " ")
		} else if meaning == serverOptions {
			value = PlusAsSpace(value)
		}
		options = append(options, Option{key, decode(value)})
	}
	return options
}

// hasProperties tells SQL Server's host;key=value from a URL whose password holds a semicolon.
func hasProperties(text string) bool {
	beforeAt, _, hasAt := strings.Cut(text, "@")
	head, _, found := strings.Cut(beforeAt, ";")
	return found && !strings.Contains(head, "?") && (!hasAt || namesOption(beforeAt))
}

// readPropertyURL reads the address[/database];key=value form of JDBC, jTDS and Prisma.
func readPropertyURL(text string) ([]Option, error) {
	head, properties, _ := strings.Cut(text, ";")
	address, database, _ := strings.Cut(head, "/")
	options, err := readProperties(properties)
	return append(options, Option{"host", address}, Option{"database", database}), err
}

// isGoDSN recognises [user[:password]@][tcp(address)]/database.
func isGoDSN(text string) bool {
	if user := text[:strings.IndexAny(text+":", ":@(")]; strings.ContainsAny(user, "=; /") {
		return false
	}
	return slices.ContainsFunc([]string{"@tcp(", "@tcp4(", "@tcp6(", "@unix(", "@(", "@/"}, func(mark string) bool {
		return strings.Contains(text, mark) || len(mark) > len("@(") && strings.HasPrefix(text, mark[1:])
	}) && !strings.HasPrefix(text[strings.IndexByte(text, ':')+1:], "//")
}

// decode leaves text with a stray % as it is: that text was never encoded.
func decode(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}
