// Decides which uploaded files stay. Those of unfinished jobs always do.
#pragma once

#include "daemon/server.h"

// Keeps a submission's files while its client sends the missing ones, or until it hangs up.
void upload_cache_expect(struct server *server, struct call *submission);
void upload_cache_forget(struct server *server, uint32_t connection);
void upload_cache_clear(struct server *server);

// Removes the files that are old, or beyond the cache's size.
void upload_cache_sweep(const struct server *server);

// Removes the least recently used, as far as it takes to leave the disk some room after `bytes`
// more. False if so many would still pause the farm.
bool upload_cache_make_room(const struct server *server, uint64_t bytes);
