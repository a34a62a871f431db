package sqlserver

import (
	"context"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/statement"
)

var (
	saferOnline  = phrase.New("add WITH (ONLINE = ON), which needs the Enterprise edition or Azure")
	saferNoCheck = phrase.New("add it WITH NOCHECK, which leaves the present rows unchecked and the constraint untrusted")
)

// Assess implements engine.Assessor. It goes by the text alone.
func (c *conn) Assess(_ context.Context, st *statement.Statement) engine.Assessment {
	assessment := engine.Assessment{Changes: schemaChanges(st), NullsCollide: true}
	for _, ddl := range assessment.Changes {
		if !ddl.Rest.Contains("online = on") {
			assessment.Impacts = append(assessment.Impacts, impacts(ddl)...)
		}
	}
	for i, code := 0, st.Code(); i < len(code) && !code.Starts(routineDefinitions); i++ {
		if !code[i].Is("kill") || code[i:].Starts("kill * with statusonly") {
			continue
		}
		var kill engine.Kill
		if id := code.At(i + 1); id.Kind == statement.Number {
			kill.ID = id.Text
		}
		assessment.Kills = append(assessment.Kills, kill)
	}
	return assessment
}

func impacts(ddl statement.DDL) (found []engine.Impact) {
	switch index := (engine.Impact{Table: ddl.On, Blocks: engine.BlocksAll, Safer: saferOnline}); {
	case ddl.Object != "index" || ddl.On.Name == "":
	case ddl.Verb == "create" && ddl.Modifiers.Has("clustered"):
		index.Cause, index.Work = "CREATE CLUSTERED INDEX", engine.Rewrites
		return []engine.Impact{index}
	case ddl.Verb == "create":
		index.Cause, index.Work, index.Blocks = "CREATE INDEX", engine.BuildsIndex, engine.BlocksWrites
		return []engine.Impact{index}
	case ddl.Rest.Starts("rebuild"):
		index.Cause, index.Work = "REBUILD", engine.BuildsIndex
		return []engine.Impact{index}
	}
	if len(ddl.Names) != 1 {
		return nil
	}
	for _, action := range ddl.Actions() {
		impact := engine.Impact{Table: ddl.Names[0], Blocks: engine.BlocksAll, Safer: saferOnline}
		switch {
		case action.IsOnColumn("alter"):
			impact.Cause, impact.Work, impact.IsUncertain = "ALTER COLUMN", engine.Rewrites, true
		case action.Verb == "rebuild":
			impact.Cause, impact.Work = "REBUILD", engine.Rewrites
		case action.Adds("primary key, unique"):
			impact.Cause, impact.Work = "ADD UNIQUE / PRIMARY KEY", engine.BuildsIndex
		case action.Adds("check, foreign key") && !ddl.Rest.Starts("with nocheck"):
			impact.Cause, impact.Work, impact.Safer = "ADD CONSTRAINT", engine.Scans, saferNoCheck
		case action.Verb == "check" && ddl.Rest.Starts("with check"):
			impact.Cause, impact.Work, impact.Safer = "CHECK CONSTRAINT", engine.Scans, phrase.Phrase{}
		case action.IsOnColumn("add") && action.Rest.Contains("identity, persisted, not null, with values"):
			// The Enterprise edition keeps a constant default in the catalog.
			impact.Cause, impact.Work, impact.IsUncertain = "ADD COLUMN", engine.Rewrites, true
			impact.Safer = phrase.New("add a nullable column, and fill it in batches")
		default:
			continue
		}
		found = append(found, impact)
	}
	if len(found) == 0 && len(ddl.Actions()) > 0 {
		return []engine.Impact{{Table: ddl.Names[0], Cause: "ALTER TABLE", Blocks: engine.BlocksAll}}
	}
	return found
}
