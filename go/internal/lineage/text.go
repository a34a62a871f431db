package lineage

import (
	"slices"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/mask"
)

// A secret that is only a part of a text is found by its shape or by what stands before it. A function that cuts or
// encodes the text destroys both, so its result is judged by the text that went in. That is read beside it where the
// query allows (witness.go), and otherwise from its table (scan.go).

// Those functions, as patterns. What a cutting one leaves of a secret can be known again, unlike an encoding's.
const (
	cutting = "left right mid substr* split_part string_split string_to_* regexp_* parsename overlay stuff insert " +
		"lpad rpad printf replace initcap svals avals"
	encoding = "translate reverse hex encode convert_to *base64*"
	// recasing ones leave a secret whole, so it is still found in the value.
	recasing = "upper lower ucase lcase casefold"
	// trimming ones cut only when they are told what to take off.
	trimming = "trim ltrim rtrim btrim"
	// measuring ones give a number that shows nothing of the text.
	measuring = "*length len position strpos instr locate charindex"
)

// text is an ordinary column of a table, whose values could have secrets in them.
type text struct {
	table  engine.Name
	column string
}

func (t text) label() string { return t.table.Name + "." + t.column }

// holdsText reports whether a type is one of strings, bytes or documents. An unknown one may be.
func holdsText(sqlType string) bool {
	base := baseType(sqlType)
	return base == "" || matches("*char* *text* json* xml *lob bytea *binary hstore", base)
}

func baseType(sqlType string) string {
	base, _, _ := strings.Cut(strings.ToLower(sqlType), "(")
	return base
}

// reshaped is the flow of a value in which no secret part could be recognised any more.
func (f flow) reshaped() flow {
	f.cut = f.cut.with(f.texts...)
	return f
}

// withoutTexts is the flow of a measure or a test of texts, which shows nothing of them.
func (f flow) withoutTexts() flow {
	f.texts, f.cut, f.isEncoded, f.isRecased = nil, nil, false, false
	return f
}

// through returns what a function makes of the texts in its arguments.
func (f flow) through(function string, arguments nodes) flow {
	switch {
	case len(f.texts) == 0:
	case matches(measuring, function):
		return f.withoutTexts()
	case matches(recasing, function):
		f.isRecased = true
	case matches(encoding, function):
		f.isEncoded = true
		return f.reshaped()
	case matches(cutting, function), isReshapingCast(function, arguments),
		matches(trimming, function) && slices.ContainsFunc(arguments, node.isLiteral):
		return f.reshaped()
	}
	return f
}

// mayReshape reports whether code calls such a function outside its subqueries, before its tables are known.
func mayReshape(code nodes) bool {
	for i, n := range code {
		arguments := code.at(i + 1)
		isCall := n.isName() && arguments.is("(")
		isReshaping := isCall && (flow{texts: labels{""}}).through(n.text, arguments.inner).cut != nil
		if n.isCut || isReshaping || !n.inner.isQuery() && mayReshape(n.inner) {
			return true
		}
	}
	return false
}

// isReshapingCast recognises CAST(x AS char(20)) and CONVERT(varchar(20), x), which cut a longer text, and a
// cast to bytea.
func isReshapingCast(function string, arguments nodes) bool {
	if !matches("cast convert try_cast try_convert", function) {
		return false
	}
	for i, n := range arguments {
		isString := matches("*char* *binary varying", n.text) && n.isName()
		if isString && arguments.at(i+1).inner.at(0).isNumber() || n.is("bytea") {
			return true
		}
	}
	return false
}

// noteText returns the label that a flow knows a text by.
func (c *catalog) noteText(database string, column mask.Column) labels {
	if file, isAttached := c.files[strings.ToLower(column.Schema)]; isAttached {
		database = file
	}
	name := column.Schema + "." + label(column)
	c.texts[name] = text{engine.Name{Database: database, Schema: column.Schema, Name: column.Table}, column.Name}
	return labels{name}
}
