package registry

import (
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/words"
)

func TestUnnamedOptionsAreCountedInTheReadersLanguage(t *testing.T) {
	t.Parallel()
	target, _, err := source.Parse("postgres://db/x?frobnicate=1&password=a&hunter2", t.TempDir())
	assert.NilError(t, err)
	assert.Equal(t, words.ForPage(OptionNotes(target.Options)[0]), words.Text{
		En: "These options of the connection string have no effect here: frobnicate, 1 unnamed.",
		Zh: "连接字符串中的以下选项在这里不起作用：frobnicate, 1 个未列出名称的选项。",
	})
}
