// Checks each request's token, and hands it to the part that serves it.
#pragma once

#include "daemon/services/access.h"

// Serves all that the listener has.
void requests_serve(struct server *server);

void call_deny(struct call *call);
