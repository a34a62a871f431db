package source

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

type modeWords struct {
	mode  TLSMode
	words string
}

// modes has every driver's words for the TLS modes, from the weakest up.
var modes = []modeWords{
	{TLSDisable, "disable disabled none"},
	{TLSPrefer, "prefer preferred prefered allow request optional"}, //nolint:misspell // Connector/NET has this spelling.
	{TLSRequire, "require required trust noverify skipverify"},
	{TLSVerifyCA, "verifyca authenticate"},
	{TLSVerifyFull, "verifyfull verifyidentity strict"},
}

func modeNamed(word string) (TLSMode, error) {
	word = Normalize(strings.TrimSpace(word))
	if i := slices.IndexFunc(modes, func(row modeWords) bool { return Listed(row.words, word) }); i >= 0 {
		return modes[i].mode, nil
	}
	if word == "" {
		return TLSPrefer, nil
	}
	return "", errUnknownMode()
}

func errUnknownMode() error {
	return invalid("sslmode or another TLS option has an unknown value. " +
		"Use sslmode with disable, prefer, require, verify-ca or verify-full.")
}

func byStrength(a, b TLSMode) int {
	rank := func(mode TLSMode) int {
		return slices.IndexFunc(modes, func(row modeWords) bool { return row.mode == mode })
	}
	return cmp.Compare(rank(a), rank(b))
}

// withTLS fills in the TLS fields. Where options disagree, the strongest wins.
func (s meanings) withTLS(fields Fields, engine Engine, workspace string) (Fields, error) {
	if versions := Normalize(s[tlsVersions]); strings.Contains(versions, "13") && !strings.Contains(versions, "12") {
		return Fields{}, invalid("the string allows only TLS 1.3, which cannot be enforced. " +
			"Remove that option; 1.3 is used whenever the server has it.")
	}
	stated, err := s.statedModes(engine)
	if err != nil {
		return Fields{}, err
	}
	mode := TLSPrefer
	if len(stated) > 0 {
		mode = slices.MaxFunc(stated, byStrength)
	}
	encrypted := byStrength(mode, TLSRequire) >= 0
	// These say how to check a certificate, and so nothing once TLS is turned off.
	for _, check := range []struct {
		asked bool
		mode  TLSMode
	}{
		{s.trustsAnyServer() && s[caFile]+s[certFile] != "", TLSRequire},
		{!engine.Traits().Strings.SSLAcceptOnlyChecks && s[sslAccept] != "", TLSRequire},
		{IsOn(s[verifyChainSwitch]), TLSVerifyCA},
		{IsOn(s[verifyHostSwitch]), TLSVerifyFull},
		{Normalize(s[sslAccept]) == "strict", TLSVerifyFull},
		{s[caFile] == "system", TLSVerifyFull},
		{IsOff(s[trustServer]) && (encrypted || len(stated) == 0), TLSVerifyFull},
		// Channel binding is there to stop an impostor, and so is a full check.
		{Normalize(s[channelBinding]) == "require", TLSVerifyFull},
	} {
		if check.asked && mode != TLSDisable && byStrength(check.mode, mode) > 0 {
			mode = check.mode
		}
	}

	fields.SSLMode, fields.CAFile, fields.CertFile, fields.KeyFile = string(mode), s[caFile], s[certFile], s[keyFile]
	// Without a key, sslcert is Prisma's name for the CA.
	if fields.CertFile != "" && fields.KeyFile == "" && fields.CAFile == "" {
		fields.CAFile, fields.CertFile = besidePrisma(fields.CertFile, workspace), ""
	}
	if fields.CAFile == "system" || s.trustsAnyServer() && byStrength(mode, TLSVerifyCA) < 0 {
		fields.CAFile = ""
	}
	return fields, nil
}

// statedModes returns the mode that each option for turning TLS on or off asks for.
func (s meanings) statedModes(engine Engine) (stated []TLSMode, err error) {
	// Most drivers verify once TLS is on, unless they are told how much to check.
	verified := TLSVerifyFull
	if s.trustsAnyServer() || s[sslMode] != "" {
		verified = TLSRequire
	}
	connector := verified
	if engine.Traits().Strings.SwitchOnlyEncrypts {
		connector = TLSRequire
	}
	for _, toggle := range []struct {
		value   string
		on, off TLSMode
	}{
		{s[sslMode], TLSVerifyFull, TLSDisable},
		{s[sslSwitch], verified, TLSDisable},
		{s[useSSL], connector, TLSDisable},
		{s[requireSSL], TLSRequire, TLSPrefer},
		// With Encrypt=false, SQL Server's drivers still encrypt the login.
		{s[encryptSwitch], connector, TLSPrefer},
	} {
		mode := toggle.on
		switch {
		case toggle.value == "":
			continue
		case IsOff(toggle.value):
			mode = toggle.off
		case toggle.value[0] == '{':
			mode, err = mysql2Mode(toggle.value)
		case !IsOn(toggle.value):
			mode, err = modeNamed(toggle.value)
		}
		if err != nil {
			return nil, err
		}
		stated = append(stated, mode)
	}
	// requireSSL=false only withholds a demand, and must not undo useSSL=false.
	if IsOff(s[requireSSL]) && slices.Contains(stated, TLSDisable) {
		stated = slices.DeleteFunc(stated, func(mode TLSMode) bool { return mode == TLSPrefer })
	}
	return stated, nil
}

func (s meanings) trustsAnyServer() bool {
	return IsOn(s[trustServer]) || Normalize(s[sslAccept]) == "acceptinvalidcerts" ||
		strings.HasSuffix(s[sslFactory], "NonValidatingFactory")
}

// mysql2Mode reads ssl={"rejectUnauthorized":false}. Other keys hold certificates, which must not be dropped.
func mysql2Mode(object string) (TLSMode, error) {
	var ssl struct{ RejectUnauthorized *bool }
	decoder := json.NewDecoder(strings.NewReader(object))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&ssl) != nil {
		return "", errUnknownMode()
	}
	if ssl.RejectUnauthorized != nil && !*ssl.RejectUnauthorized {
		return TLSRequire, nil
	}
	return TLSVerifyFull, nil
}
