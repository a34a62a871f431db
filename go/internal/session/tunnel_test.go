package session

import (
	"context"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/tunnel"
	"dsh-dbhub-live/internal/words"
)

func TestTheQuestionForAPassphraseNamesTheKeyInBothLanguages(t *testing.T) {
	t.Parallel()
	var asked words.Text
	caller := door.Caller{Prompt: func(_ context.Context, question door.Question) (door.Answer, error) {
		asked = words.ForPage(question.Text)
		return door.Answer{"sshPassphrase": "hunter2"}, nil
	}}
	prompt := tunnel.Prompt{Kind: tunnel.Passphrase, Host: "bastion:22", Text: "keys/deploy"}
	answer, err := tunnelPrompter{caller}.answer(t.Context(), prompt)
	assert.NilError(t, err)
	assert.Equal(t, answer, "hunter2")
	assert.Equal(t, asked, words.Text{
		En: "Log in to the SSH host bastion:22 with the key keys/deploy.",
		Zh: "使用私钥 keys/deploy 登录 SSH 主机 bastion:22。",
	})
}
