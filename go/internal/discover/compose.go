package discover

import (
	"cmp"
	"maps"
	"path"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/source"
)

const maxEnvFiles = 16

// service is a Compose service, with the entries of the file that it extends before its own.
type service struct {
	tree
	project *project
	file    string
	// dotenv fills the placeholders.
	dotenv  variables
	secrets tree
}

// composeSpecs gives the database containers that can be reached from this machine.
func composeSpecs(p *project, file string) []spec {
	dir := path.Dir(file)
	own := p.composeFile(file)
	var base, override tree
	switch main := p.mainComposeFile(dir, ""); {
	case main == file:
		override = p.composeFile(p.mainComposeFile(dir, ".override"))
	case main != "" && file == p.mainComposeFile(dir, ".override"):
		return nil
	default:
		base = p.composeFile(main)
	}
	dotenv := p.composeVariables(path.Join(dir, ".env"))
	secrets := overlay(base.get("secrets"), own.get("secrets"), override.get("secrets"))

	var specs []spec
	services := overlay(own.get("services"), override.get("services"))
	for _, name := range services.keys() {
		if p.mustStop() {
			break
		}
		layers := overlay(own.get("services").get(name), override.get("services").get(name))
		if layers.get("image").text == "" {
			layers = overlay(base.get("services").get(name), layers)
		}
		if found, ok := (service{layers, p, file, dotenv, secrets}).spec(); ok {
			found.file, found.name, found.rank = file, name, container
			specs = append(specs, found)
		}
	}
	return specs
}

// mainComposeFile returns the file that `docker compose` reads unasked, or "".
func (p *project) mainComposeFile(dir, suffix string) string {
	for _, name := range []string{"compose", "docker-compose"} {
		for _, extension := range []string{".yaml", ".yml"} {
			if file := path.Join(dir, name+suffix+extension); p.has(file) {
				return file
			}
		}
	}
	return ""
}

func (p *project) composeFile(file string) tree {
	if file == "" {
		return tree{}
	}
	return overlay(p.yamlDocuments(file, p.text(file))...)
}

func (s service) spec() (spec, bool) {
	engine := engineOfImage(s.fill(s.get("image").text))
	if engine == "" {
		// An image of the project's own shows what it is by its port and a password.
		engine = source.EngineWith(func(t source.Traits) bool {
			_, _, published := s.published(strconv.Itoa(t.DefaultPort))
			return published && containerSpec(t, s.environment()).password != ""
		})
	}
	if engine == "" {
		return spec{}, false
	}
	traits, environment := engine.Traits(), s.environment()
	inside := cmp.Or(s.portOption(), environment.first("", traits.Image.Port...), strconv.Itoa(traits.DefaultPort))
	host, port, published := s.published(inside)
	if !published {
		s.project.report(s.file, "a database service publishes no fixed port, so it cannot be reached from outside "+
			"Compose. Add one under ports.")
		return spec{}, false
	}
	found := containerSpec(traits, environment)
	found.fields.Host, found.fields.Port = host, port
	return found, true
}

func (s service) fill(text string) string { return composeSyntax.fill(text, s.dotenv.lookup) }

// list joins a setting's items from every layer.
func (s service) list(key string) []tree {
	var items []tree
	for _, child := range s.children {
		if child.key == key {
			items = append(items, child.items()...)
		}
	}
	return items
}

// environment is what the container is given: env_file, then environment, then Docker secrets.
func (s service) environment() variables {
	environment := variables{}
	for _, entry := range atMost(s.project, maxEnvFiles, s.list("env_file")) {
		required := entry.get("required").text != "false"
		if file, ok := s.localFile(cmp.Or(entry.text, entry.get("path").text), required); ok {
			maps.Copy(environment, s.project.composeVariables(file))
		}
	}
	for _, entry := range s.list("environment") {
		name, value, hasValue := entry.key, entry.text, entry.text != ""
		if name == "" {
			name, value, hasValue = strings.Cut(entry.text, "=")
		}
		if hasValue {
			environment[name] = s.fill(value)
		} else if passed, defined := s.dotenv[name]; defined {
			environment[name] = passed
		}
	}
	for name, value := range maps.Clone(environment) {
		secret, isSecret := strings.CutPrefix(value, "/run/secrets/")
		// Only a password, since the other settings are shown.
		if isSecret && strings.HasSuffix(name, "PASSWORD_FILE") {
			if file, ok := s.localFile(s.secrets.get(secret).get("file").text, true); ok {
				environment[strings.TrimSuffix(name, "_FILE")] = strings.TrimRight(s.project.text(file), "\n")
			}
		}
	}
	return environment
}

// localFile turns a path in the Compose file into one within the workspace.
func (s service) localFile(written string, required bool) (string, bool) {
	written = strings.ReplaceAll(s.fill(written), `\`, "/")
	file := path.Join(path.Dir(s.file), written)
	if !path.IsAbs(written) && s.project.has(file) {
		return file, true
	}
	// The path may come from a variable, so the problem is the Compose file's.
	if required {
		s.project.report(s.file, "a database service takes settings from a file that is missing or "+
			"outside the workspace.")
	}
	return "", false
}
