package tabular

import (
	"archive/zip"
	"cmp"
	"crypto/sha256"
	byteorder "encoding/binary"
	"errors"
	"io"
	"slices"
)

// sharedStrings are the texts to which a workbook's cells refer by number. They are kept from one pass to the next.
type sharedStrings struct {
	// texts holds them one after another, and places the offset and the length of each.
	texts, places spill
	// digest is set once all have been read, from a part with that checksum.
	digest   []byte
	checksum uint32
}

const placeBytes = 8

// read takes the strings of a part, which is nil in a workbook that has none.
func (s *sharedStrings) read(entry *zip.File, p *pass) error {
	if entry == nil || s.digest == nil || s.checksum != entry.CRC32 {
		s.close()
	}
	if entry != nil && s.digest == nil {
		source, err := entry.Open()
		own := &pass{ctx: p.ctx, digest: sha256.New()}
		if err == nil {
			err = s.addAll(newPart(watched{source, own}))
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
		s.digest, s.checksum = own.digest.Sum(nil), entry.CRC32
	}
	p.digest.Write(s.digest)
	return nil
}

func (s *sharedStrings) addAll(p *part) (err error) {
	var text, place []byte
	for err == nil {
		var m markup
		if m, err = p.next(); m.opens != "si" {
			continue
		}
		if text, err = p.appendString(text[:0], "si"); err == nil {
			place = byteorder.LittleEndian.AppendUint64(place[:0], uint64(s.texts.size)<<32|uint64(len(text)))
			p.room, err = mostRowBytes, cmp.Or(s.places.add(place), s.texts.add(text))
		}
	}
	return err
}

func (s *sharedStrings) append(out []byte, index int) ([]byte, error) {
	if index < 0 || int64(index) >= s.places.size/placeBytes {
		return nil, errDamaged
	}
	var place [placeBytes]byte
	if err := s.places.read(place[:], int64(index)*placeBytes); err != nil {
		return nil, err
	}
	packed := byteorder.LittleEndian.Uint64(place[:])
	start, length := len(out), int(uint32(packed))
	out = slices.Grow(out, length)[:start+length]
	return out, s.texts.read(out[start:], int64(packed>>32))
}

func (s *sharedStrings) close() {
	s.texts.close()
	s.places.close()
	s.digest = nil
}
