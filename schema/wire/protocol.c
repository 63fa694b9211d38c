// A message is one line, "tune/VERSION JSON", and then the payload's bytes.
#include "schema/wire/protocol.h"

#include <ctype.h>

#include "schema/wire/records.h"

#define OWNER struct worker_identity
static const struct record_field worker_identity_record[] = {
    FIELD(session),      FIELD(name),    RECORD(device, device_record),
    FIELD(memory_limit), FIELD(leaving), {0},
};
#undef OWNER

#define OWNER struct worker_status
static const struct record_field worker_status_record[] = {
    REQUIRED_TEXT(name),
    REQUIRED_TEXT(device),
    REQUIRED_TEXT(state),
    FIELD(trials),
    FIELD(pace),
    FIELD(silent_s),
    {0},
};
#undef OWNER

#define OWNER struct token_status
static const struct record_field token_status_record[] = {
    REQUIRED_TEXT(name),
    REQUIRED_TEXT(role),
    FIELD(created_at),
    {0},
};
#undef OWNER

// What this kind of request needs and does not have, or null.
static const char *missing_member(const struct request *request)
{
    const struct worker_identity *worker = &request->worker;
    switch (request->kind) {
    case REQUEST_POLL:
        return worker->name && worker->device.backend ? NULL : "a worker's name and device";
    case REQUEST_SUBMIT:
        return request->job.specs.count ? NULL : "a spec";
    case REQUEST_TOKEN_ADD:
        return request->names.count == 1 && request->role && digest_is_set(&request->file)
                   ? NULL
                   : "a name, a role and a secret's digest";
    case REQUEST_TOKEN_REVOKE:
        return request->names.count == 1 ? NULL : "a name";
    default:
        return NULL;
    }
}

static bool check_request(const void *value, struct error *err)
{
    const char *needed = missing_member(value);
    return !needed || error_input(err, "this request needs %s", needed);
}

#define OWNER struct request
static const struct record_field request_record[] = {
    ENUM(kind, REQUEST_KIND_COUNT),
    FIELD(secret),
    RECORD(worker, worker_identity_record),
    FIELD(lease),
    RECORD(report, report_record),
    FIELD(waiting),
    FIELD(file),
    FIELD(offset),
    FIELD(file_size),
    RECORD(job, job_request_record),
    FIELD(job_id),
    FIELD(revision),
    FIELD(names),
    FIELD(role),
    {.check = check_request},
};
#undef OWNER

#define OWNER struct reply
static const struct record_field reply_record[] = {
    FIELD(error),
    FIELD(error_kind),
    FIELD(denied),
    FIELD(confirm_start),
    FIELD(lease),
    RECORD(order, order_record),
    FIELD(file),
    FIELD(file_size),
    FIELD(job_id),
    LIST(missing, missing_count),
    RECORD_LIST(jobs, job_count, job_status_record),
    RECORD_LIST(workers, worker_count, worker_status_record),
    RECORD_LIST(tokens, token_count, token_status_record),
    {0},
};
#undef OWNER

static void encode(const struct record_field *record, const void *value, const struct text *payload,
                   struct text *out)
{
    text_format(out, "tune/%d ", PROTOCOL_VERSION);
    record_write(record, value, out);
    text_add(out, "\n");
    text_add_bytes(out, payload->data, payload->length);
}

long protocol_version_of(const void *bytes, size_t size)
{
    char start[16] = "";
    memcpy(start, bytes, size < sizeof start ? size : sizeof start - 1);
    char *end = start;
    long version = text_starts_with(start, "tune/") && isdigit((unsigned char)start[5])
                       ? strtol(start + 5, &end, 10)
                       : 0;
    return *end == ' ' && version > 0 ? version : 0;
}

static bool decode(const struct record_field *record, const char *bytes, size_t size, void *out,
                   struct text *payload, struct error *err)
{
    bool is_request = record == request_record;
    long version = protocol_version_of(bytes, size);
    if (version && version != PROTOCOL_VERSION) {
        return error_failed(err,
                            "the server speaks protocol version %ld, and this program version "
                            "%ld: install the same release of tune on both",
                            is_request ? PROTOCOL_VERSION : version,
                            is_request ? version : PROTOCOL_VERSION);
    }
    size_t limit =
        is_request && size > PROTOCOL_MAX_REQUEST_HEAD ? PROTOCOL_MAX_REQUEST_HEAD : size;
    const char *end = version ? memchr(bytes, '\n', limit) : NULL;
    if (!end) {
        return error_input(err, "malformed message: it has no head, or one that is too long");
    }
    const char *json = (const char *)memchr(bytes, ' ', size) + 1;
    if (!record_parse(record, json, end - json, out, err)) {
        return error_wrap(err, "malformed message");
    }
    if (++end < bytes + size) {
        text_add_bytes(payload, end, bytes + size - end);
    }
    return true;
}

void request_encode(const struct request *request, struct text *out)
{
    encode(request_record, request, &request->payload, out);
}

bool request_decode(const void *bytes, size_t size, struct request *out, struct error *err)
{
    *out = (struct request){0};
    return decode(request_record, bytes, size, out, &out->payload, err);
}

void request_clear(struct request *request)
{
    record_free(request_record, request);
    text_clear(&request->payload);
    *request = (struct request){0};
}

void reply_encode(const struct reply *reply, struct text *out)
{
    encode(reply_record, reply, &reply->payload, out);
}

bool reply_decode(const void *bytes, size_t size, struct reply *out, struct error *err)
{
    *out = (struct reply){0};
    return decode(reply_record, bytes, size, out, &out->payload, err);
}

void reply_clear(struct reply *reply)
{
    record_free(reply_record, reply);
    text_clear(&reply->payload);
    *reply = (struct reply){0};
}
