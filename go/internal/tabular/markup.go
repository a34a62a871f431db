package tabular

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/orisano/gosax"

	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/fault"
)

// part is one of a workbook's XML files. A parser may take only so much of it before it has something to show.
type part struct {
	source io.Reader
	room   int
	// parser is for the long parts, on which encoding/xml takes several times as long as all the rest of a load.
	parser *gosax.Reader
}

func (p *part) Read(buffer []byte) (int, error) {
	if p.room < 0 {
		return 0, fault.New(fault.InvalidInput, "a row or a list in the workbook is longer than %d MB.", mostRowBytes>>20)
	}
	n, err := p.source.Read(buffer)
	p.room -= n
	return n, err
}

// markup is a tag, or the text between two. It is valid until the next is read.
type markup struct {
	// opens or closes is the name of the tag, without its namespace.
	opens, closes    []byte
	attributes, text []byte
}

// next returns io.EOF at the end of the part.
func (p *part) next() (m markup, err error) {
	if p.parser == nil {
		p.parser = gosax.NewReaderSize(p, bufferBytes)
		p.parser.EmitSelfClosingTag = true
	}
	event, err := p.parser.Event()
	if err != nil {
		return m, err
	}
	switch event.Type() {
	case gosax.EventStart:
		m.opens, m.attributes = gosax.Name(event.Bytes)
		m.opens = m.opens[bytes.IndexByte(m.opens, ':')+1:]
	case gosax.EventEnd:
		m.closes, _ = gosax.Name(event.Bytes)
		m.closes = m.closes[bytes.IndexByte(m.closes, ':')+1:]
	case gosax.EventText:
		if m.text, err = gosax.Unescape(event.Bytes); err != nil {
			err = errDamaged
		}
	case gosax.EventCData:
		m.text = bytes.TrimSuffix(bytes.TrimPrefix(event.Bytes, []byte("<![CDATA[")), []byte("]]>"))
	case gosax.EventEOF:
		err = io.EOF
	}
	return m, err
}

// nextWithin is for where an element is still open.
func (p *part) nextWithin() (markup, error) {
	m, err := p.next()
	if err != nil && errors.Is(err, io.EOF) {
		err = errDamaged
	}
	return m, err
}

func (m markup) attribute(name string) []byte {
	for rest := m.attributes; len(rest) > 0; {
		var a gosax.Attribute
		if a, rest, _ = gosax.NextAttribute(rest); string(a.Key) == name && len(a.Value) >= len(`""`) {
			return a.Value[1 : len(a.Value)-1]
		}
	}
	return nil
}

// appendString reads to the end of the named element. It joins the runs of a rich text, without their phonetic guides.
func (p *part) appendString(out []byte, name string) ([]byte, error) {
	start, inText, inGuide := len(out), name == "v", false
	for {
		switch m, err := p.nextWithin(); {
		case err != nil:
			return out, err
		case m.opens != nil:
			inText, inGuide = string(m.opens) == "t", inGuide || string(m.opens) == "rPh"
		case string(m.closes) == name && !utf8.Valid(out[start:]):
			return out, errDamaged
		case string(m.closes) == name:
			return append(out[:start], unescapeCodes(out[start:])...), nil
		case m.closes != nil:
			inText, inGuide = false, inGuide && string(m.closes) != "rPh"
		case inText && !inGuide:
			out = append(out, m.text...)
		}
	}
}

// unescapeCodes reads _x000D_, which is how a workbook holds a character that XML cannot.
func unescapeCodes(text []byte) []byte {
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	var out []byte
	for len(text) > 0 {
		code, length := export.EscapedCode(text)
		if length == 0 {
			out, text = append(out, text[0]), text[1:]
			continue
		}
		if second, more := export.EscapedCode(text[length:]); utf16.IsSurrogate(code) && more > 0 {
			code, length = utf16.DecodeRune(code, second), length+more
		}
		out, text = utf8.AppendRune(out, code), text[length:]
	}
	return out
}
