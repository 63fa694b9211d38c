#include "cli/answers/handover.h"

#include <unistd.h>

#include "base/file.h"
#include "base/machine/cpu.h"
#include "toolchain/cpu/language.h"
#include "toolchain/toolchain.h"

// gcc's version starts with the name that it was called by: "cc (Debian 12.2.0-14) 12.2.0".
static const char *without_program(const char *version)
{
    const char *space = strchr(version, ' ');
    return space && space[1] == '(' ? space : version;
}

static bool same_compiler(const char *version, const char *other)
{
    return strcmp(without_program(version), without_program(other)) == 0;
}

// Lookups and audits go on with the spec's compiler if it is the same one, or if the other's code
// cannot run here.
static bool read_compiler(struct handover *handover, const char *program, struct error *err)
{
    struct spec *spec = handover->lookup_request.kernel.spec;
    if (!spec || !language_named(spec->language)) {
        return error_input(err, "--compiler needs the spec of a C, C++ or Fortran kernel");
    }
    char *here = getcwd(NULL, 0);
    handover->compiler = here && strchr(program, '/') ? path_join(here, program) : xstrdup(program);
    free(here);
    struct device cpu;
    device_probe_cpu(&cpu);
    struct spec changed = *spec;
    changed.compiler = handover->compiler;
    char *usual = compiler_identify(spec, &cpu, err);
    const char *version = handover->compiler_version = compiler_identify(&changed, &cpu, err);
    if (version && !handover->is_cross_build && !(usual && same_compiler(usual, version))) {
        xstrset(&spec->compiler, handover->compiler);
        handover->auditor.compiler = handover->compiler;
    }
    free(usual);
    device_clear(&cpu);
    return version != NULL;
}

bool handover_read(struct handover *out, const struct arguments *args, struct error *err)
{
    *out = (struct handover){.auditor.lookup_request = &out->lookup_request};
    out->is_cross_build = strcmp(arguments_text(args, "target", cpu_abi()), cpu_abi()) != 0;
    const char *compiler = arguments_text(args, "compiler", NULL);
    return lookup_request_read(&out->lookup_request, args, true, err) &&
           (!compiler || read_compiler(out, compiler, err));
}

static void free_rejected(void *configs)
{
    strings_clear(configs);
    free(configs);
}

void handover_clear(struct handover *handover)
{
    auditor_clear(&handover->auditor);
    lookup_request_clear(&handover->lookup_request);
    map_clear(&handover->rejections, free_rejected);
    free(handover->compiler);
    free(handover->compiler_version);
}

static struct strings *rejected_on(struct handover *handover, const char *device, const char *shape)
{
    char *key = xformat("%s\n%s", device, shape);
    union map_value *configs = map_put(&handover->rejections, key, strlen(key), NULL);
    free(key);
    configs->pointer = configs->pointer ? configs->pointer : xcalloc(1, sizeof(struct strings));
    return configs->pointer;
}

void handover_reject(struct handover *handover, const struct audit_request *request,
                     const char *device, const char *shape, const char *reason)
{
    strings_add_owned(rejected_on(handover, device, shape),
                      space_config_json(request->space, request->config));
    char *words = space_config_line(request->space, request->config);
    lookup_request_note(&handover->lookup_request,
                        xformat("%s fails the audit%s%s, so it is not used: %s", words,
                                *shape ? " on " : "", shape, reason));
    free(words);
}

static bool find_unrejected(struct handover *handover, size_t shape, size_t top, struct answer *out,
                            struct error *err)
{
    struct lookup_request *lookup_request = &handover->lookup_request;
    if (!lookup_request_find(lookup_request, shape, top, out, err)) {
        return false;
    }
    char *sizes = shape_text(&out->shape);
    const struct strings *rejected = rejected_on(handover, out->device, sizes);
    free(sizes);
    if (rejected->count == 0) {
        return true;
    }
    answer_clear(out);
    bool ok = lookup_request_find(lookup_request, shape, top + rejected->count, out, err);
    for (size_t i = 0; ok && i < out->pick_count;) {
        if (i >= top || strings_contain(rejected, out->picks[i].config)) {
            answer_remove_pick(out, i);
        } else {
            i++;
        }
    }
    if (ok && out->pick_count == 0) {
        error_set(err, ERROR_NO_ANSWER, "every result for %s fails the audit", out->kernel);
        lookup_request_suggest_run(lookup_request, &lookup_request->shapes[shape].shape, err);
    }
    return ok && out->pick_count > 0;
}

bool handover_find(struct handover *handover, size_t shape, size_t top, struct answer *out,
                   struct error *err)
{
    if (!find_unrejected(handover, shape, top, out, err)) {
        return false;
    }
    const char *used = handover->compiler_version ? handover->compiler_version : out->new_compiler;
    out->new_compiler = used && !same_compiler(used, out->compiler) ? used : NULL;
    for (size_t i = 0; out->new_compiler && i < out->pick_count; i++) {
        out->picks[i].audited = false;
    }
    if (out->new_compiler && arguments_has(handover->lookup_request.args, "strict")) {
        error_set(
            err, ERROR_NO_ANSWER,
            "%s was verified with %s, but would be built with %s\n"
            "Build with the first, or tune it with the second: the spec's \"compiler\" chooses",
            out->kernel, out->compiler, used);
        return false;
    }
    return true;
}

static bool read_device(void *context, const struct task_record *task)
{
    struct error ignored;
    return !device_from_json(context, task->device_json, &ignored);
}

bool handover_device(const struct handover *handover, const struct answer *answer,
                     struct device *out, struct error *err)
{
    *out = (struct device){0};
    const struct task_filter filter = {.kernel = answer->kernel, .device = answer->device};
    return !answer->device ||
           store_each_task(handover->lookup_request.store, &filter, read_device, out, err);
}
