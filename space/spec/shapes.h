// Reads a spec's "shape" and "shapes".
#pragma once

#include "base/map.h"
#include "space/spec/spec.h"

bool shapes_read(struct spec *spec, const struct json *root, struct error *err);

// Distinct shapes, all with the same variables.
struct shape_list {
    const struct shape *base; // What each is laid over. Unless it is empty, it has every variable.
    struct spec_shape *items;
    size_t count;
    struct map places; // From a shape's text to its index.
};

// Takes over `shape`. A repeated shape adds to the first one's weight, and one that weighs nothing
// is left out.
bool shape_list_add(struct shape_list *list, struct shape *shape, double weight, struct error *err);

// Adds each row of a CSV file.
bool shape_list_read_csv(struct shape_list *list, const char *path, struct error *err);
