// Fills in the templates of generated files.
#pragma once

#include "base/text.h"

// Starts as {0}. A template's ${NAME} stands for the field of that name.
struct fields {
    struct template_field *items;
    size_t count;
};

// The field's text, which starts empty and stays where it is. Borrows `name`.
NEVER_NULL struct text *field(struct fields *fields, const char *name);
void fields_clear(struct fields *fields);

// A field that was never asked for is empty.
void template_fill(const char *template, const struct fields *fields, struct text *out);

// Appends a C string literal that holds just `string`, whatever is in it.
void text_add_c_string(struct text *out, const char *string);
