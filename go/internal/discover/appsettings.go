package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/source"
)

// appsettingsSpecs reads .NET's ConnectionStrings section, and a ConnectionString key anywhere.
func appsettingsSpecs(p *project, file string) []spec {
	dir := path.Dir(file)
	_, profile, _ := strings.Cut(strings.TrimSuffix(path.Base(file), path.Ext(file)), ".")
	var specs []spec
	for _, setting := range flatten(nil, "", p.jsonTree(file)) {
		if !strings.Contains(strings.ToLower(setting.key), "connectionstring") || len(specs) > maxSpecsPerFile {
			continue
		}
		// .NET has no placeholders, but deployment scripts fill this form.
		url := springSyntax.fill(setting.value, p.environment(dir))
		url = strings.ReplaceAll(url, "|DataDirectory|", unfilled)
		if isDatabaseURL(url) || isADO(url) && !isForeign(url) {
			name := strings.TrimPrefix(setting.key, "ConnectionStrings.")
			found := spec{file: file, name: name, dir: dir, url: url, rank: rankOfProfile(profile)}
			engine := cmp.Or(engineIn(name), p.dotnetEngine(dir))
			if engine == "" {
				_, _, err := source.Parse(url, dir)
				engine, found.isGuess = guessEngine(url), err != nil
			}
			found.fields.Engine = string(engine)
			specs = append(specs, found)
		}
	}
	return specs
}

// guessEngine is the last resort: .NET's own driver, unless a keyword is typical of another.
func guessEngine(text string) source.Engine {
	switch {
	case hasKeyword(text, "uid"):
		return source.MySQL
	case hasKeyword(text, "port", "sslmode", "host"):
		return ""
	}
	return source.SQLServer
}

// dotnetEngine names the one engine whose driver the project references, since
// Server=db;Database=shop reads the same on three of them.
func (p *project) dotnetEngine(dir string) source.Engine {
	engines := slices.DeleteFunc(enginesIn(p.dependencies(dir, "*.??proj")), func(e source.Engine) bool {
		return e == foreign
	})
	if engines = slices.Compact(engines); len(engines) != 1 {
		return ""
	}
	return engines[0]
}
