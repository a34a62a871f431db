package lineage

import (
	"maps"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/engine"
)

// unknownFile stands for one whose name the script computes.
const unknownFile = ""

// attach reads what follows SQLite's ATTACH, so that the file can be looked into before the script runs.
func (a *analysis) attach(ns nodes) {
	name, schema := ns.skip("database").cut("as")
	file, isKnown := a.stringIn(name)
	switch {
	case !isKnown:
		file = unknownFile
	case slices.Contains(a.backups, file):
		file = engine.OwnFile
	case file == "", file == ":memory:":
		return // it holds only what the script makes
	}
	a.catalog.files[strings.ToLower(schema.at(0).text)] = file
}

// vacuum notes a copy of the session's own file, which is not there yet.
func (a *analysis) vacuum(ns nodes) {
	_, name := ns.cut("into")
	if file, isKnown := a.stringIn(name); isKnown {
		a.backups = append(a.backups, file)
	}
}

// stringIn returns the string that is all of an expression, or that the statement's one parameter holds.
func (a *analysis) stringIn(expression nodes) (value string, isKnown bool) {
	if len(expression) == 1 && len(a.arguments) == 1 && !expression[0].isLiteral() && !expression[0].isName() {
		value, isKnown = a.arguments[0].(string)
		return value, isKnown
	}
	return expression.at(0).text, len(expression) == 1 && expression[0].isLiteral()
}

// inAttached looks for a table that the session's own file lacks.
func (c *catalog) inAttached(name engine.Name) (found []*definition, isChecked bool) {
	isChecked = true
	for _, name.Schema = range slices.Sorted(maps.Keys(c.files)) {
		there, isCheckedThere := c.find(tableKind, name)
		found, isChecked = append(found, there...), isChecked && isCheckedThere
	}
	return found, isChecked
}
