package journal

import "dsh-dbhub-live/internal/source"

// databaseOf says where a target leads. A copy of a file that is put in its place is another database.
func databaseOf(target source.Target) string {
	place := target.Destination() + "\x00" + target.Database
	if target.Host == "" {
		place += "\x00" + FileIdentity(target.Database)
	}
	return place
}
