#include "cli/run_output.h"

#include "base/file.h"
#include "cli/answers/query_options.h"
#include "cli/kernel_options.h"
#include "cli/terminal.h"
#include "results/ship/emit.h"

bool run_output_check(const struct arguments *args, struct error *err)
{
    const char *path = arguments_text(args, "output", NULL);
    if (path && (args->operands.count > 1 || !spec_path_is_source(args->operands.items[0]) ||
                 arguments_list(args, "shape")->count > 1 || arguments_has(args, "detach"))) {
        return error_input(err, "--output needs one FILE.c and one shape, and no --detach; "
                                "otherwise use `tune emit --source` afterwards");
    }
    return outputs_check(&(struct outputs){.source = path}, err);
}

static char *choose_path(const char *source)
{
    char *stem = path_stem(source);
    char *path = xformat("%s.tuned.c", stem);
    for (int n = 2; !outputs_check(&(struct outputs){.source = path}, &(struct error){0}); n++) {
        free(path);
        path = xformat("%s.tuned-%d.c", stem, n);
    }
    free(stem);
    return path;
}

static bool write_winner(struct handover *handover, const struct arguments *args, struct error *err)
{
    const char *source = handover->query.kernel.spec->path;
    char *path = arguments_has(args, "output") ? xstrdup(arguments_text(args, "output", NULL))
                                               : choose_path(source);
    struct strings command = {0};
    struct text code = {0};
    const struct emit_options options = {
        .outputs.source = path, .as_source = true, .command = &command};
    bool ok = emit_files(handover, &options, &code, err);
    if (ok) {
        char *line = strings_command_line(&command);
        fflush(stdout);
        terminal_say(stderr, "\nWrote %s. Compile it in place of %s:\n  %s\n", path, source, line);
        free(line);
    }
    text_clear(&code);
    strings_clear(&command);
    free(path);
    return ok;
}

bool run_output_write(const struct arguments *args, const struct task_result *task,
                      struct error *err)
{
    char *shape = shape_json_text(task->status->shape);
    const struct strings shapes = {&shape, *shape != '\0'};
    struct query_options options = query_options_of(args, LOOKUP_SAME_SHAPE);
    options.spec = task->spec;
    options.kernel = task->spec->path;
    options.shapes = &shapes;
    options.device = arguments_has(args, "join") ? task->status->device : NULL;
    bool ok = with_handover_of(options, args, write_winner, err);
    free(shape);
    return ok;
}
