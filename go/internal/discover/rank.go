package discover

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const maxCandidates = 200

// rank says how likely a connection is to be the one that the user works with.
type rank int

const (
	inUse rank = iota
	otherProfile
	container
	looseFile
	sample
)

type ranked struct {
	Candidate
	rank rank
}

func rankOfProfile(profile string) rank {
	switch strings.ToLower(profile) {
	case "", "default", "dev", "development", "local", "development.local", "dev.local":
		return inUse
	}
	return otherProfile
}

func rankOfPath(file string) rank {
	for word := range strings.FieldsFuncSeq(strings.ToLower(file), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "example", "examples", "sample", "samples", "template", "dist", "test", "tests", "testing", "testdata", "fixtures", "docs":
			return sample
		}
	}
	return inUse
}

// merge orders the candidates and keeps the likeliest of each set of duplicates.
// It stops once it has more than can be shown.
func merge(found []ranked) []Candidate {
	slices.SortStableFunc(found, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(strings.Count(a.File, "/"), strings.Count(b.File, "/")))
	})
	var merged []Candidate
	for _, next := range found {
		switch i := slices.IndexFunc(merged, next.repeats); {
		case i < 0:
			if merged = append(merged, next.Candidate); len(merged) > maxCandidates {
				return merged
			}
		case next.rank != sample:
			login := &merged[i].Login
			login.User, login.Password = cmp.Or(login.User, next.Login.User), cmp.Or(login.Password, next.Login.Password)
		}
	}
	return merged
}

// repeats reports whether both lead to one database, with logins that do not contradict each other.
func (r ranked) repeats(earlier Candidate) bool {
	agree := func(a, b string) bool { return a == b || a == "" || b == "" }
	a, b := r.Target, earlier.Target
	return a.Database == b.Database && a.Instance == b.Instance && agree(a.SearchPath, b.SearchPath) &&
		(a == b || a.SameServer(b)) &&
		agree(r.Login.User, earlier.Login.User) && (r.rank == sample || agree(r.Login.Password, earlier.Login.Password))
}
