package discover

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"dsh-dbhub-live/internal/source"
)

// Variables such as DB_HOST seldom tell all. The rest is in the files that use them.

// stated returns the servers that the configuration in dir names outright, the likeliest first.
func (p *project) stated(dir string) []source.Target {
	targets, done := p.statedIn[dir]
	if done {
		return targets
	}
	quiet := p.quietly()
	leads := phpLeads(quiet, path.Join(dir, "config/database.php"))
	for _, name := range []string{
		"config/database.yml", "prisma/schema.prisma", "src/main/resources/application.yml",
		"src/main/resources/application.yaml", "src/main/resources/application.properties",
	} {
		if file := path.Join(dir, name); quiet.has(file) {
			leads = append(leads, readerFor(path.Base(name))(quiet, file)...)
			// A file that does not parse may hold a schema or a request for read-only, which would be lost in silence.
			if i := slices.IndexFunc(quiet.problems, func(problem Problem) bool { return problem.File == file }); i >= 0 {
				p.addProblem(quiet.problems[i])
			}
		}
	}
	if file := quiet.mainComposeFile(dir, ""); file != "" {
		leads = append(leads, composeLeads(quiet, file)...)
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(a.rank, b.rank) })
	for _, found := range atMost(quiet, maxLeadsPerFile, leads) {
		target, _, err := found.parse(filepath.Join(p.workspace, dir))
		if err == nil && found.rank != sample && target.Engine != source.SQLite {
			targets = append(targets, target)
		}
	}
	p.statedIn[dir] = targets
	return targets
}

// statedFor returns what the configuration in dir says of a database that is known by some of its fields.
func (p *project) statedFor(dir string, known source.Fields) []source.Target {
	return slices.DeleteFunc(slices.Clone(p.stated(dir)), func(stated source.Target) bool {
		sameEngine := known.Engine == "" || source.Engine(known.Engine).Protocol() == stated.Engine.Protocol()
		samePort := known.Port == "" || known.Port == strconv.Itoa(stated.Port)
		return !sameEngine || !samePort || !isSameHost(known.Host, stated.Host) || known.Database != stated.Database
	})
}

func isSameHost(a, b string) bool { return strings.EqualFold(a, b) || isLocal(a) && isLocal(b) }

func isLocal(host string) bool { return host == "localhost" || host == loopback }

// withStated gives a target the session that the application's configuration asks for.
func (p *project) withStated(dir string, target source.Target) source.Target {
	if target.Engine == source.SQLite {
		return target
	}
	known := source.Fields{
		Engine: string(target.Engine), Host: target.Host, Port: strconv.Itoa(target.Port), Database: target.Database,
	}
	if stated := p.statedFor(dir, known); len(stated) > 0 {
		target = withSession(target, stated[0])
		if tls := stated[0].TLS; !isUnfilled(tls.CAFile + tls.CertFile + tls.KeyFile) {
			target.TLS = cmp.Or(target.TLS, tls)
		}
	}
	return target
}

// engineOf tells the engine of variables that do not name it, from the firmest evidence down to a guess.
func (p *project) engineOf(dir string, known source.Fields, all variables) source.Engine {
	var onSamePort, onSameHost []source.Engine
	for _, stated := range slices.Concat(p.stated(dir), all.urlTargets()) {
		if known.Port == strconv.Itoa(stated.Port) {
			onSamePort = append(onSamePort, stated.Engine)
		}
		if isSameHost(known.Host, stated.Host) {
			onSameHost = append(onSameHost, stated.Engine)
		}
	}
	sameDatabase := enginesOf(p.statedFor(dir, known))
	if engine := cmp.Or(soleEngine(sameDatabase), soleEngine(onSamePort), engineOnPort(known.Port)); engine != "" {
		return engine
	}
	if _, done := p.projectEngines[dir]; !done {
		p.projectEngines[dir] = p.projectEngine(dir)
	}
	return cmp.Or(p.projectEngines[dir], soleEngine(onSameHost), engineNearPort(known.Port), source.MySQL)
}

// projectEngine returns the one kind of server that the project in dir is set up for, or "".
func (p *project) projectEngine(dir string) source.Engine {
	quiet := p.quietly()
	text := func(name string) string { return quiet.text(path.Join(dir, name)) }
	_, prisma := quiet.prismaDataSource(path.Join(dir, "prisma/schema.prisma"))
	_, phpDefault, _ := strings.Cut(text("config/database.php"), "'default'")
	phpDefault, _, _ = strings.Cut(phpDefault, "\n")
	configured := []source.Engine{engineIn(prisma["provider"]), engineIn(phpDefault)}
	for line := range strings.Lines(text("config/database.yml")) {
		if adapter, isAdapter := strings.CutPrefix(strings.TrimSpace(line), "adapter:"); isAdapter {
			configured = append(configured, engineIn(adapter))
		}
	}
	var drivers []source.Engine
	for name := range strings.FieldsSeq(manifests) {
		drivers = append(drivers, driversIn(text(name))...)
	}
	return cmp.Or(soleEngine(configured), soleEngine(drivers), soleEngine(enginesOf(p.stated(dir))))
}

const manifests = `package.json Gemfile requirements.txt pyproject.toml Pipfile go.mod composer.json pom.xml
	build.gradle build.gradle.kts Cargo.toml mix.exs`

// driversIn returns the engines that a list of dependencies has drivers for.
func driversIn(manifest string) (engines []source.Engine) {
	for line := range strings.Lines(strings.ToLower(manifest)) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, `"description"`) || strings.HasSuffix(line, "// indirect") {
			continue
		}
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return !unicode.IsLetter(r) }) {
			switch word {
			case "psycopg", "asyncpg", "pq", "postgrex":
				word = "postgres"
			case "pymysql", "aiomysql", "mysqlclient", "myxql":
				word = "mysql"
			case "tedious", "pymssql", "mssqldb", "tds":
				word = "mssql"
			}
			if engine := engineIn(word); engine != "" {
				engines = append(engines, engine)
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
		if engine == "" || engine == source.SQLite {
			continue
		}
		if sole = cmp.Or(sole, engine); engine.Protocol() != sole.Protocol() {
			return ""
		}
	}
	return sole
}

func engineOnPort(port string) source.Engine {
	for _, image := range images() {
		if image.port == port {
			return image.engine
		}
	}
	return ""
}

// engineNearPort knows the ports of second servers and poolers, such as 5433, 15432, 6432 and 6543.
func engineNearPort(port string) source.Engine {
	switch {
	case strings.Contains(port, "543"), port == "6432":
		return source.Postgres
	case strings.Contains(port, "1433"):
		return source.SQLServer
	}
	return ""
}
