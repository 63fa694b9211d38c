#include "toolchain/fixed_task.h"

#include "space/spec/compilers.h"

uint32_t fixed_task_count(const struct problem *problem)
{
    const struct spec *spec = problem->spec;
    return spec->compiler_knob
               ? space_choice_count(problem->space, compilers_knob(spec, problem->space))
               : 1;
}

uint32_t fixed_task_index(const struct problem *problem, const uint32_t *config)
{
    return problem->spec->compiler_knob ? config[compilers_knob(problem->spec, problem->space)] : 0;
}

void fixed_task_init(struct fixed_task *out, const struct build_task *task, uint32_t index)
{
    const struct spec *spec = task->problem->spec;
    const struct space *space = task->problem->space;
    *out = (struct fixed_task){.task = *task, .problem = *task->problem};
    if (!spec->compiler_knob) {
        return;
    }
    out->program = compilers_program(spec, space, index);
    out->version = task->compiler ? compilers_list_find(task->compiler, out->program) : NULL;
    out->default_config = space_config_new(space);
    memcpy(out->default_config, task->default_config, space_config_size(space));
    out->default_config[compilers_knob(spec, space)] = index;
    out->spec = compilers_fix(spec, out->program);
    out->problem.spec = &out->spec;
    out->task.problem = &out->problem;
    out->task.compiler = out->version;
    out->task.default_config = out->default_config;
}

void fixed_task_clear(struct fixed_task *fixed)
{
    free(fixed->program);
    free(fixed->version);
    free(fixed->default_config);
}
