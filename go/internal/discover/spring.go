package discover

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/magiconair/properties"
)

const (
	maxProfiles = 32
	maxKeyBytes = 256
)

var (
	// Maven fills @name@ in when it builds. Until then the file is not YAML.
	mavenValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^( *(?:[\w.-]+:|-) +)@([\w.-]+)@`)
	})
	documentBreaks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[#!]---[ \t]*$`) })
)

// property is a Java setting under its dotted key.
type property struct{ key, value string }

// springDocument is a file, or a part of one between two --- lines.
type springDocument struct {
	// profile is empty for a document that always applies.
	profile    string
	properties []property
}

// springSpecs reads application*, bootstrap* and jdbc.properties. Each profile
// is laid over the base files, and gives the data sources that it changes.
func springSpecs(p *project, file string) []spec {
	own := p.springDocuments(file)
	var inherited []springDocument
	for _, base := range springBases(file) {
		inherited = append(inherited, p.springDocuments(base)...)
	}
	all := slices.Concat(inherited, own)
	environment := p.environment(path.Dir(file))
	base := newSettings(all, "", environment)
	active := strings.ReplaceAll(base.value("spring.profiles.active"), ",", " ")

	defined := newSettings(own, "", environment)
	shared := base.dataSources()
	var specs []spec
	for _, found := range shared {
		if _, isOwn := defined.byKey[relaxed(found.name)]; isOwn {
			found.name = dataSourceName(found.name)
			specs = append(specs, found)
		}
	}
	for _, profile := range atMost(p, maxProfiles, profilesOf(own)) {
		if p.mustStop() {
			break
		}
		for _, found := range newSettings(all, profile, environment).dataSources() {
			if slices.Contains(shared, found) {
				continue
			}
			found.name = strings.TrimSuffix(profile+"/"+dataSourceName(found.name), "/")
			if found.rank = rankOfProfile(profile); isListed(active, profile) {
				found.rank = activeProfile
			}
			specs = append(specs, found)
		}
	}
	// The application runs in its module's folder.
	dir, _, _ := strings.Cut("/"+path.Dir(file)+"/", "/src/")
	for i := range specs {
		specs[i].file, specs[i].dir = file, dir
	}
	return specs
}

// springBases lists the files that one inherits from, the weakest first.
func springBases(file string) []string {
	dirs := []string{path.Dir(file)}
	if path.Base(dirs[0]) == "config" {
		dirs = []string{path.Dir(dirs[0]), dirs[0]}
	}
	var bases []string
	for _, dir := range dirs {
		for _, name := range []string{"bootstrap", "application"} {
			for _, extension := range []string{".yaml", ".yml", ".properties"} {
				if base := path.Join(dir, name+extension); base != file {
					bases = append(bases, base)
				}
			}
		}
	}
	return bases
}

func profilesOf(documents []springDocument) []string {
	var profiles []string
	for _, document := range documents {
		if document.profile != "" && len(profiles) <= maxProfiles && !slices.Contains(profiles, document.profile) {
			profiles = append(profiles, document.profile)
		}
	}
	return profiles
}

func (p *project) springDocuments(file string) []springDocument {
	return p.springs.get(file, func() (documents []springDocument) {
		parse := p.yamlProperties
		if path.Ext(file) == ".properties" {
			parse = p.javaProperties
		}
		_, fileProfile, _ := strings.Cut(strings.TrimSuffix(path.Base(file), path.Ext(file)), "-")
		for _, list := range parse(file) {
			documents = append(documents, springDocument{cmp.Or(fileProfile, activation(list)), list})
		}
		return documents
	})
}

// activation returns the profile that a document is for: the first, if it lists several.
func activation(list []property) string {
	for _, setting := range list {
		key := relaxed(strings.TrimSuffix(setting.key, ".0"))
		if key == "spring.config.activate.onprofile" || key == "spring.profiles" {
			first, _, _ := strings.Cut(setting.value, ",")
			return strings.TrimSpace(first)
		}
	}
	return ""
}

func (p *project) yamlProperties(file string) [][]property {
	var documents [][]property
	for _, document := range p.yamlDocuments(file, mavenValue().ReplaceAllString(p.text(file), "$1$${$2}")) {
		documents = append(documents, flatten(nil, "", document))
	}
	return documents
}

func flatten(list []property, key string, value tree) []property {
	if len(key) > maxKeyBytes {
		return list
	}
	if len(value.children) == 0 {
		return append(list, property{strings.TrimPrefix(key, "."), value.text})
	}
	for i, child := range value.children {
		list = flatten(list, key+"."+cmp.Or(child.key, strconv.Itoa(i)), child)
	}
	return list
}

func (p *project) javaProperties(file string) [][]property {
	// Left on, expansion reads the process's environment.
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	var documents [][]property
	for _, text := range documentBreaks().Split(p.text(file), -1) {
		parsed, err := loader.LoadBytes([]byte(text + "\n"))
		if err != nil {
			p.report(file, `the file is not a valid properties file. Look for a \u without four hex digits.`)
			return nil
		}
		var list []property
		for _, key := range parsed.Keys() {
			list = append(list, property{key, parsed.GetString(key, "")})
		}
		documents = append(documents, list)
	}
	return documents
}
