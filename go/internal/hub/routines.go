package hub

import (
	"context"
	"errors"
	"slices"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

// maxRoutines bounds the catalog look-ups of one call.
const maxRoutines = 500

// routineGuard keeps a read from calling a stored routine that would get past the engine's read-only mode.
type routineGuard struct {
	conn   engine.Conn
	reader engine.RoutineReader // nil where no routine can
	// exists holds each call that has been or is being judged, and whether a stored routine answers it.
	exists map[routineCall]bool
}

type routineCall struct {
	statement.Routine
	callerSchema string
}

func newRoutineGuard(conn engine.Conn) routineGuard {
	reader, _ := conn.(engine.RoutineReader)
	return routineGuard{conn: conn, reader: reader, exists: map[routineCall]bool{}}
}

// read runs a statement whose text is a read, once its routines have passed.
func (g routineGuard) read(ctx context.Context, st *statement.Statement, sink engine.Sink) error {
	if err := g.judge(ctx, st.Routines, ""); err != nil {
		return err
	}
	checked := *st
	checked.Routines = slices.DeleteFunc(slices.Clone(st.Routines), func(r statement.Routine) bool { return !g.exists[routineCall{Routine: r}] })
	err := g.conn.Read(ctx, &checked, sink)
	if !errors.Is(err, engine.ErrSuspects) || ctx.Err() != nil {
		return err
	}
	if err := g.judgeSuspects(ctx, st.Verdict, ""); err != nil {
		return err
	}
	checked.Builtins, checked.Members = nil, nil
	return g.conn.Read(ctx, &checked, sink)
}

// judge fails with READONLY_VIOLATION if one of the routines, or one that they call, escapes.
func (g routineGuard) judge(ctx context.Context, calls []statement.Routine, callerSchema string) error {
	for _, called := range calls {
		call := routineCall{called, callerSchema}
		if _, seen := g.exists[call]; seen || g.reader == nil {
			continue
		}
		if len(g.exists) == maxRoutines {
			return fault.New(fault.ReadOnlyViolation, "it reaches more than %d routines", maxRoutines)
		}
		routines, err := g.reader.Routines(ctx, called, callerSchema)
		g.exists[call] = len(routines) > 0 || err != nil
		err = unlessClosed(err)
		for i := 0; i < len(routines) && err == nil; i++ {
			err = g.judgeBody(ctx, called.Name, routines[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (g routineGuard) judgeBody(ctx context.Context, name string, routine engine.Routine) error {
	if routine.Write != "" {
		return fault.New(fault.ReadOnlyViolation, "it reaches the routine %s, and %s", name, routine.Write)
	}
	if err := g.judge(ctx, routine.Routines, routine.Schema); err != nil {
		return err
	}
	return g.judgeSuspects(ctx, routine.Verdict, routine.Schema)
}

func (g routineGuard) judgeSuspects(ctx context.Context, verdict statement.Verdict, callerSchema string) error {
	suspects, err := g.reader.Suspects(ctx, verdict)
	if err != nil {
		return unlessClosed(err)
	}
	return g.judge(ctx, suspects, callerSchema)
}

// unlessClosed lets a catalog that is closed to the account leave the call to the engine's read-only mode.
func unlessClosed(err error) error {
	if fault.Is(err, fault.ExecutionError) {
		return nil
	}
	return err
}

// mayCommit reports whether the procedure that a statement calls could end its transaction.
func (g routineGuard) mayCommit(ctx context.Context, st *statement.Statement) bool {
	return st.Commits || slices.ContainsFunc(st.Routines, func(call statement.Routine) bool {
		routines, _ := g.reader.Routines(ctx, call, "")
		return slices.ContainsFunc(routines, func(r engine.Routine) bool { return r.Commits })
	})
}
