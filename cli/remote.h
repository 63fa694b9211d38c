// A command's link to the server that --join names.
#pragma once

#include "base/options.h"
#include "schema/wire/link.h"

// Reads the token of --join, which must have been given. Free the result with link_free().
struct link *remote_open(const struct arguments *args, struct error *err);

// Tries again briefly while the link is broken. Clear `reply` either way.
bool remote_call(struct link *link, const struct request *request, struct reply *reply,
                 struct error *err);

// Opens, calls and closes, for a command that has one thing to ask. Clear `reply` either way.
bool remote_ask(const struct arguments *args, const struct request *request, struct reply *reply,
                struct error *err);

// Reads a job's number as the user typed it.
bool remote_job_id(const char *word, int64_t *out, struct error *err);
