package tabular

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/fault"
)

// part is one of a workbook's XML files. The parser may take only so much of it before it has something to show.
type part struct {
	*xml.Decoder
	source io.Reader
	room   int
}

func newPart(source io.Reader) *part {
	p := &part{source: source, room: mostRowBytes}
	p.Decoder = xml.NewDecoder(p)
	return p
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
	opens, closes string
	attributes    []xml.Attr
	text          []byte
}

// next returns io.EOF at the end of the part.
func (p *part) next() (m markup, err error) {
	token, err := p.RawToken()
	switch token := token.(type) {
	case xml.StartElement:
		m.opens, m.attributes = token.Name.Local, token.Attr
	case xml.EndElement:
		m.closes = token.Name.Local
	case xml.CharData:
		m.text = token
	}
	if _, isSyntax := errors.AsType[*xml.SyntaxError](err); isSyntax {
		err = errDamaged
	}
	return m, err
}

// nextWithin is for where an element is still open.
func (p *part) nextWithin() (markup, error) {
	m, err := p.next()
	if errors.Is(err, io.EOF) {
		err = errDamaged
	}
	return m, err
}

func (m markup) attribute(name string) string {
	for _, a := range m.attributes {
		if a.Name == (xml.Name{Local: name}) {
			return a.Value
		}
	}
	return ""
}

// appendString reads to the end of the named element. It joins the runs of a rich text, without their phonetic guides.
func (p *part) appendString(out []byte, name string) ([]byte, error) {
	start, inText, inGuide := len(out), name == "v", false
	for {
		switch m, err := p.nextWithin(); {
		case err != nil:
			return out, err
		case m.opens != "":
			inText, inGuide = m.opens == "t", inGuide || m.opens == "rPh"
		case m.closes == name:
			return append(out[:start], unescapeCodes(out[start:])...), nil
		case m.closes != "":
			inText, inGuide = false, inGuide && m.closes != "rPh"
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
