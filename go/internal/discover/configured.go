package discover

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/source"
)

// Variables such as DB_HOST seldom tell all. The rest is in the files that use them.

// configured returns the servers that the configuration in dir names outright, the likeliest first.
func (p *project) configured(dir string) []source.Target {
	return p.servers.get(dir, func() []source.Target { return p.readConfiguration(dir) })
}

func (p *project) readConfiguration(dir string) (targets []source.Target) {
	silent := p.silent()
	specs := phpSpecs(silent, path.Join(dir, "config/database.php"))
	for _, name := range []string{
		"config/database.yml", "prisma/schema.prisma", "src/main/resources/application.yml",
		"src/main/resources/application.yaml", "src/main/resources/application.properties",
	} {
		if file := path.Join(dir, name); silent.has(file) {
			specs = append(specs, readerFor(path.Base(name))(silent, file)...)
			// A file that does not parse may ask for a schema or for read-only, so the user must hear of it.
			p.reportSilenced(file)
		}
	}
	if file := silent.mainComposeFile(dir, ""); file != "" {
		specs = append(specs, composeSpecs(silent, file)...)
	}
	slices.SortStableFunc(specs, func(a, b spec) int { return cmp.Compare(a.rank, b.rank) })
	for _, found := range atMost(silent, maxSpecsPerFile, specs) {
		target, _, err := found.parse(filepath.Join(p.workspace, dir))
		if err == nil && found.rank != sample && !target.Engine.IsFile() {
			targets = append(targets, target)
		}
	}
	return targets
}

// configuredFor returns what the configuration in dir says of a database that is known by some of its fields.
func (p *project) configuredFor(dir string, known source.Fields) []source.Target {
	return slices.DeleteFunc(slices.Clone(p.configured(dir)), func(server source.Target) bool {
		sameEngine := known.Engine == "" || source.Engine(known.Engine).Protocol() == server.Engine.Protocol()
		samePort := known.Port == "" || known.Port == strconv.Itoa(server.Port)
		return !sameEngine || !samePort || !isSameHost(known.Host, server.Host) || known.Database != server.Database
	})
}

func isSameHost(a, b string) bool { return strings.EqualFold(a, b) || isLocal(a) && isLocal(b) }

func isLocal(host string) bool { return host == "localhost" || host == loopback }

// withConfigured gives a target the session that the application's configuration asks for.
func (p *project) withConfigured(dir string, target source.Target) source.Target {
	if target.Engine.IsFile() {
		return target
	}
	known := source.Fields{
		Engine: string(target.Engine), Host: target.Host, Port: strconv.Itoa(target.Port), Database: target.Database,
	}
	if configured := p.configuredFor(dir, known); len(configured) > 0 {
		target = withSession(target, configured[0])
		if tls := configured[0].TLS; !isUnfilled(tls.CAFile + tls.CertFile + tls.KeyFile) {
			target.TLS = cmp.Or(target.TLS, tls)
		}
	}
	return target
}
