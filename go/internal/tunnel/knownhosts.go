package tunnel

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"dsh-dbhub-live/internal/fault"
)

// The markers that may start a line of known_hosts.
const (
	plainKey  = ""
	authority = "@cert-authority"
	revoked   = "@revoked"
)

// record is a line of known_hosts that concerns a hop.
type record struct {
	marker string
	key    ssh.PublicKey
	file   string
	line   int
	// otherPort marks a line for the bare host name when the hop has its own port.
	// As with ssh, a key that matches it is trusted, but one that differs does not count as changed.
	otherPort bool
}

// knownHosts is what is on record about one hop. The knownhosts package can neither
// list the recorded key types nor read a file that starts with a byte-order mark.
type knownHosts struct {
	hop *hop
	// name is the hop as known_hosts writes it, and bareName is that without a port.
	name, bareName string
	records        []record
}

func readKnownHosts(h *hop, ownFile string) (*knownHosts, error) {
	known := &knownHosts{hop: h, bareName: strings.ToLower(h.host)}
	known.name = strings.ToLower(knownhosts.Normalize(h.address()))
	if alias := strings.ToLower(h.get("hostkeyalias")); alias != "" {
		known.name, known.bareName = alias, alias
	}
	for _, file := range slices.Concat(
		h.paths("userknownhostsfile", "~/.ssh/known_hosts", "~/.ssh/known_hosts2"),
		h.paths("globalknownhostsfile", filepath.Join(systemFolder(), "ssh_known_hosts")),
		[]string{ownFile},
	) {
		text, err := readText(file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			// Going on without the file would pass off a changed key as a new one.
			return nil, failed(fault.LayerSSHLogin, "the host keys in %s cannot be read (%v). "+
				"Repair or remove the file.", h.show(file), err)
		}
		for i, line := range strings.Split(text, "\n") {
			known.add(strings.Fields(line), record{file: file, line: i + 1})
		}
	}
	return known, nil
}

// add keeps a line that concerns the hop, and passes over one that is malformed.
func (k *knownHosts) add(fields []string, r record) {
	if len(fields) > 0 && strings.HasPrefix(fields[0], "@") {
		r.marker, fields = fields[0], fields[1:]
	}
	if len(fields) < 3 || strings.HasPrefix(fields[0], "#") {
		return
	}
	r.otherPort = !namesHost(fields[0], k.name)
	if r.otherPort && r.marker != revoked && !namesHost(fields[0], k.bareName) {
		return
	}
	if r.key = parsePublicKey(fields[1] + " " + fields[2]); r.key != nil {
		k.records = append(k.records, r)
	}
}

// namesHost reads a line's first field: patterns, or |1|salt|hash.
func namesHost(field, name string) bool {
	hashed, isHashed := strings.CutPrefix(field, "|1|")
	if !isHashed {
		return matchesPatterns(name, strings.Split(field, ","))
	}
	encodedSalt, hash, _ := strings.Cut(hashed, "|")
	salt, _ := base64.StdEncoding.DecodeString(encodedSalt)
	mac := hmac.New(sha1.New, salt)
	mac.Write([]byte(name))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil)) == hash
}

// algorithms puts the recorded key types first. Otherwise a server with several
// keys could show one that is not on record, and seem to have changed.
func (k *knownHosts) algorithms() []string {
	plain := []string{
		ssh.KeyAlgoED25519, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521,
		ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256, ssh.KeyAlgoRSA,
	}
	certificates := []string{
		ssh.CertAlgoED25519v01, ssh.CertAlgoECDSA256v01, ssh.CertAlgoECDSA384v01, ssh.CertAlgoECDSA521v01,
		ssh.CertAlgoRSASHA512v01, ssh.CertAlgoRSASHA256v01,
	}
	rank := func(algorithm string) int {
		if strings.HasPrefix(algorithm, "rsa-sha2-") {
			algorithm = ssh.KeyAlgoRSA
		}
		best := 2
		for _, r := range k.records {
			if r.marker == plainKey && r.key.Type() == algorithm {
				if !r.otherPort {
					return 0
				}
				best = 1
			}
		}
		return best
	}
	slices.SortStableFunc(plain, func(a, b string) int { return rank(a) - rank(b) })
	hasKey := rank(plain[0]) == 0
	if !hasKey && slices.ContainsFunc(k.records, func(r record) bool { return r.marker == authority }) {
		return append(certificates, plain...)
	}
	return append(plain, certificates...)
}

// check reports whether the key is trusted, and fails if it must not be.
func (k *knownHosts) check(shown ssh.PublicKey) (trusted bool, err error) {
	key := bareKey(shown)
	cert, isCert := shown.(*ssh.Certificate)
	if k.has(revoked, key) || isCert && k.has(revoked, cert.SignatureKey) {
		return false, failed(fault.LayerSSHLogin, "the host key of %s (%s) is marked as revoked in known_hosts, "+
			"so nothing was sent. Tell the server's administrator.", k.hop.address(), ssh.FingerprintSHA256(key))
	}
	if k.has(plainKey, key) || isCert && k.certifies(cert) {
		return true, nil
	}
	for _, r := range k.records {
		if r.marker == plainKey && !r.otherPort {
			return false, failed(fault.LayerSSHLogin, "the host key of %s has changed, so nothing was sent: "+
				"someone may be intercepting the connection. It is now %s. If the server's administrator confirms "+
				"that, the user can remove line %d of %s.",
				k.hop.address(), ssh.FingerprintSHA256(key), r.line, k.hop.show(r.file))
		}
	}
	return false, nil
}

func (k *knownHosts) certifies(cert *ssh.Certificate) bool {
	return cert.CertType == ssh.HostCert && k.has(authority, cert.SignatureKey) &&
		new(ssh.CertChecker).CheckCert(k.bareName, cert) == nil
}

func (k *knownHosts) has(marker string, key ssh.PublicKey) bool {
	return slices.ContainsFunc(k.records, func(r record) bool {
		return r.marker == marker && sameKey(bareKey(r.key), key)
	})
}

// remember appends the key to our own file in one write, which other processes cannot split.
func (k *knownHosts) remember(key ssh.PublicKey, ownFile string) error {
	line := k.name + " " + string(ssh.MarshalAuthorizedKey(key))
	if text, _ := readText(ownFile); text != "" && !strings.HasSuffix(text, "\n") {
		line = "\n" + line
	}
	if err := appendPrivately(ownFile, line); err != nil {
		return failed(fault.LayerSSHLogin, "the host key of %s cannot be saved in %s (%v). Make its folder writable.",
			k.hop.address(), k.hop.show(ownFile), withoutPath(err))
	}
	return nil
}

// bareKey is the key itself, or the one that a certificate certifies.
func bareKey(key ssh.PublicKey) ssh.PublicKey {
	if cert, ok := key.(*ssh.Certificate); ok {
		return cert.Key
	}
	return key
}

func sameKey(a, b ssh.PublicKey) bool {
	return a != nil && b != nil && bytes.Equal(a.Marshal(), b.Marshal())
}

// parsePublicKey returns nil if the text holds no public key.
func parsePublicKey(text string) ssh.PublicKey {
	key, _, _, _, _ := ssh.ParseAuthorizedKey([]byte(text))
	return key
}
