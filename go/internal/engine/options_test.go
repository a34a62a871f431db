package engine_test

import (
	"net"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

func TestAnOptionThatTheServerRefusesIsFoundWithoutAQuery(t *testing.T) {
	t.Parallel()
	for name, option := range map[source.Engine]string{source.Postgres: "TimeZone=", source.MariaDB: "time_zone="} {
		t.Run(string(name), func(t *testing.T) {
			t.Parallel()
			s := on(t, name)
			check := func(value string) error {
				s.target.Options = source.ParseOptions(name, option+value)
				conn, err := s.open(t.Context(), s.target, s.login, new(net.Dialer).DialContext)
				if err != nil {
					return err
				}
				defer conn.Close()
				if checker, checks := conn.(engine.OptionChecker); checks {
					err = checker.CheckOptions(t.Context())
				}
				assert.Assert(t, conn.Reusable())
				return err
			}
			assert.NilError(t, check("+08:00"))
			err := check("Nope/X")
			assert.Assert(t, fault.Is(err, fault.InvalidInput), err)
			assert.ErrorContains(t, err, "Nope/X")
			assert.ErrorContains(t, err, "). Correct or remove the option")
		})
	}
}
