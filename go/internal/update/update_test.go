package update

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"
)

type server struct {
	url      string
	requests atomic.Int32
}

// serving answers one path with the body, or with an error if that is empty.
func serving(t *testing.T, path, body string) *server {
	s := &server{}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.requests.Add(1); r.URL.Path != path || body == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, body)
	}))
	t.Cleanup(listener.Close)
	s.url = listener.URL
	return s
}

func registryWith(t *testing.T, latest string) *server {
	return serving(t, "/npm/dsh-dbhub-live", fmt.Sprintf(`{"dist-tags": {"latest": %q}}`, latest))
}

// isolate gives the test a home, which is also all of PATH, with no npm and no configuration.
func isolate(t *testing.T, release string) (home string, github *server) {
	home, github = t.TempDir(), serving(t, "/latest", release)
	for _, name := range []string{"HOME", "USERPROFILE", "PATH"} {
		t.Setenv(name, home)
	}
	for _, name := range []string{"npm_config_registry", "NPM_CONFIG_REGISTRY", "npm_config_userconfig",
		"NPM_CONFIG_USERCONFIG"} {
		t.Setenv(name, "")
	}
	t.Setenv(releaseVariable, github.url+"/latest")
	return home, github
}

func offered(news News) string {
	switch {
	case news.Upgrade != nil:
		return news.Upgrade.Version
	case news.Known:
		return "nothing"
	}
	return "unknown"
}

func write(t *testing.T, path, text string) {
	assert.NilError(t, os.WriteFile(path, []byte(text), 0o700))
}

func TestTheRegistryIsAskedFirstAndGitHubSecond(t *testing.T) {
	const release = `{"tag_name": "v8.0.0"}`
	for _, c := range []struct {
		name, running, latest, release, want string
		askedGitHub                          int32
	}{
		{"newer", "7.9.0", "7.10.0", release, "7.10.0", 0},
		{"the same", "7.0.0", "7.0.0", release, "nothing", 0},
		{"older", "7.0.0", "6.2.1", release, "nothing", 0},
		{"the release of a candidate", "7.0.0-rc.1", "7.0.0", release, "7.0.0", 0},
		{"a build without a version", "dev", "7.0.0", release, "nothing", 0},
		{"a prerelease", "7.0.0", "9.0.0-rc.1", release, "8.0.0", 1},
		{"more than a version", "7.0.0", "9.0.0; echo", release, "8.0.0", 1},
		{"no answer", "7.0.0", "", "", "unknown", 1},
		{"no JSON", "7.0.0", "", "<html>", "unknown", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			home, github := isolate(t, c.release)
			t.Setenv("npm_config_registry", registryWith(t, c.latest).url+"/npm/")
			got := offered(Checker{home, c.running}.Check(t.Context(), false))
			if got != c.want || github.requests.Load() != c.askedGitHub {
				t.Errorf(
					"got %s after %d requests to GitHub, want %s after %d",
					got,
					github.requests.Load(),
					c.want,
					c.askedGitHub,
				)
			}
		})
	}
}

func TestTheRegistryIsTheOneThatNpmWouldUse(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("SKIPPED: the stand-in for npm is a shell script")
	}
	home, _ := isolate(t, `{"tag_name": "7.1.0"}`)
	registry := func(latest string) string { return registryWith(t, latest).url + "/npm" }
	// Each step adds a setting that outranks those before it.
	for _, step := range []struct {
		want string
		add  func(latest string)
	}{
		{"7.1.0", func(string) {}},
		{"7.2.0", func(v string) { write(t, filepath.Join(home, "npm"), "#!/bin/sh\necho "+registry(v)) }},
		{"7.3.0", func(v string) {
			write(t, filepath.Join(home, ".npmrc"), "registry = \""+registry(v)+"\" ; ours\r\n@scope:registry=x\n#registry=x\n")
		}},
		{"7.4.0", func(v string) { t.Setenv("NPM_CONFIG_REGISTRY", registry(v)) }},
	} {
		step.add(step.want)
		if got := offered(Checker{home, "7.0.0"}.Check(t.Context(), true)); got != step.want {
			t.Errorf("got %s, want %s", got, step.want)
		}
	}
}

func TestACheckIsRememberedForADay(t *testing.T) {
	for name, release := range map[string]string{"an answer": `{"tag_name": "v7.1.0"}`, "no answer": ""} {
		t.Run(name, func(t *testing.T) {
			home, github := isolate(t, release)
			checker := Checker{home, "7.0.0"}
			first := offered(checker.Check(t.Context(), false))
			if again := offered(
				checker.Check(t.Context(), false),
			); again != first ||
				github.requests.Load() != 1 {
				t.Errorf(
					"got %s and then %s, after %d requests",
					first,
					again,
					github.requests.Load(),
				)
			}
			checker.Check(t.Context(), true)
			write(
				t,
				filepath.Join(home, "update.json"),
				fmt.Sprintf(`{"time": %q}`, time.Now().Add(-25*time.Hour).Format(time.RFC3339)),
			)
			if checker.Check(t.Context(), false); github.requests.Load() != 3 {
				t.Errorf(
					"got %d requests, want one on demand and one a day later",
					github.requests.Load()-1,
				)
			}
		})
	}
}
