package schema

import (
	"context"
	"maps"
	"strings"

	"dsh-dbhub-live/internal/ddl"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/notes"
	"dsh-dbhub-live/internal/phrase"
)

// script lists the DDL of what the request asks for.
func (s *search) script(ctx context.Context) (Listing, error) {
	listing := Listing{count: counter("definition"), window: s.window, isScript: true}
	structure, err := s.dump(ctx, true)
	if structure == nil {
		listing.note = s.note
		return listing, err
	}
	pieces, lacks, err := structure.Script(ctx, s.Offset, listing.window.maxBytes)
	listing.entries = each(pieces, func(p ddl.Piece) entry { return entry{piece: p} })
	listing.note = phrase.Join("; ", append(lacks, foldedNote(s.folded))...)
	return listing, err
}

// dump reads the objects that the request asks for, or returns nil if its schema or its table does not exist.
func (s *search) dump(ctx context.Context, toRun bool) (*ddl.Structure, error) {
	s.window = window{} // the caller's is of pieces or of differences, not of tables
	if exists, err := s.locate(ctx); !exists {
		return nil, err
	}
	scope, err := s.dumpScope(ctx)
	if err != nil {
		return nil, err
	}
	f := filter{ordered: toRun}
	if scope.tables != nil {
		f.tables = []string{""} // no table has that name, and an empty list would mean all
		for p := range scope.tables {
			f.tables = append(f.tables, p.name)
		}
	}
	structure, err := ddl.Read(ctx, s.conn, s.params(f), s.current, s.Quoting)
	if err != nil {
		return nil, err
	}
	structure.Masker = s.Masker
	structure.Keep(s.wanted(structure, scope), toRun)
	if s.ObjectType != everything && s.ObjectType != "table" {
		structure.Unread = nil
	}
	maps.DeleteFunc(structure.Hidden, func(kind, _ string) bool {
		isPartOfTable := kind == "trigger" && (s.ObjectType == "table" || s.ObjectType == everything)
		return !isPartOfTable && (s.Table != "" && kind != "trigger" || !s.asksForKind(kind))
	})
	return structure, nil
}

// dumpScope is what the catalog's own search finds for a request.
type dumpScope struct {
	// tables are the tables and views to read, or nil for all.
	tables  map[path]bool
	indexes []index
}

func (s *search) dumpScope(ctx context.Context) (scope dumpScope, err error) {
	var tables []table
	switch s.ObjectType {
	case "table", "view", everything:
		if s.Table == "" && !s.hasPattern() {
			return scope, nil
		}
		tables, err = s.listTables(ctx)
	case "trigger":
		if tables = s.chosen; tables == nil {
			return scope, nil
		}
	case "index":
		scope.indexes, err = list(ctx, s, indexesQuery.run)
		tables = each(scope.indexes, func(i index) table { return table{path: i.table} })
	}
	scope.tables = map[path]bool{}
	for _, t := range tables {
		scope.tables[t.path] = true
	}
	return scope, err
}

// wanted returns the test for the objects that are asked for in their own right, rather than as parts.
func (s *search) wanted(structure *ddl.Structure, scope dumpScope) func(*engine.Object) bool {
	if s.ObjectType == "index" {
		return makersOf(scope.indexes, structure)
	}
	matches := notes.Like(s.Pattern).MatchString
	return func(o *engine.Object) bool {
		whole := structure.Whole(o)
		isInScope := scope.tables == nil || ddl.IsRelation(whole) && scope.tables[path{whole.Schema, whole.Bare}]
		switch {
		case !s.asksForKind(o.Kind), s.named != "" && whole.Schema != s.named:
			return false
		case ddl.IsRelation(o):
			return isInScope
		case s.Table != "":
			return isInScope && matches(o.Bare)
		}
		return matches(o.Bare)
	}
}

// makersOf returns the test for the objects that make some indexes. One that has no statement is made by its table's.
func makersOf(indexes []index, structure *ddl.Structure) func(*engine.Object) bool {
	idOf := func(o *engine.Object) identity {
		whole := structure.Whole(o)
		if whole == nil || o == whole {
			return identity{parent: path{o.Schema, o.Bare}}
		}
		return identity{parent: path{whole.Schema, whole.Bare}, name: o.Bare}
	}
	hasStatement, wanted := map[identity]bool{}, map[identity]bool{}
	for _, o := range structure.Objects {
		if o.Kind == "constraint" || o.Kind == "index" && !strings.HasPrefix(o.SQL, "ALTER") {
			hasStatement[idOf(o)] = true
		}
	}
	for _, i := range indexes {
		id := identity{parent: i.table, name: i.name}
		if !hasStatement[id] {
			id.name = ""
		}
		wanted[id] = true
	}
	return func(o *engine.Object) bool {
		return (ddl.IsRelation(o) || o.Kind == "index" || o.Kind == "constraint") && wanted[idOf(o)]
	}
}

// asksForKind reports whether the request's object_type covers a kind of engine.Object.
func (s *search) asksForKind(kind string) bool {
	switch s.ObjectType {
	case everything:
		return true
	case "table", "view": // one that is named is returned whichever it is
		return strings.HasSuffix(kind, s.ObjectType) || s.Table != "" && ddl.IsRelation(&engine.Object{Kind: kind})
	}
	others := map[string]string{"type": "domain", "function": "aggregate", "schema": "database"}
	return kind == s.ObjectType || kind == others[s.ObjectType]
}
