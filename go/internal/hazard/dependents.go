package hazard

import (
	"context"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/statement"
)

const (
	// mostTables and mostNames bound the lists in a finding, and mostSummed the tables that one query counts.
	mostTables = 12
	mostNames  = 5
	mostSummed = 100
)

var dependentsUnknown = phrase.New("What depends on it was not looked up.")

// dependents are the objects that a DROP touches, as engine.Assessor describes them.
type dependents struct {
	all []engine.Record
	// isMissing means that there is nothing to drop, and isUnknown that the catalog gave no answer.
	isMissing, isUnknown bool
	// isLocal means that those in other databases are not among them, although there could be some.
	isLocal bool
	// bytes is the size of a database whose contents cannot be seen from here.
	bytes int64
}

func (f *finder) dependents(ctx context.Context, kind string, name statement.ObjectName, part string) dependents {
	params := statement.Params{"kind": kind, "schema": name.Schema, "name": name.Name, "column": part}
	records, err := engine.LookupRecords(ctx, f.conn, "dependents", params)
	d := dependents{isUnknown: err != nil, isMissing: err == nil, bytes: -1}
	for _, record := range records {
		if record["fate"] == "self" {
			d.isMissing, d.bytes = false, record.Int("bytes")
		} else {
			d.all = append(d.all, record)
		}
	}
	if _, err := f.conn.Catalog("dependents_elsewhere"); err == nil && !d.isMissing && !d.isUnknown {
		ctx, cancel := context.WithTimeout(ctx, f.scanLimit)
		defer cancel()
		records, err = engine.LookupRecords(ctx, f.conn, "dependents_elsewhere", params)
		d.all, d.isLocal = append(d.all, records...), err != nil
	}
	return d
}

func (d *dependents) forget(isNamed func(name string) bool) {
	d.all = slices.DeleteFunc(d.all, func(r engine.Record) bool { return r["fate"] != "dropped" && isNamed(r["name"]) })
}

// describe says what becomes of the dependents, and counts the rows that go with them.
func (f *finder) describe(ctx context.Context, d dependents, cascades bool) (text phrase.Phrase, rows int64) {
	if d.isUnknown {
		return dependentsUnknown, 0
	}
	byFate := map[string][]engine.Record{}
	for _, record := range d.all {
		fate := record["fate"]
		if fate == "cascaded" && !cascades {
			fate = "restricts"
		}
		byFate[fate] = append(byFate[fate], record)
	}
	var sentences []phrase.Phrase
	for _, fate := range []string{"cascaded", "dropped", "restricts", "checked", "broken"} {
		if len(byFate[fate]) == 0 {
			continue
		}
		list, lost := f.list(ctx, byFate[fate], fate == "cascaded" || fate == "dropped")
		rows += lost
		sentences = append(sentences, map[string]phrase.Phrase{
			"cascaded":  phrase.New("CASCADE also removes %s.", list),
			"dropped":   phrase.New("It also removes %s.", list),
			"restricts": phrase.New("It fails while these depend on it: %s.", list),
			"checked":   phrase.New("It fails while foreign keys are checked, and otherwise breaks %s.", list),
			"broken":    phrase.New("These use it, and may stop working: %s.", list),
		}[fate])
	}
	if d.isLocal {
		sentences = append(sentences, phrase.New("What depends on it in other databases was not looked up."))
	}
	return phrase.Join(" ", sentences...), rows
}

// kinds are in the order in which they matter. Any other is an object.
var kinds = []string{
	"table", "column", "partition", "view", "foreign key", "constraint", "index", "trigger", "function", "procedure", "",
}

// list groups objects by their kind.
func (f *finder) list(ctx context.Context, records []engine.Record, withRows bool) (text phrase.Phrase, rows int64) {
	var groups []phrase.Phrase
	for _, kind := range kinds {
		group := slices.DeleteFunc(slices.Clone(records), func(r engine.Record) bool {
			return r["kind"] != kind && (kind != "" || slices.Contains(kinds, r["kind"]))
		})
		if len(group) == 0 {
			continue
		}
		names := make([]phrase.Phrase, len(group))
		for i, record := range group {
			names[i] = phrase.Plain(visible(record["name"]))
		}
		entry := phrase.New("%s (%s)", countOf(len(group), kind), phrase.Some(names, mostNames))
		if kind == "table" && withRows {
			s := f.sum(ctx, group)
			entry, rows = phrase.New("%s with %s", entry, s), max(s.rows, 0)
		}
		groups = append(groups, entry)
	}
	return phrase.Join(", ", groups...), rows
}

// sum is the size of several tables together.
func (f *finder) sum(ctx context.Context, tables []engine.Record) (s size) {
	counts := []string{"0"}
	for _, t := range tables {
		s.rows, s.bytes = s.rows+max(t.Int("rows"), 0), s.bytes+max(t.Int("bytes"), 0)
		if t["source"] != "" {
			counts = append(counts, "(SELECT count(*) FROM "+t["source"]+")")
		}
	}
	isHidden := func(t engine.Record) bool { return t["is_secured"] == "1" }
	if s.rows <= mostCounted && len(counts) <= mostSummed && !slices.ContainsFunc(tables, isHidden) {
		if rows, err := f.count(ctx, "SELECT "+strings.Join(counts, " + ")); err == nil {
			s.rows, s.isCounted = rows, true
		}
	}
	return s
}

// countOf spells out each noun, since only a constant can be translated.
func countOf(n int, kind string) phrase.Phrase {
	return map[string]phrase.Phrase{
		"table": phrase.Count(n, "table"), "column": phrase.Count(n, "column"), "partition": phrase.Count(n, "partition"),
		"view": phrase.Count(n, "view"), "foreign key": phrase.Count(n, "foreign key"), "index": phrase.Count(n, "index"),
		"constraint": phrase.Count(n, "constraint"), "trigger": phrase.Count(n, "trigger"),
		"function": phrase.Count(n, "function"), "procedure": phrase.Count(n, "procedure"),
		"": phrase.Count(n, "other object"),
	}[kind]
}
