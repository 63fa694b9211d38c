// Texts on the server's present state. Only the loop's thread may write them, and it does so only
// when another thread asks, and at most a few times a second.
#pragma once

#include "daemon/server.h"

enum bulletin_kind {
    BULLETIN_HEALTH, // "ok", "paused" or "stopping", and a newline.
    BULLETIN_FARM,   // Jobs and workers, as JSON.
    BULLETIN_METRICS,
    BULLETIN_KIND_COUNT,
};

struct bulletins;

NEVER_NULL struct bulletins *bulletins_new(struct server *server);

// From any other thread. To be freed. Null if the loop is stuck for seconds, or has ended.
char *bulletins_fetch(struct bulletins *bulletins, enum bulletin_kind kind);

// Turns away the threads that wait, and those that come later.
void bulletins_end(struct bulletins *bulletins);

// Once no other thread uses it. The loop finishes this.
void bulletins_free(struct bulletins *bulletins);

void bulletin_write_farm(const struct server *server, struct text *out);
void bulletin_write_metrics(const struct server *server, struct text *out);
