package tunnel

import (
	"maps"
	"strings"
)

// proxyCommandJump reads "ssh -W %h:%p host", which is how a jump was written before
// ProxyJump. It understands no other program, and no option that it cannot honour.
func (h *hop) proxyCommandJump() (jump destination, understood bool) {
	const harmlessFlags = "46AaCNnqTtvXxY"
	words := h.settings["proxycommand"]
	if words[0] == "exec" {
		words = words[1:]
	}
	if len(words) == 0 || !isSSH(words[0]) {
		return jump, false
	}
	options, forwards := settings{}, false
	for words = words[1:]; len(words) > 0; words = words[1:] {
		word, isOption := strings.CutPrefix(words[0], "-")
		if !isOption {
			if jump.given != nil {
				return jump, false // A command to run on the jump host.
			}
			jump = parseDestination(h.expand(word))
			continue
		}
		if word = strings.TrimLeft(word, harmlessFlags); word == "" {
			continue
		}
		letter, value := word[:1], word[1:]
		if value == "" && len(words) > 1 {
			words = words[1:]
			value = words[0]
		}
		switch value = h.expand(value); letter {
		case "W":
			forwards = value == h.host+":"+h.port || value == "["+h.host+"]:"+h.port
		case "J":
			options.add("proxyjump", value)
		case "i":
			options.add("identityfile", value)
		case "l":
			options.add("user", value)
		case "p":
			options.add("port", value)
		case "o":
			keyword, args := splitDirective(value)
			options.add(keyword, args...)
		default:
			return jump, false
		}
	}
	if !forwards || jump.given == nil {
		return jump, false
	}
	maps.Copy(jump.given, options)
	return jump, true
}

func isSSH(program string) bool {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	return name == "ssh" || name == "ssh.exe"
}
