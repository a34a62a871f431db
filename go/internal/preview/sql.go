package preview

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/statement"
)

// How a statement's text is shown, and when two are alike.

const (
	// longList is the most items of a list that are all shown, and shownItems how many of a longer one are.
	longList   = 10
	shownItems = 3
	// briefly is the room for an expression that stands for a value.
	briefly = 40
)

// gap is a run of a list's items that are like one that is shown.
type gap struct{ from, to, items int }

// gaps finds the items of long lists that can be left out. An item that is unlike those shown never is, since it could
// hold a subquery or a call.
func gaps(code statement.Tokens) (all []gap) {
	if len(code) <= 2*longList {
		return nil
	}
	partners := code.Partners()
	for i := 0; i < len(code); i++ {
		startsList := code.At(i-1).Is("values", "value", "[") || code.At(i-1).Is("(") && code.At(i-2).Is("in")
		if !startsList {
			continue
		}
		items := itemsAt(code, i, partners)
		if len(items) <= longList {
			continue
		}
		shown := map[string]bool{}
		for n, item := range items {
			shape, last := shapeOf(code[item.from:item.to]), len(all)-1
			switch {
			case n < shownItems || !shown[shape]:
				shown[shape] = true
			case last >= 0 && all[last].to == item.from-1:
				all[last].to, all[last].items = item.to, all[last].items+1
			default:
				all = append(all, item)
			}
		}
		i = items[len(items)-1].to
	}
	return all
}

// itemsAt returns the rows or the plain values that follow each other from an index on.
func itemsAt(code statement.Tokens, i int, partners map[int]int) (items []gap) {
	for {
		end := i
		if code.At(end).Is("row", "-", "+", "n") {
			end++
		}
		if code.At(end).Is("(") && partners[end] > end {
			end = partners[end]
		} else if !isValue(code.At(end)) {
			return items
		}
		if items = append(items, gap{i, end + 1, 1}); !code.At(end + 1).Is(",") {
			return items
		}
		i = end + 2
	}
}

func isValue(t statement.Token) bool {
	return t.Kind == statement.Literal || t.Kind == statement.Number || t.Kind == statement.Placeholder ||
		t.Is("null", "true", "false")
}

// shapeOf is the same for code that differs only in its values, and in how many a list has.
func shapeOf(code statement.Tokens) string {
	var shape []byte
	for i, t := range code {
		switch {
		case t.Is("-", ",") && isValue(code.At(i+1)), t.Is(",") && code.At(i+1).Is("-"):
		case !isValue(t):
			shape = append(append(shape, t.Text...), 0)
		case len(shape) == 0 || shape[len(shape)-1] != 1:
			shape = append(shape, 1)
		}
	}
	return string(shape)
}

// shape is the same for steps that are alike. The strings of a statement that changes no rows may be code.
func (s *Step) shape() string {
	if s.knownShape == "" && len(s.Effects) > 0 {
		s.knownShape = shapeOf(s.Code)
	} else if s.knownShape == "" {
		s.knownShape = s.Statement.SQLOf(s.Code)
	}
	return s.knownShape
}

// show puts code on one line of about so many characters at most. It has no comments, which could mislead where
// lines are folded. Whatever is left out is marked, in a way that needs no translation.
func show(st *statement.Statement, code statement.Tokens, room int) string {
	text := fold(st, code, len(st.Script()))
	if length(text) > room && st.ChangesRows() {
		text = fold(st, code, max(room/8, briefly))
	}
	if runes := []rune(text); len(runes) > room {
		// The end stays, since that is where a WHERE is.
		head, tail := room*2/3, room/3
		return string(runes[:head]) + " ⟨…" + writesIn(text, len(string(runes[:head])), room) + "⟩ " +
			string(runes[len(runes)-tail:])
	}
	return text
}

// A block of code may be one string, so its writes are looked for in the text.
var startOfWrite = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(delete from|insert into|merge into|update|truncate( table)?|` +
		`(drop|alter) \w+( if exists)?|grant|call|exec(ute)?) [^\s;,(]{1,64}`)
})

// writesIn names the writes that end after a place in the text, so that none is cut out unseen.
func writesIn(text string, from, room int) string {
	var writes []string
	for _, match := range startOfWrite().FindAllStringIndex(text, -1) {
		if match[1] > from && len(writes) < room {
			writes = appendNew(writes, " "+text[match[0]:match[1]]+" …")
		}
	}
	return display.Shorten(strings.Join(writes, ""), room/2)
}

func fold(st *statement.Statement, code statement.Tokens, stringRoom int) string {
	var out strings.Builder
	left := gaps(code)
	for i := 0; i < len(code); i++ {
		t := code[i]
		if i > 0 && code[i-1].End < t.Start {
			out.WriteByte(' ')
		}
		if len(left) > 0 && left[0].from == i {
			out.WriteString("⟨+" + display.Number(int64(left[0].items)) + "⟩")
			i, left = left[0].to-1, left[1:]
			continue
		}
		text := st.Script()[t.Start:t.End]
		if t.Kind == statement.Literal && len(text) > stringRoom {
			text = display.Shorten(text, stringRoom) + text[len(text)-1:]
		}
		out.WriteString(display.Visible(text))
	}
	return out.String()
}

func length(text string) int { return utf8.RuneCountInString(text) }

var objectKinds = []string{"table", "index", "view", "sequence", "schema", "database", "function", "procedure",
	"trigger", "type", "domain", "extension", "event", "policy", "rule", "role", "user"}

// subject returns what kind of statement a step without effects is, such as DROP TABLE, and the objects that it names.
func (s *Step) subject() (kind string, objects []string) {
	if setting := s.setting(); setting != "" {
		return "SET", []string{setting}
	}
	code := s.Code
	first := slices.IndexFunc(code, func(t statement.Token) bool { return t.Kind == statement.Word })
	if first < 0 {
		return "SQL", nil
	}
	code = code[first:]
	kind = display.Shorten(strings.ToUpper(code[0].Text), briefly)
	if at := code[:min(len(code), 8)].Index(objectKinds...); at > 0 && code[0].Is("create", "alter", "drop") {
		kind, code = kind+" "+strings.ToUpper(code[at].Text), code[at:]
	} else if !code[0].Is("truncate", "rename", "call", "exec", "execute", "copy", "lock", "load", "grant", "revoke") {
		return kind, nil
	}
	isTableNext := code[0].Is("index", "trigger", "policy", "grant", "revoke")
	if on := code.Index("on"); on >= 0 && isTableNext {
		code = code[on:]
	} else if into := code.Index("into"); into >= 0 && code[0].Is("load") {
		code = code[into:]
	}
	for _, item := range code[1:].List() {
		for item.At(0).Is("table", "tables", "if", "not", "exists", "only", "concurrently") {
			item = item[1:]
		}
		end := 1
		for item.At(end).Is(".") {
			end += 2
		}
		if item.At(0).IsName() {
			objects = append(objects, show(s.Statement, item[:min(end, len(item))], nameRoom))
		}
		if !strings.HasPrefix(kind, "DROP") && !code[0].Is("truncate", "rename", "lock") {
			break
		}
	}
	return kind, objects
}

// setting returns the name in a SET of one value, if that is harmless and leaves the meaning of names as it is.
func (s *Step) setting() string {
	isPlain := len(s.Code) == 4 && s.Code[0].Is("set") && s.Code[1].Kind == statement.Word && s.Code[2].Is("=")
	if !isPlain || !s.Statement.IsRead() || s.Code[1].Is("search_path", "role") {
		return ""
	}
	return s.Code[1].Text
}
