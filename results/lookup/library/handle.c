// A store as the public library holds it: shared by threads, and kept up to date.
#include <locale.h>
#include <pthread.h>
#include <unistd.h>

#include "base/file.h"
#include "base/map.h"
#include "results/lookup/library/reply.h"
#include "schema/store/survey.h"

enum {
    MOST_REMEMBERED = 1 << 14
};

struct tune_store {
    pthread_mutex_t mutex;
    locale_t c_locale; // The caller's may write numbers with a comma.
    char *path;
    struct store *store; // Null until it has been opened.

    // What has been worked out, which holds until the revision changes.
    int64_t revision;
    struct map lookups; // By kernel and device.
    struct map replies; // By the whole question.
};

struct question {
    struct lookup_subject subject;
    const char *shape;
    enum lookup_reach reach;
    const char *limit; // Empty for the spec's.
    bool accepts_unaudited;
};

struct tune_store *tune_open(const char *path)
{
    char *folder = getcwd(NULL, 0);
    struct tune_store *handle = xcalloc(1, sizeof *handle);
    pthread_mutex_init(&handle->mutex, NULL);
    handle->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    handle->path = path_join(folder ? folder : ".", path ? path : store_default_path());
    free(folder);
    return handle;
}

static void release_lookup(void *lookup)
{
    lookup_free(lookup);
}

static void release_reply(void *reply)
{
    tune_answer_free(reply);
}

static void forget(struct tune_store *handle)
{
    map_clear(&handle->lookups, release_lookup);
    map_clear(&handle->replies, release_reply);
}

static void disconnect(struct tune_store *handle)
{
    forget(handle);
    store_close(handle->store);
    handle->store = NULL;
}

void tune_close(struct tune_store *store)
{
    if (store) {
        disconnect(store);
        pthread_mutex_destroy(&store->mutex);
        freelocale(store->c_locale);
        free(store->path);
        free(store);
    }
}

// Starts a reading group. If an open connection cannot, a writer may have died: a new one recovers.
static bool begin(struct tune_store *handle, struct error *err)
{
    int64_t revision = 0;
    if (!handle->store || store_is_outdated(handle->store) || !store_begin(handle->store, err) ||
        !store_revision(handle->store, &revision, err)) {
        disconnect(handle);
        handle->store = lookup_open_store(handle->path, err);
        if (!handle->store || !store_begin(handle->store, err) ||
            !store_revision(handle->store, &revision, err)) {
            disconnect(handle);
            return false;
        }
    }
    if (revision != handle->revision) {
        forget(handle);
        handle->revision = revision;
    }
    return true;
}

static struct text subject_key(const struct lookup_subject *subject)
{
    struct text key = {0};
    text_add_bytes(&key, subject->kernel, strlen(subject->kernel) + 1);
    text_add(&key, subject->device ? "=" : "");
    text_add(&key, subject->device ? subject->device : "");
    text_add_bytes(&key, "", 1);
    return key;
}

static struct lookup *find_lookup(struct tune_store *handle, const struct lookup_subject *subject,
                                  struct error *err)
{
    struct text key = subject_key(subject);
    union map_value *known = map_find(&handle->lookups, key.data, key.length);
    struct lookup *lookup = known ? known->pointer : lookup_new(handle->store, subject, err);
    if (lookup && !known) {
        map_put(&handle->lookups, key.data, key.length, NULL)->pointer = lookup;
    }
    text_clear(&key);
    return lookup;
}

static bool find(struct lookup *lookup, const struct shape *shape, const struct question *question,
                 struct answer *out, struct error *err)
{
    const struct strings limits = {(char **)&question->limit, *question->limit != '\0'};
    if (!lookup_find_within(lookup, shape, question->reach, &limits, 1, out, err)) {
        return false;
    }
    if (!out->picks[0].audited && !question->accepts_unaudited) {
        error_set(
            err, ERROR_NO_ANSWER,
            "the best of %s under that limit, %s, has not been audited on this shape. Put the "
            "limit in the spec, and `tune run` audits it; or pass accept_unaudited",
            out->kernel, out->picks[0].config);
        return false;
    }
    return true;
}

static struct tune_answer *work_out(struct tune_store *handle, const struct question *question)
{
    struct error err;
    struct shape shape = {0};
    struct answer answer = {0};
    struct lookup *lookup = NULL;
    bool ok = shape_parse(&shape, question->shape, &err) &&
              (lookup = find_lookup(handle, &question->subject, &err)) &&
              lookup_complete_shape(lookup, &shape, &err) &&
              find(lookup, &shape, question, &answer, &err);
    struct tune_answer *reply = ok ? reply_with_answer(&answer, &err) : NULL;
    answer_clear(&answer);
    shape_clear(&shape);
    return reply ? reply : reply_with_error(&err);
}

static const struct tune_answer *ask(struct tune_store *handle, const struct question *question)
{
    if (handle->replies.count == MOST_REMEMBERED) {
        map_clear(&handle->replies, release_reply);
    }
    struct text key = subject_key(&question->subject);
    text_add_bytes(&key, &question->reach, sizeof question->reach);
    text_add(&key, question->accepts_unaudited ? "+" : "-");
    text_add_bytes(&key, question->limit, strlen(question->limit) + 1);
    text_add(&key, question->shape);
    union map_value *known = map_put(&handle->replies, key.data, key.length, NULL);
    text_clear(&key);
    const struct tune_answer *reply = known->pointer;
    if (!reply || reply->status == TUNE_FAILED) {
        tune_answer_free(reply);
        known->pointer = work_out(handle, question);
    }
    return reply_share(known->pointer);
}

const struct tune_answer *tune_lookup(struct tune_store *store, const char *kernel,
                                      const char *shape, const char *device, enum tune_match match)
{
    return tune_lookup_within(store, kernel, shape, device, match, NULL, true);
}

const struct tune_answer *tune_lookup_within(struct tune_store *store, const char *kernel,
                                             const char *shape, const char *device,
                                             enum tune_match match, const char *limit,
                                             int accept_unaudited)
{
    const struct question question = {
        .limit = limit ? limit : "",
        .accepts_unaudited = accept_unaudited,
        .subject = {.kernel = kernel ? kernel : "", .device = device},
        .shape = shape ? shape : "",
        .reach = match == TUNE_NEAREST ? LOOKUP_NEAREST
                 : match == TUNE_EXACT ? LOOKUP_EXACT
                                       : LOOKUP_SAME_SHAPE,
    };
    struct error err;
    const struct tune_answer *reply = NULL;
    locale_t callers = uselocale(store->c_locale);
    pthread_mutex_lock(&store->mutex);
    if (begin(store, &err)) {
        reply = ask(store, &question);
        store_rollback(store->store);
    }
    pthread_mutex_unlock(&store->mutex);
    uselocale(callers);
    return reply ? reply : reply_with_error(&err);
}
