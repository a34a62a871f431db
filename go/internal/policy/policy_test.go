package policy

import (
	"testing"

	"dsh-dbhub-live/internal/source"
)

func TestWhoMayWrite(t *testing.T) {
	t.Parallel()
	var (
		readOnlyMode = Permissions{Sandbox: "read-only", Approval: "ask"}
		defaultMode  = Permissions{Sandbox: "workspace-write", Approval: "ask"}
		autoReview   = Permissions{Sandbox: "danger-full-access", Approval: "ask"}
		otherClient  = Permissions{}
		fullAccess   = Permissions{Sandbox: "danger-full-access", Approval: "never"}
		unreadable   = Permissions{Sandbox: Unreadable}
	)
	const refused, byHost, asks, runs = RefusedByConnection, RefusedByHost, Asks, Runs
	hosts := [...]Permissions{readOnlyMode, defaultMode, autoReview, otherClient, fullAccess, unreadable}
	for access, verdicts := range map[source.Access][len(hosts)]Verdict{
		source.ReadOnly: {refused, refused, refused, refused, refused, refused},
		source.Ask:      {byHost, asks, asks, asks, runs, asks},
		source.Write:    {byHost, runs, runs, runs, runs, asks},
		"misspelt":      {refused, refused, refused, refused, refused, refused},
	} {
		for i, host := range hosts {
			if got := Write(access, host.Mode()); got != verdicts[i] {
				t.Errorf("a write on %s under %+v: got verdict %d, want %d", access, host, got, verdicts[i])
			}
		}
	}
}

func TestAWriteReachesOnlyWhatWouldHaveLetItThrough(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		other             source.Access
		mode              Mode
		wasApproved, want bool
	}{
		{source.ReadOnly, ModeFullAccess, true, false},
		{source.Ask, ModeDefault, false, false},
		{source.Ask, ModeDefault, true, true},
		{source.Ask, ModeFullAccess, false, true},
		{source.Write, ModeDefault, false, true},
	} {
		if got := MayReach(test.other, test.mode, test.wasApproved); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestWhatTheUserDidNotSetUpIsNeverLooserThanAskOrItsRelatives(t *testing.T) {
	t.Parallel()
	for want, related := range map[source.Access][][]source.Access{
		source.Ask:      {nil, {source.Write}, {source.Ask, source.Write}},
		source.ReadOnly: {{source.ReadOnly}, {source.Write, source.ReadOnly, source.Ask}},
	} {
		for _, accesses := range related {
			if got := Ceiling(accesses...); got != want {
				t.Errorf("beside %v: got %s, want %s", accesses, got, want)
			}
		}
	}
}
