#include "base/text_file.h"

#include "base/file.h"

bool text_file_skip_mark(const char **start, struct error *err)
{
    static const char utf8_mark[] = "\xef\xbb\xbf";
    if (text_starts_with(*start, "\xff\xfe") || text_starts_with(*start, "\xfe\xff")) {
        return error_input(err, "the file is UTF-16; save it as UTF-8");
    }
    *start += text_starts_with(*start, utf8_mark) ? strlen(utf8_mark) : 0;
    return true;
}

bool text_file_read(const char *path, size_t limit, struct text *out, struct error *err)
{
    size_t before = out->length;
    if (!file_read(path, limit, out, err)) {
        return false;
    }
    char *contents = out->data + before;
    const char *start = contents;
    if (!text_file_skip_mark(&start, err)) {
        return error_wrap(err, "read '%s'", path);
    }
    out->length -= start - contents;
    memmove(contents, start, out->length - before + 1);
    return true;
}
