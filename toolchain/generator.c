#include "toolchain/generator.h"

#include <stdio.h>

#include "base/companion.h"
#include "base/file.h"
#include "base/text_file.h"
#include "space/spec/schedule.h"

enum {
    EXIT_INVALID = 77,
    MAX_SOURCE = 64 << 20,
};

bool generator_replaces(const struct spec *spec, const char *source)
{
    return schedule_source(spec) && strcmp(schedule_source(spec), source) == 0;
}

void script_add_interpreter(const struct spec *spec, const char *name, struct strings *argv)
{
    char line[256] = "";
    char *path = path_join(spec->folder, name);
    FILE *script = fdopen(file_open(path), "r");
    free(path);
    if (!script) {
        return;
    }
    char *rest = fgets(line, sizeof line, script);
    fclose(script);
    const char *start = line;
    if (!rest || !text_file_skip_mark(&start, &(struct error){0}) ||
        !text_starts_with(start, "#!")) {
        return;
    }
    for (rest = strchr(line, '!') + 1; rest;) {
        const char *word = strsep(&rest, " \t\r\n");
        bool is_env = strcmp(path_name(word), "env") == 0 || strcmp(word, "-S") == 0;
        if (*word && (argv->count || !is_env)) {
            strings_add(argv, word);
        }
    }
}

// We start a script's interpreter ourselves: a copy of the script may not be executable.
static struct strings generator_argv(const struct spec *spec)
{
    struct strings argv = {0};
    if (spec->is_derived) {
        strings_add_owned(&argv, companion_path("tune-loops"));
        strings_add(&argv, "source");
        return argv;
    }
    script_add_interpreter(spec, spec->generate.items[0], &argv);
    strings_add_all(&argv, &spec->generate);
    return argv;
}

bool generator_check(const struct spec *spec, struct error *err)
{
    struct strings argv = generator_argv(spec);
    char *found = process_find(argv.items[0], spec->folder);
    bool ok = found || error_input(err, "\"%s\" needs '%s', which is not %s",
                                   spec->is_derived ? "schedule" : "generate", argv.items[0],
                                   strchr(argv.items[0], '/') ? "an executable file"
                                                              : "installed, or not on PATH");
    free(found);
    strings_clear(&argv);
    return ok;
}

static char *describe(const struct problem *problem, const uint32_t *config)
{
    char *knobs = space_config_json(problem->space, config);
    char *shape = shape_json(&problem->shape);
    char *request = xformat("{\"config\":%s,\"shape\":%s}", knobs, shape);
    free(knobs);
    free(shape);
    return request;
}

static bool check_result(struct attempt *attempt, const struct process_result *result)
{
    if (result->exit_status == EXIT_INVALID) {
        attempt->out->status = BUILD_INVALID;
        return false;
    }
    if (result->exit_status != 0) {
        return attempt_fail(attempt, BUILD_ERROR, "the generator exited with status %d",
                            result->exit_status);
    }
    return result->output.length ||
           attempt_fail(attempt, BUILD_ERROR, "the generator wrote nothing to its standard output");
}

char *generator_run(struct attempt *attempt, const struct problem *problem, const uint32_t *config)
{
    struct error err;
    bool is_derived = attempt->spec->is_derived;
    char *request =
        is_derived ? schedule_source_request(problem, config, &err) : describe(problem, config);
    if (!request) {
        attempt_fail(attempt, BUILD_FAULT, "%s", err.message);
        return NULL;
    }
    struct strings argv = generator_argv(attempt->spec);
    if (!is_derived) { // A plan is too long to show.
        text_add(&attempt->out->commands, "printf %s ");
        text_add_shell_word(&attempt->out->commands, request);
        text_add(&attempt->out->commands, " | ");
        attempt_record(attempt, &argv);
    }

    const struct process_options options = {
        .argv = argv.items, .input = request, .output_limit = MAX_SOURCE, .ends_at_limit = true};
    struct process_result result;
    bool ended = attempt_run(attempt, &options, &result);
    text_format(&attempt->out->output, "%.65536s", result.errors.data);
    char *source = ended && check_result(attempt, &result) ? text_take(&result.output) : NULL;
    process_result_clear(&result);
    free(request);
    strings_clear(&argv);
    return source;
}
