#include "cli/answers/generated.h"

#include <unistd.h>

#include "base/file.h"
#include "cli/stores/source.h"

enum {
    LARGEST_GENERATED = 1 << 28
};

// A response file has no comments, and this flag changes nothing.
static const char flags_mark[] = "-pipe\n";

// Nor has a depfile, for Ninja. This ends its first line, which names the target.
static const char target_mark[] = ": \\\n";

static bool starts_source(const char *first_line)
{
    return strstr(first_line, GENERATED_MARK) != NULL;
}

static bool starts_flags(const char *first_line)
{
    return strcmp(first_line, flags_mark) == 0;
}

static bool starts_depfile(const char *first_line)
{
    return text_ends_with(first_line, target_mark);
}

static bool is_marked(const char *contents, bool (*has_mark)(const char *first_line))
{
    char *first_line = xstrndup(contents, strcspn(contents, "\n") + 1);
    bool marked = has_mark(first_line);
    free(first_line);
    return marked;
}

static bool replace(const char *path, const struct text *contents,
                    bool (*has_mark)(const char *first_line), struct error *err)
{
    struct text old = {0};
    bool ours = access(path, F_OK) != 0 ||
                (file_exists(path) && file_read(path, LARGEST_GENERATED, &old, err) &&
                 (old.length == 0 || is_marked(old.data, has_mark)));
    bool same = old.data && strcmp(old.data, contents->data) == 0;
    text_clear(&old);
    if (!ours) {
        return error_input(err, "'%s' was not written by tune: remove it, or choose another name",
                           path);
    }
    return same || file_write(path, contents->data, contents->length, 0666, err);
}

bool generated_write(const char *path, const struct text *contents, struct error *err)
{
    return replace(path, contents, starts_source, err);
}

bool generated_write_flags(const char *path, const struct strings *flags, struct error *err)
{
    struct text lines = {0};
    text_add(&lines, flags_mark);
    for (size_t i = 0; i < flags->count; i++) {
        for (const char *at = flags->items[i]; *at; at++) {
            text_add(&lines, strchr(" \t\n\r'\"\\", *at) ? "\\" : "");
            text_add_bytes(&lines, at, 1);
        }
        text_add(&lines, "\n");
    }
    bool ok = replace(path, &lines, starts_flags, err);
    text_clear(&lines);
    return ok;
}

// Absolute, since the build that reads a depfile may run in another folder.
static void add_input(struct strings *inputs, const char *folder, const char *name)
{
    char *here = getcwd(NULL, 0);
    char *relative = path_join(folder, name);
    strings_add_owned(inputs, path_join(here ? here : ".", relative));
    free(relative);
    free(here);
}

static void list_inputs(const struct inquiry *inquiry, struct strings *inputs)
{
    const struct kernel_operand *kernel = &inquiry->kernel;
    if (kernel->spec) {
        add_input(inputs, ".", kernel->spec->path);
        for (size_t i = 0; i < kernel->manifest.file_count; i++) {
            add_input(inputs, kernel->spec->folder, kernel->manifest.files[i].path);
        }
    }
    if (arguments_has(inquiry->args, "join")) {
        return;
    }
    const char *store = source_path(inquiry->args);
    add_input(inputs, ".", store);
    char *log = xformat("%s-wal", store); // A server writes there first.
    if (file_exists(log)) {
        add_input(inputs, ".", log);
    }
    free(log);
}

static void write_path(struct text *out, const char *path, const char *after)
{
    for (const char *at = path; *at; at++) {
        text_add(out, *at == '$' ? "$" : strchr(" #:", *at) ? "\\" : "");
        text_add_bytes(out, at, 1);
    }
    text_add(out, after);
}

bool generated_write_depfile(const char *path, const char *target, const struct inquiry *inquiry,
                             struct error *err)
{
    struct strings inputs = {0};
    list_inputs(inquiry, &inputs);
    struct text rules = {0};
    write_path(&rules, target, target_mark);
    for (size_t i = 0; i < inputs.count; i++) {
        text_add(&rules, i ? " \\\n  " : "  ");
        write_path(&rules, inputs.items[i], "");
    }
    text_add(&rules, "\n");
    // With these, an input that is missing has the target made again, and does not stop the build.
    for (size_t i = 0; i < inputs.count; i++) {
        write_path(&rules, inputs.items[i], ":\n");
    }
    bool ok = replace(path, &rules, starts_depfile, err);
    text_clear(&rules);
    strings_clear(&inputs);
    return ok;
}
