package mask

import (
	"bytes"
	"encoding/hex"
	"slices"
	"unicode"

	"dsh-dbhub-live/internal/engine"
)

const (
	// pieceBytes in a row are seldom shared by chance.
	pieceBytes = 6
	// shortestValue is the least that a whole value must have to count as a piece.
	shortestValue = 3
	// mostSecretBytes bounds the memory. With more, every value counts as a piece.
	mostSecretBytes = 256 << 10
)

// Pieces knows the secrets of some texts again in what SQL has cut out of them, whatever their case and punctuation.
// Its zero value has none.
type Pieces struct {
	// secrets has them all with spaces between, and runs each run of pieceBytes that reaches into one.
	secrets []byte
	runs    map[string]struct{}
}

// Learn adds the secrets in a text.
func (m *Masker) Learn(p *Pieces, text engine.Cell) {
	if !m.detects() || text.Kind == engine.Null || text.Kind == engine.Number || p.isFull() {
		return
	}
	for _, span := range m.detector.Find(text.Data) {
		if p.runs == nil {
			p.runs = map[string]struct{}{}
		}
		const near = 4 * pieceBytes
		before := Letters(text.Data[max(span.Start-near, 0):span.Start])
		after := Letters(text.Data[span.End:min(span.End+near, len(text.Data))])
		written := text.Data[span.Start:span.End]
		p.add(before, Letters(written), after)
		if value := unescaped(written); len(value) != len(written) {
			p.add(before, Letters(value), after)
		}
	}
}

// add also takes the runs across a secret's ends, since a cut may leave only its first or last few letters.
func (p *Pieces) add(before, secret, after []byte) {
	const around = pieceBytes - 2
	if _, isKnown := p.runs[string(secret)]; !isKnown {
		p.secrets = append(append(p.secrets, secret...), ' ')
		p.runs[string(secret)] = struct{}{}
	}
	text := slices.Concat(before[max(len(before)-around, 0):], secret, after[:min(around, len(after))])
	for start := 0; start+pieceBytes <= len(text) && !p.isFull(); start++ {
		p.runs[string(text[start:start+pieceBytes])] = struct{}{}
	}
}

func (p *Pieces) isFull() bool { return max(len(p.secrets), len(p.runs)) > mostSecretBytes }

// Any reports whether the texts held a secret.
func (p *Pieces) Any() bool { return p.runs != nil }

// AreIn reports whether a value shows a piece of one of the secrets.
func (p *Pieces) AreIn(value []byte) bool {
	if !p.Any() {
		return false
	}
	letters := Letters(value)
	if p.isFull() {
		return len(letters) >= shortestValue
	}
	if len(letters) < pieceBytes && len(letters) >= shortestValue && bytes.Contains(p.secrets, letters) {
		return true
	}
	for start := range len(letters) + 1 {
		for end := start; end <= min(start+pieceBytes, len(letters)); end++ {
			if _, isPiece := p.runs[string(letters[start:end])]; isPiece {
				return true
			}
		}
	}
	return false
}

// Letters returns the letters and digits of a text, in lower case. It first decodes what PostgreSQL prints for bytes.
func Letters(text []byte) []byte {
	if digits, isHex := bytes.CutPrefix(text, []byte(`\x`)); isHex {
		if decoded, err := hex.AppendDecode(nil, digits); err == nil {
			text = decoded
		}
	}
	return bytes.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
