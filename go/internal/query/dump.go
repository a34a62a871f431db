package query

import "dsh-dbhub-live/internal/statement"

// countInput has the caller hear of the rows of a script's COPY blocks, as one count.
func (j *job) countInput(script []*statement.Statement) {
	var total int64
	for _, st := range script {
		if st.Input != nil && j.caller.Progress != nil {
			st.Input.Progress = func(lines int64) {
				total += lines
				j.caller.Progress(total)
			}
		}
	}
}
