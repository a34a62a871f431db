package discover

import (
	"cmp"
	"path"

	"dsh-dbhub-live/internal/source"
)

// railsSpecs reads database.yml, where an environment has one database or several by name.
func railsSpecs(p *project, file string) []spec {
	app := path.Dir(path.Dir(file))
	text, fill := liftERB(p.text(file), p.environment(app))
	var specs []spec
	for _, environment := range overlay(p.yamlDocuments(file, text)...).children {
		databases := []tree{environment}
		if environment.get("adapter").text+environment.get("url").text == "" {
			databases = environment.children
		}
		for _, database := range databases {
			if len(specs) > maxSpecsPerFile || p.mustStop() {
				return specs
			}
			found, ok := railsSpec(func(key string) string { return fill(database.get(key).text) })
			if !ok || environment.key == "default" || erbSlot().MatchString(environment.key+database.key) {
				continue
			}
			found.options, found.driver = railsOptions(database, fill, found)
			found.file, found.dir, found.name, found.rank = file, app, environment.key, rankOfProfile(environment.key)
			if database.key != environment.key {
				found.name += "/" + database.key
			}
			specs = append(specs, found)
		}
	}
	return specs
}

// railsOptions reads the keys that bear on a session.
func railsOptions(database tree, fill func(string) string, found spec) (kept options, driver string) {
	setting := func(key string) string { return fill(database.get(key).text) }
	engine := cmp.Or(engineIn(scheme(found.url)), source.Engine(found.fields.Engine))
	kept = optionsFor(engine, setting("encoding"), setting("collation"),
		cmp.Or(setting("schema_search_path"), setting("schema_order")))
	// Rails refuses to write through a replica's connection.
	kept = kept.with("readonly", cmp.Or(setting("readonly"), setting("replica")))
	kept = kept.with("options", setting("options")).with("init_command", setting("init_command"))
	settings := overlay(database.get("variables"), database.get("pragmas"))
	for _, name := range settings.keys() {
		kept = kept.with(name, fill(settings.get(name).text))
	}
	// The gem mysql2 decodes text, so its options differ from those of other drivers for its engines.
	if gem := "mysql2"; engine.Protocol() == source.EngineNamed(gem) {
		driver = gem
	}
	return kept, driver
}

func railsSpec(setting func(key string) string) (spec, bool) {
	engine, url, database := engineIn(setting("adapter")), setting("url"), setting("database")
	found := spec{user: cmp.Or(setting("username"), setting("user")), password: setting("password")}
	found.fields.Engine = string(engine)
	// Without its variable, url is nil and Rails goes by the other keys.
	if url != "" && (url != unfilled || database == "") {
		found.url = url
		return found, !isForeign(url)
	}
	found.fields.Database = database
	if !engine.IsFile() {
		found.fields.Host, found.fields.Port = cmp.Or(setting("host"), setting("socket"), "localhost"), setting("port")
		found.fields.SSLMode = cmp.Or(setting("sslmode"), setting("ssl_mode"))
		found.fields.CAFile = cmp.Or(setting("sslrootcert"), setting("sslca"))
		found.fields.CertFile, found.fields.KeyFile = setting("sslcert"), setting("sslkey")
	}
	return found, engine != "" && database != "" && !isInMemory(database)
}
