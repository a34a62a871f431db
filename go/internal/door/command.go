package door

import (
	"slices"
	"strings"
)

// AddCommand is the command with which the user enters a connection string.
func AddCommand(workspace, env string, flags ...string) string {
	words := slices.Concat([]string{"npx", "dsh-dbhub-live", "add", "--workspace", workspace}, flags)
	if strings.HasPrefix(env, "-") {
		words = append(words, "--")
	}
	words = append(words, env)
	for i, word := range words {
		if strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789_-./") != "" {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
