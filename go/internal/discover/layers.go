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

// dotenvSpecs reads a .env file. Those that the application loads are read together, and
// one for another profile, such as .env.staging, is laid over the .env beside it.
func dotenvSpecs(p *project, file string) []spec {
	dir, name := path.Dir(file), path.Base(file)
	if loaded := p.loaded(dir); loaded.has(file) {
		if file != loaded[len(loaded)-1].file {
			return nil
		}
		return append(p.specsInUse(dir), p.overriddenSpecs(dir)...)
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
	specs := variableSpecs(p, file, dir, read[len(read)-1].variables, read.merged())
	for i := range specs {
		specs[i].rank = max(rankOfProfile(profile), otherProfile)
	}
	return specs
}

// specsInUse gives the connections that the application in dir sees. Each is listed under the strongest
// file that sets one of its variables.
func (p *project) specsInUse(dir string) []spec {
	loaded := p.loaded(dir)
	all := loaded.merged()
	var specs []spec
	for _, layer := range slices.Backward(loaded) {
		for _, found := range variableSpecs(p, layer.file, dir, layer.variables, all) {
			if !slices.ContainsFunc(specs, func(stronger spec) bool { return stronger.name == found.name }) {
				specs = append(specs, found)
			}
		}
	}
	slices.SortStableFunc(specs, byPrecedence)
	return specs
}

// overriddenSpecs gives the connections that the application would see without its stronger files.
func (p *project) overriddenSpecs(dir string) []spec {
	var specs []spec
	for loaded := p.loaded(dir); len(loaded) > 1; {
		loaded = loaded[:len(loaded)-1]
		top := loaded[len(loaded)-1]
		for _, found := range variableSpecs(p, top.file, dir, top.variables, loaded.merged()) {
			found.rank = overridden
			specs = append(specs, found)
		}
	}
	return specs
}

// loaded returns the .env files that the application in dir loads in development.
func (p *project) loaded(dir string) layers {
	return p.loadedLayers.get(dir, func() layers { return p.layers(dir, p.dotenvOrder(dir), dotenvSyntax) })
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
	return p.composeEnvs.get(file, func() variables {
		read := p.layers(path.Dir(file), slices.Compact([]string{".env", path.Base(file)}), composeEnvSyntax)
		if !read.has(file) {
			return nil
		}
		return read[len(read)-1].variables
	})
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
