package sqlite

import (
	"bytes"
	"math"
	"math/big"
	"strings"

	"github.com/shopspring/decimal"
	lib "modernc.org/sqlite/lib"
)

// number is a value of the decimal functions. As in the shell, it keeps its trailing zeros, and its sign at zero.
type number struct {
	size       decimal.Decimal
	isNegative bool
}

// parseNumber passes over whatever is not a digit, a point or an exponent, so 1,234.5 is a number.
func parseNumber(text []byte) number {
	text = bytes.TrimLeft(text, " \t\n\v\f\r")
	body, exponent := text, int32(0)
	if e := bytes.IndexAny(text, "eE"); e >= 0 {
		const largest = 1000000
		body = text[:e]
		for _, digit := range onlyDigits(text[e:]) {
			if exponent < largest {
				exponent = exponent*10 + int32(digit-'0')
			}
		}
		if bytes.HasPrefix(text[e+1:], []byte("-")) {
			exponent = -exponent
		}
	}
	if point := bytes.LastIndexByte(body, '.'); point >= 0 {
		exponent -= int32(len(onlyDigits(body[point:])))
	}
	digits, _ := new(big.Int).SetString("0"+string(onlyDigits(body)), 10)
	return number{decimal.NewFromBigInt(digits, exponent), bytes.HasPrefix(text, []byte("-")) && digits.Sign() != 0}
}

func onlyDigits(text []byte) (digits []byte) {
	for _, c := range text {
		if isDigit(c) {
			digits = append(digits, c)
		}
	}
	return digits
}

// places counts the digits after the point.
func (n number) places() int32 { return max(-n.size.Exponent(), 0) }

func (n number) String() string {
	if n.isNegative {
		return "-" + n.size.StringFixed(n.places())
	}
	return n.size.StringFixed(n.places())
}

func (n number) signed() decimal.Decimal {
	if n.isNegative {
		return n.size.Neg()
	}
	return n.size
}

func (n number) compare(other number) int { return n.signed().Cmp(other.signed()) }

func (n number) negated() number { return number{n.size, !n.isNegative} }

func (n number) plus(other number) number {
	sum := n.signed().Add(other.signed())
	return number{sum.Abs(), sum.IsNegative() || sum.IsZero() && n.isNegative}
}

// times drops trailing zeros, but keeps as many places as the factor with the fewest has.
func (n number) times(other number) number {
	product := n.size.Mul(other.size)
	_, fraction, _ := strings.Cut(product.String(), ".")
	places := max(int32(len(fraction)), min(n.places(), other.places()))
	return number{product.Round(places), n.isNegative != other.isNegative}
}

func onDecimals(operation func(a, b number) any) func(invocation) (any, error) {
	return func(c invocation) (any, error) {
		return operation(parseNumber(c.arg(0).bytes()), parseNumber(c.arg(1).bytes())), nil
	}
}

// decimalText gives every digit of a float, where the other functions take the float as it prints.
func decimalText(c invocation) (any, error) {
	arg := c.arg(0)
	if arg.kind() == lib.SQLITE_TEXT || arg.kind() == lib.SQLITE_INTEGER {
		return parseNumber(arg.bytes()).String(), nil
	}
	float := floatOf(arg)
	if arg.kind() == lib.SQLITE_BLOB && !isFloatBlob(arg) || math.IsInf(float, 0) || math.IsNaN(float) {
		return nil, nil
	}
	exact := new(big.Rat).SetFloat64(float)
	places, _ := exact.FloatPrec()
	return exact.FloatString(places), nil
}
