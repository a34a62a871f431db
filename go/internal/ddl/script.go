package ddl

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/phrase"
)

const (
	// maxPieceBytes leaves room in a reply for a setting, the heading and the notes.
	maxPieceBytes = 30_000
	// definedAtOnce is about as many objects as a reply can hold.
	definedAtOnce = 200
)

// Piece is an object's SQL as a client takes it, or as much of that as a reply can hold.
type Piece struct {
	// Setting must have been run before it, in the same session.
	Setting string
	Text    string
	// Note says what the reader must do before it can be run. Continues means that the next piece has more of it.
	Note      phrase.Phrase
	Continues bool
}

// Script returns the pieces from an offset on, in an order that can be run, until they pass a number of bytes.
// The notes say what the script lacks.
func (s *Structure) Script(ctx context.Context, offset, bytes int) (_ []Piece, notes []phrase.Phrase, _ error) {
	// Whoever runs the script owns what it makes, but not a schema that is there already.
	s.Objects = slices.DeleteFunc(s.Objects, func(o *engine.Object) bool {
		return o.Kind == "owner" && strings.HasSuffix(o.SQL, " "+ownAccount) &&
			!strings.HasPrefix(s.Whole(o).SQL, "CREATE SCHEMA IF NOT EXISTS")
	})
	if circular := s.order(); circular != nil {
		notes = append(notes, phrase.New("no order can be run as it is, since these need what needs them: %s",
			phrase.Some(s.labels(circular), mostNamed)))
	}
	var pieces []Piece
	for objects := range slices.Chunk(s.Objects, definedAtOnce) {
		if bytes < 0 && len(pieces) > offset+1 {
			break
		}
		if err := s.define(ctx, objects); err != nil {
			return nil, nil, err
		}
		for _, o := range objects {
			if o.Gap != "" || s.Whole(o).Gap != "" {
				continue
			}
			for _, piece := range s.piecesOf(o) {
				// The piece that passes the limit may still be shown, so one more tells that the script goes on.
				if pieces = append(pieces, piece); len(pieces) > offset+1 {
					bytes -= len(piece.Text)
				}
			}
		}
	}
	var left omissions
	for _, o := range s.Objects {
		if o.Gap != "" && (o.PartOf == "" || s.Whole(o).Gap == "") {
			left.add(reasonFor(o.Gap), s.label(o))
		}
	}
	if left.addUnread(s.Unread); !left.isEmpty() {
		notes = append(notes, phrase.New("left out: %s", left.phrase()))
	}
	return pieces[min(offset, len(pieces)):], append(notes, s.blindSpots()), nil
}

func (s *Structure) labels(objects []*engine.Object) (labels []phrase.Phrase) {
	for _, o := range objects {
		labels = append(labels, phrase.Plain(display.Visible(s.label(o))))
	}
	return labels
}

func (s *Structure) piecesOf(o *engine.Object) (pieces []Piece) {
	var note phrase.Phrase
	sql := s.hide(o, o.SQL)
	if sql != o.SQL {
		note = phrase.New("secrets in it are masked, and the user must put them back before it is run")
	}
	if visible := spellInvisible(sql); visible != sql {
		sql, note = visible, phrase.Join("; ", note,
			phrase.New("invisible characters in it are spelled out in ⟨⟩, and must be put back before it is run"))
	}
	if lastLine := sql[strings.LastIndexByte(sql, '\n')+1:]; strings.Contains(lastLine, "--") ||
		o.Open != "" && strings.Contains(lastLine, "#") {
		sql += "\n" // the line may end in a comment
	}
	for text := o.Open + sql + cmp.Or(o.Close, ";") + "\n"; text != ""; {
		piece := Piece{Text: text, Note: note}
		if len(pieces) == 0 {
			piece.Setting = o.Setting
		}
		if piece.Continues = len(text) > maxPieceBytes; !piece.Continues {
			return append(pieces, piece)
		}
		goesOn := phrase.New("the last statement goes on in the next page")
		if piece.Text = text[:strings.LastIndexByte(text[:maxPieceBytes], '\n')+1]; piece.Text == "" {
			piece.Text = strings.ToValidUTF8(text[:maxPieceBytes], "")
			goesOn = phrase.New("the last line goes on in the next page, with no line break between")
		}
		text = text[len(piece.Text):]
		piece.Text, piece.Note = strings.TrimSuffix(piece.Text, "\n")+"\n", phrase.Join("; ", note, goesOn)
		pieces = append(pieces, piece)
	}
	return pieces
}

// spellInvisible leaves the layout and the joiners of ordinary text, since the SQL must mean what it did.
func spellInvisible(sql string) string {
	var out strings.Builder
	for i, char := range sql {
		if unicode.IsGraphic(char) || strings.ContainsRune("\n\t\u200c\u200d", char) || strings.HasPrefix(sql[i:], "\r\n") {
			out.WriteRune(char)
		} else {
			out.WriteString(display.Visible(string(char)))
		}
	}
	return out.String()
}
