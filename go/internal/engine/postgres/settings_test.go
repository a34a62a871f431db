package postgres

import (
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/source"
)

// On a server, SET with each assignment has the same effect as set_config with the value.
func TestAssignments(t *testing.T) {
	t.Parallel()
	for given, want := range map[setting]string{
		{"app.tenant", `o'b\`}:                   `"app.tenant" TO E'o''b\\'`,
		{"search_path", `App, ÉA,"My, ""S"" x"`}: `search_path TO "app", "Éa", "My, ""S"" x"`,
		{"search_path", `""`}:                    `search_path TO ''`,
	} {
		assert.Equal(t, given.assignment(), want)
	}
}

func TestStartingSettings(t *testing.T) {
	t.Parallel()
	target := source.Target{SearchPath: "app"}
	target.Options.Settings = target.Options.Settings.With("timezone", "UTC")
	for serverEncoding, want := range map[string][]string{
		"LATIN1":    {"search_path=app", "timezone=UTC"},
		"SQL_ASCII": {"client_encoding=SQL_ASCII", "search_path=app", "timezone=UTC"},
	} {
		var got []string
		for _, s := range settingsOf(target, serverEncoding) {
			got = append(got, s.name+"="+s.value)
		}
		assert.DeepEqual(t, got, want)
	}
}

func TestACustomParameterThatMayBeASecretIsNotStored(t *testing.T) {
	t.Parallel()
	for given, want := range map[setting]bool{
		{"app.tenant_id", "acme"}: true, {"app.audit", "on"}: true, {"pg_trgm.similarity_threshold", "0.3"}: true,
		{"app.cipher", "acme"}: false, {"app.seed", "123456"}: false, {"app.secret_id", "1"}: false,
		{"tenant_id", "1"}: false,
	} {
		assert.Equal(t, isPublicCustomParameter(given.name, given.value), want, given.name)
	}
}
