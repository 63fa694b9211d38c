// The files that clients have sent, kept by digest so that each travels once.
#pragma once

#include "daemon/services/services.h"

// Starts with only `services` set.
struct uploads {
    struct services *services;
    struct map holds;  // By holder.
    struct map needed; // How many holds each digest has.
};

void uploads_serve(struct uploads *uploads, struct call *call);

// True if the file is there. Counts as a use.
bool uploads_have(const struct uploads *uploads, const struct digest *file);

// Where it is, to be freed. No job can reach it there.
NEVER_NULL char *uploads_path(const struct uploads *uploads, const struct digest *file);

// Fails if a copy of the job's files would fill the disk.
bool uploads_make_room_to_lay_out(const struct uploads *uploads, const struct job_request *request,
                                  struct error *err);

// Copies a job's files into `folder`. Safe on any thread.
bool uploads_lay_out(const struct uploads *uploads, const struct job_request *request,
                     const char *folder, struct error *err);

// upload_cache.c: which files stay. Those that are held always do. A holder is the connection of a
// client that is sending a job's files, or the negated id of a job. It holds one request's files.
void uploads_hold(struct uploads *uploads, int64_t holder, const struct job_request *request);
void uploads_release(struct uploads *uploads, int64_t holder);
void uploads_clear(struct uploads *uploads);

// Removes the files that are old, or beyond the cache's size.
void uploads_sweep(const struct uploads *uploads);

// Removes the least recently used, as far as it takes to leave the disk some room after `bytes`
// more. False if so many would still pause the farm.
bool uploads_make_room(const struct uploads *uploads, uint64_t bytes);
