package discover

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// These load .env and nothing else, unless the application's code names another file.
const (
	plainNodeLoaders = "dotenv dotenv-cli dotenv-safe @dotenvx/dotenvx env-cmd @nestjs/config"
	plainLoaders     = `nuxt vlucas/phpdotenv python-dotenv django-environ django-dotenv python-decouple environs
		pydantic-settings godotenv dotenvy dotenv-java spring-dotenv`
)

// dotenvOrder lists the files that the application in dir loads in development, the weakest first.
func (p *project) dotenvOrder(dir string) []string {
	// Every call comes here, so a project without such files is spared the reading of its manifests.
	if entries := p.firstEntries(dir); len(entries) < batch && !slices.ContainsFunc(entries, isDotenv) {
		return nil
	}
	// Laravel, ThinkPHP and CodeIgniter, known by their commands, load one file.
	if p.hasAny(dir, "artisan", "think", "spark") {
		return []string{".env"}
	}
	if p.isSymfony(dir) {
		return p.symfonyOrder(dir)
	}
	uses := p.dependencies(dir, manifests).has
	// Beside a server with a loader of its own, a bundler builds only what runs in the browser.
	hasServer := uses("express fastify koa hono @hapi/hapi @nestjs/core") && uses(plainNodeLoaders) ||
		uses(plainLoaders) || p.hasAny(dir, "Gemfile")
	named := p.namedByScript(dir)
	var order []string
	switch {
	case uses("next dotenv-rails"), uses("rails railties") && uses("dotenv"), uses("react-scripts") && !hasServer:
		order = []string{".env", ".env.development", ".env.local", ".env.development.local"}
	case uses("dotenv-flow astro @sveltejs/kit"), uses("vite") && !hasServer:
		order = []string{".env", ".env.local", ".env.development", ".env.development.local"}
	case uses(plainNodeLoaders), uses(plainLoaders):
		order = []string{".env"}
	case p.hasAny(dir, "bun.lock", "bun.lockb", "bunfig.toml"):
		order = []string{".env", ".env.development", ".env.local", ".env.development.local"}
	case len(named) == 0:
		// Nothing shows a loader, and .env.local has no other purpose than to override.
		order = []string{".env", ".env.local"}
	}
	return append(slices.DeleteFunc(order, func(name string) bool { return slices.Contains(named, name) }), named...)
}

func isDotenv(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), ".env") }

// namedByScript returns the files that package.json's dev script loads before the application starts, the weakest
// first. With Node's --env-file the last one wins, and with dotenv's commands the first.
func (p *project) namedByScript(dir string) (names []string) {
	script := p.silent().jsonTree(path.Join(dir, "package.json")).get("scripts").get("dev").text
	words := strings.Fields(strings.NewReplacer("=", " ", `"`, " ", "'", " ").Replace(script))
	for i := 1; i < len(words); i++ {
		switch flag, name := words[i-1], strings.TrimPrefix(words[i], "./"); {
		case !strings.HasPrefix(name, ".env") || slices.Contains(names, name):
		case strings.HasPrefix(flag, "--env-file"):
			names = append(names, name)
		case flag == "-e", flag == "-f", strings.EqualFold(flag, "dotenv_config_path"):
			names = slices.Insert(names, 0, name)
		}
	}
	return names
}

// reportUnloaded names the development files that were passed over although they give a main connection. The
// application's code, which is not read, may load them after all.
func (p *project) reportUnloaded() {
	for _, file := range []string{".env.local", ".env.development", ".env.development.local"} {
		if !p.loaded(".").has(file) && p.has(file) && slices.ContainsFunc(dotenvSpecs(p.silent(), file), spec.isMain) {
			p.report(file, "nothing in the project shows that the application loads it, so it was passed over. "+
				"A scan lists its connection.")
		}
	}
}
