package source

import (
	"strings"
	"testing"
)

func TestHandlesKeepTheirForm(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	for typed, want := range map[string]string{"": "default", "\t线上\r\n": "线上", "a\x1bb": "ab", "e\u0301": "é",
		strings.Repeat("🚀", 33): ""} {
		if got, err := EnvName(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
	}
}

func TestScrub(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		login         Login
		message, want string
	}{
		{Login{User: "app", Password: "pw"}, `denied to 'app'@'h' for app_users (pw)`,
			`denied to '***'@'h' for app_users (***)`},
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
	t.Parallel()
	stored := Target{Engine: MySQL, Host: "localhost", Port: 3306}
	for host, same := range map[string]bool{"127.0.0.2": true, "::1": true, "::ffff:127.0.0.1": true,
		"0.0.0.0": true, "LOCALHOST.": true, "a.localhost": true, "db.example": false} {
		if stored.SameServer(Target{Engine: MariaDB, Host: host, Port: 3306, Database: "other"}) != same {
			t.Errorf("%s: want %v", host, same)
		}
	}
	if stored.SameServer(Target{Engine: MySQL, Host: "localhost", Port: 3307}) {
		t.Error("another port is another server")
	}
}
