// Builds a task's kernel for a problem that is not quite the task's.
#include <unistd.h>

#include "base/file.h"
#include "daemon/tasks/audit.h"

static struct text build_with(struct builder *builder, const struct space *space, const char *json,
                              const struct build_place *place)
{
    struct build build = {0};
    uint32_t *config = space_config_new(space);
    if (json && space_config_parse(space, json, config)) {
        builder_build(builder, config, place, &build);
    } else if (!json && builder_build_helpers(builder, place, &(struct error){0})) {
        const struct text *reference = builder_reference(builder);
        text_add_bytes(&build.artifact, reference->data, reference->length);
    }
    struct text bytes = build.artifact;
    build.artifact = (struct text){0};
    build_clear(&build);
    free(config);
    return bytes;
}

struct text side_build(const struct task_run *task, const struct problem *problem,
                       const char *config, const struct build_place *place)
{
    struct error ignored;
    char *folder = xformat("%s/side-%d", task->folder, gettid());
    const struct builder_options options = {folder, &task->services->options->launcher,
                                            .compiler = task->compiler};
    struct builder *builder = folder_make(folder, 0700, &ignored)
                                  ? builder_new(problem, &task->device, &options, place, &ignored)
                                  : NULL;
    struct text bytes =
        builder ? build_with(builder, problem->space, config, place) : (struct text){0};
    builder_free(builder);
    folder_remove(folder);
    free(folder);
    return bytes;
}
