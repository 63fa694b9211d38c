// `tune init`: writes a starter spec beside a kernel.
#include <errno.h>
#include <fcntl.h>
#include <strings.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/command.h"
#include "cli/init/plan.h"
#include "space/spec/spec.h"

// What is written, and where.
struct starter {
    const char *source;
    bool is_cxx;
    char *stem;
    char *path;
    struct strings includes; // As the spec gives them.
    struct macro_survey survey;
    struct signature signature;
    struct starter_plan plan;
};

static void add_member(struct text *out, const char *key, const char *value)
{
    text_format(out, "  \"%s\": ", key);
    json_write_string(out, value);
    text_add(out, ",\n");
}

static void add_build(struct text *out, const struct starter *starter)
{
    add_member(out, "source", path_name(starter->source));
    if (strcmp(starter->signature.name, starter->stem) != 0) {
        add_member(out, "entry", starter->signature.name);
    }
    text_add(out, "  \"flags\": [\"-O3\", \"-march=native\"],\n");
    for (size_t i = 0; i < starter->includes.count; i++) {
        text_add(out, i ? ", " : "  \"include\": [");
        json_write_string(out, starter->includes.items[i]);
        text_add(out, i + 1 < starter->includes.count ? "" : "],\n");
    }
    text_add(out, starter->survey.uses_math ? "  \"libraries\": [\"m\"],\n" : "");
    if (starter->plan.threads_knob) {
        add_member(out, "threads", starter->plan.threads_knob);
    }
}

static void add_space(struct text *out, const struct starter_plan *plan)
{
    text_add(out, "  \"shape\": {");
    for (size_t i = 0; i < plan->shape.count; i++) {
        const struct shape_variable *variable = &plan->shape.variables[i];
        text_format(out, "%s\"%s\": %lld", i ? ", " : "", variable->name,
                    (long long)variable->value);
    }
    text_add(out, "},\n  \"knobs\": {");
    for (size_t i = 0; i < plan->knob_count; i++) {
        char *values = strings_join(&plan->knobs[i].values, ", ");
        text_format(out, "%s\n    \"%s\": [%s]", i ? "," : "", plan->knobs[i].name, values);
        free(values);
    }
    text_format(out, "%s},\n  \"constraints\": [],\n  \"default\": {",
                plan->knob_count ? "\n  " : "");
    for (size_t i = 0; i < plan->knob_count; i++) {
        const struct planned_knob *knob = &plan->knobs[i];
        text_format(out, "%s\"%s\": %s", i ? ", " : "", knob->name, knob->default_value);
    }
    text_add(out, "},\n");
}

