package page

import (
	"context"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/setup"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/view"
)

// Reading is what a connection string was read as. Of its login it says only which parts are there.
type Reading struct {
	// Label is the target as the model would see it.
	Label       string      `json:"label"`
	Engine      view.Engine `json:"engine"`
	HasAccount  bool        `json:"hasAccount"`
	HasPassword bool        `json:"hasPassword"`
	SSLMode     string      `json:"sslMode"`
	SearchPath  string      `json:"searchPath"`
	// Options are the others that are honoured.
	Options  list[string] `json:"options"`
	ReadOnly bool         `json:"readOnly"`
}

type stringRequest struct {
	URL string `json:"url"`
}

// readString dials nothing.
func readString(_ context.Context, caller door.Caller, request stringRequest) (Reading, error) {
	target, login, err := source.Parse(request.URL, caller.Workspace)
	if err != nil {
		return Reading{}, err
	}
	return Reading{
		Label: target.String(), Engine: view.OfEngine(target.Engine),
		HasAccount: login.User != "", HasPassword: login.Password != "",
		SSLMode: string(target.TLS.Mode), SearchPath: target.SearchPath,
		Options: setup.OptionList(target), ReadOnly: target.Options.ReadOnly,
	}, nil
}
