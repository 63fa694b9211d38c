// A snapshot's file: text that a diff can show, with a line for each spec, task and trial.
//
//     tune snapshot 2                        the format of the store whose rows follow
//     spec    document={"source":"k.c"}      that of the tasks after it
//     task    kernel="k"  shape={"n":8}
//     trial   config={"VEC":4}  cost=812.5   one of the task before it
//     end
//
// Tabs part the columns. A value is a number, a JSON string, a JSON object that stands for its own
// text, or x and a blob in hexadecimal. One that is left out is null, or 0 if it cannot be.
#pragma once

#include "schema/store/query.h"

#define SNAPSHOT_MARK "tune snapshot "

struct snapshot_column {
    char *name;
    bool is_required;
};

// Those that a line holds. Ids are left out, so that a new task changes no other's lines.
struct snapshot_columns {
    struct snapshot_column *items;
    size_t count;
};

struct snapshot_columns snapshot_columns(struct store *store, const char *table);
void snapshot_columns_clear(struct snapshot_columns *columns);

bool snapshot_text_write(struct store *store, const char *path, struct error *err);

// For a store that did not open: true if its file is such a text.
bool snapshot_text_recognise(struct store *store);

// Swaps the connection for one to a database in memory, which holds the rows.
bool snapshot_text_load(struct store *store, struct error *err);
