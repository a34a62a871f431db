package discover

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// layer is a .env file, with its placeholders filled.
type layer struct {
	file string
	variables
}

// layers are read by one program, and the last of them wins.
type layers []layer

func (l layers) merged() variables {
	all := variables{}
	for _, layer := range l {
		maps.Copy(all, layer.variables)
	}
	return all
}

func (l layers) has(file string) bool {
	return slices.ContainsFunc(l, func(layer layer) bool { return layer.file == file })
}

// dotenvLeads reads a .env file. Those that the application loads are read together, and
// one for another profile, such as .env.staging, is laid over the .env beside it.
func dotenvLeads(p *project, file string) []lead {
	dir, name := path.Dir(file), path.Base(file)
	if loaded := p.loaded(dir); loaded.has(file) {
		if file != loaded[len(loaded)-1].file {
			return nil
		}
		return append(p.leadsInUse(dir), p.overriddenLeads(dir)...)
	}
	names := []string{name}
	profile, hasProfile := strings.CutPrefix(name, ".env.")
	if hasProfile && !isSample(profile) {
		names = slices.Compact([]string{".env", strings.TrimSuffix(name, ".local"), name})
	}
	read := p.layers(dir, names, dotenvSyntax)
	if !read.has(file) {
		return nil
	}
	leads := variableLeads(p, file, dir, read[len(read)-1].variables, read.merged())
	for i := range leads {
		leads[i].rank = max(rankOfProfile(profile), otherProfile)
	}
	return leads
}

// leadsInUse gives the connections that the application in dir sees, each under the strongest file that has a part in it.
func (p *project) leadsInUse(dir string) []lead {
	loaded := p.loaded(dir)
	all := loaded.merged()
	var leads []lead
	for _, layer := range slices.Backward(loaded) {
		for _, found := range variableLeads(p, layer.file, dir, layer.variables, all) {
			if !slices.ContainsFunc(leads, func(stronger lead) bool { return stronger.name == found.name }) {
				leads = append(leads, found)
			}
		}
	}
	slices.SortStableFunc(leads, byPrecedence)
	return leads
}

// overriddenLeads gives the connections that the application would see without its stronger files.
func (p *project) overriddenLeads(dir string) []lead {
	var leads []lead
	for loaded := p.loaded(dir); len(loaded) > 1; {
		loaded = loaded[:len(loaded)-1]
		top := loaded[len(loaded)-1]
		for _, found := range variableLeads(p, top.file, dir, top.variables, loaded.merged()) {
			found.rank = overridden
			leads = append(leads, found)
		}
	}
	return leads
}

// loaded returns the .env files that the application in dir loads in development.
func (p *project) loaded(dir string) layers {
	loaded, done := p.loadedIn[dir]
	if !done {
		loaded = p.layers(dir, p.dotenvOrder(dir), dotenvSyntax)
		p.loadedIn[dir] = loaded
	}
	return loaded
}

// dotenvOrder lists the files of the framework in dir, the weakest first.
func (p *project) dotenvOrder(dir string) []string {
	switch {
	// Laravel, ThinkPHP and CodeIgniter, known by their commands, load one file.
	case p.hasAny(dir, "artisan", "think", "spark"):
		return []string{".env"}
	case p.isSymfony(dir):
		names := []string{".env", ".env.local"}
		mode := symfonyMode(p.layers(dir, names, dotenvSyntax).merged())
		if mode == "local" || leadingName(mode) != mode || isSample(mode) {
			return names
		}
		return append(names, ".env."+mode, ".env."+mode+".local")
	case p.hasAny(dir, ".env.development") && p.ranksModeAboveLocal(dir):
		return []string{".env", ".env.local", ".env.development", ".env.development.local"}
	}
	// As Next.js, Create React App, Bun and Ruby's dotenv do.
	return []string{".env", ".env.development", ".env.local", ".env.development.local"}
}

// ranksModeAboveLocal recognises Vite and dotenv-flow. In a Rails application Vite builds only the pages.
func (p *project) ranksModeAboveLocal(dir string) bool {
	manifest := p.quietly().text(path.Join(dir, "package.json"))
	dependsOn := func(name string) bool { return strings.Contains(manifest, `"`+name+`"`) }
	usesVite := dependsOn("vite") || dependsOn("astro")
	return dependsOn("dotenv-flow") || usesVite && !dependsOn("next") && !p.hasAny(dir, "Gemfile")
}

func (p *project) hasAny(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.has(path.Join(dir, name)) })
}

// layers reads those of the named files that define anything. A placeholder takes the value that wins, even
// from a stronger file, as when .env has the URL and .env.local its password. That needs a second pass.
func (p *project) layers(dir string, names []string, placeholders syntax) layers {
	var read layers
	for _, name := range names {
		if file := path.Join(dir, name); len(p.assignments(file)) > 0 {
			read = append(read, layer{file: file})
		}
	}
	for range min(len(read), 2) {
		for i := range read {
			weaker := read[:i].merged().with(p.miseVariables())
			read[i].variables = p.fillDotenv(read[i].file, placeholders, weaker, read[i+1:].merged())
		}
	}
	return read
}

// composeVariables returns a file's own variables as Compose reads them.
func (p *project) composeVariables(file string) variables {
	parsed, done := p.composeEnvs[file]
	if !done {
		read := p.layers(path.Dir(file), slices.Compact([]string{".env", path.Base(file)}), composeEnvSyntax)
		if read.has(file) {
			parsed = read[len(read)-1].variables
		}
		p.composeEnvs[file] = parsed
	}
	return parsed
}

// environment looks variables up as a program run in dir would see them: in the
// .env files there, and then in those above.
func (p *project) environment(dir string) lookup {
	return func(name string) (string, bool) {
		for dir := dir; ; dir = path.Dir(dir) {
			for _, layer := range slices.Backward(p.loaded(dir)) {
				if value, defined := layer.variables[name]; defined {
					return value, true
				}
			}
			if dir == "." {
				return p.miseVariables().lookup(name)
			}
		}
	}
}
