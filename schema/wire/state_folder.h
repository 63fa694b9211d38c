// The layout of a server's folder, which may also hold its operator's own files.
#pragma once

#include "base/error.h"
#include "base/hash.h"

#define STATE_STORE "tune.db"
#define STATE_KEY "server.key"
#define STATE_DATA "tune-server.data" // The server removes files only in here.
#define STATE_FILES STATE_DATA "/files"
#define STATE_WORK STATE_DATA "/work"
#define STATE_RESERVE STATE_DATA "/reserve"

// Makes STATE_DATA and STATE_FILES, or fails if STATE_DATA is someone else's.
bool state_folder_prepare(const char *state, struct error *err);

// Where one of a job's files is, to be freed.
NEVER_NULL char *state_folder_file(const char *state, const struct digest *file);
