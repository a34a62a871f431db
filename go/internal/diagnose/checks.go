package diagnose

import (
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/lock"
	"dsh-dbhub-live/internal/phrase"
)

// A missing index or key is felt from largeTable rows on. An estimate of fewRows means nothing.
const largeTable, fewRows = 10_000, 1000

// evidence is a row of the topic engine.Health, with its names as SQL spells them.
type evidence struct {
	engine.Record
	schema, table, object string
	value, total          float64
}

// judge words a row of the topic engine.Health, and weighs it.
func judge(record engine.Record, quote func(string) string) finding {
	e := evidence{Record: record}
	e.value, _ = strconv.ParseFloat(record["value"], 64)
	e.total, _ = strconv.ParseFloat(record["total"], 64)
	if name := record["schema_name"]; name != "" {
		e.schema = quote(name) + "."
	}
	if name := record["table_name"]; name != "" {
		e.table = e.schema + quote(name)
	}
	if name := record["object"]; name != "" {
		e.object = quote(name)
	}
	f := finding{kind: record["kind"], table: record["table_name"], weight: e.value}
	if f.severity, f.evidence, f.advice = e.ofLimits(); !f.evidence.IsZero() {
		f.weight = e.share()
	} else if f.severity, f.evidence, f.advice = e.ofUpkeep(); f.evidence.IsZero() {
		f.severity, f.evidence = e.ofStructure()
		f.weight = max(e.value, fewRows)
	}
	f.sql = strings.NewReplacer("{schema}", e.schema, "{table}", e.table, "{object}", e.object).Replace(record["fix"])
	return f
}

// ofLimits covers what stops the database when it runs out. The value is what is used of the total.
func (e evidence) ofLimits() (s severity, text, advice phrase.Phrase) {
	if s = high; e.share() >= 0.9 {
		s = critical
	}
	used := phrase.New("%s of %s (%s)", number(e.value), number(e.total), percent(e.share()))
	switch e.Record["kind"] {
	case "connections":
		return s, phrase.New("connections at %s", used), phrase.New("a pooler would need fewer")
	case "sequence_end":
		return s, phrase.New("sequence %s at %s", e.subject(), used), advice
	case "counter_end":
		return s, phrase.New("auto-increment %s at %s", e.subject(), used), advice
	case "wraparound":
		return critical, phrase.New("wraparound nears in %s, whose oldest transaction's age is %s", e.subject(), used), advice
	case "file_limit":
		return s, phrase.New("file %s at %s of its limit, %s", e.object, percent(e.share()), bytes(e.total)), advice
	}
	return s, text, advice
}

// ofUpkeep covers what the server's statistics show.
func (e evidence) ofUpkeep() (s severity, text, advice phrase.Phrase) {
	period := lock.Age(lock.Seconds(e.Record["period"]))
	switch e.Record["kind"] {
	case "replication_stopped":
		return critical, with(phrase.New("replication is stopped"), phrase.Plain(e.Record["object"]),
			phrase.Plain(e.Record["other"])), phrase.New("first remove the cause that the replica's log gives")
	case "replication_lag":
		var behind phrase.Phrase
		if e.Record["period"] != "" {
			behind = phrase.Plain(period)
		}
		return high, with(phrase.New("replication lags"), phrase.Plain(e.Record["object"]), behind, size(e.value)),
			phrase.New("look for long statements and slow disks on the replica")
	case "stale_slot":
		if s = medium; e.value >= 1<<30 {
			s = critical
		}
		return s, with(phrase.New("stale slot %s keeps the log from being freed", e.object), size(e.value)),
			phrase.New("remove it unless its consumer will come back")
	case "vacuum_off":
		return high, phrase.New("autovacuum is off"), advice
	case "overdue_vacuum":
		return medium, phrase.New("overdue vacuum of %s: %s of %s rows are dead",
			e.table, number(e.value), number(e.total)), advice
	case "overdue_purge":
		return high, phrase.New("overdue purge of %s transactions' old rows", number(e.value)),
			phrase.New("end the oldest transaction")
	case "cache_hits":
		return medium, phrase.New("cache hits are %s of reads", percent(e.share())),
			phrase.New("enlarge the cache only if the server has the memory")
	case "full_scans":
		var scans phrase.Phrase
		if e.total > 0 {
			scans = phrase.New("%s scans", number(e.total))
		}
		return medium, with(phrase.New("full scans of %s in the last %s", e.table, period), scans, e.rows()),
			phrase.New("on the columns that slow_query shows")
	case "unused_index":
		return low, with(phrase.New("unused index %s in the last %s", e.subject(), period), size(e.value)),
			phrase.New("unless a replica uses it")
	case "bloated_index":
		return low, phrase.New("bloated index %s: about %s of %s is empty",
			e.subject(), bytes(e.value), bytes(e.total)), advice
	case "free_space":
		return low, phrase.New("bloat in %s: %s of %s is free", e.subject(), bytes(e.value), bytes(e.total)), advice
	case "growth":
		return low, with(phrase.New("growth of %s by %s rows in the last %s", e.table, number(e.value), period),
			size(e.total)), phrase.New("archive or partition it, if that goes on")
	}
	return s, text, advice
}

// ofStructure covers what the catalog shows. The value is a number of rows.
func (e evidence) ofStructure() (severity, phrase.Phrase) {
	bySize := low
	if e.value >= largeTable {
		bySize = medium
	}
	switch e.Record["kind"] {
	case "invalid_index":
		return high, phrase.New("invalid index %s", e.subject())
	case "duplicate_index":
		return medium, phrase.New("duplicate index %s, covered by %s", e.subject(), e.Record["other"])
	case "unindexed_foreign_key":
		return bySize, with(phrase.New("foreign key without an index, %s(%s) to %s", e.table, e.Record["object"],
			e.Record["other"]), e.rows())
	case "no_key":
		return bySize, with(phrase.New("no key on %s", e.table), e.rows())
	case "unvalidated":
		return medium, phrase.New("unvalidated constraint %s", e.subject())
	case "unenforced":
		return medium, phrase.New("unenforced constraint %s", e.subject())
	case "orphans":
		return high, phrase.New("%s has %s without a parent in %s",
			e.table, phrase.Count(int64(e.value), "row"), e.Record["other"])
	}
	return low, phrase.Plain(e.Record["kind"])
}

func (e evidence) share() float64 { return e.value / max(e.total, 1) }

func (e evidence) subject() phrase.Phrase {
	switch {
	case e.object != "" && e.table != "":
		return phrase.New("%s on %s", e.object, e.table)
	case e.object != "":
		return phrase.Plain(e.schema + e.object)
	case e.table != "":
		return phrase.Plain(e.table)
	}
	return phrase.New("the file")
}

func (e evidence) rows() phrase.Phrase {
	if e.value < fewRows {
		return phrase.Phrase{}
	}
	return phrase.New("about %s rows", number(e.value))
}

func size(n float64) phrase.Phrase {
	if n < 1 {
		return phrase.Phrase{}
	}
	return phrase.Plain(bytes(n))
}

// with adds those of the details that are known.
func with(text phrase.Phrase, details ...phrase.Phrase) phrase.Phrase {
	if known := phrase.Join(", ", details...); !known.IsZero() {
		return phrase.New("%s (%s)", text, known)
	}
	return text
}

func bytes(n float64) string { return display.Bytes(int64(n)) }

// number rounds one that is too large to have been read exactly.
func number(n float64) string {
	if n >= 1<<53 {
		return strconv.FormatFloat(n, 'g', 3, 64)
	}
	return display.Number(int64(n))
}
