// Where elements are in memory: in the user's arrays, or in those made for temporaries and packing.
#pragma once

#include "loops/codegen/scope.h"

// An array's element, with its indices in the scope's symbols.
struct element {
    const struct array *array;
    struct linear indices[MAX_DEPTH];
};

// Adds (index - offset) * stride to one of C's subscripts.
struct index_placement {
    struct linear index; // Its iterators stand for the dimensions of the element.
    size_t subscript;
    const char *stride; // Null for 1.
    const char *offset; // In C, or null.
};

struct storage {
    const struct array *array;
    const char *name; // Null if it is in registers.
    struct index_placement placements[MAX_DEPTH];
    size_t count;
    const struct storage *next;
};

struct element *element_of(const struct code_scope *scope, size_t statement,
                           const struct reference *reference);
bool elements_equal(const struct element *a, const struct element *b);

// False for a symbol of 0.
bool element_uses(const struct element *element, size_t symbol);

// Whether loops have set all of the iterators on which it depends.
bool element_is_determined(const struct element *element);

// The element in C.
char *element_text(const struct code_scope *scope, const struct element *element,
                   struct point point);

// How far apart in memory the lanes are: 1, -1 or 2, and else 0.
int element_lane_step(const struct code_scope *scope, const struct element *element);

// Null for an array of the user's, and for a temporary that has no storage yet.
const struct storage *storage_find(const struct code_scope *scope, const struct array *array);
void storage_add(struct code_scope *scope, struct storage storage);

// The values that an index of the array takes in the whole region.
struct range storage_index_range(const struct code_scope *scope, const struct array *array,
                                 size_t dimension);

// Declares a local array of the register tile's shape. The array's dimensions are the iterators of
// `statement`.
void storage_declare_tile(struct code_scope *scope, const struct array *array, size_t statement);

// Declares `storage->name`, a pointer to part of the region's memory. `extents` are those of the
// placements, whose strides it sets. Code that is written twice for one `owner` shares the memory.
void storage_allocate(struct code_scope *scope, struct storage *storage, const char *const *extents,
                      const void *owner, bool is_cleared);
