package source

import (
	"strings"
	"testing"
)

func TestAnOrdinaryWordIsMaskedOnlyWhereItIsTheLogin(t *testing.T) {
	t.Parallel()
	login := Login{User: "orders", Password: "password", SSHUser: "deploy_2", SSHPassword: "123456"}
	// Brackets mark what must be masked. All else must stay.
	for _, marked := range []string{
		`column "password" of relation "orders" does not exist`,
		`Unknown column 'password' in 'field list'`,
		`Table 'shop.orders' doesn't exist`,
		`Key (email)=(orders@example.com) already exists`,
		`delete from orders where role = 'orders' or id = 123456 or email = 'orders@example.com'`,
		`UPDATE deploy_2 SET password = password`,
		`关系 "orders" 的 "password" 字段不存在`,
		`SELECT total/orders FROM hits WHERE path = '/orders/1'`,
		`SELECT 'http://orders/health'`,
		`permission denied for table orders`,
		`password authentication failed for user "[orders]"`,
		`SELECT command denied to user '[orders]'@'localhost' for table 'orders' (using password: YES)`,
		"failed to connect to `user=[orders] database=orders`",
		`role "[orders]" does not exist`,
		`database "[orders]" does not exist`,
		`The server principal "[orders]" is not able to access the database "orders"`,
		`用户 "[orders]" Password 认证失败`,
		"\xd3\xc3\xbb\xa7 \"[orders]\"",
		`Passwort-Authentifizierung für Benutzer »[orders]« fehlgeschlagen`,
		`échouée pour l'utilisateur « [orders] »`,
		`för användare "[orders]"`,
		`postgres://[orders]:[password]@db/shop host=db password=[password]`,
		`([deploy_2]@bastion) wrong password "[123456]" in /home/[deploy_2]/.ssh`,
	} {
		message := strings.NewReplacer("[", "", "]", "").Replace(marked)
		want := strings.NewReplacer("[orders]", "***", "[password]", "***", "[deploy_2]", "***", "[123456]", "***").
			Replace(marked)
		if got := login.Scrub(message); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestADistinctivePasswordIsMaskedEverywhere(t *testing.T) {
	t.Parallel()
	for _, password := range []string{"hunter2", "s3cret", "p@ss word", "xKqPwz", "correcthorsebattery", "314159265358"} {
		if got := (Login{Password: password}).Scrub("near " + password + " at"); got != "near *** at" {
			t.Errorf("got %s", got)
		}
	}
}
