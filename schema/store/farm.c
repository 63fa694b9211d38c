#include "schema/store/farm.h"

#include "schema/store/query.h"

static const struct store_field job_fields[] = {
    FIELD(job_record, id, FIELD_INTEGER),
    FIELD(job_record, request, FIELD_TEXT),
    FIELD(job_record, status, FIELD_TEXT),
    FIELD(job_record, finished, FIELD_BOOL),
    {0},
};

static const struct store_field token_fields[] = {
    FIELD(token_record, name, FIELD_TEXT),
    FIELD(token_record, role, FIELD_TEXT),
    FIELD(token_record, secret_hash, FIELD_TEXT),
    FIELD(token_record, created_at, FIELD_REAL),
    {0},
};

bool store_job_put(struct store *store, const struct job_record *job, struct error *err)
{
    if (!store_begin(store, err)) {
        return false;
    }
    bool ok = query_run(store, "job_put", job_fields, job, err) &&
              (!job->finished || query_run(store, "jobs_trim", NULL, NULL, err));
    return store_end(store, ok, err);
}

bool store_each_job(struct store *store, bool (*visit)(void *context, const struct job_record *job),
                    void *context, struct error *err)
{
    struct job_record job = {0};
    struct sql_query query = query_start(store, "jobs", job_fields, &job);
    while (query_next(&query, &job) && visit(context, &job)) {
    }
    return query_end(&query, err);
}

bool store_token_put(struct store *store, const struct token_record *token, struct error *err)
{
    return query_run(store, "token_put", token_fields, token, err);
}

bool store_token_remove(struct store *store, const char *name, struct error *err)
{
    return query_run(store, "token_remove", token_fields, &(struct token_record){.name = name},
                     err);
}

bool store_each_token(struct store *store,
                      bool (*visit)(void *context, const struct token_record *token), void *context,
                      struct error *err)
{
    struct token_record token = {0};
    struct sql_query query = query_start(store, "tokens", token_fields, &token);
    while (query_next(&query, &token) && visit(context, &token)) {
    }
    return query_end(&query, err);
}
