package app

// Importing the list registers the engines, for every door.
import _ "dsh-dbhub-live/internal/engine/all"
