package app

import _ "dsh-dbhub-live/internal/engine/all" // registers the engines, for every door
