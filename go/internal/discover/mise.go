package discover

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// maxMiseBytes is low because a call waits for the parser, whose time grows with the square of the keys.
const maxMiseBytes = 64 << 10

// miseConfigs are in mise's order: an earlier file overrides a later one.
var miseConfigs = []string{
	".mise.local.toml", "mise.local.toml", "mise/config.local.toml", ".mise/config.local.toml",
	".config/mise.local.toml", ".config/mise/config.local.toml",
	".mise.toml", "mise.toml", "mise/config.toml", ".mise/config.toml", ".config/mise.toml", ".config/mise/config.toml",
}

// HasMise reports whether the workspace has a mise config.
func HasMise(workspace string) (found bool) {
	search(workspace, func(p *project) { found = slices.ContainsFunc(miseConfigs, p.has) })
	return found
}

// miseSpecs reads mise's config as text. As for the application, .env supplies what it leaves out.
func miseSpecs(p *project) []spec {
	all := p.loaded(".").merged().with(p.miseVariables())
	var specs []spec
	for _, file := range miseConfigs {
		specs = append(specs, variableSpecs(p, file, ".", p.miseConfig(file), all)...)
	}
	return specs
}

func (p *project) miseVariables() variables {
	if p.mise == nil {
		for _, file := range miseConfigs {
			p.mise = p.miseConfig(file).with(p.mise)
		}
	}
	return p.mise
}

// miseConfig returns the [env] of one file, which may also be an array of tables.
func (p *project) miseConfig(file string) variables {
	return p.miseConfigs.get(file, func() variables { return p.parseMiseConfig(file) })
}

func (p *project) parseMiseConfig(file string) variables {
	parsed := variables{}
	text := p.text(file)
	if len(text) > maxMiseBytes {
		p.report(file, "the file is larger than 64 KiB, so it was not read.")
		return parsed
	}
	var config struct{ Env any }
	if toml.Unmarshal([]byte(text), &config) != nil {
		p.report(file, "the file is not valid TOML. Correct it.")
		return parsed
	}
	tables, isArray := config.Env.([]any)
	if !isArray {
		tables = []any{config.Env}
	}
	for _, table := range tables {
		entries, _ := table.(map[string]any)
		for name, value := range entries {
			parsed[name] = miseLiteral(value)
		}
	}
	return parsed
}

// miseLiteral leaves unfilled whatever only mise can work out.
func miseLiteral(value any) string {
	switch value := value.(type) {
	case string:
		if !strings.Contains(value, "{{") && !strings.Contains(value, "{%") && !strings.Contains(value, "${") {
			return value
		}
	case int64:
		return strconv.FormatInt(value, 10)
	case bool:
		if !value {
			return ""
		}
		return "true"
	case map[string]any:
		return miseLiteral(value["value"])
	}
	return unfilled
}
