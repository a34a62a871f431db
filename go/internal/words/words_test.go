package words

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

func TestEachReaderGetsTheirOwnWordsAndTheSameFields(t *testing.T) {
	t.Parallel()
	refusal := fault.From(fault.New(fault.ApprovalDenied, "the user did not approve %s. %s",
		phrase.New("a write to %s", "shop_prod"),
		phrase.New("Nothing was changed. Tell the user, and try no other route.")))
	assert.Equal(t, Model.Say(refusal), "APPROVAL_DENIED: the user did not approve a write to shop_prod. "+
		"Nothing was changed. Tell the user, and try no other route.")
	assert.Equal(t, ForPage(refusal), Text{
		En: "APPROVAL_DENIED: you did not approve a write to shop_prod. Nothing was changed.",
		Zh: "APPROVAL_DENIED: 你没有批准对 shop_prod 的写入。未做任何更改。",
	})
}

func TestThePageCallsAConnectionByItsNameAndTheOthersByItsHandle(t *testing.T) {
	t.Parallel()
	refusal := phrase.New("%s is read-only", source.Connection{Handle: "shop_env-1", Env: "生产库"}.Name())
	assert.Equal(t, Model.Say(refusal), "shop_env-1 is read-only")
	assert.Equal(t, Person.Say(refusal), "shop_env-1 is read-only")
	assert.Equal(t, ForPage(refusal).En, `"生产库" is read-only`)
	assert.Assert(t, strings.HasPrefix(ForPage(refusal).Zh, "“生产库”"))
}

var (
	verb = regexp.MustCompile(`%[-+# 0-9.]*(?:\[(\d+)\])?[a-zA-Z%]`)
	// forTheModel finds what a person should not be told: the name of a tool, or what to do about the user.
	forTheModel = regexp.MustCompile(`(?i)dbhub_|\bthe user\b|no other route|the chat\b`)
	hasWords    = regexp.MustCompile(`[a-zA-Z]{2}`)
)

func TestEveryPhraseIsWordedForEveryReader(t *testing.T) {
	t.Parallel()
	for pkg, found := range formatsInSource(t) {
		t.Run(pkg, func(t *testing.T) {
			t.Parallel()
			for _, place := range found.unreadable {
				t.Errorf("%s: the format is not a constant, so it cannot be worded", place)
			}
			for _, format := range found.formats {
				chinese, isTranslated := Chinese.catalog()[format]
				english, isReworded := Person.catalog()[format]
				switch {
				case !isTranslated && hasWords.MatchString(verb.ReplaceAllString(format, "")):
					t.Errorf("zh/ lacks %q", format)
				case !isReworded && forTheModel.MatchString(format):
					t.Errorf("person/ lacks %q", format)
				case forTheModel.MatchString(english), strings.Contains(chinese, "dbhub_"):
					t.Errorf("a person is told what is meant for the model: %q", format)
				}
				for _, reworded := range []string{chinese, english, pageEnglish.catalog()[format],
					pageChinese.catalog()[format]} {
					if reworded != "" && !fits(reworded, format) {
						t.Errorf("%q does not take the fields of %q", reworded, format)
					}
				}
			}
		})
	}
}

func TestNoCatalogKeepsAPhraseThatIsGone(t *testing.T) {
	t.Parallel()
	var inUse []string
	for _, found := range formatsInSource(t) {
		inUse = append(inUse, found.formats...)
	}
	for _, reader := range []Reader{pageEnglish, pageChinese} {
		for format := range reader.catalog() {
			if !slices.Contains(inUse, format) {
				t.Errorf("nothing says %q", format)
			}
		}
	}
}

// fits reports whether a format that takes its fields in order is given as many as the original.
// One that numbers its fields may take any of them.
func fits(reworded, original string) bool {
	return strings.Contains(reworded, "%[") || fieldCount(reworded) == fieldCount(original)
}

func fieldCount(format string) (count int) {
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		if match[1] != "" {
			_, _ = fmt.Sscan(match[1], &count)
		} else if match[0] != "%%" {
			count++
		}
	}
	return count
}
