package discover

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"dsh-dbhub-live/internal/source"
)

// appsettingsLeads reads .NET's ConnectionStrings section, and a ConnectionString key anywhere.
func appsettingsLeads(p *project, file string) []lead {
	dir := path.Dir(file)
	_, profile, _ := strings.Cut(strings.TrimSuffix(path.Base(file), path.Ext(file)), ".")
	var leads []lead
	for _, setting := range flatten(nil, "", p.jsonTree(file)) {
		if !strings.Contains(strings.ToLower(setting.key), "connectionstring") || len(leads) > maxLeadsPerFile {
			continue
		}
		// .NET has no placeholders, but deployment scripts fill this form.
		url := springSyntax.fill(setting.value, p.environment(dir))
		url = strings.ReplaceAll(url, "|DataDirectory|", unfilled)
		if isDatabaseURL(url) || isADO(url) && !isForeign(url) {
			name := strings.TrimPrefix(setting.key, "ConnectionStrings.")
			leads = append(leads, lead{file: file, name: name, dir: dir, url: url, rank: rankOfProfile(profile)})
		}
	}
	if len(leads) == 0 {
		return nil
	}
	referenced := p.dotnetEngine(dir)
	for i := range leads {
		leads[i].fields.Engine = string(cmp.Or(engineIn(leads[i].name), referenced, engineByHabit(leads[i].url)))
	}
	return leads
}

// engineByHabit is the last resort: .NET's own driver, unless a keyword is more at home in another.
func engineByHabit(text string) source.Engine {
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
	folder, err := p.open(dir)
	if err != nil {
		return ""
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(batch)
	var only source.Engine
	for _, entry := range entries {
		if !isDotnetProject(entry) {
			continue
		}
		for line := range strings.Lines(p.text(path.Join(dir, entry.Name()))) {
			_, reference, _ := strings.Cut(line, "<PackageReference")
			if engine := engineIn(reference); engine != "" {
				if only != "" && only != engine {
					return ""
				}
				only = engine
			}
		}
	}
	return only
}

func isDotnetProject(entry fs.DirEntry) bool {
	extension := path.Ext(entry.Name())
	return extension == ".csproj" || extension == ".fsproj" || extension == ".vbproj"
}
