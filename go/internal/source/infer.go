package source

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// inferEngine tries the kinds of evidence from the firmest down, and returns no engine if none decides.
func inferEngine(options []Option) Engine {
	return cmp.Or(byDriver(options), byPort(options), byHost(options), byKeys(options))
}

func byDriver(options []Option) Engine {
	driver := Normalize(valueOf(options, driverName))
	// A variant is listed after its original, whose name may be in its driver's too.
	for _, t := range slices.Backward(Engines()) {
		if containsAny(driver, t.Strings.Drivers) {
			return t.Engine
		}
	}
	return ""
}

func byPort(options []Option) Engine {
	_, attached := cutPort(valueOf(options, hostName))
	return EngineWith(func(t Traits) bool {
		port := strconv.Itoa(t.DefaultPort)
		return !t.IsFile && (port == valueOf(options, portNumber) || port == strings.TrimSpace(attached))
	})
}

func byHost(options []Option) Engine {
	address := strings.ToLower(valueOf(options, hostName))
	if address == ":memory:" {
		return fileEngine()
	}
	if engine := byExtension(address); engine != "" && valueOf(options, userName)+valueOf(options, databaseName) == "" {
		return engine
	}
	host, port := cutPort(address)
	return EngineWith(func(t Traits) bool {
		return t.Strings.IsOwnAddress != nil && t.Strings.IsOwnAddress(host, port, address)
	})
}

func byKeys(options []Option) (found Engine) {
	for _, t := range Engines() {
		if HasKey(options, t.Strings.OwnKeys) {
			if found != "" {
				return ""
			}
			found = t.Engine
		}
	}
	return cmp.Or(found, EngineWith(func(t Traits) bool {
		return t.Strings.HasUsualKeys != nil && t.Strings.HasUsualKeys(options)
	}))
}
