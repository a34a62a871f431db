package setup

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/registry"
)

const (
	// maxAttempts bounds how often the user is asked again.
	maxAttempts = 5
	// With no page open, a question fails at once. One that fails after this long was shown, and left unanswered.
	shownAfter = 5 * time.Second
)

var errNoPassword = fault.At(fault.LayerDatabaseLogin,
	fault.New(fault.SecretMissing, "no password was given, and the server refused the login without one. Type it."))

// testLogin connects, asks the user for whatever the login lacks, and returns the draft with the login that worked.
func (m Manager) testLogin(ctx context.Context, caller door.Caller, d draft) (draft, error) {
	s, err := m.Sessions.Prepare(ctx, caller, d.Target, d.login)
	if err != nil {
		return d, err
	}
	defer s.End()
	d.login.SSHPassword, d.login.SSHPassphrase = s.Login.SSHPassword, s.Login.SSHPassphrase
	givenUser, defaultUser := d.login.User, s.Login.User

	for attempt := 0; ; attempt++ {
		refusal := s.LogIn(ctx)
		switch {
		case refusal == nil:
			return d, s.CheckOptions(ctx)
		case !fault.Is(refusal, fault.AuthFailed), d.login.PasswordEnv+d.login.PasswordRef != "":
			return d, refusal
		case attempt == maxAttempts:
			return d, fault.Append(refusal, "That was the last of %d tries.", maxAttempts)
		case d.login.Password == "" && caller.Origin == door.PageOrigin:
			return d, errNoPassword
		}
		answer, err := askInTime(ctx, caller, d.loginQuestion(givenUser, attempt, refusal), phrase.New("the login"))
		switch {
		case errors.Is(err, door.ErrNobodyToAsk) && d.login.Password == "":
			return d, fault.Append(refusal, "No password was given, and there is nobody to ask for one here.")
		case errors.Is(err, door.ErrNobodyToAsk):
			return d, refusal
		case err != nil:
			return d, err
		}
		// An account typed in place of the given one counts for one try, so a slip cannot linger unseen.
		d.login.User = cmp.Or(strings.TrimSpace(answer["user"]), givenUser, d.login.User)
		d.login.Password = answer["password"]
		s.Login.User, s.Login.Password = cmp.Or(d.login.User, defaultUser), d.login.Password
	}
}

// loginQuestion asks for the login after a refusal. The field that the user will type in comes first: whoever
// has just been refused types the password again, and in the account's field it would show and be logged.
func (d draft) loginQuestion(givenUser string, attempt int, refusal error) door.Question {
	destination := registry.Route(d.Target)
	question := door.Question{
		Kind: door.Secret, Topic: "password",
		Text: phrase.New("Log in to %s.", destination), Destination: destination.String(),
	}
	account := door.Field{Name: "user", Label: "Account"}
	password := door.Field{Name: "password", Label: "Password", Secret: true}
	isRetry := attempt > 0 || d.login.Password != ""
	switch {
	case d.login.User == "" && d.login.Password == "":
		question.Fields = []door.Field{account, password}
	case !isRetry:
		question.Fields = []door.Field{password}
	case givenUser == "":
		account.Value = d.login.User
		question.Fields = []door.Field{password, account}
	default:
		account.Label = "Account (blank for the one first given)"
		question.Fields = []door.Field{password, account}
	}
	if d.login.Password == "" {
		refusal = errNoPassword
	}
	if isRetry {
		question.Failure = withTriesLeft(refusal, attempt)
	}
	return question
}

// withTriesLeft warns in the last question. Attempts count from 0.
func withTriesLeft(problem error, attempt int) error {
	if attempt == maxAttempts-1 {
		return fault.Append(problem, "This is the last try.")
	}
	return problem
}

// askInTime asks a question, and tells apart two ways to get no answer. If there was no dialog to show it in, the error
// is door.ErrNobodyToAsk. If the dialog was shown and left open, the error has a code.
func askInTime(ctx context.Context, c door.Caller, question door.Question, what phrase.Phrase) (door.Answer, error) {
	asked := time.Now()
	answer, err := c.Ask(ctx, question, what)
	switch {
	case !fault.Is(err, fault.ApprovalUnavailable):
		return answer, err
	case time.Since(asked) < shownAfter:
		return nil, door.ErrNobodyToAsk
	}
	return nil, fault.New(fault.ApprovalUnavailable,
		"the dialog for %s was left unanswered, and has closed. Nothing was saved. "+
			"Try again when the user is back.", what)
}
