// The files that clients have sent, kept by digest so that each travels once.
#pragma once

#include "daemon/services/access.h"

void serve_upload(struct server *server, const struct grant *grant, struct call *call);

// True if the file is there. Counts as a use.
bool uploads_have(const struct server *server, const struct digest *file);

// Where it is, to be freed. No job can reach it there.
NEVER_NULL char *uploads_path(const struct server *server, const struct digest *file);

// Fails if a copy of the job's files would fill the disk.
bool uploads_make_room_to_lay_out(const struct server *server, const struct job_request *request,
                                  struct error *err);

// Copies a job's files into `folder`. Safe on any thread.
bool uploads_lay_out(const struct server *server, const struct job_request *request,
                     const char *folder, struct error *err);
