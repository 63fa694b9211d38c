// What a long-running server keeps beside results: its jobs and its tokens.
#pragma once

#include "schema/store/store.h"

// False once a served store's files have been deleted, moved or replaced, so that commits are lost.
bool store_is_in_place(const struct store *store);

// Writes one state of the whole store to a new file, durably. The second is for a store that is not
// in place, and fails if nothing of it is left.
bool store_copy(struct store *store, const char *path, struct error *err);
bool store_rescue(struct store *store, const char *path, struct error *err);

struct job_record {
    int64_t id;
    const char *request; // Encoded by the server, as is `status`.
    const char *status;
    bool finished;
};

// Adds or replaces. Only the last 1,000 finished jobs are kept.
bool store_job_put(struct store *store, const struct job_record *job, struct error *err);

// Oldest first.
bool store_each_job(struct store *store, bool (*visit)(void *context, const struct job_record *job),
                    void *context, struct error *err);

struct token_record {
    const char *name;
    const char *role;
    const char *secret_hash; // The secret itself is never stored.
    double created_at;
};

bool store_token_put(struct store *store, const struct token_record *token, struct error *err);
bool store_token_remove(struct store *store, const char *name, struct error *err);
bool store_each_token(struct store *store,
                      bool (*visit)(void *context, const struct token_record *token), void *context,
                      struct error *err);
