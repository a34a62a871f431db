package statement

import (
	"io"
	"iter"
	"strconv"
	"strings"
)

// Input is the rows that follow a COPY … FROM stdin in its script.
type Input struct {
	// IsPlain means that the COPY has no options, as in a dump. Only then do Rows and Count know the format.
	IsPlain bool
	// Progress, if set, hears how many more lines have been read from Open.
	Progress func(lines int64)

	before, data string
}

// Line returns the script's line for one of the input's. Both count from 1.
func (in *Input) Line(n int64) int64 { return int64(strings.Count(in.before, "\n")) + n }

// Open returns the data as it was written, without the line that ends it.
func (in *Input) Open() io.Reader { return &inputReader{in.data, in.Progress} }

type inputReader struct {
	rest     string
	progress func(lines int64)
}

func (r *inputReader) Read(into []byte) (int, error) {
	n := copy(into, r.rest)
	if r.progress != nil {
		r.progress(int64(strings.Count(r.rest[:n], "\n")))
	}
	if r.rest = r.rest[n:]; r.rest == "" {
		return n, io.EOF
	}
	return n, nil
}

// Count returns the number of rows.
func (in *Input) Count() (rows int64) {
	for range splitUnescaped(in.data, '\n') {
		rows++
	}
	return rows - 1 // the data ends with a line break
}

// Rows yields each row's values, with nil for NULL.
func (in *Input) Rows() iter.Seq[[]*string] {
	return func(yield func([]*string) bool) {
		if in.data == "" {
			return
		}
		for line := range splitUnescaped(strings.TrimSuffix(in.data, "\n"), '\n') {
			var values []*string
			for field := range splitUnescaped(strings.TrimSuffix(line, "\r"), '\t') {
				values = append(values, unescape(field))
			}
			if !yield(values) {
				return
			}
		}
	}
}

// splitUnescaped cuts at each separator that no backslash escapes.
func splitUnescaped(text string, separator byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest, from := text, 0; ; {
			at := strings.IndexByte(rest[from:], separator)
			if at < 0 {
				yield(rest)
				return
			}
			piece := rest[:from+at]
			if from += at + 1; (len(piece)-len(strings.TrimRight(piece, `\`)))%2 == 1 {
				continue
			}
			if rest, from = rest[from:], 0; !yield(piece) {
				return
			}
		}
	}
}

// unescape reads a value of COPY's text format.
func unescape(field string) *string {
	if field == `\N` {
		return nil
	}
	var value []byte
	for {
		plain, rest, _ := strings.Cut(field, `\`)
		if value = append(value, plain...); rest == "" {
			return new(string(value))
		}
		c, length := rest[0], 1
		if at := strings.IndexByte("bfnrtv", c); at >= 0 {
			c = "\b\f\n\r\t\v"[at]
		} else if digits := leading(rest, "01234567", 3); digits != "" {
			code, _ := strconv.ParseUint(digits, 8, 16)
			c, length = byte(code), len(digits)
		} else if digits := leading(rest[1:], "0123456789abcdefABCDEF", 2); c == 'x' && digits != "" {
			code, _ := strconv.ParseUint(digits, 16, 8)
			c, length = byte(code), 1+len(digits)
		}
		value, field = append(value, c), rest[length:]
	}
}

// leading returns the run of these characters at the start of a text, up to a length.
func leading(text, characters string, most int) string {
	text = text[:min(len(text), most)]
	return text[:len(text)-len(strings.TrimLeft(text, characters))]
}
