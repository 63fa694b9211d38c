// Takes the store off the event loop. Each kind of work is done in order, and writes are committed
// in groups.
#pragma once

#include <uv.h>

#include "schema/store/store.h"

struct storage;

// `run` is called on another thread, and then `done` on the loop, with null if it succeeded.
// Work with no `run` only marks a place in the order.
struct storage_work {
    bool (*run)(struct store *store, void *context, struct error *err);
    void (*done)(void *context, const struct error *err);
    void *context;
};

// Takes over `store`.
struct storage *storage_new(uv_loop_t *loop, struct store *store);

// It must be idle.
void storage_free(struct storage *storage);

// Waits for the next storage_flush(). `done` follows the commit. If that fails, as on a full disk,
// the group is tried again at each later flush, so `run` may be called more than once.
void storage_write(struct storage *storage, struct storage_work work);

// Runs once, outside any group, as soon as all earlier writes are committed.
void storage_call(struct storage *storage, struct storage_work work);

// The same, but it does not wait for writes that are failing.
void storage_read(struct storage *storage, struct storage_work work);
void storage_flush(struct storage *storage);

// From now on a failed write is not tried again.
void storage_give_up(struct storage *storage);

// Why writes are failing, or null.
const struct error *storage_trouble(const struct storage *storage);

// Set once the store's files are gone or replaced. From then on all work fails.
const struct error *storage_loss(const struct storage *storage);

// It must be idle.
struct store *storage_store(const struct storage *storage);

// The writes that are yet to be committed.
size_t storage_backlog(const struct storage *storage);
