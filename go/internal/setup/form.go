package setup

import (
	"context"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/source"
)

// ConnectionForm is a connection as the user fills it in. A candidate takes the place of a connection string.
type ConnectionForm struct {
	Env string `json:"env"`
	// Original is the handle of the connection being edited. Its login fills what is left blank, unless the
	// destination has changed.
	Original string `json:"original"`
	// Revision, if known, is that of the original as the user saw it.
	Revision string `json:"revision"`
	// DropOptions leaves out the original's options, which have no fields and are otherwise kept.
	DropOptions bool `json:"dropOptions"`
	// Candidate is a place in the list of Scan, counting from 1.
	Candidate int `json:"candidate"`
	// CandidateLabel, if known, is what the user saw in that place. The files may have changed since.
	CandidateLabel string `json:"candidateLabel"`
	Mise           bool   `json:"mise"`

	source.Fields

	// Access is empty for ask or, when replacing, for what the connection had.
	Access       source.Access `json:"access"`
	ReadTimeout  string        `json:"readTimeout"`
	WriteTimeout string        `json:"writeTimeout"`
	KeepWarm     bool          `json:"keepWarm"`
	MaskFields
	// Masks is the command line's way to change them, which names only what is to differ.
	Masks source.MaskChange `json:"-"`
	// InModelsShell means that the command was run by the model's shell tool.
	InModelsShell bool `json:"-"`

	// SSHAnswers is what Remember was last given, if anything.
	SSHAnswers string `json:"sshAnswers"`
	// Remember, if set, gets the SSH password and passphrase that the user typed during a test, sealed.
	Remember func(sshAnswers string) `json:"-"`

	// Replace lets it take the name of another connection.
	Replace  bool `json:"replace"`
	SkipTest bool `json:"skipTest"`
}

// Form returns the source as it would be edited. Of the login it holds only the name of the password's variable or
// credential.
func Form(ctx context.Context, host door.Host, s registry.Source) ConnectionForm {
	form := ConnectionForm{
		Env: s.Env, Original: s.Handle, Revision: revisionOf(s), Fields: s.Fields(), Access: s.Access,
		ReadTimeout: seconds(s.ReadSeconds), WriteTimeout: seconds(s.WriteSeconds), KeepWarm: s.KeepWarm,
		MaskFields: fieldsOf(s.Masks),
	}
	if s.Origin == registry.Stored {
		ready, _ := s.Unlock(ctx) // a login that does not open is reported when it is used
		place := placeOfPassword(ctx, host, ready.Login)
		form.PasswordEnv, form.PasswordRef = place.variable, place.credential
	}
	return form
}

// passwordPlace is where a password is kept, if not in the store.
type passwordPlace struct{ variable, credential string }

// placeOfPassword is zero unless the name is known to be one, since a password may have been typed in its field.
func placeOfPassword(ctx context.Context, host door.Host, login source.Login) passwordPlace {
	isName := source.IsShapedLikeVariable(login.PasswordEnv + login.PasswordRef)
	switch {
	case isName:
	case login.PasswordEnv != "":
		isName = host.Variable(ctx, login.PasswordEnv) != ""
	default:
		password, _ := host.Credential(ctx, login.PasswordRef)
		isName = password != ""
	}
	if !isName {
		return passwordPlace{}
	}
	return passwordPlace{login.PasswordEnv, login.PasswordRef}
}

// mayBeTheModels reports whether nothing shows that the user is there. It takes no password to save a candidate.
func (f ConnectionForm) mayBeTheModels() bool { return f.Candidate != 0 || f.InModelsShell }

func seconds(count int) string {
	if count == 0 {
		return ""
	}
	return strconv.Itoa(count) + "s"
}

func (f ConnectionForm) draft(ctx context.Context, caller door.Caller) (d draft, err error) {
	switch {
	case f.Candidate != 0:
		d, err = numbered(scan(ctx, caller, f.Mise), f.Candidate)
		if err == nil && f.CandidateLabel != "" && d.String() != f.CandidateLabel {
			err = fault.New(fault.SourceChanged,
				"the project's files changed since the scan, so nothing was done. Scan again.")
		}
		if d.login = f.Login(d.login); err == nil {
			d.Target, err = f.Complete(d.Target, caller.Workspace)
		}
	case f.Engine+strings.TrimSpace(f.URL) == "":
		// Without a type the user meant to give a string, and is told that it is empty.
		_, _, err = source.Parse("", caller.Workspace)
	default:
		d.Target, d.login, err = f.Resolve(caller.Workspace)
	}
	return d, err
}
