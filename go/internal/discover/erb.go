package discover

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

var (
	erbTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<%.*?%>`) })
	// erbSlot holds a tag's place while the YAML is parsed, so that no value is read as YAML.
	erbSlot = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`x0erb\d+x`) })
	// rubyTerm is a look-up in ENV, a string or a number, with the punctuation that leads to its fallback.
	rubyTerm = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:ENV(?:\[|\.fetch\(?)\s*["'](\w+)["']|"((?:[^"\\#]|#[^{"])*#?)"|'([^'\\]*)'|` +
			`(\d+|nil))(?:[\s\]),{}|]|\.presence|\.to_[is]\b)*`)
	})
)

// liftERB takes the tags out of a template. fill puts their values into a piece of what is left.
func liftERB(template string, find lookup) (text string, fill func(string) string) {
	values := map[string]string{}
	text = erbTag().ReplaceAllStringFunc(template, func(tag string) string {
		code, prints := strings.CutPrefix(strings.TrimSuffix(tag, "%>"), "<%=")
		if !prints {
			return ""
		}
		slot := "x0erb" + strconv.Itoa(len(values)) + "x"
		values[slot] = rubyValue(strings.Trim(code, "- \t\n"), find)
		return slot
	})
	return text, func(piece string) string {
		if len(piece) > maxFilledBytes {
			return unfilled
		}
		return erbSlot().ReplaceAllStringFunc(piece, func(slot string) string { return values[slot] })
	}
}

// rubyValue reads ENV["A"], ENV.fetch("A", "b"), ENV.fetch("A") { "b" } and
// ENV["A"] || "b". Any other code is left unfilled, never run.
func rubyValue(code string, find lookup) string {
	value, settled := unfilled, false
	for code != "" {
		term := rubyTerm().FindStringSubmatch(code)
		if term == nil {
			return unfilled
		}
		code = code[len(term[0]):]
		if settled {
			continue
		}
		if term[1] == "" {
			value, settled = term[2]+term[3]+strings.TrimPrefix(term[4], "nil"), true
		} else if found, defined := find(term[1]); defined {
			value, settled = found, true
		}
	}
	return value
}
