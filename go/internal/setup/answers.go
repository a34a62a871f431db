package setup

import (
	"cmp"
	"context"
	"encoding/base64"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

// A test may ask for the SSH password or a key's passphrase. The Save that follows is another process, and the page is
// sent no secret. So the page holds those answers sealed, as the store would, and they open only for the same route.

func sealedFor(route source.SSH) store.Entry {
	return store.Entry{Connection: source.Connection{Target: source.Target{SSH: route}}}
}

// remember hands the form the SSH secrets that worked, if the user had to type any.
func (m Manager) remember(ctx context.Context, form ConnectionForm, d draft, worked source.Login) {
	isNew := func(now, before string) bool { return now != "" && now != before }
	wasAsked := isNew(worked.SSHPassword, d.login.SSHPassword) || isNew(worked.SSHPassphrase, d.login.SSHPassphrase)
	if !wasAsked || form.Remember == nil {
		return
	}
	entry := sealedFor(d.SSH)
	answers := source.Login{SSHUser: d.login.SSHUser, SSHPassword: worked.SSHPassword, SSHPassphrase: worked.SSHPassphrase}
	// If they cannot be sealed, the user is asked again.
	if m.Registry.Store.Seal(ctx, &entry, answers) == nil {
		form.Remember(base64.StdEncoding.EncodeToString(entry.Sealed))
	}
}

// withRemembered returns the draft's login with the form's answers, unless those were for another route or account.
func (m Manager) withRemembered(form ConnectionForm, d draft) source.Login {
	entry := sealedFor(d.SSH)
	entry.Sealed, _ = base64.StdEncoding.DecodeString(form.SSHAnswers)
	if answers, _, err := m.Registry.Store.Unseal(entry); err == nil && answers.SSHUser == d.login.SSHUser {
		d.login.SSHPassword = cmp.Or(answers.SSHPassword, d.login.SSHPassword)
		d.login.SSHPassphrase = cmp.Or(answers.SSHPassphrase, d.login.SSHPassphrase)
	}
	return d.login
}
