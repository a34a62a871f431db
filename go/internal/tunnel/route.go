package tunnel

import (
	"cmp"
	"net"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

// maxJumpDepth is far more than any real route nests, so reaching it means a loop.
const maxJumpDepth = 16

// Describe names the route for the user, with aliases resolved and without account
// names or dialling: "edge.example:22 -> jump.example:2222". A route that cannot
// be resolved, which Open will refuse, is named as it was given.
func Describe(route source.SSH) string {
	var names []string
	hops, err := resolve(route, source.Login{})
	for _, hop := range hops {
		names = append(names, hop.address())
	}
	if err != nil {
		for _, given := range append(parseJumps(route.ProxyJump), parseDestination(route.Host)) {
			names = append(names, given.alias)
		}
	}
	return strings.Join(names, " -> ")
}

// destination is a host as ssh's command line would give it, before the config is read.
type destination struct {
	alias string
	given settings
	// stored means that the stored connection names the host, and not only the ssh config.
	stored bool
}

// parseDestination reads [ssh://][user@]host[:port].
func parseDestination(text string) destination {
	given := settings{}
	text = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "ssh://"), "/")
	if at := strings.LastIndexByte(text, '@'); at >= 0 {
		given.add("user", text[:at])
		text = text[at+1:]
	}
	if host, port, err := net.SplitHostPort(text); err == nil {
		given.add("port", port)
		text = host
	}
	return destination{alias: strings.Trim(text, "[]"), given: given}
}

// parseJumps reads the argument of ssh -J.
func parseJumps(list string) (jumps []destination) {
	if list == "" || strings.EqualFold(list, "none") {
		return nil
	}
	for jump := range strings.SplitSeq(list, ",") {
		jumps = append(jumps, parseDestination(jump))
	}
	return jumps
}

// resolver turns a stored route into hops.
type resolver struct {
	route source.SSH
	login source.Login
}

// resolve lists the route's hops in the order in which they are passed.
func resolve(route source.SSH, login source.Login) ([]*hop, error) {
	bastion := parseDestination(route.Host)
	if login.SSHUser != "" {
		bastion.given["user"] = []string{login.SSHUser}
	}
	if route.Port != 0 {
		bastion.given.add("port", strconv.Itoa(route.Port))
	}
	// Even "none" overrides the config's jump hosts.
	bastion.given.add("proxyjump", route.ProxyJump)
	chain := append(parseJumps(route.ProxyJump), bastion)
	for i := range chain {
		chain[i].stored = true
	}
	hops, err := resolver{route, login}.chain(chain, 0)
	if err != nil {
		return nil, err
	}
	hops[len(hops)-1].isBastion = true
	return hops, nil
}

// chain resolves hosts that are passed in a row. As with ssh -J, only the first may bring jump hosts of its own.
func (r resolver) chain(chain []destination, depth int) (hops []*hop, err error) {
	for i, destination := range chain {
		hop, err := r.hop(destination)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			if hops, err = r.before(hop, depth); err != nil {
				return nil, err
			}
		}
		hops = append(hops, hop)
	}
	return hops, nil
}

// before resolves the hops that the ssh config puts in front of one.
func (r resolver) before(h *hop, depth int) ([]*hop, error) {
	if depth > maxJumpDepth {
		return nil, failed(fault.LayerNetwork, "the jump hosts of %s lead back to it. "+
			"Give the first one \"ProxyJump none\" in ~/.ssh/config.", h.address())
	}
	if h.is("proxycommand", "", "none") {
		return r.chain(parseJumps(h.expand(strings.Join(h.settings["proxyjump"], ""))), depth+1)
	}
	jump, understood := h.proxyCommandJump()
	if !understood {
		return nil, failed(fault.LayerNetwork, "the ssh config reaches %s through a ProxyCommand, and no program is "+
			"run here. Use ProxyJump or \"ssh -W %%h:%%p host\", or forward a port yourself and connect to that.",
			h.address())
	}
	return r.chain([]destination{jump}, depth+1)
}

func (r resolver) hop(d destination) (*hop, error) {
	if d.alias == "" || strings.ContainsAny(d.alias, " \t/") {
		return nil, failed(fault.LayerNetwork, "an SSH host or jump host is empty or malformed. "+
			"Write each as [user@]host[:port], with commas between jump hosts.")
	}
	if err := configure(d.alias, d.given); err != nil {
		return nil, err
	}
	h := &hop{alias: d.alias, settings: d.given, host: d.given.hostName(d.alias), user: d.given.get("user")}
	port, err := strconv.ParseUint(cmp.Or(h.get("port"), "22"), 10, 16)
	if err != nil || port == 0 {
		return nil, failed(fault.LayerNetwork, "the SSH port of %s is not a number from 1 to 65535. "+
			"Correct it in the connection or in ~/.ssh/config.", h.host)
	}
	h.port = strconv.FormatUint(port, 10)
	if d.stored {
		// A connection has one set of credentials for all the hops that it names.
		h.user = cmp.Or(h.user, r.login.SSHUser)
		h.auth, h.keyPath, h.password = r.route.Auth, expandHome(r.route.KeyPath), r.login.SSHPassword
	}
	if h.user == "" {
		h.user = source.LocalUser()
	}
	return h, nil
}
