package discover

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

const loopback = "127.0.0.1"

// portOption finds the port in a command such as "postgres -p 5433" or "--port=3307".
func (s service) portOption() string {
	var words []string
	for _, item := range s.get("command").items() {
		words = append(words, strings.Fields(strings.ReplaceAll(s.fill(item.text), "=", " "))...)
	}
	for i := 1; i < len(words); i++ {
		if slices.Contains([]string{"-p", "-P", "--port", "port"}, words[i-1]) {
			return words[i]
		}
	}
	return ""
}

// published returns where a port of the container is found on this machine.
func (s service) published(inside string) (host, port string, found bool) {
	if s.get("network_mode").text == "host" {
		return loopback, inside, true
	}
	for _, entry := range slices.Backward(s.list("ports")) {
		mapping := entry.text
		if mapping == "" {
			mapping = entry.get("host_ip").text + ":" + entry.get("published").text + ":" + entry.get("target").text
		}
		rest, targets := cutLast(strings.TrimSuffix(s.fill(mapping), "/tcp"))
		host, ports := cutLast(rest)
		if port, found = mappedPort(inside, targets, ports); !found {
			continue
		}
		if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); host == "" || err == nil && ip.IsUnspecified() {
			host = loopback
		}
		return host, port, true
	}
	return "", "", false
}

// mappedPort pairs two ports, or two ranges. Docker picks a port itself when none, 0 or a range for one port is given.
func mappedPort(inside, targets, ports string) (string, bool) {
	if targets == inside {
		return ports, ports != "" && ports != "0" && !strings.Contains(ports, "-")
	}
	number := func(text string) int {
		n, _ := strconv.Atoi(text)
		return n
	}
	low, high, _ := strings.Cut(targets, "-")
	first, _, isRange := strings.Cut(ports, "-")
	wanted := number(inside)
	offset := wanted - number(low)
	return strconv.Itoa(number(first) + offset), isRange && offset >= 0 && wanted <= number(high)
}

func cutLast(text string) (before, after string) {
	colon := strings.LastIndexByte(text, ':')
	return text[:max(colon, 0)], text[colon+1:]
}
