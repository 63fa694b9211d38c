#include "results/ship/generated.h"

#include <ctype.h>
#include <unistd.h>

#include "base/file.h"

bool generated_write(const char *path, const char *contents, struct error *err)
{
    if (!path) {
        return true;
    }
    struct text old = {0};
    bool same = file_exists(path) && file_read(path, SIZE_MAX, &old, err) && old.data &&
                strcmp(old.data, contents) == 0;
    text_clear(&old);
    return same || file_write(path, contents, strlen(contents), 0666, err);
}

bool generated_copy(const char *from, const char *path, mode_t mode, struct error *err)
{
    struct text bytes = {0};
    bool ok = file_read(from, SIZE_MAX, &bytes, err) &&
              file_write(path, bytes.data, bytes.length, mode, err);
    text_clear(&bytes);
    return ok;
}

// Replaces whatever could end the comment, open another or join two lines.
void generated_add_fact(struct text *out, const char *label, const char *fact)
{
    if (!fact || !*fact) {
        return;
    }
    text_format(out, "   %-9s", label);
    for (const char *at = fact; *at; at++) {
        bool meets_slash = at[1] == '/' || (at > fact && at[-1] == '/');
        bool unsafe =
            iscntrl((unsigned char)*at) || strchr("\\?", *at) || (*at == '*' && meets_slash);
        text_add_bytes(out, unsafe ? "_" : at, 1);
    }
    text_add(out, "\n");
}

void generated_add_facts(struct text *out, const char *label, const struct strings *facts)
{
    for (size_t i = 0; i < facts->count; i++) {
        generated_add_fact(out, label, facts->items[i]);
    }
}

bool generated_write_flags(const char *path, const struct strings *flags, struct error *err)
{
    struct text lines = {0};
    text_add(&lines, GENERATED_FLAGS_MARK);
    for (size_t i = 0; i < flags->count; i++) {
        for (const char *at = flags->items[i]; *at; at++) {
            text_add(&lines, strchr(" \t\n\r'\"\\", *at) ? "\\" : "");
            text_add_bytes(&lines, at, 1);
        }
        text_add(&lines, "\n");
    }
    bool ok = generated_write(path, lines.data, err);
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

static void list_inputs(const struct query *query, struct strings *inputs)
{
    const struct kernel_ref *kernel = &query->kernel;
    if (kernel->spec) {
        add_input(inputs, ".", kernel->spec->path);
        for (size_t i = 0; i < kernel->manifest.file_count; i++) {
            add_input(inputs, kernel->spec->folder, kernel->manifest.files[i].path);
        }
    }
    const char *store = query->options.store_path;
    if (!store) {
        return;
    }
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

bool generated_write_depfile(const char *path, const char *target, const struct query *query,
                             struct error *err)
{
    if (!path) {
        return true;
    }
    struct strings inputs = {0};
    list_inputs(query, &inputs);
    struct text rules = {0};
    write_path(&rules, target, GENERATED_TARGET_MARK);
    for (size_t i = 0; i < inputs.count; i++) {
        text_add(&rules, i ? " \\\n  " : "  ");
        write_path(&rules, inputs.items[i], "");
    }
    text_add(&rules, "\n");
    // With these, an input that is missing has the target made again, and does not stop the build.
    for (size_t i = 0; i < inputs.count; i++) {
        write_path(&rules, inputs.items[i], ":\n");
    }
    bool ok = generated_write(path, rules.data, err);
    text_clear(&rules);
    strings_clear(&inputs);
    return ok;
}
