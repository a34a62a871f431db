package sqlite

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"

	lib "modernc.org/sqlite/lib"

	"dsh-dbhub-live/internal/fault"
)

// The ieee754 functions show a float as a mantissa times two to the power of an exponent.

func onFloatParts(show func(mantissa, exponent int64) any) func(invocation) (any, error) {
	return func(c invocation) (any, error) { return show(splitFloat(floatOf(c.arg(0)))), nil }
}

// floatFromParts drops the bits that a float has no room for, and does not round.
func floatFromParts(c invocation) (any, error) {
	const farOutOfRange = 10000
	mantissa, exponent := c.arg(0).integer(), min(max(c.arg(1).integer(), -farOutOfRange), farOutOfRange)
	exact := new(big.Float).SetMantExp(new(big.Float).SetInt64(mantissa), int(exponent))
	float, rounding := exact.Float64()
	if math.IsInf(float, 0) {
		return nil, fault.New(fault.ExecutionError, "ieee754: the value is too large for a float.")
	}
	if roundedAway := int(rounding)*exact.Sign() > 0; roundedAway {
		float = math.Nextafter(float, 0)
	}
	return float, nil
}

func floatToBlob(c invocation) (any, error) {
	if !c.arg(0).isNumber() {
		return nil, nil
	}
	return binary.BigEndian.AppendUint64(nil, math.Float64bits(c.arg(0).float())), nil
}

func floatFromBlob(c invocation) (any, error) {
	if !isFloatBlob(c.arg(0)) {
		return nil, nil
	}
	return floatOf(c.arg(0)), nil
}

func isFloatBlob(v value) bool { return v.kind() == lib.SQLITE_BLOB && v.length() == 8 }

func floatOf(v value) float64 {
	if isFloatBlob(v) {
		return math.Float64frombits(binary.BigEndian.Uint64(v.bytes()))
	}
	return v.float()
}

// splitFloat gives the smallest mantissa that needs no positive exponent, or else all 53 bits.
func splitFloat(float float64) (mantissa, exponent int64) {
	const fractionBits, bias = 52, 1075
	switch {
	case float == 0 && math.Signbit(float):
		return -1, -3071 // so small that it reads back as minus zero
	case float == 0:
		return 0, -bias
	}
	raw := math.Float64bits(math.Abs(float))
	mantissa, exponent = int64(raw&(1<<fractionBits-1)), max(int64(raw>>fractionBits), 1)-bias
	if isNormal := raw>>fractionBits != 0; isNormal {
		mantissa |= 1 << fractionBits
	}
	spare := max(min(int64(bits.TrailingZeros64(uint64(mantissa))), -exponent), 0)
	mantissa, exponent = mantissa>>spare, exponent+spare
	if math.Signbit(float) {
		mantissa = -mantissa
	}
	return mantissa, exponent
}
