#include "cli/answers/output_check.h"

#include <sys/stat.h>

#include "base/file.h"
#include "cli/answers/generated.h"

enum {
    LARGEST_GENERATED = 1 << 28
};

static bool is_our_source(const struct text *contents)
{
    const char *mark = strstr(contents->data, GENERATED_MARK);
    return mark && !memchr(contents->data, '\n', mark - contents->data);
}

static bool is_our_flags(const struct text *contents)
{
    return text_starts_with(contents->data, GENERATED_FLAGS_MARK);
}

// One rule, with an absolute path on each further line, and then an empty rule for each of those.
static bool is_our_depfile(const struct text *contents)
{
    const char *line = strstr(contents->data, GENERATED_TARGET_MARK);
    if (!line || memchr(contents->data, '\n', line - contents->data)) {
        return false;
    }
    struct text empty_rules = {0};
    for (line += strlen(GENERATED_TARGET_MARK);
         text_starts_with(line, "  /") && strchr(line, '\n');) {
        const char *end = strchr(line, '\n');
        int length = (int)(end - line) - (end[-1] == '\\' ? 4 : 2);
        text_format(&empty_rules, "%.*s:\n", length, line + 2);
        line = end + 1;
    }
    bool ours = empty_rules.data && strcmp(line, empty_rules.data) == 0;
    text_clear(&empty_rules);
    return ours;
}

static bool is_our_object(const struct text *contents)
{
    return memmem(contents->data, contents->length, GENERATED_MARK, strlen(GENERATED_MARK)) != NULL;
}

bool output_is_vacant(const char *path)
{
    struct stat status;
    return stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0);
}

bool output_refuse(const char *path, struct error *err)
{
    return error_input(err, "'%s' was not written by tune: remove it, or choose another name",
                       path);
}

bool output_check(const char *path, enum output_kind kind, struct error *err)
{
    static bool (*const is_ours[])(const struct text *contents) = {
        [OUTPUT_SOURCE] = is_our_source,
        [OUTPUT_FLAGS] = is_our_flags,
        [OUTPUT_DEPFILE] = is_our_depfile,
        [OUTPUT_OBJECT] = is_our_object,
    };
    if (!path || output_is_vacant(path)) {
        return true;
    }
    struct text old = {0};
    bool ours = file_exists(path) && file_read(path, LARGEST_GENERATED, &old, err) && old.length &&
                is_ours[kind](&old);
    text_clear(&old);
    return ours || output_refuse(path, err);
}
