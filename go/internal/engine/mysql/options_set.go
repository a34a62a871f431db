package mysql

import (
	"strings"

	"dsh-dbhub-live/internal/source"
)

// readSetStatements reads SQL that a driver would run at the start, and reports whether all of it is SET statements.
// The SQL itself is never run or stored.
func (r *optionReader) readSetStatements(sql string) (understood bool) {
	understood = true
	for _, text := range splitSQL(sql, ";") {
		list, isSet := source.CutAnyPrefix(text, "SET ")
		understood = isSet && r.readSetList(splitSQL(list, ",")) && understood
	}
	return understood
}

// readSetList names each variable that is not honoured, and reports whether the items held nothing else.
func (r *optionReader) readSetList(items []string) (understood bool) {
	understood = true
	for _, item := range items {
		// The scope also holds for the items that follow.
		if _, global := source.CutAnyPrefix(item, "GLOBAL ", "PERSIST"); global {
			return false
		}
		item, _ = source.CutAnyPrefix(item, "SESSION ", "LOCAL ", "@@SESSION.", "@@LOCAL.", "@@")
		name, value, _ := strings.Cut(item, "=")
		if name = strings.Trim(name, " :`"); source.IsName(name, "_") {
			r.Each([]source.Option{{Key: name, Value: strings.TrimSpace(value)}}, r.readVariable)
		} else if !r.readSetPhrase(strings.Fields(strings.ToLower(item))) {
			understood = false
		}
	}
	return understood
}

// readSetPhrase reads the forms of SET that have no = in them.
func (r *optionReader) readSetPhrase(words []string) bool {
	if len(words) < 2 || words[0] != "names" {
		return r.ReadOnlyIf(source.Listed("transactionreadonly readonly", strings.Join(words, "")))
	}
	charset, _ := source.Unquoted(words[1])
	r.names, r.collation = charset, source.Option{}
	hasCollation := len(words) == 4 && words[2] == "collate"
	if hasCollation {
		collation, _ := source.Unquoted(words[3])
		r.collation = source.Option{Key: "collation", Value: collation}
	}
	return source.Listed(convertedCharsets+" latin1", charset) && (hasCollation || len(words) == 2)
}

// splitSQL cuts at the separators that stand outside quotes and brackets, and tidies the space in each part.
func splitSQL(sql, separators string) (parts []string) {
	var quote byte
	start, depth := 0, 0
	cut := func(end int) {
		if words := strings.Fields(sql[start:end]); len(words) > 0 {
			parts = append(parts, strings.Join(words, " "))
		}
		start = end + 1
	}
	for i := 0; i < len(sql); i++ {
		switch c := sql[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'', c == '"':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth == 0 && strings.IndexByte(separators, c) >= 0:
			cut(i)
		}
	}
	cut(len(sql))
	return parts
}
