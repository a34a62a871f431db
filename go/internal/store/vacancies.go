package store

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

const vacanciesFile = "renamed.json"

// Vacancy is a name that the model freed by renaming its connection.
type Vacancy struct {
	Workspace string `json:"workspace"`
	Env       string `json:"env"`
	// Target is where the name led.
	Target source.Target `json:"target"`
}

// Is ignores the name's case, as the look-up of a source does.
func (v Vacancy) Is(workspace, env string) bool {
	return v.Workspace == workspace && strings.EqualFold(v.Env, env)
}

// Vacancies returns those of every workspace.
func (s Store) Vacancies() (vacancies []Vacancy, _ error) {
	text, err := s.read(vacanciesFile)
	if err == nil {
		err = json.Unmarshal(text, &vacancies)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.StoreError, "%s cannot be read (%v). Repair it, or delete it.",
			s.path(vacanciesFile), err)
	}
	return vacancies, nil
}

// Vacate remembers where a connection's name leads, before the connection gives it up.
func (s Store) Vacate(ctx context.Context, connection source.Connection) error {
	return s.replaceVacancy(ctx, connection, Vacancy{connection.Workspace, connection.Env, connection.Target})
}

// Occupy forgets where a connection's name once led.
func (s Store) Occupy(ctx context.Context, connection source.Connection) error {
	return s.replaceVacancy(ctx, connection)
}

func (s Store) replaceVacancy(ctx context.Context, named source.Connection, with ...Vacancy) error {
	return s.locked(ctx, connectionsFile, func() error {
		vacancies, err := s.Vacancies()
		others := slices.DeleteFunc(vacancies, func(v Vacancy) bool { return v.Is(named.Workspace, named.Env) })
		if err != nil || len(others) == len(vacancies) && len(with) == 0 {
			return err
		}
		text, err := json.MarshalIndent(append(others, with...), "", "  ")
		if err != nil {
			return err
		}
		return s.replace(vacanciesFile, append(text, '\n'))
	})
}
