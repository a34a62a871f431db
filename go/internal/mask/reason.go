package mask

import "dsh-dbhub-live/internal/secret"

// Reason is why a column is masked, or why it is not although it might be.
type Reason string

// The reasons. A column without one has only those parts masked that look secret.
const (
	Listed          Reason = "listed"
	Exempt          Reason = "exempt"
	SecretName      Reason = "secretName"
	SecretComment   Reason = "secretComment"
	PersonalName    Reason = "personalName"
	PersonalComment Reason = "personalComment"
	// Derived is for a view's or a generated column that shows a masked one.
	Derived Reason = "derived"
	// Paired is for the values of a key-value table, which are masked in the rows that name a secret.
	Paired Reason = "paired"
)

// Reasons explains the rule of each column of one table, as far as the table itself decides it.
func (m *Masker) Reasons(columns []Column) []Reason {
	reasons := make([]Reason, len(columns))
	if m == nil {
		return reasons
	}
	if m.detects() {
		for _, pair := range Pairs(columns) {
			reasons[pair.Value] = Paired
		}
	}
	for i, c := range columns {
		switch isMasked, isShown := m.settings.Lists(c.Schema, c.Table, c.Name); {
		case isMasked:
			reasons[i] = Listed
		case isShown:
			reasons[i] = Exempt
		case m.Hides(c):
			reasons[i] = whyDetected(c)
		}
	}
	return reasons
}

func whyDetected(c Column) Reason {
	detector, byName, byComment := secret.Detector{}, SecretName, SecretComment
	if !detector.Column(c.Table, c.Name, c.Type, c.Comment) {
		detector, byName, byComment = secret.Detector{Personal: true}, PersonalName, PersonalComment
	}
	if detector.Column(c.Table, c.Name, c.Type, "") {
		return byName
	}
	return byComment
}
