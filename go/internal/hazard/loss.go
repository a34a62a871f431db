package hazard

import (
	"context"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/statement"
)

// losses finds the rows and the objects that a statement removes.
func (f *finder) losses(ctx context.Context, ddl statement.DDL) {
	replacesTable := ddl.Verb == "create" && ddl.Modifiers.Has("replace") &&
		slices.Contains([]string{"table", "schema", "database"}, ddl.Object)
	switch {
	case ddl.Verb == "truncate":
		f.truncate(ctx, ddl)
	case ddl.Verb == "drop" && ddl.Rest.Starts("function") && ddl.Rest.Has("cascade"):
		for _, function := range ddl.Rest[1:].Skip("if", "exists").List() {
			name, rest := f.st.ObjectName(function)
			if rest.At(len(rest) - 1).Is("cascade") {
				rest = rest[:len(rest)-1]
			}
			f.cascade(ctx, "function", name, f.st.Source(rest))
		}
	case ddl.Verb == "drop" && ddl.Rest.Starts("owned by"):
		for _, role := range ddl.Rest[2:].List() {
			f.dropOwned(ctx, role, ddl.Rest.Has("cascade"))
		}
	case ddl.Verb == "drop" && ddl.Object == "index" && ddl.Rest.Has("cascade"):
		for _, name := range ddl.Names {
			f.cascade(ctx, "index", name, "")
		}
	case ddl.Verb == "drop" || replacesTable:
		for _, name := range ddl.Names {
			f.drop(ctx, ddl, name)
		}
	case len(ddl.Names) != 1:
	case ddl.Verb == "alter" && ddl.Rest.Starts("drop partition, truncate partition"):
		f.emptyPartitions(ctx, ddl.Names[0], ddl.Rest[2:].Skip("if", "exists"))
	default:
		dropsColumns := false
		for i, action := range ddl.Actions() {
			// One DROP COLUMN may list several.
			if item := ddl.Rest.List()[i]; dropsColumns && len(item) == 1 && item[0].IsName() && !item[0].Is("force") {
				action = statement.Action{Verb: "drop", Column: item[0]}
			}
			if dropsColumns = action.IsOnColumn("drop"); dropsColumns {
				f.dropColumn(ctx, ddl.Names[0], action)
			} else if action.Verb == "drop" && action.Rest.Starts("constraint") && action.Rest.Has("cascade") {
				f.cascade(ctx, "constraint", ddl.Names[0], action.Rest[1:].Skip("if", "exists").At(0).Text)
			}
		}
	}
}

func (f *finder) drop(ctx context.Context, ddl statement.DDL, name statement.ObjectName) {
	if !slices.Contains(strings.Fields("table view schema database type domain sequence extension"), ddl.Object) {
		return
	}
	d := f.dependents(ctx, ddl.Object, name, "")
	if d.isMissing {
		return
	}
	// What the statement names itself is in nobody's way.
	d.forget(func(dependent string) bool {
		return slices.ContainsFunc(ddl.Names, func(other statement.ObjectName) bool {
			isItsKey := ddl.Object == "table" &&
				(strings.HasPrefix(dependent, other.Name+".") || strings.HasPrefix(dependent, other.SQL+"."))
			return other != name && (dependent == other.SQL || dependent == other.Name || isItsKey)
		})
	})
	subject, own := phrase.Plain(visible(name.SQL)), size{bytes: d.bytes}
	if ddl.Object == "table" {
		t, _ := f.table(ctx, name)
		own = f.ownSize(ctx, t.Table)
	}
	if ddl.Object == "table" || ddl.Object == "database" && d.bytes >= 0 {
		subject = phrase.New("%s (%s)", subject, own)
	}
	others, rows := f.describe(ctx, d, ddl.Rest.Has("cascade"))
	f.add(Destroys, max(own.rows, 0)+rows,
		phrase.New("DROP %s removes %s.", strings.ToUpper(ddl.Object), subject), others)
}

func (f *finder) dropOwned(ctx context.Context, role statement.Tokens, cascades bool) {
	name, _ := f.st.ObjectName(role)
	if d := f.dependents(ctx, "owned", name, ""); !d.isMissing {
		others, rows := f.describe(ctx, d, cascades)
		f.add(Destroys, rows,
			phrase.New("DROP OWNED takes away the rights of %s, and what it owns here.", visible(name.SQL)), others)
	}
}

// cascade is for an object that holds no rows itself, so that only what goes with it needs saying.
func (f *finder) cascade(ctx context.Context, kind string, name statement.ObjectName, part string) {
	if text, rows := f.describe(ctx, f.dependents(ctx, kind, name, part), true); !text.IsZero() {
		f.add(Destroys, rows, text)
	}
}

func (f *finder) dropColumn(ctx context.Context, name statement.ObjectName, action statement.Action) {
	t, mayExist := f.table(ctx, name)
	column := f.st.Source(statement.Tokens{action.Column})
	if !mayExist || t.Table != nil && t.Column(f.st.NameOf(action.Column)) == nil {
		return
	}
	d := f.dependents(ctx, "table", name, f.st.NameOf(action.Column))
	s := f.size(ctx, t.Table)
	text := phrase.New("DROP COLUMN removes %s from %s (%s).", visible(column), t, s)
	if s.isCounted {
		if values, err := f.count(ctx, "SELECT count(*) FROM "+name.SQL+" WHERE "+column+" IS NOT NULL"); err == nil {
			s.rows, text = values, phrase.New("DROP COLUMN removes %s from %s, where it has a value in %s of %s.",
				visible(column), t, display.Number(values), s)
		}
	}
	others, _ := f.describe(ctx, d, action.Rest.Has("cascade"))
	f.add(Destroys, s.rows, text, others)
}

func (f *finder) emptyPartitions(ctx context.Context, name statement.ObjectName, partitions statement.Tokens) {
	t, mayExist := f.table(ctx, name)
	if !mayExist {
		return
	}
	s, list := unknownSize, f.st.Source(partitions)
	if partitions.Starts("all") {
		s = f.size(ctx, t.Table)
	} else if rows, err := f.count(ctx, "SELECT count(*) FROM "+name.SQL+" PARTITION ("+list+")"); err == nil {
		s = size{rows: rows, isCounted: true}
	}
	f.add(Destroys, s.rows,
		phrase.New("It removes every row of %s in the partitions %s (%s).", t, visible(list), s))
}
