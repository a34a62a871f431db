package sqlserver

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"strings"
	"unicode/utf16"
)

type seenLogin struct {
	user, password, database, server  string
	integrated, encrypted, readIntent bool
}

type seenRequest struct {
	sql           string
	inTransaction bool
	// procedure, declarations and values are those of a remote call. A value reads name=value.
	procedure, declarations string
	values                  []string
}

var little = binary.LittleEndian

func askedEncryption(prelogin []byte) byte {
	const option = 1
	entry := prelogin
	for entry[0] != option {
		entry = entry[5:]
	}
	return prelogin[binary.BigEndian.Uint16(entry[1:])]
}

func parseLogin(login []byte, encrypted bool) seenLogin {
	field := func(entry int) []byte {
		return login[little.Uint16(login[entry:]):][:2*little.Uint16(login[entry+2:])]
	}
	password := field(44)
	for i, scrambled := range password {
		password[i] = bits.RotateLeft8(scrambled^0xA5, 4)
	}
	return seenLogin{
		user:       fromUTF16(field(40)),
		password:   fromUTF16(password),
		server:     fromUTF16(field(52)),
		database:   fromUTF16(field(68)),
		integrated: login[25]&0x80 != 0,
		encrypted:  encrypted,
		readIntent: login[26]&0x20 != 0,
	}
}

func parseRequest(kind byte, body []byte) seenRequest {
	if kind == packetAttention {
		return seenRequest{sql: attention}
	}
	// The one header holds the transaction's descriptor.
	request := seenRequest{inTransaction: little.Uint64(body[10:]) != 0}
	rest := bytes.NewBuffer(body[little.Uint32(body):])
	switch kind {
	case packetBatch:
		request.sql = strings.TrimSpace(fromUTF16(rest.Bytes()))
	case packetRPC:
		request.procedure = fromUTF16(rest.Next(2 * int(little.Uint16(rest.Next(2)))))
		rest.Next(2) // options
		for i := 0; rest.Len() > 0; i++ {
			switch name, value := parseParameter(rest); i {
			case 0:
				request.sql = value
			case 1:
				request.declarations = value
			default:
				request.values = append(request.values, name+"="+value)
			}
		}
	}
	return request
}

func parseParameter(rest *bytes.Buffer) (name, value string) {
	name = fromUTF16(rest.Next(2 * int(rest.Next(1)[0])))
	rest.Next(1) // flags
	switch rest.Next(1)[0] {
	case typeInt, typeBit:
		data := rest.Next(int(rest.Next(2)[1]))
		unused := 64 - 8*len(data)
		return name, fmt.Sprint(int64(little.Uint64(append(bytes.Clone(data), make([]byte, 8)...))) << unused >> unused)
	case typeNVarChar:
		if size := little.Uint16(rest.Next(2 + len(collation))); size != 0xFFFF {
			return name, fromUTF16(rest.Next(int(little.Uint16(rest.Next(2)))))
		}
		rest.Next(8) // the total length, before the chunks
		for size := little.Uint32(rest.Next(4)); size > 0; size = little.Uint32(rest.Next(4)) {
			value += fromUTF16(rest.Next(int(size)))
		}
		return name, value
	}
	return name, "NULL"
}

func fromUTF16(data []byte) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = little.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}
