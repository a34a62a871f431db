package legacy

import _ "dsh-dbhub-live/internal/engine/all"
