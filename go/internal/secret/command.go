package secret

import "bytes"

// This file finds a password behind a short option. The same letter means a port or a user elsewhere, so only the
// program's name tells.

// longestCommand is how far before an option its program's name is looked for.
const longestCommand = 256

// passwordOption is an option that takes a password.
type passwordOption struct {
	option string
	// programs are the starts of the names of those that have it.
	programs []string
	// isJoined means that a value after a space is something else, and loginEnd is what ends an account's name.
	isJoined bool
	loginEnd byte
}

var passwordOptions = []passwordOption{
	{option: "-p", programs: []string{"mysql", "mariadb"}, isJoined: true},
	{option: "-p", programs: []string{"sshpass", "mongo", "login"}},
	{option: "-P", programs: []string{"sqlcmd", "bcp"}},
	{option: "-a", programs: []string{"redis-cli"}},
	{option: "-u", programs: []string{"curl"}, loginEnd: ':'},
	{option: "-U", programs: []string{"curl"}, loginEnd: ':'},
	{option: "--user", programs: []string{"curl"}, loginEnd: ':'},
	{option: "--proxy-user", programs: []string{"curl"}, loginEnd: ':'},
}

// option judges a word that starts with a hyphen.
func (s *scanner) option(start int) {
	if classes[s.at(start-1)] != blank {
		return
	}
	for _, o := range passwordOptions {
		if !hasPrefix(s.text[start:], o.option) || !s.followsProgram(start, o.programs) {
			continue
		}
		value := start + len(o.option)
		if !o.isJoined {
			value = s.forward(value, 0, " =")
		}
		end := s.until(value, longestWord, `"'\`)
		if quote := s.quoteAt(value); quote != nil {
			value += len(quote)
			end = s.closingQuote(value, quote)
		}
		if o.loginEnd != 0 {
			_, password, _ := bytes.Cut(s.text[value:end], []byte{o.loginEnd})
			value = end - len(password)
		}
		if password := s.text[value:end]; len(password) > 0 && password[0] != '-' && !isVariable(password) {
			s.takeValue(term{traits: credential | chosen}, value, end)
		}
		return
	}
}

// followsProgram reports whether the command that goes on at i has one of these programs before its options.
func (s *scanner) followsProgram(i int, programs []string) bool {
	command := s.behind(i, longestCommand)
	for at := len(command) - 1; at >= 0; at-- {
		c := command[at]
		if isIn(c, 0, ";|&") && at+1 < len(command) && command[at+1] == ' ' || c == '\n' && !hasSuffix(command[:at], `\`) {
			return false
		}
		if length := startsWithAny(command[at:], programs); length > 0 && s.isProgram(i-len(command)+at) {
			return true
		}
	}
	return false
}

// isProgram tells a program's name from the same word as a folder or as the value of another program's option.
func (s *scanner) isProgram(start int) bool {
	end := s.forward(start, word, ".")
	before := s.text[:max(start-1, 0)]
	lastWord := before[s.back(len(before), word, ""):]
	if hasPrefix(s.text[start:], "login") {
		return isOneOf(lastWord, []string{"docker", "podman", "az", "helm", "registry", "oc"})
	}
	isValue := s.at(start-1) == '=' || isOneOf(lastWord, []string{"--name", "-u", "-h", "run"})
	isFolder := s.at(start-1) == '/' && !hasSuffix(before, "bin") && !hasSuffix(before, ".")
	return classes[s.at(start-1)]&word == 0 && classes[s.at(end)] == blank && !isValue && !isFolder
}

// isVariable knows a shell's variable, and what a manual writes in place of a value.
func isVariable(value []byte) bool {
	isName := len(value) > 1 && value[0] == '$' && all(value[1:], upper|digit|dash)
	return isName || hasPrefix(value, "${") || hasPrefix(value, "$(") || hasPrefix(value, "{{") ||
		value[0] == '<' && hasSuffix(value, ">")
}
