package source

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// secret is a part of a login. One that is an ordinary word, such as the account "orders" or the password "password",
// also occurs by chance in SQL, in the schema and in the server's own sentences. To mask it there would give it away,
// so it is masked only where the text around it says that it is the login.
type secret struct {
	text       string
	isOrdinary bool
	// isMeant tells from the text before and after an ordinary word.
	isMeant func(before, after string) bool
}

// Scrub removes the login from a message of a server or a driver, or from SQL. It is not for rows.
func (l Login) Scrub(message string) string {
	// Gateways take user@tenant or DOMAIN\user, and the server then reports the bare name.
	bare, _, _ := strings.Cut(l.User, "@")
	gatewayAccount := account(bare[strings.LastIndexByte(bare, '\\')+1:])
	if gatewayAccount.text != l.User && strings.Contains(message, l.User) {
		gatewayAccount.isOrdinary = false // the message is about the account
	}
	secrets := []secret{
		password(l.Password), account(l.User), gatewayAccount,
		account(l.SSHUser), password(l.SSHPassword), password(l.SSHPassphrase),
	}
	slices.SortStableFunc(secrets, func(a, b secret) int { return cmp.Compare(len(b.text), len(a.text)) })
	for _, secret := range secrets {
		message = secret.hide(message)
	}
	return message
}

func account(name string) secret {
	return secret{name, isMadeOfWords(name, "0123456789"), namesAccount}
}

func password(text string) secret {
	isSmallNumber := len(text) <= 8 && strings.Trim(text, "0123456789") == ""
	return secret{text, isSmallNumber || len(text) > 2 && isMadeOfWords(text, ""), namesPassword}
}

// isMadeOfWords reports whether text could be the name of a table: a few words, each of which may end in a suffix.
func isMadeOfWords(text, suffixes string) bool {
	const mostWords, longestWord = 3, 14
	words := strings.Split(text, "_")
	return len(words) <= mostWords && !slices.ContainsFunc(words, func(word string) bool {
		letters := strings.TrimRight(word, suffixes)
		_, first := utf8.DecodeRuneInString(letters)
		isOneCase := letters[first:] == strings.ToLower(letters[first:]) || letters == strings.ToUpper(letters)
		return word == "" || len(word) > longestWord || !isOneCase || strings.ContainsFunc(letters, isNotLetter)
	})
}

func isNotLetter(r rune) bool { return !unicode.IsLetter(r) }

// The patterns are compiled when first needed, since most calls never meet their login.
var (
	beforeAccount = sync.OnceValue(func() *regexp.Regexp {
		const nouns = `user|user ?name|user id|uid|role|login|principal|account|definer|(?:failed|password|code) for|` +
			`benutzer|utilisateur|usuario|utente|gebruiker`
		// In another script, or inside its quotation marks, the noun is not known and any may be meant.
		const foreign = `[^\x00-\x7f]\pL*[ :]?["']?|[«»„“] ?`
		return regexp.MustCompile(`(?i)(?:\b(?:` + nouns + `)(?:=|:? \W?)|` + foreign + `|\b(?:home|users)[/\\])$`)
	})
	beforeChineseObject = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:关系|字段|表|列|列名|对象名?|视图|模式|数据库) ?["']$`)
	})
	beforePassword = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:password|passphrase|pwd)(?:=|: |:? ["'])$`)
	})
)

func namesAccount(before, after string) bool {
	isEmail := strings.HasSuffix(before, "'") || strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "=(")
	_, isAtHost := CutAnyPrefix(after, "'@", "`@", `"@`)
	isInURL := strings.HasSuffix(before, "://") && strings.HasPrefix(after, ":") && strings.Contains(after, "@")
	// PostgreSQL takes the account's name for the database's when none is given.
	isDefaultDatabase := strings.HasSuffix(before, `database "`) && strings.HasPrefix(after, `" does not exist`)
	return isAtHost || strings.HasPrefix(after, "@") && !isEmail || isInURL || isDefaultDatabase ||
		beforeAccount().MatchString(before) && !beforeChineseObject().MatchString(before)
}

func namesPassword(before, after string) bool {
	return strings.HasSuffix(before, ":") && strings.HasPrefix(after, "@") || beforePassword().MatchString(before)
}

// hide masks a short secret only as a whole word: masking "app" inside
// "app_users" would spoil the message and give the secret away.
func (s secret) hide(message string) string {
	const mask, distinctive, contextBytes = "***", 12, 40
	if s.text == "" || !strings.Contains(message, s.text) {
		return message
	}
	if len(s.text) >= distinctive && !s.isOrdinary {
		return strings.ReplaceAll(message, s.text, mask)
	}
	var out strings.Builder
	for rest := message; ; {
		skipped, after, found := strings.Cut(rest, s.text)
		if out.WriteString(skipped); !found {
			return out.String()
		}
		before := message[:len(message)-len(after)-len(s.text)]
		previous, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		before = before[max(len(before)-contextBytes, 0):]
		if continuesWord(previous) || continuesWord(next) || s.isOrdinary && !s.isMeant(before, after) {
			out.WriteString(s.text)
		} else {
			out.WriteString(mask)
		}
		rest = after
	}
}

// continuesWord leaves out other scripts, whose messages put no space around a name.
func continuesWord(r rune) bool {
	return r < utf8.RuneSelf && (r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r))
}
