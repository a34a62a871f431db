package legacy

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/source"
)

// readPreferences reports whether the file exists.
func (f *Found) readPreferences(dir string) bool {
	var stored map[string]json.RawMessage
	if err := readJSON(filepath.Join(dir, preferencesFile), &stored); errors.Is(err, fs.ErrNotExist) {
		return false
	} else if err != nil {
		f.report("%s cannot be read (%v), so the preferences were not imported. Set them again.",
			preferencesFile, cause(err))
	}
	f.Preferences.ShowSidebarEntry = preference[*bool](f, stored, "showSidebarEntry")
	f.Preferences.AnnounceAccessPolicy = preference[*bool](f, stored, "announceAccessPolicy")
	if path := strings.TrimSpace(preference[string](f, stored, "exportDir")); path != "" {
		dshHome, _ := filepath.Abs(filepath.Join(dir, "..", ".."))
		f.Preferences.ExportDir = source.Absolute(path+"/", dshHome) // with the slash, a bare ~ is the home folder
	}
	rows, _ := preference[json.Number](f, stored, "defaultMaxRows").Float64()
	f.Preferences.DefaultMaxRows = int(min(max(rows, 0), result.MaxRows))
	return true
}

// preference reads one key, so that a bad value costs no other.
func preference[T any](f *Found, stored map[string]json.RawMessage, key string) T {
	var value, unset T
	if data, present := stored[key]; present && json.Unmarshal(data, &value) != nil {
		f.report("%s in %s has a value of the wrong type and was not imported. Set it again.", key, preferencesFile)
		return unset
	}
	return value
}
