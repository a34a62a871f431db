package schema_test

import _ "dsh-dbhub-live/internal/engine/all"
