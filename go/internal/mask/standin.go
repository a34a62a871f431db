package mask

import (
	"crypto/rand"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"sync"

	"github.com/dchest/siphash"

	"dsh-dbhub-live/internal/secret"
)

// tagBytes of a value's keyed hash are shown. Two values in a million-row export seldom share 40 bits.
const tagBytes = 5

// standIns makes stand-ins. Without the key, one says nothing of its value, however few values are possible.
// The hash is SipHash, which is made for short inputs: HMAC would take a quarter of an export's time.
type standIns struct {
	key func() hashKey
}

type hashKey struct {
	low, high uint64
	// isRandom means that the connection's key could not be had.
	isRandom bool
}

func newStandIns(load func() ([]byte, error)) standIns {
	return standIns{sync.OnceValue(func() hashKey {
		var key [16]byte
		loaded, err := load()
		if copy(key[:], loaded); err != nil {
			rand.Read(key[:])
		}
		return hashKey{binary.LittleEndian.Uint64(key[:]), binary.LittleEndian.Uint64(key[8:]), err != nil}
	})}
}

func (s standIns) append(text, value []byte) []byte {
	key := s.key()
	var sum [8]byte
	binary.BigEndian.PutUint64(sum[:], siphash.Hash(key.low, key.high, value))
	return append(hex.AppendEncode(append(text, secret.StandInStart...), sum[:tagBytes]), ']')
}

// HasStandIn reports whether a text holds any connection's stand-in, even without its brackets or in capitals.
func HasStandIn(text string) bool {
	word := strings.Trim(secret.StandInStart, "[:")
	for { // the text may be a dump, which is too large to copy in lower case
		before, rest, found := strings.Cut(text, ":")
		if !found {
			return false
		}
		isStart := strings.EqualFold(before[max(len(before)-len(word), 0):], word)
		if text = rest; isStart && len(rest)-len(strings.TrimLeft(rest, "0123456789abcdefABCDEF")) == 2*tagBytes {
			return true
		}
	}
}