static void add_args(struct text *out, const struct starter_plan *plan)
{
    text_add(out, "  \"args\": [");
    for (size_t i = 0; i < plan->arg_count; i++) {
        const struct planned_arg *arg = &plan->args[i];
        text_format(out, "%s\n    {\"name\": \"%s\", \"type\": \"%s\"", i ? "," : "", arg->name,
                    arg->type);
        if (arg->amount) {
            const char *quote = arg->amount[strspn(arg->amount, "0123456789.")] ? "\"" : "";
            text_format(out, ", \"%s\": %s%s%s", arg->is_buffer ? "size" : "value", quote,
                        arg->amount, quote);
        }
        if (arg->role) {
            text_format(out, ", \"role\": \"%s\"", arg->role);
        }
        text_add(out, "}");
    }
    text_add(out, "\n  ]\n");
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

static bool write_spec(const struct starter *starter, struct error *err)
{
    struct text text = {0};
    text_add(&text, "{\n");
    add_build(&text, starter);
    add_space(&text, &starter->plan);
    add_args(&text, &starter->plan);
    text_add(&text, "}\n");
    bool ok = create_file(starter->path, &text, err);
    text_clear(&text);
    return ok;
}

static void add_list(struct text *out, const char *heading, const struct strings *items)
{
    for (size_t i = 0; i < items->count; i++) {
        text_format(out, "%s  - %s\n", i ? "" : heading, items->items[i]);
    }
}

static void report(const struct starter *starter)
{
    const struct starter_plan *plan = &starter->plan;
    struct text text = {0};
    char *shape = shape_text(&plan->shape);
    text_format(&text, "Wrote %s, for %s()%s%s.\n", starter->path, starter->signature.name,
                *shape ? " at " : "", shape);
    for (size_t i = 0; i < plan->knob_count; i++) {
        text_format(&text, "%s%s%s", i ? ", " : "Knobs: ", plan->knobs[i].name,
                    i + 1 < plan->knob_count ? "" : ".\n");
    }
    add_list(&text, "\nBefore it can run:\n", &plan->musts);
    add_list(&text, "\nWorth a look:\n", &plan->checks);
    text_add(&text, "\nCandidates are checked against the default until you add a \"reference\".\n"
                    "Next: tune run ");
    text_add_shell_word(&text, starter->path);
    puts(text.data);
    text_clear(&text);
    free(shape);
}

// A spec's folders are relative to it. From another folder, they are given in full.
static bool read_includes(struct starter *starter, const struct strings *folders,
                          struct strings *flags, struct error *err)
{
    char *folder = path_folder(starter->source);
    bool ok = true;
    for (size_t i = 0; ok && i < folders->count; i++) {
        const char *given = folders->items[i];
        bool as_given = *given == '/' || strcmp(folder, ".") == 0;
        char *path = as_given ? xstrdup(given) : realpath(given, NULL);
        ok = path || error_input(err, "there is no folder '%s'", given);
        if (ok) {
            strings_add_owned(&starter->includes, path);
            strings_format(flags, "-I%s", given);
        }
    }
    free(folder);
    return ok;
}

static void make_plan(struct starter *starter)
{
    const char *code = starter->survey.by_default;
    struct c_token *tokens = tokens_of_code(code ? code : "");
    struct signature by_default = {0};
    bool found = signature_read(tokens + 1, starter->signature.name, starter->stem, &by_default,
                                &(struct error){0});
    starter->plan =
        plan_make(&starter->survey, &starter->signature, found ? by_default.body : NULL);
    signature_clear(&by_default);
    free(tokens);
}

static bool study_source(struct starter *starter, const struct arguments *args, struct error *err)
{
    struct strings flags = {0};
    strings_add(&flags, "-march=native");
    strings_add(&flags, "-fopenmp");
    bool ok = read_includes(starter, arguments_list(args, "include"), &flags, err) &&
              macro_survey_take(starter->source, starter->is_cxx, &flags, &starter->survey, err);
    strings_clear(&flags);
    if (!ok) {
        return false;
    }
    struct c_token *tokens = tokens_of_code(starter->survey.preprocessed);
    const char *entry = arguments_text(args, "entry", NULL);
    const char *complaint = starter->survey.complaint;
    bool lacks_header = complaint && strstr(complaint, "fatal error");
    ok =
        !lacks_header && signature_read(tokens + 1, entry, starter->stem, &starter->signature, err);
    if (ok) {
        make_plan(starter);
    } else if (complaint) {
        error_set(err, ERROR_INPUT, "it does not compile: %s%s", complaint,
                  lacks_header ? "\n--include FOLDER adds a folder of headers." : "");
    }
    free(tokens);
    return ok || error_wrap(err, "%s", starter->source);
}

static bool run_init(const struct arguments *args, struct error *err)
{
    const char *source = args->operands.items[0];
    const char *extension = path_extension(source);
    bool is_cxx = strcasecmp(spec_language_of(source), "c++") == 0;
    if (!is_cxx && strcasecmp(extension, ".c") != 0) {
        return error_input(err, "%s: expected a C or C++ source, such as kernel.c or kernel.cpp",
                           source);
    }
    struct starter starter = {
        .source = source,
        .is_cxx = is_cxx,
        .stem = path_stem(source),
        .path = xformat("%.*s.json", (int)(extension - source), source),
    };
    bool ok = study_source(&starter, args, err) && write_spec(&starter, err);
    if (ok) {
        report(&starter);
    }
    plan_clear(&starter.plan);
    signature_clear(&starter.signature);
    macro_survey_clear(&starter.survey);
    strings_clear(&starter.includes);
    free(starter.path);
    free(starter.stem);
    return ok;
}

static const struct option options[] = {
    {"entry", OPTION_TEXT, "NAME", "the function to tune, if the source has several"},
    {"include", OPTION_LIST, "FOLDER", "a folder of headers that the source needs"},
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
            .summary = "Write a starter spec for a C or C++ kernel.",
            .details =
                "Writes kernel.json beside kernel.c, and never overwrites. The args come from "
                "the\n"
                "function's signature, and their sizes from its loops. Macros that the source "
                "leaves\n"
                "undefined, or gives a default under #ifndef, become knobs and shape variables.",
            .example = "tune init sgemm.c",
            .options = options,
        },
    .run = run_init,
};
