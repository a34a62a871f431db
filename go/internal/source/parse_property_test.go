package source

import (
	"net/url"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"dsh-dbhub-live/internal/fault"
)

// awkwardPasswords are dense in the characters that separate the parts of a string.
func awkwardPasswords() *rapid.Generator[string] {
	return rapid.StringOfN(rapid.RuneFrom([]rune(`ab12@@//??::#&=;,.\'"(){}[] 密`)), 1, 10, -1)
}

func TestAnyEncodedLoginSurvivesParsing(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		want := Login{User: rapid.String().Draw(t, "user"), Password: rapid.String().Draw(t, "password")}
		target, got, err := Parse("postgres://"+url.UserPassword(want.User, want.Password).String()+"@db/x", "")
		if err != nil || got != want || where(target) != "postgres db 5432 x" {
			t.Errorf("got %v, %+v, %v", target, got, err)
		}
	})
}

func TestAnyQuotedPasswordSurvivesParsing(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		password := awkwardPasswords().Draw(t, "password")
		for _, text := range []string{
			`Password="` + strings.ReplaceAll(password, `"`, `""`) + `";Server=db,1;Database=x`,
			"jdbc:sqlserver://db;password={" + strings.ReplaceAll(password, "}", "}}") + "};database=x",
			"password='" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(password) + "' host=db dbname=x",
		} {
			if target, login, err := Parse(text, ""); err != nil || login.Password != password || target.Host != "db" ||
				target.Database != "x" {
				t.Errorf("%s: got %v, %+v, %v", text, target, login, err)
			}
		}
	})
}

func TestARawPasswordIsReadWholeOrRefused(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		password := awkwardPasswords().Draw(t, "password")
		form := rapid.SampledFrom([]string{
			"mysql://app:*@db", "postgres://app:*@db:1/x", "sqlserver://app:*@db/x?encrypt=true",
			"jdbc:mysql://app:*@db/x", "app:*@tcp(db)/x", "URL=mysql://app:*@db/x", "mysql://app:*@bad host",
			"mysql://app:*@a,b/x",
		}).Draw(t, "form")
		target, login, err := Parse(strings.Replace(form, "*", password, 1), "")
		if err != nil {
			if strings.Contains(form, "db") && !strings.ContainsAny(password, "/?") {
				t.Errorf("only one reading, yet got %v", err)
			}
		} else if login != (Login{User: "app", Password: password}) || target.Host != "db" ||
			strings.Trim(target.Database, "x") != "" {
			t.Errorf("got %v, %+v", target, login)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, form := range forms {
		f.Add(form.text)
	}
	for _, refusal := range refusals {
		f.Add(refusal.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		target, login, err := Parse(text, "/workspace")
		switch {
		case err != nil:
			if !fault.Is(err, fault.InvalidInput) || strings.Contains(err.Error(), "hunter2") ||
				target != (Target{}) ||
				login != (Login{}) {
				t.Errorf("got %v, %+v, %v", target, login, err)
			}
		case strings.ContainsFunc(target.Host+target.Database, unicode.IsControl):
			t.Errorf("a control character in %q", target)
		case target.Engine != SQLite &&
			(!target.IsSocket() && !isHost(target.Host) || target.Port == 0 && target.Instance == ""):
			t.Errorf("%#v leads nowhere", target)
		}
	})
}
