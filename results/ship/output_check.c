// Tells the files that tune wrote from a user's.
#include <sys/stat.h>

#include "base/file.h"
#include "base/process.h"
#include "results/ship/generated.h"
#include "results/ship/target.h"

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

static bool is_vacant(const char *path)
{
    struct stat status;
    return stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0);
}

static bool refuse(const char *path, struct error *err)
{
    return error_input(err, "'%s' was not written by tune: remove it, or choose another name",
                       path);
}

static bool check(const char *path, bool (*is_ours)(const struct text *contents), struct error *err)
{
    if (!path || is_vacant(path)) {
        return true;
    }
    struct text old = {0};
    bool ours = file_exists(path) && file_read(path, LARGEST_GENERATED, &old, err) && old.length &&
                is_ours(&old);
    text_clear(&old);
    return ours || refuse(path, err);
}

bool outputs_check(const struct outputs *outputs, struct error *err)
{
    return check(outputs->source, is_our_source, err) &&
           check(outputs->object, is_our_object, err) && check(outputs->flags, is_our_flags, err) &&
           check(outputs->link_flags, is_our_flags, err) &&
           check(outputs->depfile, is_our_depfile, err);
}

// A shared library keeps its dynamic symbols when it is stripped.
static bool check_exports(const char *path, const char *entry, const char *abi, struct error *err)
{
    if (is_vacant(path)) {
        return true;
    }
    bool is_elf_shared = !abi_is_windows(abi) && !text_ends_with(path, ".a");
    char *nm = abi_tool(abi, "nm");
    char *file = xformat("%s%s", strchr("-@", *path) ? "./" : "", path);
    char *argv[] = {nm, "-P", "--defined-only", is_elf_shared ? "-D" : "-g", file, NULL};
    struct process_result result = {0};
    bool ok = !file_exists(path) ||
              process_run(&(struct process_options){.argv = argv, .output_limit = SIZE_MAX},
                          &result, err);
    char *listing = xformat("\n%s", result.output.data ? result.output.data : "");
    char *line = xformat("\n%s_variant T ", entry);
    ok = ok && (strstr(listing, line) || refuse(path, err));
    free(line);
    free(listing);
    process_result_clear(&result);
    free(file);
    free(nm);
    return ok;
}

bool outputs_check_library(const char *path, const char *entry, const char *abi, struct error *err)
{
    char *import_library = xformat("%s.a", path);
    bool ok = check_exports(path, entry, abi, err) &&
              (!text_ends_with(path, ".dll") || check_exports(import_library, entry, abi, err));
    free(import_library);
    return ok;
}
