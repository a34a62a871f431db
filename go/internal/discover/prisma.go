package discover

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"
)

var (
	prismaBlock = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*datasource\s+(\w+)\s*\{((?:"(?:\\.|[^"\\\n])*"|//.*|[^"}])*)\}`)
	})
	prismaSetting = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`//.*|(\w+)\s*=\s*(env\s*\(\s*)?"((?:\\.|[^"\\\n])*)"`)
	})
)

// prismaSpecs reads a schema's datasource. From Prisma 7 on it holds no URL, and .env gives the candidate.
func prismaSpecs(p *project, file string) []spec {
	dir := path.Dir(file)
	name, values := p.prismaDataSource(file)
	engine := engineIn(values["provider"])
	var specs []spec
	for _, key := range []string{"url", "directUrl"} {
		if url := values[key]; url != "" && engine != "" && !isForeign(url) {
			found := spec{file: file, name: name, dir: dir, url: url}
			found.fields.Engine = string(engine)
			specs = append(specs, found)
		}
	}
	return specs
}

func (p *project) prismaDataSource(file string) (name string, values variables) {
	block := prismaBlock().FindStringSubmatch(p.text(file))
	if block == nil {
		return "", nil
	}
	values = variables{}
	for _, setting := range prismaSetting().FindAllStringSubmatch(block[2], -1) {
		value := unescape(setting[3], '"')
		if setting[2] != "" {
			value, _ = p.environment(path.Dir(file))(value)
			value = cmp.Or(value, unfilled)
		}
		values[setting[1]] = value
	}
	return block[1], values
}

// urlBase returns where the relative path in a variable's URL starts. Prisma
// keeps file:./dev.db in .env, but reads it from the folder of the schema that names it.
func (p *project) urlBase(dir, url string) string {
	if strings.HasPrefix(url, "file:") {
		if _, values := p.prismaDataSource(path.Join(dir, "prisma/schema.prisma")); values["url"] != "" {
			return path.Join(dir, "prisma")
		}
	}
	return dir
}
