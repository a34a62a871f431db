package tunnel

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

func TestTheConfigIsReadAsSSHReadsIt(t *testing.T) {
	for _, test := range []struct{ name, config, want string }{
		{"no entry", "", "me@prod:22"},
		{"the first value wins", "Host prod\nHostName a\nHost *\nHostName b\nPort 2\nUser u", "u@a:2"},
		{"equals signs, quotes, tabs and comments", "HOST=x\t\"prod\" # y\n\thostname = \"a\" # z\nPort=2", "me@a:2"},
		{"wildcards and negation", "Host p* !prod\nPort 1\nHost pr?d\nPort 2\nHostName %h.example", "me@prod.example:2"},
		{"unknown keywords", "UseKeychain yes\nlonely\nPort 2", "me@prod:2"},
		{"Include", "Include conf.d/* missing\nPort 3", "me@included:3"},
		{"Include from home", "Host prod\nInclude ~/.ssh/conf.d/work\nPort 3", "me@included:3"},
		{"Include for another host", "Host other\nInclude conf.d/*", "me@prod:22"},
		{"Match host sees HostName",
			"HostName a\nMatch host prod\nPort 1\nMatch host b,a originalhost prod\nPort 2", "me@a:2"},
		{"Match user", "User u\nMatch !user u\nPort 1\nMatch user=u\nPort 2", "u@prod:2"},
		{"Match exec", "Match exec \"test -f x\"\nPort 1\nMatch !exec true\nPort 2\nMatch all\nPort 3", "me@prod:3"},
		{"Match final", "Match final host a\nPort 2\nHost prod\nHostName a", "me@a:2"},
		{"nested jumps", "Host prod\nProxyJump mid\nHost mid\nUser m\nProxyJump e@edge:2", "e@edge:2 m@mid:22 me@prod:22"},
		{"only the first jump brings its own", "Host prod\nProxyJump a,b\nHost a b\nProxyJump c",
			"me@c:22 me@a:22 me@b:22 me@prod:22"},
		{"URIs and IPv6", "Host prod\nProxyJump ssh://u@[::1]:2,v@corp@b", "u@[::1]:2 v@corp@b:22 me@prod:22"},
		{"tokens in a jump", "Host prod\nUser u\nProxyJump %r@gate-%h", "u@gate-prod:22 u@prod:22"},
		{"ProxyJump none", "Host edge\nProxyJump none\nHost *\nProxyJump edge", "me@edge:22 me@prod:22"},
		{"ssh -W", "Host prod\nProxyCommand ssh -W %h:%p edge\nProxyJump other", "me@edge:22 me@prod:22"},
		{"ssh -W with options",
			"Host prod\nProxyCommand exec /usr/bin/ssh edge -qp2 -l u -o HostName=e -W '[%h]:%p'",
			"u@e:2 me@prod:22"},
		{"ssh.exe -W", `Host prod` + "\n" + `ProxyCommand C:\Windows\ssh.exe -q -W %h:%p u@edge`, "u@edge:22 me@prod:22"},
		{"ProxyCommand none", "ProxyCommand none\nProxyJump other", "me@prod:22"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := newPerson(t)
			p.write(".ssh/config", test.config+"\nHost *\nUser me")
			p.write(".ssh/conf.d/work", "Host prod\nHostName included\nHost other\nPort 9")
			p.write(".ssh/conf.d/old/ignored", "Port 9")
			hops, err := resolve(prod, source.Login{})
			assert.NilError(t, err)
			var got []string
			for _, hop := range hops {
				got = append(got, hop.user+"@"+hop.address())
			}
			assert.Equal(t, strings.Join(got, " "), test.want)
		})
	}
}

