// What the server does when its disk, its store or its descriptors fail it.
#pragma once

#include "daemon/server.h"

// Nothing is measured that could not be kept. Starts to drain the server if there is no hope.
void pause_or_resume(struct server *server);
void warn_of_descriptors(struct server *server, uint64_t now);
