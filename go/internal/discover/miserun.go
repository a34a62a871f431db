package discover

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"dsh-dbhub-live/internal/crash"
)

const miseLimit = 10 * time.Second

// miseInherits is what mise needs to find its own files and the programs that a
// config calls. Anything more could be copied into a candidate by a template.
var miseInherits = []string{
	"PATH", "HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME",
	"MISE_CONFIG_DIR", "MISE_DATA_DIR", "MISE_STATE_DIR", "MISE_CACHE_DIR", "MISE_TRUSTED_CONFIG_PATHS", "MISE_ENV",
	"USERPROFILE", "APPDATA", "LOCALAPPDATA", "SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "TMP",
}

// miseVariable is an entry of `mise env --json-extended`.
type miseVariable struct{ Value, Source string }

// Mise runs `mise env`, which executes the project's code. It needs the user's consent by name.
func Mise(ctx context.Context, workspace string) Result {
	return search(workspace, func(p *project) {
		config := slices.IndexFunc(miseConfigs, p.has)
		if config < 0 {
			return
		}
		ctx, cancel := context.WithTimeout(ctx, miseLimit)
		defer cancel()
		printed, err := runMise(ctx, workspace)
		switch file := miseConfigs[config]; {
		case err == nil:
			p.addMise(printed)
		case errors.Is(err, exec.ErrNotFound):
			p.report(file, "mise is not on PATH. Install it, or add the connection yourself.")
		case ctx.Err() != nil:
			p.truncated = true
			p.report(file, "`mise env` did not finish in time. Run it in the workspace to see why.")
		default:
			p.report(file, "`mise env` failed. Run it in the workspace to see why; the config may need `mise trust`.")
		}
	})
}

// runMise discards what mise says on stderr, which quotes the config.
func runMise(ctx context.Context, workspace string) (map[string]miseVariable, error) {
	command := exec.CommandContext(ctx, "mise", "env", "--json-extended")
	command.Dir = workspace
	command.Env = []string{"MISE_OFFLINE=1", "MISE_AUTO_INSTALL=0"}
	for _, name := range miseInherits {
		if value, defined := os.LookupEnv(name); defined {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	killWithChildren(command)
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, err
	}
	// A child of mise may keep the pipe open after mise is killed.
	defer context.AfterFunc(ctx, crash.Guard(func() { stdout.Close() }))()
	var printed map[string]miseVariable
	err = json.NewDecoder(io.LimitReader(stdout, maxFileBytes)).Decode(&printed)
	if err != nil {
		stdout.Close()
	}
	return printed, errors.Join(err, command.Wait())
}

// addMise keeps the variables that files of the workspace set. mise also
// prints those of the user's global config and of the folders above.
func (p *project) addMise(printed map[string]miseVariable) {
	workspace, _ := filepath.EvalSymlinks(p.workspace)
	all, byFile := variables{}, map[string]variables{}
	for name, variable := range printed {
		origin, _ := filepath.EvalSymlinks(variable.Source)
		file, err := filepath.Rel(workspace, origin)
		if err != nil || !filepath.IsLocal(file) {
			continue
		}
		if file = filepath.ToSlash(file); byFile[file] == nil {
			byFile[file] = variables{}
		}
		all[name], byFile[file][name] = variable.Value, variable.Value
	}
	var specs []spec
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		specs = append(specs, variableSpecs(p, file, ".", byFile[file], all)...)
	}
	slices.SortStableFunc(specs, byPrecedence)
	p.add(specs...)
}
