package sqlite

import (
	"math"
	"slices"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"dsh-dbhub-live/internal/fault"
)

// aggregate is the state of an aggregate or window function for one group of rows.
type aggregate interface {
	add(invocation) error
	// remove takes out a row that has left the window.
	remove(invocation)
	result() any
}

var aggregates = []struct {
	name      string
	arguments int32
	start     func() aggregate
}{
	{"decimal_sum", 1, func() aggregate { return &decimalSum{} }},
	{"median", 1, func() aggregate { return &percentile{} }},
	{"percentile", 2, func() aggregate { return &percentile{scale: 100} }},
	{"percentile_cont", 2, func() aggregate { return &percentile{scale: 1} }},
	{"percentile_disc", 2, func() aggregate { return &percentile{scale: 1, isDiscrete: true} }},
}

// group identifies a call's group of rows by the address of a byte that SQLite keeps for it.
func (c invocation) group() uintptr { return lib.Xsqlite3_aggregate_context(c.tls, c.context, 1) }

func addRow(tls *libc.TLS, context uintptr, argc int32, argv uintptr) {
	c := invocation{tls, context, array[uintptr](argv, argc)}
	groups, group := handleOf(c.db()).groups, c.group()
	if groups[group] == nil {
		groups[group] = aggregates[lib.Xsqlite3_user_data(tls, context)].start()
	}
	if err := groups[group].add(c); err != nil {
		c.setError(err)
	}
}

func removeRow(tls *libc.TLS, context uintptr, argc int32, argv uintptr) {
	c := invocation{tls, context, array[uintptr](argv, argc)}
	handleOf(c.db()).groups[c.group()].remove(c)
}

func groupResult(tls *libc.TLS, context uintptr) {
	c := invocation{tls: tls, context: context}
	if state := handleOf(c.db()).groups[c.group()]; state != nil {
		c.setResult(state.result(), nil)
	}
}

func finishGroup(tls *libc.TLS, context uintptr) {
	groupResult(tls, context)
	c := invocation{tls: tls, context: context}
	delete(handleOf(c.db()).groups, c.group())
}

type decimalSum struct{ total number }

func (s *decimalSum) add(c invocation) error {
	if !c.hasNull() {
		s.total = s.total.plus(parseNumber(c.arg(0).bytes()))
	}
	return nil
}

func (s *decimalSum) remove(c invocation) {
	if !c.hasNull() {
		s.total = s.total.plus(parseNumber(c.arg(0).bytes()).negated())
	}
}

func (s *decimalSum) result() any { return s.total.String() }

// percentile is the value at a fraction of the way through the sorted values.
type percentile struct {
	// scale is the second argument that stands for the last value, and isDiscrete rules out interpolation.
	scale      float64
	isDiscrete bool

	fraction    float64
	hasFraction bool
	values      []float64
}

func (p *percentile) add(c invocation) error {
	fraction := 0.5
	if len(c.args) == 2 {
		kind := lib.Xsqlite3_value_numeric_type(c.tls, c.args[1])
		fraction = c.arg(1).float() / p.scale
		if kind != lib.SQLITE_INTEGER && kind != lib.SQLITE_FLOAT || fraction < 0 || fraction > 1 {
			return fault.New(fault.ExecutionError, "the second argument of a percentile is not between 0 and %g.", p.scale)
		}
	}
	if !p.hasFraction {
		p.fraction, p.hasFraction = fraction, true
	} else if math.Abs(fraction-p.fraction) > 0.001 {
		return fault.New(fault.ExecutionError, "the second argument of a percentile is not the same for all rows.")
	}
	switch arg := c.arg(0); {
	case arg.isNull():
	case !arg.isNumber() || math.IsInf(arg.float(), 0):
		return fault.New(fault.ExecutionError, "a median or a percentile takes only finite numbers.")
	default:
		p.values = append(p.values, arg.float())
	}
	return nil
}

func (p *percentile) remove(c invocation) {
	if i := slices.Index(p.values, c.arg(0).float()); i >= 0 && !c.arg(0).isNull() {
		p.values = slices.Delete(p.values, i, i+1)
	}
}

func (p *percentile) result() any {
	if len(p.values) == 0 {
		return nil
	}
	slices.Sort(p.values)
	place, between := math.Modf(p.fraction * float64(len(p.values)-1))
	below := p.values[int(place)]
	if p.isDiscrete || between == 0 {
		return below
	}
	return below + float64((p.values[int(place)+1]-below)*between) // the conversion rounds, as C does
}
