// Package words words phrases for people. The model's wording is the phrase's own.
//
// Each folder here holds a JSON file for each package that has phrases, which maps a format to another. The folder zh
// has every format. The folder person has only those that a person should not read as the model does, such as those
// that name a tool, or say to tell the user. The folder page has, in both languages, the few that read otherwise in the
// browser than at a terminal.
package words

import (
	"embed"
	"encoding/json"
	"io/fs"
	"sync"

	"dsh-dbhub-live/internal/phrase"
)

//go:embed page person zh
var catalogs embed.FS

// Reader is someone for whom phrases are worded.
type Reader struct{ catalog func() map[string]string }

// The readers. A catalog is read only when it is first needed, since start-up is paid on every call.
var (
	Model   = Reader{func() map[string]string { return nil }}
	Person  = Reader{sync.OnceValue(func() map[string]string { return load("person") })}
	Chinese = Reader{sync.OnceValue(func() map[string]string { return load("zh") })}

	pageEnglish = Reader{sync.OnceValue(func() map[string]string { return load("person", "page/en") })}
	pageChinese = Reader{sync.OnceValue(func() map[string]string { return load("zh", "page/zh") })}
)

// Say words a phrase or an error.
func (r Reader) Say(speaker phrase.Speaker) string {
	return speaker.Phrase().Word(func(format string) string {
		if reworded, ok := r.catalog()[format]; ok {
			return reworded
		}
		return format
	})
}

// Text is a phrase in both of the page's languages. The page may be read in either, long after the call.
type Text struct {
	En string `json:"en"`
	Zh string `json:"zh"`
}

// ForPage words a phrase or an error for the page.
func ForPage(speaker phrase.Speaker) Text {
	return Text{pageEnglish.Say(speaker), pageChinese.Say(speaker)}
}

// load reads the catalogs of some folders. A later folder's wording replaces an earlier one's.
func load(folders ...string) map[string]string {
	catalog := map[string]string{}
	var files []string
	for _, folder := range folders {
		found, _ := fs.Glob(catalogs, folder+"/*.json")
		files = append(files, found...)
	}
	for _, file := range files {
		// They are built in, and a test reads each.
		text, _ := catalogs.ReadFile(file)
		_ = json.Unmarshal(text, &catalog)
	}
	return catalog
}

// SayAll words each phrase.
func (r Reader) SayAll(phrases []phrase.Phrase) (texts []string) {
	for _, p := range phrases {
		texts = append(texts, r.Say(p))
	}
	return texts
}
