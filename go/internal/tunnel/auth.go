package tunnel

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"dsh-dbhub-live/internal/phrase"
)

// The login methods, by their names in the protocol.
const (
	byKey      = "publickey"
	byKeyboard = "keyboard-interactive"
	byPassword = "password"
)

// maxTries is how often the user is asked for one thing, as with ssh.
const maxTries = 3

// secrets are the answers that are worth storing.
type secrets struct{ password, passphrase string }

// attempt is one use of a login method.
type attempt struct {
	method string
	secrets
	sentPassword, sentCode bool
	// typed means that the user was asked, which counts as one of their tries.
	typed bool
	// unanswered means that we broke off a dialogue, which says nothing about the earlier answers.
	unanswered bool
}

// authenticator chooses each attempt to log in at a hop from what the server still asks for.
type authenticator struct {
	*handshake
	keys *keyring
	// identities are the keys not yet offered. They are looked for when the first is needed.
	identities []identity
	searched   bool

	// password is the next one to send. If it is empty, the user is asked.
	password                string
	passwordRefused         bool
	codesRefused, triesUsed int
	// exhausted methods have nothing more to try.
	exhausted map[string]bool

	last attempt
	// passed counts the steps that the server has accepted, where it requires several.
	passed int
	worked secrets
	// findings are sentences for the error, should the login fail.
	findings []phrase.Phrase
}

func newAuthenticator(h *handshake, keys *keyring) *authenticator {
	return &authenticator{handshake: h, keys: keys, password: h.hop.password, exhausted: map[string]bool{
		byKey:      h.hop.is("pubkeyauthentication", "no") && h.hop.auth != "key",
		byPassword: h.hop.is("passwordauthentication", "no") && h.hop.auth != "password",
		byKeyboard: h.hop.is("kbdinteractiveauthentication", "no") && h.hop.auth != "password",
	}}
}

// next is called before each attempt, and so learns how the last one ended.
func (a *authenticator) next(state *ssh.ClientAuthContext) (ssh.AuthMethod, error) {
	switch {
	case a.failure != nil:
		return nil, a.failure
	case a.conn.broken.Load():
		return nil, io.ErrUnexpectedEOF
	case len(state.PartialSuccessMethods) > a.passed:
		a.passed++
		a.accepted()
	default:
		a.rejected()
	}
	a.clock.Reset(a.options.Limit)
	for _, method := range a.preferences(state.AllowedMethods) {
		if a.exhausted[method] || !slices.Contains(state.AllowedMethods, method) {
			continue
		}
		a.last = attempt{method: method}
		switch method {
		case byPassword:
			return ssh.PasswordCallback(a.givePassword), nil
		case byKeyboard:
			return ssh.KeyboardInteractive(a.answer), nil
		case byKey:
			if signers := a.nextKey(); signers != nil {
				return ssh.PublicKeysCallback(signers), nil
			}
		}
	}
	a.failure = a.hop.refused(state.AllowedMethods, a.findings)
	return nil, a.failure
}

// preferences lists the methods to consider, best first.
func (a *authenticator) preferences(allowed []string) []string {
	passwords := []string{byKeyboard, byPassword}
	takesPassword := slices.Contains(allowed, byKeyboard) || slices.Contains(allowed, byPassword)
	// The connection's chosen method applies only to the first step at the bastion. The server decides any others.
	binding := a.hop.isBastion && a.passed == 0
	switch {
	case a.hop.auth == "key" && binding && slices.Contains(allowed, byKey):
		return []string{byKey}
	case a.hop.auth == "password" && binding && takesPassword:
		return passwords
	case a.hop.auth == "password" && a.password != "":
		// The password goes first, since an agent's many keys could use up the attempts that the server allows.
		return append(passwords, byKey)
	case a.hop.auth == "" && a.hop.get("preferredauthentications") != "":
		return strings.Split(a.hop.get("preferredauthentications"), ",")
	}
	return append([]string{byKey}, passwords...)
}

func (a *authenticator) accepted() {
	a.worked.password = cmp.Or(a.last.password, a.worked.password)
	a.worked.passphrase = cmp.Or(a.last.passphrase, a.worked.passphrase)
	a.findings = nil
	a.note("It accepted the %s step and requires another.", a.last.method)
}

func (a *authenticator) rejected() {
	last := a.last
	switch {
	case last.method == "" || last.method == byKey:
		return
	case last.unanswered || !last.sentPassword && !last.sentCode:
		// The server lists the method but asks nothing, or there is nobody to answer.
		a.exhausted[last.method] = true
		return
	case last.sentCode:
		a.codesRefused++
		a.note("An answer to its prompts was not accepted.")
	default:
		a.note("The password was not accepted.")
	}
	// The server does not say which answer was wrong. A code is the likelier, so it gets one more try alone.
	if last.sentPassword && (!last.sentCode || a.codesRefused > 1) {
		a.password, a.passwordRefused = "", true
	}
	if last.typed {
		a.triesUsed++
	}
	if a.triesUsed >= maxTries {
		a.exhausted[byKeyboard], a.exhausted[byPassword] = true, true
	}
}

func (a *authenticator) givePassword() (_ string, err error) {
	if a.password == "" {
		if a.password, err = a.ask(Password, "", a.passwordRefused); err != nil {
			return "", err
		}
		a.last.typed = true
	}
	a.last.password, a.last.sentPassword = a.password, true
	return a.password, nil
}

// answer holds one round of a keyboard-interactive dialogue.
func (a *authenticator) answer(title, instruction string, questions []string, echoes []bool) ([]string, error) {
	a.clock.Reset(a.options.Limit)
	answers := make([]string, len(questions))
	for i, question := range questions {
		var err error
		if !echoes[i] && !a.last.sentPassword && asksForPassword(a.hop.scrub(question)) {
			answers[i], err = a.givePassword()
		} else {
			text := strings.TrimSpace(strings.TrimSpace(title+"\n"+instruction) + "\n" + question)
			answers[i], err = a.ask(Code, a.hop.scrub(text), a.codesRefused > 0)
			a.last.sentCode, a.last.typed = true, true
		}
		if err != nil {
			a.last.unanswered = true
			return nil, err
		}
	}
	return answers, nil
}

// asksForPassword goes by the prompt's words, since the protocol has nothing else. In doubt
// the user is asked, and the answer is not stored.
func asksForPassword(prompt string) bool {
	// An account and host, as in "Password for ops@code.example:", say nothing about the question.
	isAccount := func(word string) bool { return strings.Contains(word, "@") }
	prompt = strings.Join(slices.DeleteFunc(strings.Fields(strings.ToLower(prompt)), isAccount), " ")
	mentions := func(terms ...string) bool {
		return slices.ContainsFunc(terms, func(term string) bool { return strings.Contains(prompt, term) })
	}
	return mentions("password", "passwort", "mot de passe", "密码", "口令") &&
		!mentions("one-time", "one time", "otp", "code", "token", "factor", "new ", "动态", "一次性", "验证码", "新")
}

func (a *authenticator) note(format string, args ...any) {
	finding := phrase.New(format, args...)
	if !slices.ContainsFunc(a.findings, func(f phrase.Phrase) bool { return f.String() == finding.String() }) {
		a.findings = append(a.findings, finding)
	}
}
