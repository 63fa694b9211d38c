// What the generator knows at one place in the code that it writes.
//
// Each loop that it opens becomes a parameter of the statements' domains. A statement runs under
// whatever condition of its domain the loops do not imply, so bounds only need to be wide enough.
#pragma once

#include "loops/codegen/code.h"
#include "loops/schedule/knobs.h"

// Memory that a region takes from the heap when it starts.
struct heap_buffer {
    const void *owner;
    const char *name; // Its place and size are in NAME_at and NAME_bytes.
    const char *bytes;
    bool is_cleared;
    bool is_per_thread;
};

// A vector that has been loaded into a variable, which is code.names.items[position] while in
// scope.
struct loaded_vector {
    const char *place;
    const char *name;
    size_t position;
};

// What is the same throughout a region.
struct generator {
    struct code code;
    const struct model *model;
    const struct config *config;
    const struct code_scope *top;
    size_t vector_bytes;
    struct strings declarations; // Of the vector types and functions in use.
    struct heap_buffer *buffers;
    size_t buffer_count;
    struct loaded_vector *loaded;
    size_t loaded_count;
    const char *memory; // The variable that points to the buffers.
    bool has_failed;    // Iterations that were to run in lockstep cannot, or a limit was passed.
};

// The iterations that each statement runs at once: `rows` of one loop, unrolled and jammed, by
// `vectors` times `lanes` of another. A symbol of 0 stands for no such loop.
struct lockstep {
    size_t row_symbol;
    int rows;
    const char **row_names; // Variables with each row's value. Null if they are consecutive.
    size_t lane_symbol;
    int vectors;
    int lanes;
};

static inline int lockstep_rows(const struct lockstep *lockstep)
{
    return lockstep->row_symbol ? lockstep->rows : 1;
}

// One of those iterations, or with ALL_LANES a vector of them.
struct point {
    int row;
    int vector;
    int lane;
};

enum {
    ALL_LANES = -1,
    CACHE_LINE = 64,
};

// A loop sets `symbol` to the value of `axis`, and so sets the axis's innermost iterator.
struct iterator_binding {
    size_t symbol;
    const struct linear *axis;
};

struct code_scope {
    struct generator *generator;
    const struct statement *statements[MAX_STATEMENTS]; // The model's, or stand-ins that copy.
    isl_set *domains[MAX_STATEMENTS];                   // Of the iterators that are not set.
    struct iterator_binding bindings[MAX_STATEMENTS][MAX_DEPTH];
    isl_set *context; // What the symbols are known to satisfy.
    const char *names[MAX_SYMBOLS];
    size_t symbol_count;
    int64_t values[MAX_SYMBOLS]; // Of the symbols of unrolled loops, whose names are "".
    struct lockstep lockstep;
    uint64_t sharing; // The statements of a vector loop whose rows may share loads.
    int64_t unrolled; // The product of the lengths of the loops around that are unrolled whole.
    const struct storage *storages; // A list, as is the next.
    const struct promoted *promoted;
    const struct plan_node *panel; // Within one, with the shape of its register tiles.
    struct lockstep tile;
    const struct packing *packings[MAX_STATEMENTS];
    bool is_parallel;
};

struct code_scope *scope_copy(const struct code_scope *scope);
size_t scope_add_symbol(struct code_scope *scope, const char *name);
int64_t scope_knob(const struct code_scope *scope, const struct plan_node *node,
                   enum knob_kind kind);

// The form with symbols in place of the iterators that are set.
struct linear scope_resolve(const struct code_scope *scope, size_t statement, struct linear a);

// A bit for each iterator that is set.
unsigned scope_set_iterators(const struct code_scope *scope, size_t statement);

// Gives the axis the value of `symbol`, in the statement's domain too.
void scope_bind(struct code_scope *scope, size_t statement, const struct linear *axis,
                size_t symbol);

// Narrows a domain to a set in isl's notation.
void scope_restrict(struct code_scope *scope, size_t statement, const char *part);

// Adds to the context.
void scope_assume(struct code_scope *scope, isl_set *condition);

// Those of `members` that may have instances here.
uint64_t scope_present(const struct code_scope *scope, uint64_t members);

// The condition for the statements to have any instances.
isl_set *scope_any_instances(const struct code_scope *scope, uint64_t members);

// A form in symbols, as C, at one of the points that run in lockstep.
char *scope_text(const struct code_scope *scope, struct linear a, struct point point);
