package sqlserver_test

import _ "dsh-dbhub-live/internal/engine/all"
