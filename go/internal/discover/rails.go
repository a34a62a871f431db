package discover

import (
	"cmp"
	"path"

	"dsh-dbhub-live/internal/source"
)

// railsLeads reads database.yml, where an environment has one database or several by name.
func railsLeads(p *project, file string) []lead {
	app := path.Dir(path.Dir(file))
	text, fill := liftERB(p.text(file), p.environment(app))
	var leads []lead
	for _, environment := range overlay(p.yamlDocuments(file, text)...).children {
		databases := []tree{environment}
		if environment.get("adapter").text+environment.get("url").text == "" {
			databases = environment.children
		}
		for _, database := range databases {
			if len(leads) > maxLeadsPerFile || p.mustStop() {
				return leads
			}
			found, ok := railsLead(func(key string) string { return fill(database.get(key).text) })
			if !ok || environment.key == "default" || erbSlot().MatchString(environment.key+database.key) {
				continue
			}
			found.options, found.driver = railsOptions(database, fill, found)
			found.file, found.dir, found.name, found.rank = file, app, environment.key, rankOfProfile(environment.key)
			if database.key != environment.key {
				found.name += "/" + database.key
			}
			leads = append(leads, found)
		}
	}
	return leads
}

// railsOptions reads the keys that bear on a session. Ruby's MySQL drivers decode text, and so have a scheme of their own.
func railsOptions(database tree, fill func(string) string, found lead) (kept options, driver string) {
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
	if engine.Protocol() == source.MySQL {
		driver = "mysql2"
	}
	return kept, driver
}

func railsLead(setting func(key string) string) (lead, bool) {
	engine, url, database := engineIn(setting("adapter")), setting("url"), setting("database")
	found := lead{user: cmp.Or(setting("username"), setting("user")), password: setting("password")}
	found.fields.Engine = string(engine)
	// Without its variable, url is nil and Rails goes by the other keys.
	if url != "" && (url != unfilled || database == "") {
		found.url = url
		return found, !isForeign(url)
	}
	found.fields.Database = database
	if engine != source.SQLite {
		found.fields.Host, found.fields.Port = cmp.Or(setting("host"), setting("socket"), "localhost"), setting("port")
		found.fields.SSLMode, found.fields.CAFile = cmp.Or(setting("sslmode"), setting("ssl_mode")), cmp.Or(setting("sslrootcert"), setting("sslca"))
		found.fields.CertFile, found.fields.KeyFile = setting("sslcert"), setting("sslkey")
	}
	return found, engine != "" && database != "" && !isInMemory(database)
}
