package discover

import (
	"path"
	"path/filepath"
	"strings"

	"dsh-dbhub-live/internal/fault"
)

// pythonURL makes sqlite:///app.db say where its path starts. For SQLAlchemy and Django that is the project's folder,
// and for Flask-SQLAlchemy, from version 3 on, the folder named instance.
func (p *project) pythonURL(dir, url string) (string, error) {
	name, rest, _ := strings.Cut(url, ":///")
	file, _, _ := strings.Cut(rest, "?")
	if !engineIn(name).IsFile() || strings.ContainsAny(name+file, ":~") || !filepath.IsLocal(file) {
		return url, nil
	}
	uses := p.dependencies(dir, manifests).has
	switch inProject, inInstance := p.hasAny(dir, file), p.hasAny(dir, path.Join("instance", file)); {
	case inProject && inInstance:
		return url, fault.New(fault.InvalidInput, "a SQLite path names one file in the project's folder and "+
			"another in instance/, where Flask looks. Write the whole path, as in sqlite:////srv/app.db.")
	case inInstance, !inProject && uses("flask-sqlalchemy"):
		return name + ":///./instance/" + rest, nil
	case uses("flask flask-sqlalchemy sqlalchemy sqlmodel django dj-database-url"):
		return name + ":///./" + rest, nil
	}
	return url, nil
}
