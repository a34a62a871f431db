package source

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dsh-dbhub-live/internal/fault"
)

func TestHandlesKeepTheirForm(t *testing.T) {
	for _, test := range []struct{ title, workspace, env, want string }{
		{"myapp", "/Users/dev/myapp", "default", "myapp_16aa96t"},
		{"My Shop API", `D:\work\shop-api`, "prod", "my-shop-api_iqzr60_prod"},
		{"订单服务", `D:\项目\订单服务`, "线上", "ws_1g356ug_env-lzjf"},
		{"billing", "/srv/billing", "UAT", "billing_xekjpw_uat-1snc"},
		{"crm🚀", "/srv/crm🚀", "prod库", "crm_uomehm_prod-1romcc"},
	} {
		if got := Handle(test.title, test.workspace, test.env); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

func TestEnvNamesAreCleaned(t *testing.T) {
	for typed, want := range map[string]string{"": "default", "\t线上\r\n": "线上", "a\x1bb": "ab", "e\u0301": "é", strings.Repeat("🚀", 33): ""} {
		if got, err := EnvName(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
	}
}

func TestParseReadsURLsAsPeopleWriteThem(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	for _, test := range []struct{ url, label, user, password string }{
		{"postgresql://app:pw@db.example/shop", "postgres://db.example:5432/shop", "app", "pw"},
		{" \"MySQL://app:123#s s@好:x@db.example:3307/shop\"\r\n", "mysql://db.example:3307/shop", "app", "123#s s@好:x"},
		{"mysql://u@tenant#cluster:100%@[::1]/%E8%AE%A2%E5%8D%95?sslmode=require", "mysql://[::1]:3306/订单", "u@tenant#cluster", "100%"},
		{"sqlserver://sa:p%40ss%2F+@10.0.0.5/erp", "sqlserver://10.0.0.5:1433/erp", "sa", "p@ss/+"},
		{"mariadb://root:@localhost", "mariadb://localhost:3306/", "root", ""},
		{"sqlite:///data/a #1.db", "sqlite:///data/a #1.db", "", ""},
		{"sqlite:////data/a.db", "sqlite:///data/a.db", "", ""},
		{"sqlite:///./a.db", "sqlite:///workspace/a.db", "", ""},
		{"sqlite://a.db", "sqlite:///workspace/a.db", "", ""},
		{"sqlite:///~/a.db", "sqlite:///home/dev/a.db", "", ""},
	} {
		target, login, err := Parse(test.url, "/workspace")
		if err != nil || target.String() != test.label || login != (Login{User: test.user, Password: test.password}) {
			t.Errorf("%s: got %v, %+v, %v", test.url, target, login, err)
		}
	}
}

func TestParseNamesTheCauseAndRepeatsNothing(t *testing.T) {
	for url, cause := range map[string]string{
		"host=db password=hunter2":            "not one URL",
		"oracle://app:hunter2@db/x":           "type",
		"mysql://app:12/hunter2@db/x":         "%2F",
		"mysql://app:12?hunter2@db/x":         "%3F",
		"mysql://app:hunter2":                 "port",
		"mysql://app:hunter2@/x":              "host",
		"mysql://app:hunter2@127.1/x":         "host",
		"mysql://db/x?password=hunter2":       "option",
		"mysql://db/x?sslmode=hunter2":        "sslmode",
		"mysql://db/x\nmysql://hunter2@db2/x": "one line",
		"sqlite:///:memory:":                  "file",
	} {
		_, _, err := Parse(url, "/workspace")
		if !fault.Is(err, fault.InvalidInput) || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}

func TestAnyEncodedLoginSurvivesParsing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := Login{User: rapid.String().Draw(t, "user"), Password: rapid.String().Draw(t, "password")}
		target, got, err := Parse("postgres://"+url.UserPassword(want.User, want.Password).String()+"@db/x", "")
		if err != nil || got != want || target.String() != "postgres://db:5432/x" {
			t.Errorf("got %v, %+v, %v", target, got, err)
		}
	})
}

func TestScrub(t *testing.T) {
	for _, test := range []struct {
		login         Login
		message, want string
	}{
		{Login{User: "app", Password: "pw"}, `denied to 'app'@'h' for app_users (pw)`, `denied to '***'@'h' for app_users (***)`},
		{Login{User: "app@tenant#1", Password: ""}, "app@tenant#1 is app", "*** is ***"},
		{Login{User: `CORP\ada`, Password: "a long password"}, "用户ada登录失败 xa long passwordx", "用户***登录失败 x***x"},
		{Login{}, "nothing to hide", "nothing to hide"},
	} {
		if got := test.login.Scrub(test.message); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestEveryLoopbackNameIsOneServer(t *testing.T) {
	stored := Target{Engine: MySQL, Host: "localhost", Port: 3306}
	for host, same := range map[string]bool{"127.0.0.2": true, "::1": true, "::ffff:127.0.0.1": true, "0.0.0.0": true, "LOCALHOST.": true, "a.localhost": true, "db.example": false} {
		if stored.SameServer(Target{Engine: MariaDB, Host: host, Port: 3306, Database: "other"}) != same {
			t.Errorf("%s: want %v", host, same)
		}
	}
	if stored.SameServer(Target{Engine: MySQL, Host: "localhost", Port: 3307}) {
		t.Error("another port is another server")
	}
}