func TestARouteThatCannotBeFollowedIsRefused(t *testing.T) {
	b := testdb.NewBastion(t, testdb.ByKey)
	for settings, cause := range map[string]string{
		"ProxyCommand cloudflared access ssh --hostname %h": "ProxyCommand",
		"ProxyCommand ssh alice@localhost nc %h %p":         "ProxyCommand",
		"ProxyCommand ssh -F other -W %h:%p localhost":      "ProxyCommand",
		"ProxyCommand ssh -W localhost:1 localhost":         "ProxyCommand",
		"ProxyCommand ssh -W":                               "ProxyCommand",
		"ProxyCommand exec":                                 "ProxyCommand",
		"ProxyJump prod":                                    "lead back",
		"ProxyJump alice@":                                  "malformed",
		"ProxyJump alice@localhost:ssh":                     "not a number",
		"Include config":                                    "includes itself",
	} {
		t.Run(settings, func(t *testing.T) {
			p := newPerson(t)
			p.write(".ssh/config", alias("prod", b, settings))
			err := p.fail(prod, b.Login)
			failsAt(t, err, fault.TunnelFailed, fault.LayerNetwork, cause)
			lacks(t, err.Error(), "alice")
			assert.Equal(t, Describe(source.SSH{Host: "alice@prod"}), "prod")
		})
	}
	lacks(t, b.Log(), "Connection from")
}

func TestDescribeResolvesAliasesAndNamesNoAccount(t *testing.T) {
	newPerson(t).write(".ssh/config",
		"Host prod\nHostName jump.example\nPort 2222\nUser ops\nProxyJump edge\nHost edge\nHostName edge.example")
	for route, want := range map[source.SSH]string{
		prod:                                   "edge.example:22 -> jump.example:2222",
		{Host: "me@prod", Port: 2}:             "edge.example:22 -> jump.example:2",
		{Host: "prod", ProxyJump: "none"}:      "jump.example:2222",
		{Host: "prod", ProxyJump: "me@a:1, b"}: "a:1 -> b:22 -> jump.example:2222",
		{Host: "::1"}:                          "[::1]:22",
	} {
		assert.Equal(t, Describe(route), want)
	}
}

func TestEachHopHasItsOwnAccountAndKey(t *testing.T) {
	p := newPerson(t)
	edge, middle := testdb.NewBastion(t, testdb.ByKey), testdb.NewBastion(t, testdb.ByKey)
	last := testdb.NewBastion(t, testdb.ByKey)
	last.Route.Host = testdb.PrivateHost
	p.write(".ssh/config", alias("edge", edge, "IdentityFile "+edge.KeyPath)+
		alias("middle", middle, "ProxyCommand ssh -W %h:%p edge", "IdentityFile "+middle.KeyPath)+
		alias("prod", last, "ProxyJump middle", "IdentityFile "+last.KeyPath))
	p.open(prod, source.Login{})
	assert.Equal(t, len(p.fingerprints), 3)
}

func TestStoredCredentialsGoOnlyToStoredHops(t *testing.T) {
	jump, b := testdb.NewBastion(t, "any"), testdb.NewBastion(t, "any")
	viaJump := keyless(b)
	viaJump.ProxyJump = fmt.Sprintf("%s@%s", jump.Login.SSHUser, jump.Address())

	t.Run("a hop of the config gets no password", func(t *testing.T) {
		p := newPerson(t)
		p.write(".ssh/config", alias("edge", jump)+alias("prod", b, "ProxyJump edge"))
		p.answers = []string{jump.Login.SSHPassword}
		_, login := p.open(prod, b.Login)
		assert.Equal(t, p.prompts[0], Prompt{Kind: Password, Host: jump.Address()})
		assert.Equal(t, login, b.Login)
		lacks(t, jump.Log(), "Failed")
	})
	t.Run("a stored hop gets the password", func(t *testing.T) {
		p := newPerson(t)
		p.answers = []string{b.Login.SSHPassword}
		_, login := p.open(viaJump, source.Login{SSHUser: b.Login.SSHUser, SSHPassword: jump.Login.SSHPassword})
		assert.Equal(t, p.prompts[0], Prompt{Kind: Password, Host: b.Address(), Retry: true})
		assert.Equal(t, login, b.Login)
	})
	t.Run("a stored hop gets the key, which is unlocked once", func(t *testing.T) {
		p := newPerson(t)
		key := testdb.NewSSHKey(t, p.path("key"), "-N", passphrase)
		jump.Authorize(t, key)
		b.Authorize(t, key)
		route := viaJump
		route.Auth, route.KeyPath, p.answers = "key", "~/key", []string{passphrase}
		_, login := p.open(route, account(b))
		assert.Equal(t, login.SSHPassphrase, passphrase)
	})
	t.Run("a stored hop without an account gets the stored one", func(t *testing.T) {
		route := keyless(b)
		route.ProxyJump = b.Address()
		newPerson(t).open(route, b.Login)
	})
}
