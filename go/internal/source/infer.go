package source

import (
	"slices"
	"strconv"
	"strings"
)

// telltales are the keys, and the words in a driver's name, that in practice only one engine's strings have.
var telltales = []struct {
	engine        Engine
	keys, drivers string
}{
	{Postgres, "dbname searchpath includeerrordetail rootcertificate noresetonclose maxautoprepare", "postgres psql"},
	{MariaDB, "", "mariadb"},
	{MySQL, "charset characterset allowpublickeyretrieval allowuservariables allowzerodatetime convertzerodatetime treattinyasboolean", "mysql"},
	{SQLite, "filename foreignkeys journalmode", "sqlite"},
	{SQLServer, "initialcatalog trustedconnection integratedsecurity multipleactiveresultsets multisubnetfailover applicationintent attachdbfilename encrypt", "sqlserver sqlncli sqloledb msoledbsql"},
}

// inferEngine tries the kinds of evidence from the firmest down, and returns no engine if none decides.
func inferEngine(options []option) Engine {
	for _, evidence := range []func([]option) Engine{byDriver, byPort, byHost, byKeys} {
		if engine := evidence(options); engine != "" {
			return engine
		}
	}
	return ""
}

func byDriver(options []option) Engine {
	driver := normalize(valueOf(options, driverName))
	for _, row := range telltales {
		for word := range strings.FieldsSeq(row.drivers) {
			if strings.Contains(driver, word) {
				return row.engine
			}
		}
	}
	return ""
}

func byPort(options []option) Engine {
	_, attached := cutPort(valueOf(options, hostName))
	return EngineWith(func(t Traits) bool {
		port := strconv.Itoa(t.DefaultPort)
		return !t.IsFile && (port == valueOf(options, portNumber) || port == strings.TrimSpace(attached))
	})
}

func byHost(options []option) Engine {
	address := strings.ToLower(valueOf(options, hostName))
	host, port := cutPort(address)
	_, prefixed := cutAnyPrefix(address, "tcp:", "np:", "lpc:", "(local")
	switch {
	case address == ":memory:", hasDatabaseExtension(address) && valueOf(options, userName)+valueOf(options, databaseName) == "":
		return SQLite
	case prefixed, host == ".", strings.Contains(host, `\`), port != "" && strings.Contains(address, ","), strings.HasSuffix(host, ".database.windows.net"):
		return SQLServer
	}
	return ""
}

func byKeys(options []option) Engine {
	has := func(keys string) bool {
		return slices.ContainsFunc(options, func(o option) bool { return listed(keys, normalize(o.key)) })
	}
	var found []Engine
	for _, row := range telltales {
		if has(row.keys) {
			found = append(found, row.engine)
		}
	}
	switch {
	case len(found) == 1:
		return found[0]
	case len(found) > 1:
		return ""
	// Other drivers accept Npgsql's pair of keys, but nobody writes it for them.
	case has("host") && has("username"):
		return Postgres
	// SqlClient rejects Port and SSL Mode, and MySQL's drivers have no Trust Server Certificate.
	case has("trustservercertificate") && !has("host port sslmode"):
		return SQLServer
	}
	return ""
}
