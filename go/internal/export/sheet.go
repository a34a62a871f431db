package export

import "strconv"

// What a spreadsheet holds: rows in a sheet, and significant digits in a number.
const (
	SheetRows   = 1 << 20
	SheetDigits = 15
)

// EscapedCode reads the _x000D_ that text may start with, which is how a workbook holds a character that XML cannot.
func EscapedCode(text []byte) (code rune, length int) {
	const end = len("_x0000_")
	if len(text) < end || text[0] != '_' || text[1] != 'x' || text[end-1] != '_' {
		return 0, 0
	}
	n, err := strconv.ParseUint(string(text[2:end-1]), 16, 16)
	if err != nil {
		return 0, 0
	}
	return rune(n), end
}
