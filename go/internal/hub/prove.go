package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"dsh-dbhub-live/internal/fault"
)

const (
	// maxAttempts bounds how often the user is asked again.
	maxAttempts = 5
	// With no page open, a question fails at once. One that fails after this long was shown, and left unanswered.
	shownAfter = 5 * time.Second
)

var errNoPassword = fault.At(fault.LayerDatabaseLogin,
	fault.New(fault.SecretMissing, "no password was given, and the server refused the login without one. Type it."))

// prove connects, asks the user for whatever the login lacks, and returns the draft with the login that worked.
func (h *Hub) prove(ctx context.Context, caller Caller, d draft) (draft, error) {
	s, err := h.approach(ctx, caller, d.Target, d.login)
	if err != nil {
		return d, err
	}
	defer s.close()
	d.login.SSHPassword, d.login.SSHPassphrase = s.login.SSHPassword, s.login.SSHPassphrase
	givenUser, defaultUser := d.login.User, s.login.User

	for attempt := 0; ; attempt++ {
		refusal := s.logIn(ctx)
		switch {
		case !fault.Is(refusal, fault.AuthFailed), d.login.PasswordEnv+d.login.PasswordRef != "":
			return d, refusal
		case attempt == maxAttempts:
			return d, adding(refusal, fmt.Sprintf("That was the last of %d tries.", maxAttempts))
		case d.login.Password == "" && caller.Origin == PageOrigin:
			return d, errNoPassword
		}
		answer, err := caller.askInTime(ctx, d.loginQuestion(givenUser, attempt, refusal), "the login")
		switch {
		case errors.Is(err, ErrNobodyToAsk) && d.login.Password == "":
			return d, adding(refusal, "No password was given, and there is nobody to ask for one here.")
		case errors.Is(err, ErrNobodyToAsk):
			return d, refusal
		case err != nil:
			return d, err
		}
		// An account typed in place of the given one counts for one try, so a slip cannot linger unseen.
		d.login.User = cmp.Or(strings.TrimSpace(answer["user"]), givenUser, d.login.User)
		d.login.Password = answer["password"]
		s.login.User, s.login.Password = cmp.Or(d.login.User, defaultUser), d.login.Password
	}
}

// loginQuestion asks for the login after a refusal. The field that the user will type in comes first: whoever
// has just been refused types the password again, and in the account's field it would show and be logged.
func (d draft) loginQuestion(givenUser string, attempt int, refusal error) Question {
	destination := route(d.Target)
	question := Question{Kind: Secret, Topic: "password", Text: "Log in to " + destination + ".", Destination: destination}
	account, password := Field{Name: "user", Label: "Account"}, Field{Name: "password", Label: "Password", Secret: true}
	isRetry := attempt > 0 || d.login.Password != ""
	switch {
	case d.login.User == "" && d.login.Password == "":
		question.Fields = []Field{account, password}
	case !isRetry:
		question.Fields = []Field{password}
	case givenUser == "":
		account.Value = d.login.User
		question.Fields = []Field{password, account}
	default:
		account.Label = "Account (blank for the one first given)"
		question.Fields = []Field{password, account}
	}
	if d.login.Password == "" {
		refusal = errNoPassword
	}
	if isRetry {
		question.Problem = withTriesLeft(refusal, attempt)
	}
	return question
}

// withTriesLeft words a problem for the question with that number, counting from 0.
func withTriesLeft(problem error, attempt int) string {
	if attempt == maxAttempts-1 {
		problem = adding(problem, "This is the last try.")
	}
	return problem.Error()
}

// askInTime is ask, but tells a question that was left unanswered from ErrNobodyToAsk, which it returns as it is.
func (c Caller) askInTime(ctx context.Context, question Question, what string) (Answer, error) {
	asked := time.Now()
	answer, err := c.ask(ctx, question, what)
	switch {
	case !fault.Is(err, fault.ApprovalUnavailable):
		return answer, err
	case time.Since(asked) < shownAfter:
		return nil, ErrNobodyToAsk
	}
	return nil, fault.New(fault.ApprovalUnavailable,
		"the dialog for %s was left unanswered, and has closed. Nothing was saved. Try again when the user is back.", what)
}
