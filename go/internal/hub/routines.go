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
	conn engine.Conn
	// exists holds each call that has been or is being judged, and whether a stored routine answers it.
	exists map[routineCall]bool
}

type routineCall struct {
	statement.Routine
	callerSchema string
}

func newRoutineGuard(conn engine.Conn) routineGuard {
	return routineGuard{conn: conn, exists: map[routineCall]bool{}}
}

// read runs a statement whose text is a read, once its routines have passed.
func (g routineGuard) read(ctx context.Context, st *statement.Statement, sink engine.Sink) error {
	for _, routine := range st.Routines {
		if err := g.judge(ctx, routineCall{Routine: routine}); err != nil {
			return err
		}
	}
	checked := *st
	checked.Routines = slices.DeleteFunc(slices.Clone(st.Routines), func(r statement.Routine) bool { return !g.exists[routineCall{Routine: r}] })
	err := g.conn.Read(ctx, &checked, sink)
	if !errors.Is(err, engine.ErrOverloaded) || ctx.Err() != nil {
		return err
	}
	checked.Routines, checked.Builtins = st.AllCalls(), nil
	return g.read(ctx, &checked, sink)
}

// judge fails with READONLY_VIOLATION if the routine, or one that it calls, escapes.
func (g routineGuard) judge(ctx context.Context, call routineCall) error {
	reader, hasRoutines := g.conn.(engine.RoutineReader)
	if _, seen := g.exists[call]; seen || !hasRoutines {
		return nil
	}
	if len(g.exists) == maxRoutines {
		return fault.New(fault.ReadOnlyViolation, "it reaches more than %d routines", maxRoutines)
	}
	routines, err := reader.Routines(ctx, call.Routine, call.callerSchema)
	// A catalog that is closed to the account leaves the call to the engine's read-only mode.
	g.exists[call] = len(routines) > 0 || err != nil
	if err != nil && !fault.Is(err, fault.ExecutionError) {
		return err
	}
	for _, routine := range routines {
		if routine.Write != "" {
			return fault.New(fault.ReadOnlyViolation, "it reaches the routine %s, and %s", call.Name, routine.Write)
		}
		for _, next := range routine.AllCalls() {
			if err := g.judge(ctx, routineCall{next, routine.Schema}); err != nil {
				return err
			}
		}
	}
	return nil
}
