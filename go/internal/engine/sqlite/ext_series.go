package sqlite

import (
	"cmp"
	"math"
	"sync"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// generate_series(start, stop, step) is a virtual table. Its arguments are constraints on its hidden columns.
const seriesTable = "CREATE TABLE x(value, start HIDDEN, stop HIDDEN, step HIDDEN)"

// seriesModule is a sqlite3_module that all databases share. Having no xCreate makes it a table-valued function.
var seriesModule = sync.OnceValue(func() uintptr {
	tls := libc.NewTLS()
	defer tls.Close()
	module := allocate[lib.Tsqlite3_module](tls)
	*at[lib.Tsqlite3_module](module) = lib.Tsqlite3_module{
		FxConnect: callback(connectSeries), FxDisconnect: callback(release), FxBestIndex: callback(planSeries),
		FxOpen: callback(openSeries), FxClose: callback(release), FxFilter: callback(startSeries),
		FxNext: callback(advanceSeries), FxEof: callback(seriesHasEnded), FxColumn: callback(seriesColumn),
		FxRowid: callback(seriesRowID),
	}
	return module
})

// series is a cursor, in SQLite's memory.
type series struct {
	_ lib.Tsqlite3_vtab_cursor
	// value, start, stop and step are the columns, and last is the value at which the scan ends.
	value, start, stop, step, last int64
	hasEnded                       bool
}

// The roles of the constraints that a scan takes, each a bit of the plan's number. The first three are the arguments.
const (
	seriesStart = iota
	seriesStop
	seriesStep
	seriesAtLeast
	seriesAtMost
	seriesRoles
)

func allocate[T any](tls *libc.TLS) uintptr {
	var zero T
	address := libc.Xcalloc(tls, 1, libc.Tsize_t(unsafe.Sizeof(zero)))
	if address == 0 {
		panic("out of memory")
	}
	return address
}

func release(tls *libc.TLS, address uintptr) int32 {
	libc.Xfree(tls, address)
	return lib.SQLITE_OK
}

func connectSeries(tls *libc.TLS, db, _ uintptr, _ int32, _, table, _ uintptr) int32 {
	definition := cString(seriesTable)
	defer libc.Xfree(tls, definition)
	if code := lib.Xsqlite3_declare_vtab(tls, db, definition); code != lib.SQLITE_OK {
		return code
	}
	*at[uintptr](table) = allocate[lib.Tsqlite3_vtab](tls)
	return lib.Xsqlite3_vtab_config(tls, db, lib.SQLITE_VTAB_INNOCUOUS, 0)
}

func openSeries(tls *libc.TLS, _, cursor uintptr) int32 {
	*at[uintptr](cursor) = allocate[series](tls)
	return lib.SQLITE_OK
}

// roleOf returns -1 for a constraint that a scan has no use for.
func roleOf(constraint lib.Tsqlite3_index_constraint) int {
	switch column, operator := constraint.FiColumn, constraint.Fop; {
	case column > 0 && operator == lib.SQLITE_INDEX_CONSTRAINT_EQ:
		return int(column) - 1
	case column > 0:
		return -1
	case operator == lib.SQLITE_INDEX_CONSTRAINT_GT, operator == lib.SQLITE_INDEX_CONSTRAINT_GE:
		return seriesAtLeast
	case operator == lib.SQLITE_INDEX_CONSTRAINT_LT, operator == lib.SQLITE_INDEX_CONSTRAINT_LE:
		return seriesAtMost
	}
	return -1
}

func planSeries(tls *libc.TLS, table, address uintptr) int32 {
	info := at[lib.Tsqlite3_index_info](address)
	usage := array[lib.Tsqlite3_index_constraint_usage](info.FaConstraintUsage, info.FnConstraint)
	var chosen [seriesRoles]*lib.Tsqlite3_index_constraint_usage
	var isGiven [seriesRoles]bool
	for i, constraint := range array[lib.Tsqlite3_index_constraint](info.FaConstraint, info.FnConstraint) {
		if role := roleOf(constraint); role >= 0 {
			if isGiven[role] = true; constraint.Fusable != 0 {
				chosen[role] = &usage[i]
			}
		}
	}
	if !isGiven[seriesStart] {
		message := cString(`first argument to "generate_series()" missing or unusable`)
		defer libc.Xfree(tls, message)
		at[lib.Tsqlite3_vtab](table).FzErrMsg = lib.Xsqlite3_mprintf(tls, message, 0)
		return lib.SQLITE_ERROR
	}
	arguments := int32(0)
	for role, use := range chosen {
		isArgument := role <= seriesStep
		if use != nil {
			arguments++
			info.FidxNum |= 1 << role
			// SQLite tests a bound on the value again, so the scan may take it loosely.
			use.FargvIndex, use.Fomit = arguments, uint8(libc.Bool32(isArgument))
		} else if isArgument && isGiven[role] {
			return lib.SQLITE_CONSTRAINT // the table that gives the argument must be read first
		}
	}
	info.FestimatedCost, info.FestimatedRows = 1, 1000
	if chosen[seriesStop] == nil && chosen[seriesAtMost] == nil {
		info.FestimatedCost, info.FestimatedRows = math.MaxInt32, math.MaxInt32
	}
	return lib.SQLITE_OK
}

func startSeries(tls *libc.TLS, cursor uintptr, roles int32, _ uintptr, argc int32, argv uintptr) int32 {
	given := [seriesRoles]int64{seriesStop: math.MaxUint32, seriesAtLeast: math.MinInt64, seriesAtMost: math.MaxInt64}
	s, args := at[series](cursor), array[uintptr](argv, argc)
	s.hasEnded = false
	for role := range given {
		if roles&(1<<role) == 0 {
			continue
		}
		arg := value{tls, args[0]}
		args, s.hasEnded = args[1:], s.hasEnded || arg.isNull()
		if role <= seriesStep || arg.isNumber() {
			given[role] = arg.integer()
		}
	}
	s.start, s.stop, s.step = given[seriesStart], given[seriesStop], cmp.Or(given[seriesStep], 1)
	s.value, s.last = s.start, min(s.stop, given[seriesAtMost])
	if s.step < 0 {
		s.last = max(s.stop, given[seriesAtLeast])
	} else if first := given[seriesAtLeast]; first > s.start {
		s.value += int64(uint64(first-s.start) / uint64(s.step) * uint64(s.step))
	}
	s.hasEnded = s.hasEnded || s.isPast(s.value)
	return lib.SQLITE_OK
}

func (s *series) isPast(value int64) bool {
	return s.step > 0 && value > s.last || s.step < 0 && value < s.last
}

func advanceSeries(_ *libc.TLS, cursor uintptr) int32 {
	s := at[series](cursor)
	next := s.value + s.step
	overflows := next > s.value != (s.step > 0)
	s.value, s.hasEnded = next, overflows || s.isPast(next)
	return lib.SQLITE_OK
}

func seriesHasEnded(_ *libc.TLS, cursor uintptr) int32 {
	return libc.Bool32(at[series](cursor).hasEnded)
}

func seriesColumn(tls *libc.TLS, cursor, context uintptr, column int32) int32 {
	s := at[series](cursor)
	lib.Xsqlite3_result_int64(tls, context, [...]int64{s.value, s.start, s.stop, s.step}[column])
	return lib.SQLITE_OK
}

func seriesRowID(_ *libc.TLS, cursor, id uintptr) int32 {
	*at[int64](id) = at[series](cursor).value
	return lib.SQLITE_OK
}
