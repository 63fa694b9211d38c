#include "daemon/services/storage.h"

#include <sys/queue.h>

#include "schema/store/farm.h"

enum {
    MOST_CALLS = 64 // In one round, so that the next commit is never far off.
};

struct entry {
    struct storage_work work;
    struct error *failure; // Of a call or a read.
    STAILQ_ENTRY(entry) next;
};

STAILQ_HEAD(entries, entry);

struct work_lists {
    struct entries writes;
    struct entries calls;
    struct entries reads;
};

// Each round on the store's thread is one commit, then calls if that succeeded, and then reads.
struct storage {
    uv_loop_t *loop;
    struct store *store;
    struct work_lists waiting;
    struct work_lists round; // Its writes and calls stay after a failed commit.
    size_t write_count;      // In both.
    uv_work_t request;
    bool running;
    bool committed;
    bool is_last_try;
    bool is_lost;
    struct error error;
    bool flush_wanted;
    struct error *trouble;
    struct error *loss;
    bool giving_up;
};

static void lists_init(struct work_lists *lists)
{
    STAILQ_INIT(&lists->writes);
    STAILQ_INIT(&lists->calls);
    STAILQ_INIT(&lists->reads);
}

struct storage *storage_new(uv_loop_t *loop, struct store *store)
{
    struct storage *storage = xcalloc(1, sizeof *storage);
    storage->loop = loop;
    storage->store = store;
    storage->request.data = storage;
    lists_init(&storage->waiting);
    lists_init(&storage->round);
    return storage;
}

void storage_free(struct storage *storage)
{
    if (storage) {
        store_close(storage->store);
        free(storage->trouble);
        free(storage->loss);
        free(storage);
    }
}

static bool commit_writes(struct storage *storage)
{
    struct error *err = &storage->error;
    if (!store_begin(storage->store, err)) {
        return false;
    }
    struct entry *entry;
    STAILQ_FOREACH(entry, &storage->round.writes, next)
    {
        if (entry->work.run && !entry->work.run(storage->store, entry->work.context, err)) {
            store_rollback(storage->store);
            return false;
        }
    }
    return store_commit(storage->store, err);
}

static void run_each(struct store *store, const struct entries *entries)
{
    struct entry *entry;
    STAILQ_FOREACH(entry, entries, next)
    {
        struct error err;
        if (entry->work.run && !entry->work.run(store, entry->work.context, &err)) {
            entry->failure = xmemdup(&err, sizeof err);
        }
    }
}

static bool check_in_place(struct storage *storage)
{
    storage->is_lost = storage->is_lost || !store_is_in_place(storage->store);
    return !storage->is_lost ||
           error_failed(&storage->error, "the server's store was deleted or replaced while in use");
}

// A commit counts only if the store is still in place afterwards.
static void run_round(uv_work_t *request)
{
    struct storage *storage = request->data;
    storage->committed =
        check_in_place(storage) && (STAILQ_EMPTY(&storage->round.writes) ||
                                    (commit_writes(storage) && check_in_place(storage)));
    if (storage->is_lost) {
        return;
    }
    if (storage->committed || storage->is_last_try) {
        run_each(storage->store, &storage->round.calls);
    }
    run_each(storage->store, &storage->round.reads);
}

// Returns how many there were.
static size_t finish_each(struct entries *entries, const struct error *err)
{
    size_t count = 0;
    for (struct entry *entry; (entry = STAILQ_FIRST(entries)); count++) {
        STAILQ_REMOVE_HEAD(entries, next);
        entry->work.done(entry->work.context, err ? err : entry->failure);
        free(entry->failure);
        free(entry);
    }
    return count;
}

static void start_round(struct storage *storage);

static void finish_round(uv_work_t *request, int status)
{
    (void)status;
    struct storage *storage = request->data;
    bool retry = !storage->committed && !storage->is_last_try && !storage->is_lost;
    if (storage->is_lost && !storage->loss) {
        storage->loss = xmemdup(&storage->error, sizeof storage->error);
    }
    free(storage->trouble);
    storage->trouble = retry ? xmemdup(&storage->error, sizeof storage->error) : NULL;
    if (!retry) {
        storage->write_count -=
            finish_each(&storage->round.writes, storage->committed ? NULL : &storage->error);
        finish_each(&storage->round.calls, storage->loss);
    }
    finish_each(&storage->round.reads, storage->loss);
    storage->running = false;
    if (!retry || storage->giving_up) {
        storage->flush_wanted |= retry;
        start_round(storage);
    }
}

static void take_some(struct entries *to, struct entries *from)
{
    for (size_t i = 0; i < MOST_CALLS && !STAILQ_EMPTY(from); i++) {
        struct entry *entry = STAILQ_FIRST(from);
        STAILQ_REMOVE_HEAD(from, next);
        STAILQ_INSERT_TAIL(to, entry, next);
    }
}

static bool has_work(const struct work_lists *lists)
{
    return !STAILQ_EMPTY(&lists->writes) || !STAILQ_EMPTY(&lists->calls) ||
           !STAILQ_EMPTY(&lists->reads);
}

static void start_round(struct storage *storage)
{
    if (storage->running || !storage->flush_wanted) {
        return;
    }
    if (!has_work(&storage->round)) {
        STAILQ_CONCAT(&storage->round.writes, &storage->waiting.writes);
        take_some(&storage->round.calls, &storage->waiting.calls);
    }
    take_some(&storage->round.reads, &storage->waiting.reads);
    storage->flush_wanted = has_work(&storage->waiting);
    if (has_work(&storage->round)) {
        storage->running = true;
        storage->is_last_try = storage->giving_up;
        uv_queue_work(storage->loop, &storage->request, run_round, finish_round);
    }
}

void storage_flush(struct storage *storage)
{
    storage->flush_wanted = true;
    start_round(storage);
}

static void add(struct entries *entries, struct storage_work work)
{
    struct entry *entry = xmemdup(&(struct entry){.work = work}, sizeof *entry);
    STAILQ_INSERT_TAIL(entries, entry, next);
}

void storage_write(struct storage *storage, struct storage_work work)
{
    add(&storage->waiting.writes, work);
    storage->write_count++;
}

void storage_call(struct storage *storage, struct storage_work work)
{
    add(&storage->waiting.calls, work);
    storage_flush(storage);
}

void storage_read(struct storage *storage, struct storage_work work)
{
    add(&storage->waiting.reads, work);
    storage_flush(storage);
}

void storage_give_up(struct storage *storage)
{
    storage->giving_up = true;
}

const struct error *storage_trouble(const struct storage *storage)
{
    return storage->trouble;
}

const struct error *storage_loss(const struct storage *storage)
{
    return storage->loss;
}

struct store *storage_store(const struct storage *storage)
{
    return storage->store;
}

size_t storage_backlog(const struct storage *storage)
{
    return storage->write_count;
}
