package tabular

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/fault"
)

// objects reads JSON whose rows are objects: one after another, in an array, or in an array within one object.
type objects struct {
	text    *text
	decoder *jsontext.Decoder
	pass    *pass
	// path leads to the array of rows, through the members of objects. An empty name enters an array.
	path     []string
	isExport bool

	keys   []string
	places map[string]int
	fields []field
	buffer []byte
}

func isJSON(start []byte, extension string) bool {
	if slices.Contains([]string{".json", ".jsonl", ".ndjson"}, extension) {
		return true
	}
	start = bytes.TrimLeft(start, "[ \t\r\n")
	after, isObject := bytes.CutPrefix(start, []byte("{"))
	return isObject && bytes.HasPrefix(bytes.TrimSpace(after), []byte(`"`))
}

func newObjects(t *text, p *pass) *objects {
	return &objects{text: t, decoder: jsontext.NewDecoder(t), pass: p, places: map[string]int{}}
}

func openJSON(f *File, t *text, p *pass) (reader, error) {
	o := newObjects(t, p)
	p.keys, p.isRagged = &o.keys, true
	switch o.decoder.PeekKind() {
	case '[':
		o.path = []string{""}
	case '{':
		scout := &pass{ctx: p.ctx, digest: sha256.New(), isColumn: p.isColumn}
		again, err := openText(io.NewSectionReader(f.file, 0, mostFileBytes), scout)
		if err != nil {
			return nil, err
		}
		o.path = newObjects(again, scout).findRows()
		o.isExport = slices.Equal(o.path, exportPath())
		p.keepsEmpty = o.isExport
	}
	return o, o.explain(o.enter())
}

func exportPath() []string { return []string{"statements", "", "rows", ""} }

// findRows returns the path to the rows, if the text is one object that is wrapped around them.
func (o *objects) findRows() (path []string) {
	_, _ = o.decoder.ReadToken()
	var names []string
	for o.decoder.PeekKind() == '"' {
		token, _ := o.decoder.ReadToken()
		name := token.String()
		if names = append(names, name); slices.Equal(names, exportStart()) {
			return exportPath()
		}
		isArray := o.decoder.PeekKind() == '['
		if _, err := o.decoder.ReadToken(); err != nil {
			return nil
		}
		if isArray && o.decoder.PeekKind() == '{' && (!o.pass.isColumn(name) || o.pass.isColumn("")) {
			if path != nil {
				return nil
			}
			path = []string{name, ""}
		}
		if o.leave(1) != nil {
			return nil
		}
	}
	_, _ = o.decoder.ReadToken()
	if _, err := o.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil
	}
	return path
}

func exportStart() []string { return []string{"source", "statements"} }

// enter follows the path.
func (o *objects) enter() error {
	for _, name := range o.path {
		if _, err := o.decoder.ReadToken(); err != nil {
			return err
		}
		for name != "" {
			token, err := o.decoder.ReadToken()
			if err != nil {
				return err
			} else if token.Kind() != '"' {
				return errNoRows
			}
			member := token.String()
			if member == name {
				break
			}
			if err := o.skipMember(member); err != nil {
				return err
			}
		}
	}
	return nil
}

// skipMember passes over a value, but takes the names of an export's columns, which it has even without rows.
func (o *objects) skipMember(name string) error {
	depth := o.decoder.StackDepth()
	_, err := o.decoder.ReadToken()
	for err == nil && o.isExport && name == "columns" && o.decoder.PeekKind() == '"' {
		var token jsontext.Token
		if token, err = o.decoder.ReadToken(); err == nil {
			o.place([]byte(token.String()))
		}
	}
	if err != nil {
		return err
	}
	return o.leave(depth)
}

// leave reads on until only so many objects and arrays are open.
func (o *objects) leave(depth int) error {
	for o.decoder.StackDepth() > depth {
		if _, err := o.decoder.ReadToken(); err != nil {
			return err
		}
		o.text.take(o.decoder.InputOffset())
	}
	return nil
}

func (o *objects) next() (record, error) {
	r, err := o.object()
	return r, o.explain(err)
}

func (o *objects) object() (record, error) {
	token, err := o.decoder.ReadToken()
	if err != nil {
		return record{}, err
	}
	o.text.take(o.decoder.InputOffset())
	if token.Kind() == ']' {
		return record{}, o.finish()
	} else if token.Kind() != '{' {
		return record{}, badLine(o.text.line, `a row must be an object, such as {"id": 1}.`)
	}
	line := o.text.line
	clear(o.fields)
	o.buffer = o.buffer[:0]
	for o.decoder.PeekKind() == '"' {
		name, err := o.decoder.ReadValue()
		if err != nil {
			return record{}, err
		}
		place := o.place(o.unquote(name))
		value, err := o.decoder.ReadValue()
		if err != nil {
			return record{}, err
		} else if place >= mostColumns {
			return record{}, tooWide(line)
		}
		o.fields[place] = o.field(value)
	}
	_, err = o.decoder.ReadToken()
	return record{line, o.fields}, err
}

// finish reads what follows the rows.
func (o *objects) finish() error {
	if o.isExport {
		if err := o.leave(len(exportStart())); err != nil {
			return err
		} else if o.decoder.PeekKind() == '{' {
			return fault.New(fault.InvalidInput, "the export holds several results. Export each in a call of its own.")
		}
	}
	if err := o.leave(0); err != nil {
		return err
	}
	if _, err := o.decoder.ReadToken(); err != nil {
		return err
	}
	o.text.take(o.decoder.InputOffset())
	return badLine(o.text.line, "more follows the array of rows. Give each array a file of its own.")
}

func (o *objects) place(name []byte) int {
	place, isKnown := o.places[string(name)]
	if !isKnown {
		place = len(o.keys)
		o.places[string(name)], o.keys, o.fields = place, append(o.keys, string(name)), append(o.fields, field{})
	}
	return place
}

func (o *objects) unquote(value jsontext.Value) []byte {
	start := len(o.buffer)
	if bytes.IndexByte(value, '\\') < 0 {
		o.buffer = append(o.buffer, value[1:len(value)-1]...)
	} else {
		o.buffer, _ = jsontext.AppendUnquote(o.buffer, value)
	}
	return o.buffer[start:]
}

func (o *objects) field(value jsontext.Value) field {
	written := bare
	switch value.Kind() {
	case 'n':
		return field{}
	case '"':
		switch data := o.unquote(value); {
		case !o.isExport:
			return field{jsonString, data}
		case bytes.HasPrefix(value, []byte(`"\u`)):
			return field{marked, data}
		case !export.StandsForValue(data):
			return field{quoted, data}
		case export.IsHex(data):
			return field{bare, data}
		default:
			return field{number, data}
		}
	case '0':
		written = number
	case '{', '[':
		value, written = value.Clone(), quoted
		_ = value.Compact()
	}
	start := len(o.buffer)
	o.buffer = append(o.buffer, value...)
	return field{written, o.buffer[start:]}
}

// explain gives a parser's error its line.
func (o *objects) explain(err error) error {
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	if err == nil {
		return nil
	} else if !isSyntax {
		return unreadable(err)
	}
	rest := o.text.kept[o.text.taken:]
	at := min(max(syntax.ByteOffset-o.text.offset, 0), int64(len(rest)))
	line := o.text.line + bytes.Count(rest[:at], []byte("\n"))
	if r, size := utf8.DecodeRune(rest[at:]); r == utf8.RuneError && size == 1 {
		return notUTF8(line)
	}
	return badLine(line, "this is not valid JSON: %v.", syntax.Err)
}
