// A JSON object that holds many results under one key, and a header in its other members.
#pragma once

#include "results/formats/format.h"
#include "results/formats/input.h"

struct nesting {
    char closer;
    bool has_items;
};

// Starts as {.input = ...}, which it borrows.
struct document {
    struct input *input;
    struct slices slices; // The value last read.
    char *key;            // The last result's name, if they have names.
    struct text members;  // Those passed so far, as a JSON object.
    struct nesting top;
    struct nesting results;
    bool left_open; // The file ended, between values, before its closing brackets.
};

// Reads from the file's start to the first key that marks a format. STEP_END if none does.
enum step document_find_format(struct document *document, const struct format **format,
                               struct error *err);

// Reads the next result into `slices`. After the last, it reads the rest of the file.
enum step document_next(struct document *document, struct error *err);

void document_clear(struct document *document);
