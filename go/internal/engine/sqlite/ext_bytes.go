package sqlite

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha3"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	lib "modernc.org/sqlite/lib"
)

func sha1Hex(c invocation) (any, error) {
	sum := sha1.Sum(c.arg(0).bytes())
	return hex.EncodeToString(sum[:]), nil
}

func sha1Blob(c invocation) (any, error) {
	sum := sha1.Sum(c.arg(0).bytes())
	return sum[:], nil
}

func sha3Blob(c invocation) (any, error) {
	bits := int64(256)
	if len(c.args) == 2 {
		bits = c.arg(1).integer()
	}
	sizes := map[int64]func() *sha3.SHA3{224: sha3.New224, 256: sha3.New256, 384: sha3.New384, 512: sha3.New512}
	if sizes[bits] == nil {
		return nil, errors.New("SHA3 size should be one of: 224 256 384 512")
	}
	hash := sizes[bits]()
	_, err := hash.Write(c.arg(0).bytes())
	return hash.Sum(nil), err
}

// convertBase64 encodes a blob in lines of 72 characters, and decodes text.
func convertBase64(c invocation) (any, error) {
	switch arg := c.arg(0); arg.kind() {
	case lib.SQLITE_BLOB:
		var text []byte
		for line := range slices.Chunk(arg.bytes(), 54) {
			text = append(base64.StdEncoding.AppendEncode(text, line), '\n')
		}
		return string(text), nil
	case lib.SQLITE_TEXT:
		// The shell makes up bytes for text that is not Base64. Here that is an error.
		text := bytes.TrimRight(bytes.Join(bytes.Fields(arg.bytes()), nil), "=")
		return base64.RawStdEncoding.AppendDecode(nil, text)
	}
	return nil, errors.New("base64 accepts only blob or text")
}

// base85Digits are those of SQLite's own variant, which leaves out the quotes and the parentheses.
const base85Digits = "#$%&*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz"

// convertBase85 encodes a blob in lines of 80 characters, and decodes text. Up to four bytes are one
// number, written with one digit more than it has bytes.
func convertBase85(c invocation) (any, error) {
	var out []byte
	switch arg := c.arg(0); arg.kind() {
	case lib.SQLITE_BLOB:
		for line := range slices.Chunk(arg.bytes(), 64) {
			for group := range slices.Chunk(line, 4) {
				for _, digit := range rebase(group, 256, 85, len(group)+1) {
					out = append(out, base85Digits[digit])
				}
			}
			out = append(out, '\n')
		}
		return string(out), nil
	case lib.SQLITE_TEXT:
		isSeparator := func(r rune) bool { return !strings.ContainsRune(base85Digits, r) }
		for run := range bytes.FieldsFuncSeq(arg.bytes(), isSeparator) {
			digits := make([]byte, len(run))
			for i, character := range run {
				digits[i] = byte(strings.IndexByte(base85Digits, character))
			}
			for group := range slices.Chunk(digits, 5) {
				out = append(out, rebase(group, 85, 256, len(group)-1)...)
			}
		}
		return out, nil
	}
	return nil, errors.New("base85 accepts only blob or text")
}

// rebase writes a number in another base, with the given count of digits.
func rebase(digits []byte, from, to uint64, count int) []byte {
	var n uint64
	for _, digit := range digits {
		n = n*from + uint64(digit)
	}
	out := make([]byte, count)
	for i := range slices.Backward(out) {
		out[i], n = byte(n%to), n/to
	}
	return out
}
