// Text as editors save it: UTF-8, perhaps after a byte order mark.
#pragma once

#include "base/error.h"
#include "base/text.h"

// As file_read(), less the mark. UTF-16 is an input error.
bool text_file_read(const char *path, size_t limit, struct text *out, struct error *err);

// The same for text that is read another way: moves `*start` past the mark.
bool text_file_skip_mark(const char **start, struct error *err);
