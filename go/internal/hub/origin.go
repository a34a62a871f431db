package hub

// The origins of the user's own calls. Any other is the model's.
const (
	PageOrigin = "page"
	CLIOrigin  = "cli"
)

// told picks the wording of a next step, since the user has commands where the model has tools.
func (c Caller) told(model, user string) string {
	if c.Origin == PageOrigin || c.Origin == CLIOrigin {
		return user
	}
	return model
}

func (c Caller) lister() string { return c.told("dbhub_list_sources", "dbhub-live list") }
