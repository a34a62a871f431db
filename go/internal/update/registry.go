package update

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// configuredRegistry returns the registry that npm would use, or nothing.
// It reads no project's .npmrc, which the model can write.
func configuredRegistry(ctx context.Context) string {
	home, _ := os.UserHomeDir()
	npmrc := cmp.Or(npmVariable("userconfig"), filepath.Join(home, ".npmrc"))
	if registry := cmp.Or(npmVariable("registry"), registryIn(npmrc)); registry != "" {
		return registry
	}
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	npm := exec.CommandContext(ctx, "npm", "config", "get", "registry", "--no-update-notifier")
	npm.Dir, npm.WaitDelay = home, time.Second
	printed, _ := npm.Output()
	return strings.TrimSpace(string(printed))
}

func npmVariable(key string) string {
	name := "npm_config_" + key
	return cmp.Or(os.Getenv(name), os.Getenv(strings.ToUpper(name)))
}

// registryIn returns the last registry that an .npmrc sets.
func registryIn(path string) (registry string) {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(line, "=")
		if words := strings.Fields(value); strings.TrimSpace(key) == "registry" && len(words) > 0 {
			registry = os.ExpandEnv(strings.Trim(words[0], `"'`))
		}
	}
	return registry
}
