package discover

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

const (
	// foreign stands for any kind of database that we have no engine for.
	foreign source.Engine = "foreign"
	// These are of MongoDB, Oracle, Redis, Cassandra, Db2, ClickHouse, Neo4j, CouchDB, Firebird and Dameng.
	foreignPorts = "27017 27018 27019 1521 1522 6379 9042 50000 8123 7687 5984 3050 5236"
	foreignNames = "mongo mongodb mongoose mongoid mongoengine pymongo djongo oracle oracledb ojdbc godror"

	// engineFiles name the engine for Rails, Prisma, Django, Sequelize, Knex, TypeORM and Drizzle.
	engineFiles = `config/database.yml prisma/schema.prisma settings.py */settings.py */settings/*.py */*/settings.py
		config/config.js* config/database.js* config/db.config.js knexfile.* ormconfig.* drizzle.config.*`
)

var engineSetting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:adapter|provider|engine|dialect|client|type)['"]?\s*[:=]([^}]*)`)
})

// inferEngine tells the engine of variables that do not name it, from the firmest evidence down to a guess.
func (p *project) inferEngine(dir string, known source.Fields, all variables) (_ source.Engine, isGuess bool, _ error) {
	var onSamePort, onSameHost []source.Engine
	for _, target := range slices.Concat(p.configured(dir), all.urlTargets()) {
		if known.Port == strconv.Itoa(target.Port) {
			onSamePort = append(onSamePort, target.Engine)
		}
		if isSameHost(known.Host, target.Host) {
			onSameHost = append(onSameHost, target.Engine)
		}
	}
	port := known.Port
	if host, afterHost := cutLast(known.Host); port == "" && host != "" {
		port = afterHost
	}
	named := p.namedEngines(dir)
	drivers := enginesIn(p.dependencies(dir, manifests+" *.??proj */*.??proj src/*/*.??proj"))
	engine := cmp.Or(soleEngine(enginesOf(p.configuredFor(dir, known))), soleEngine(onSamePort), engineOnPort(port),
		soleEngine(named), soleEngine(drivers), soleEngine(enginesOf(p.configured(dir))), soleEngine(onSameHost))
	near := source.EngineWith(func(t source.Traits) bool { return t.IsUsualPort != nil && t.IsUsualPort(port) })
	switch {
	case engine == foreign:
		return "", false, fault.New(fault.InvalidInput, "the port or the project's driver is that of a kind of "+
			"database that is not supported. If that is wrong, name the engine beside the host, as in DB_TYPE=postgres.")
	case engine != "":
		return engine, false, nil
	case near != "":
		return near, true, nil
	case len(named) > 0 || slices.ContainsFunc(drivers, isServer):
		return "", false, fault.New(fault.InvalidInput, "the project does not show which of its engines a connection "+
			"is for. Name the engine beside the host, as in DB_TYPE=postgres.")
	}
	// Such bare variables are the custom of Laravel and WordPress.
	return source.MySQL, true, nil
}

// namedEngines returns the engines that the frameworks' configuration in dir names.
func (p *project) namedEngines(dir string) []source.Engine {
	return p.engineLists.get(dir, func() []source.Engine {
		// Laravel's file has a connection for every engine, so only its default counts.
		_, phpDefault, _ := strings.Cut(p.silent().text(path.Join(dir, "config/database.php")), "'default'")
		phpDefault, _, _ = strings.Cut(phpDefault, "\n")
		names := []string{phpDefault}
		for _, file := range p.glob(dir, engineFiles) {
			for _, line := range p.codeLines(file) {
				for _, setting := range engineSetting().FindAllStringSubmatch(line, -1) {
					names = append(names, setting[1])
				}
			}
		}
		return enginesIn(names)
	})
}

// enginesIn returns the engines that drivers or settings are named for, foreign ones too.
func enginesIn(names []string) (engines []source.Engine) {
	for _, name := range names {
		for _, word := range wordsOf(name) {
			engine := cmp.Or(source.EngineNamed(word),
				source.EngineWith(func(t source.Traits) bool { return isListed(t.Packages, word) }))
			if isListed(foreignNames, word) {
				engine = foreign
			}
			if engine != "" {
				engines = append(engines, engine)
				break
			}
		}
	}
	return engines
}

func enginesOf(targets []source.Target) (engines []source.Engine) {
	for _, target := range targets {
		engines = append(engines, target.Engine)
	}
	return engines
}

// soleEngine returns the first server's engine, if no other speaks another protocol.
func soleEngine(engines []source.Engine) (sole source.Engine) {
	for _, engine := range engines {
		if !isServer(engine) {
			continue
		}
		if sole = cmp.Or(sole, engine); engine.Protocol() != sole.Protocol() {
			return ""
		}
	}
	return sole
}

func isServer(engine source.Engine) bool { return !engine.IsFile() }

func engineOnPort(port string) source.Engine {
	if isListed(foreignPorts, port) {
		return foreign
	}
	return source.EngineWith(func(t source.Traits) bool { return !t.IsFile && strconv.Itoa(t.DefaultPort) == port })
}
