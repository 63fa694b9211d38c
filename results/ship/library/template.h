// Fills in the templates of generated files.
#pragma once

#include "results/ship/library/library.h"

// A template's ${NAME} stands for the text of that name in `fields`, which starts empty and stays
// where it is.
NEVER_NULL struct text *field(struct map *fields, const char *name);
void fields_clear(struct map *fields);

// Sets ENTRY, RESULT, PARAMETERS and ARGUMENTS, and for the keys, KEY_PARAMETERS, KEY_ARGUMENTS and
// KEY_NAMES. Parameters are named by number, since an arg's name may be a keyword or a macro.
void fields_add_signature(const struct library *library, bool is_header, struct map *out);

// An input error unless a function of ours, built for any processor, can pass a call on.
bool signature_is_portable(const struct spec *spec, struct error *err);

// A field that was never asked for is empty.
void template_fill(const char *template, const struct map *fields, struct text *out);
