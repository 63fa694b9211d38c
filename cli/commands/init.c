// `tune init`: writes a starter spec beside a kernel.
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/command.h"
#include "client/draft.h"
#include "schema/records/shape.h"

// `indent` is that of its members, each on a line of its own, or 0 to keep it on one line.
static void write_value(struct text *out, const cJSON *value, int indent)
{
    bool is_object = cJSON_IsObject(value);
    if ((!is_object && !cJSON_IsArray(value)) || !value->child) {
        json_write(out, value);
        return;
    }
    text_add(out, is_object ? "{" : "[");
    for (const cJSON *member = value->child; member; member = member->next) {
        if (indent) {
            text_format(out, "\n%*s", indent, "");
        }
        if (is_object) {
            json_write_string(out, member->string);
            text_add(out, ": ");
        }
        bool is_long = indent == 2 && (strcmp(member->string, "args") == 0 ||
                                       strcmp(member->string, "knobs") == 0);
        write_value(out, member, is_long ? 4 : 0);
        text_add(out, !member->next ? "" : indent ? "," : ", ");
    }
    if (indent) {
        text_format(out, "\n%*s", indent - 2, "");
    }
    text_add(out, is_object ? "}" : "]");
}

static bool create_file(const char *path, const struct text *text, struct error *err)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0) {
        return errno == EEXIST
                   ? error_input(err, "'%s' exists, and is left as it is: move it to start again",
                                 path)
                   : error_errno(err, "write '%s'", path);
    }
    bool written = file_write_all(fd, text->data, text->length);
    if (close(fd) != 0 || !written) {
        error_set_errno(err, ERROR_FAILED, "write '%s'", path);
        unlink(path);
        return false;
    }
    return true;
}

static void add_list(struct text *out, const char *heading, const struct strings *items)
{
    for (size_t i = 0; i < items->count; i++) {
        text_format(out, "%s  - %s\n", i ? "" : heading, items->items[i]);
    }
}

static void report(const char *path, const struct draft *draft)
{
    struct json root = json_root(draft->document);
    struct json variables = json_member(&root, "shape");
    struct json knobs = json_member(&root, "knobs");
    struct shape shape = {0};
    shape_read(&shape, &variables, &(struct error){0});
    char *sizes = shape_text(&shape);
    struct text text = {0};
    text_format(&text, "Wrote %s, for %s()%s%s.\n", path, draft->entry, *sizes ? " at " : "",
                sizes);
    JSON_EACH(knob, &knobs) {
        text_format(&text, "%s%s%s", knob.item == knobs.item->child ? "Knobs: " : ", ", knob.key,
                    knob.item->next ? "" : ".\n");
    }
    text_add(&text, json_member(&root, "schedule").item
                        ? "The schedule is derived from its loops.\n"
                        : "");
    add_list(&text, "\nBefore it can run:\n", &draft->musts);
    add_list(&text, "\nWorth a look:\n", &draft->guesses);
    text_add(&text, "\nCandidates are checked against the default until you add a \"reference\".\n"
                    "Next: tune run ");
    text_add_shell_word(&text, path);
    puts(text.data);
    text_clear(&text);
    shape_clear(&shape);
    free(sizes);
}

static bool run_init(const struct arguments *args, struct error *err)
{
    const char *source = args->operands.items[0];
    char *path = xformat("%.*s.json", (int)(path_extension(source) - source), source);
    struct text text = {0};
    struct draft draft;
    bool ok = draft_make(source, arguments_text(args, "entry", NULL),
                         arguments_list(args, "include"), &draft, err);
    if (ok) {
        write_value(&text, draft.document, 2);
        text_add(&text, "\n");
        ok = arguments_has(args, "print") || create_file(path, &text, err);
    }
    if (ok && arguments_has(args, "print")) {
        fputs(text.data, stdout);
        for (size_t i = 0; i < draft.musts.count; i++) {
            fprintf(stderr, "to do: %s\n", draft.musts.items[i]);
        }
    } else if (ok) {
        report(path, &draft);
    }
    draft_clear(&draft);
    text_clear(&text);
    free(path);
    return ok;
}

static const struct option options[] = {
    {"entry", OPTION_TEXT, "NAME", "the function to tune, if the source has several"},
    {"include", OPTION_LIST, "FOLDER", "a folder of headers that the source needs"},
    {"print", OPTION_FLAG, NULL, "print the spec, and write no file"},
    {0},
};

const struct command command_init = {
    .name = "init",
    .group = GROUP_TUNING,
    .usage =
        {
            .operands = "SOURCE",
            .min_operands = 1,
            .max_operands = 1,
            .summary = "Write a starter spec for a C, C++ or OpenCL kernel.",
            .details =
                "Writes kernel.json beside kernel.c, and never overwrites. The args come from the\n"
                "function's signature, their sizes from its loops, and the flags from the "
                "project's\n"
                "compile_commands.json. Macros that the source leaves undefined, or gives a "
                "default\n"
                "under #ifndef, become knobs and shape variables. Plain C loops get a derived "
                "schedule.",
            .example = "tune init sgemm.c",
            .options = options,
        },
    .run = run_init,
};
