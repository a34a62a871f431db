package discover

import (
	"cmp"
	"slices"
	"strings"
)

const maxCandidates = 200

// rank says how likely a connection is to be the one that the user works with.
type rank int

const (
	activeProfile rank = iota - 1
	inUse
	otherProfile
	container
	overridden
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
	case "test":
		return sample
	}
	return otherProfile
}

func isSample(file string) bool {
	const marks = "example examples sample samples template dist test tests testing testdata fixtures docs"
	return slices.ContainsFunc(wordsOf(file), func(word string) bool { return isListed(marks, word) })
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
		case !next.isStale():
			login := &merged[i].Login
			login.User = cmp.Or(login.User, next.Login.User)
			login.Password = cmp.Or(login.Password, next.Login.Password)
		}
	}
	return merged
}

// isStale reports whether the login is one that the application does not use.
func (r ranked) isStale() bool { return r.rank == sample || r.rank == overridden }

// repeats reports whether both lead to one database, with logins that do not contradict each other.
func (r ranked) repeats(earlier Candidate) bool {
	agree := func(a, b string) bool { return a == b || a == "" || b == "" }
	a, b := r.Target, earlier.Target
	if a.Engine.IsFile() || b.Engine.IsFile() {
		// By name alone: looking at a file on a Windows share would dial its host.
		return a.Engine == b.Engine && a.Database == b.Database
	}
	return a.Database == b.Database && a.Instance == b.Instance && agree(a.SearchPath, b.SearchPath) &&
		a.SameServer(b) && agree(r.Login.User, earlier.Login.User) &&
		(r.isStale() || agree(r.Login.Password, earlier.Login.Password))
}
