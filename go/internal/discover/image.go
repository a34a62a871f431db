package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/source"
)

// engineOfImage goes by the whole name, since postgres-exporter and postgrest are no databases.
func engineOfImage(reference string) source.Engine {
	reference, _, _ = strings.Cut(reference, "@")
	name, _, _ := strings.Cut(path.Base(reference), ":")
	if name == "server" {
		name = path.Base(path.Dir(reference))
	}
	return source.EngineWith(func(t source.Traits) bool { return slices.Contains(t.Image.Names, name) })
}

// containerSpec reads a container's variables. It prefers the application's account to the administrator's.
func containerSpec(engine source.Traits, environment variables) spec {
	image := engine.Image
	found := spec{user: environment.first("", image.User...), password: environment.first("", image.Password...)}
	if found.user == "" || found.user == image.Admin {
		found.user, found.password = image.Admin, environment.first("", image.AdminPassword...)
	}
	found.fields = source.Fields{Engine: string(engine.Engine), Database: environment.first("", image.Database...)}
	if image.DatabaseDefaultsToUser {
		found.fields.Database = cmp.Or(found.fields.Database, found.user)
	}
	return found
}
