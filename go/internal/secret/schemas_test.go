package secret

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"
)

// testdata/README.md says where the names come from, and how they were labelled.
func TestMissesAndFalseAlarmsOnRealSchemas(t *testing.T) {
	t.Parallel()
	var report strings.Builder
	for _, set := range []string{"unseen", "earlier", "tuned"} {
		columns := labelledColumns(t, set)
		score(&report, set+", secrets", Detector{}, columns, "!")
		score(&report, set+", personal", Detector{Personal: true}, columns, "!?")
	}
	golden.Assert(t, report.String(), "schemas.golden")
}

type labelled struct{ application, table, name, label string }

func labelledColumns(t *testing.T, set string) (columns []labelled) {
	files, err := filepath.Glob(filepath.Join("testdata", set, "*.txt"))
	assert.NilError(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		assert.NilError(t, err)
		for line := range strings.Lines(string(text)) {
			words := strings.Fields(line)
			for _, word := range words[1:] {
				name := strings.TrimRight(word, "!?")
				application := strings.TrimSuffix(filepath.Base(file), ".txt")
				columns = append(columns, labelled{application, words[0], name, word[len(name):]})
			}
		}
	}
	return columns
}

func score(report *strings.Builder, title string, d Detector, columns []labelled, wanted string) {
	var toHide, misses, alarms int
	var mistakes string
	for _, c := range columns {
		isToHide := c.label != "" && strings.Contains(wanted, c.label)
		isHidden := d.Column(c.table, c.name, "", "")
		if isToHide {
			toHide++
		}
		if isToHide && !isHidden {
			misses, mistakes = misses+1, mistakes+fmt.Sprintf("  miss   %s %s.%s\n", c.application, c.table, c.name)
		} else if isHidden && !isToHide {
			alarms, mistakes = alarms+1, mistakes+fmt.Sprintf("  alarm  %s %s.%s\n", c.application, c.table, c.name)
		}
	}
	fmt.Fprintf(report, "%s: %d of %d missed, %d false alarms in %d other columns\n%s\n",
		title, misses, toHide, alarms, len(columns)-toHide, mistakes)
}
