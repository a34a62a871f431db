package policy

// Mode is what the caller's host allows.
type Mode int

// The modes. Every caller outside DSH is in the default one.
const (
	ModeDefault Mode = iota
	ModeReadOnly
	ModeFullAccess
	// ModeUnknown may stand for any of the others, so every write is asked about.
	ModeUnknown
	// ModeReview is the console's, where a person sees every write first.
	ModeReview
)

// Unreadable stands for a permission that DSH failed to give.
const Unreadable = "unreadable"

// Permissions are a DSH session's settings, in DSH's words. One is empty if the profile lacks its service.
type Permissions struct {
	Sandbox string `json:"mode"`
	// Approval is the policy of the user's own session, since a subagent's is always never.
	Approval string `json:"approval"`
	Preset   string `json:"preset"`
}

// Mode tells full access from Auto review, which has the same sandbox but still asks the user.
func (p Permissions) Mode() Mode {
	switch p.Sandbox {
	case "", "workspace-write":
		return ModeDefault
	case "read-only":
		return ModeReadOnly
	case "danger-full-access":
		if p.Approval == "ask" || p.Preset == "auto" {
			return ModeDefault
		}
		if (p.Approval == "never" || p.Approval == "") && p.Preset != Unreadable {
			return ModeFullAccess
		}
	}
	return ModeUnknown
}
