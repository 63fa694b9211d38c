#include "daemon/storage.h"

struct entry {
    struct storage_work work;
    bool is_write;
};

struct storage {
    uv_loop_t *loop;
    struct store *store;
    struct entry *waiting;
    size_t waiting_count;
    struct entry *batch; // Writes, or one call. Kept after a failed commit.
    size_t batch_count;
    uv_work_t request;
    bool running;
    bool succeeded;
    struct error error;
    bool flush_wanted;
    struct error *trouble;
    bool giving_up;
};

struct storage *storage_new(uv_loop_t *loop, struct store *store)
{
    struct storage *storage = xcalloc(1, sizeof *storage);
    storage->loop = loop;
    storage->store = store;
    storage->request.data = storage;
    return storage;
}

void storage_free(struct storage *storage)
{
    if (storage) {
        store_close(storage->store);
        free(storage->waiting);
        free(storage->batch);
        free(storage->trouble);
        free(storage);
    }
}

static void run_batch(uv_work_t *request)
{
    struct storage *storage = request->data;
    bool grouped = storage->batch[0].is_write;
    bool begun = !grouped || store_begin(storage->store, &storage->error);
    bool ok = begun;
    for (size_t i = 0; ok && i < storage->batch_count; i++) {
        const struct storage_work *work = &storage->batch[i].work;
        ok = work->run(storage->store, work->context, &storage->error);
    }
    if (grouped && ok) {
        ok = store_commit(storage->store, &storage->error);
    } else if (grouped && begun) {
        store_rollback(storage->store);
    }
    storage->succeeded = ok;
}

static void start_batch(struct storage *storage);

static void finish_batch(uv_work_t *request, int status)
{
    (void)status;
    struct storage *storage = request->data;
    bool retry = !storage->succeeded && storage->batch[0].is_write && !storage->giving_up;
    free(storage->trouble);
    storage->trouble = retry ? xmemdup(&storage->error, sizeof storage->error) : NULL;
    for (size_t i = 0; !retry && i < storage->batch_count; i++) {
        const struct storage_work *work = &storage->batch[i].work;
        work->done(work->context, storage->succeeded ? NULL : &storage->error);
    }
    storage->running = false;
    if (!retry) {
        storage->batch_count = 0;
        start_batch(storage);
    }
}

static void fill_batch(struct storage *storage)
{
    size_t count = 1;
    while (count < storage->waiting_count && storage->waiting[0].is_write &&
           storage->waiting[count].is_write) {
        count++;
    }
    free(storage->batch);
    storage->batch = xmemdup(storage->waiting, count * sizeof *storage->batch);
    storage->batch_count = count;
    storage->waiting_count -= count;
    memmove(storage->waiting, storage->waiting + count,
            storage->waiting_count * sizeof *storage->waiting);
}

static void start_batch(struct storage *storage)
{
    if (storage->running || !storage->flush_wanted) {
        return;
    }
    if (storage->batch_count == 0 && storage->waiting_count > 0) {
        fill_batch(storage);
    }
    storage->flush_wanted = storage->waiting_count > 0;
    if (storage->batch_count > 0) {
        storage->running = true;
        uv_queue_work(storage->loop, &storage->request, run_batch, finish_batch);
    }
}

void storage_flush(struct storage *storage)
{
    storage->flush_wanted = true;
    start_batch(storage);
}

void storage_write(struct storage *storage, struct storage_work work)
{
    *ARRAY_PUSH(storage->waiting, storage->waiting_count) = (struct entry){work, .is_write = true};
}

void storage_call(struct storage *storage, struct storage_work work)
{
    *ARRAY_PUSH(storage->waiting, storage->waiting_count) = (struct entry){work, .is_write = false};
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

size_t storage_backlog(const struct storage *storage)
{
    return storage->waiting_count + storage->batch_count;
}
