// Register promotion: elements that variables stand for, one for each row and vector in lockstep.
#pragma once

#include "loops/codegen/storage.h"

struct promoted {
    const struct element *element;
    const char *name;
    int rows;    // 1 if all rows share it.
    int vectors; // 0 if it is a scalar.
    const struct promoted *next;
};

// An element's value, from its variable if it has one, and else from memory.
const char *element_scalar(const struct code_scope *scope, const struct element *element,
                           struct point point);
const char *element_vector(const struct code_scope *scope, const struct element *element,
                           struct point point);
bool element_is_vector(const struct code_scope *scope, const struct element *element);

// Null if it has none.
const struct promoted *promoted_find(const struct code_scope *scope, const struct element *element);
const char *promoted_variable(const struct promoted *promoted, struct point point);

// Declares variables for the element, with no values yet. With `by_lanes` they are vectors even
// if all lanes have one element.
const struct promoted *promote(struct code_scope *scope, const struct element *element,
                               bool by_lanes);

// Sets every variable, in every lane, to a constant.
void promoted_fill(const struct code_scope *scope, const struct promoted *promoted,
                   const char *constant);

// Copy the variables from and to an element in memory, which need not be their own.
void promoted_load(const struct code_scope *scope, const struct promoted *promoted,
                   const struct element *from);
void promoted_store(const struct code_scope *scope, const struct promoted *promoted,
                    const struct element *to);
