package discover

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"
)

// symfonyParameter leaves alone what could be a URL's own percent-encoding.
var symfonyParameter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%%|%(?:kernel|app)\.[\w.]+%|%env\([\w:]+\)%`)
})

func (p *project) isSymfony(dir string) bool {
	return p.hasAny(dir, "symfony.lock", "config/bundles.php") ||
		p.dependencies(dir, manifests).has("symfony/framework-bundle")
}

// symfonyOrder lists the files that Symfony loads, the weakest first.
func (p *project) symfonyOrder(dir string) []string {
	if dump := path.Join(dir, ".env.local.php"); p.has(dump) {
		p.report(dump, "Symfony loads it in place of every .env file, and no PHP is run here. "+
			"Delete it if it is out of date, or add the connection yourself.")
		return nil
	}
	names := []string{".env", ".env.local"}
	mode := symfonyMode(p.layers(dir, names, dotenvSyntax).merged())
	if mode == "local" || leadingName(mode) != mode || isSample(mode) {
		return names
	}
	return append(names, ".env."+mode, ".env."+mode+".local")
}

func symfonyMode(all variables) string { return cmp.Or(all["APP_ENV"], "dev") }

// symfonyURL fills the container's parameters in a URL, whose relative paths start at the project.
func (p *project) symfonyURL(dir, url string, all variables) string {
	// Doctrine also takes its drivers' names as schemes.
	if url = strings.TrimPrefix(strings.TrimPrefix(url, "pdo-"), "pdo_"); !strings.Contains(url, "%") {
		return url
	}
	mode := symfonyMode(all)
	cache := "./var/cache/" + mode
	parameters := variables{
		"kernel.project_dir": ".", "kernel.environment": mode, "kernel.logs_dir": "./var/log",
		"kernel.cache_dir": cache, "kernel.build_dir": cache,
		"kernel.share_dir": "./" + cmp.Or(all["APP_SHARE_DIR"], cache),
	}
	// A folder's own path starts with a slash, so one more before it changes nothing.
	url = strings.Replace(url, ":////%kernel.", ":///%kernel.", 1)
	unescapes := strings.Contains(url, "%%") && p.isSymfony(dir)
	return symfonyParameter().ReplaceAllStringFunc(url, func(written string) string {
		name := strings.Trim(written, "%")
		switch variable, isVariable := strings.CutPrefix(name, "env("); {
		case isVariable:
			return cmp.Or(all[strings.TrimSuffix(variable[strings.LastIndex(variable, ":")+1:], ")")], unfilled)
		case name != "":
			return cmp.Or(parameters[name], unfilled)
		case unescapes:
			return "%"
		}
		return written
	})
}
