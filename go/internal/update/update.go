// Package update looks for a newer release. It never fails: not knowing is no error.
package update

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

const (
	packageName      = "dsh-dbhub-live"
	repository       = "mr-mihu/" + packageName
	releasesURL      = "https://github.com/" + repository + "/releases"
	latestReleaseURL = "https://api.github.com/repos/" + repository + "/releases/latest"
	// abbreviated asks a registry for the short form of a package's metadata.
	abbreviated = "application/vnd.npm.install-v1+json, application/json"
	// releaseVariable replaces GitHub's address for the latest release. DSH would strip a name that starts with DSH_.
	releaseVariable = "DBHUB_LIVE_RELEASE_URL"

	checkEvery   = 24 * time.Hour
	requestLimit = 5 * time.Second
	maxBodyBytes = 8 << 20
)

// Checker compares the running version with the latest, and remembers its last check in the data folder.
type Checker struct{ Dir, Version string }

// News is the result of a check.
type News struct {
	// Known is false when no source answered.
	Known   bool     `json:"known"`
	Upgrade *Upgrade `json:"upgrade,omitempty"`
}

// Upgrade is a newer release, and how to get it.
type Upgrade struct {
	Version  string `json:"version"`
	Spec     string `json:"spec"`
	Command  string `json:"command"`
	NotesURL string `json:"notesUrl"`
}

// savedCheck is the last check. One that found nothing is saved too, so that an offline machine does not keep trying.
type savedCheck struct {
	Time   time.Time `json:"time"`
	Latest string    `json:"latest"`
}

// Check asks the npm registry and then GitHub, once a day unless now is set.
func (c Checker) Check(ctx context.Context, now bool) News {
	path := filepath.Join(c.Dir, "update.json")
	var last savedCheck
	saved, _ := os.ReadFile(path)
	if json.Unmarshal(saved, &last) != nil || now || time.Since(last.Time).Abs() > checkEvery {
		last = savedCheck{time.Now(), findLatest(ctx)}
		if saved, _ = json.Marshal(last); ctx.Err() == nil && os.MkdirAll(c.Dir, 0o700) == nil {
			_ = atomic.WriteFile(path, bytes.NewReader(saved))
		}
	}
	news := News{Known: isRelease(last.Latest)}
	if news.Known && isNewer(last.Latest, c.Version) {
		spec := packageName + "@" + last.Latest
		news.Upgrade = &Upgrade{last.Latest, spec, "dsh plugin --profile web up " + spec, releasesURL}
	}
	return news
}

func findLatest(ctx context.Context) string {
	var published struct {
		Tags struct{ Latest string } `json:"dist-tags"`
	}
	if registry := configuredRegistry(ctx); registry != "" {
		fetch(ctx, strings.TrimSuffix(registry, "/")+"/"+packageName, abbreviated, &published)
	}
	if isRelease(published.Tags.Latest) {
		return published.Tags.Latest
	}
	var release struct {
		Tag string `json:"tag_name"`
	}
	fetch(ctx, cmp.Or(os.Getenv(releaseVariable), latestReleaseURL), "application/json", &release)
	if version := strings.TrimPrefix(release.Tag, "v"); isRelease(version) {
		return version
	}
	return ""
}

// fetch leaves into as it is unless the address gives JSON.
func fetch(ctx context.Context, address, accept string, into any) {
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return
	}
	request.Header.Set("Accept", accept)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		_ = json.NewDecoder(io.LimitReader(response.Body, maxBodyBytes)).Decode(into)
	}
}

// numbers returns a version's three numbers, or nil unless they are all that it has.
func numbers(version string) []uint {
	var major, minor, patch uint
	_, err := fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch)
	if err != nil || version != fmt.Sprintf("%d.%d.%d", major, minor, patch) {
		return nil
	}
	return []uint{major, minor, patch}
}

// isRelease admits no prerelease, and nothing else that a server could slip into the command that the user copies.
func isRelease(version string) bool { return numbers(version) != nil }

// isNewer is false for a build that has no version.
func isNewer(release, running string) bool {
	core, _, isPrerelease := strings.Cut(running, "-")
	order := slices.Compare(numbers(release), numbers(core))
	return isRelease(core) && (order > 0 || order == 0 && isPrerelease)
}
