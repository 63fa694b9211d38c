#include "results/ship/handover.h"

#include <unistd.h>

#include "base/file.h"
#include "base/machine/cpu.h"
#include "space/spec/compilers.h"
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
static bool read_compiler(struct handover *handover, struct error *err)
{
    const char *program = handover->options.compiler;
    struct spec *spec = handover->query.kernel.spec;
    bool is_cuda = spec && spec_backend(spec)->id == BACKEND_CUDA;
    if (!spec || !(is_cuda || language_named(spec->language))) {
        return error_input(err, "--compiler needs the spec of a C, C++, Fortran or CUDA kernel");
    }
    char *here = getcwd(NULL, 0);
    handover->compiler = here && strchr(program, '/') ? path_join(here, program) : xstrdup(program);
    free(here);
    if (is_cuda) { // NVRTC may have measured it, and only nvcc makes objects.
        return true;
    }
    struct device cpu;
    device_probe_cpu(&cpu);
    const struct spec changed = compilers_fix(spec, handover->compiler);
    char *usual = spec->compiler_knob ? NULL : compiler_identify(spec, &cpu, err);
    const char *version = handover->compiler_version = compiler_identify(&changed, &cpu, err);
    if (version && !handover_is_cross_build(handover) &&
        !(usual && same_compiler(usual, version))) {
        handover->auditor.compiler = handover->compiler;
        if (!spec->compiler_knob) {
            xstrset(&spec->compiler, handover->compiler);
        }
    }
    free(usual);
    device_clear(&cpu);
    return version != NULL;
}

bool handover_prepare(struct handover *handover, struct client *client, struct error *err)
{
    handover->auditor = (struct auditor){.client = client, .spec = handover->query.kernel.spec};
    const struct spec *spec = handover->query.kernel.spec;
    bool knob_decides = handover->options.compiles && spec && spec->compiler_knob;
    return !handover->options.compiler || knob_decides || read_compiler(handover, err);
}

void handover_clear(struct handover *handover)
{
    auditor_clear(&handover->auditor);
    query_clear(&handover->query);
    strings_clear(&handover->rejections);
    free(handover->compiler);
    free(handover->compiler_version);
}

bool handover_is_cross_build(const struct handover *handover)
{
    return handover->options.target && strcmp(handover->options.target, cpu_abi()) != 0;
}

// A shared winner that fails on one shape is no use on the others.
static char *rejection_key(const struct handover *handover, const char *device, const char *shape,
                           const char *config)
{
    const struct spec *spec = handover->query.kernel.spec;
    return xformat("%s\n%s\n%s", device, spec && spec->shares_winner ? "" : shape, config);
}

bool handover_judge(struct handover *handover, const struct audit_request *request,
                    const char *device, const char *shape, struct error *err)
{
    const struct audit_result *result = auditor_result(&handover->auditor, request, shape);
    if (result->verdict == AUDIT_PASSED || result->verdict == AUDIT_NOT_RUN) {
        return result->verdict == AUDIT_PASSED ||
               error_failed(err, "audit %s: %s", handover->query.kernel.name, result->reason);
    }
    char *config = space_config_json(request->space, request->config);
    strings_add_owned(&handover->rejections, rejection_key(handover, device, shape, config));
    free(config);
    char *words = space_config_line(request->space, request->config);
    shape = request->is_shared ? "" : shape; // The reason names it.
    query_note(&handover->query, xformat("%s fails the audit%s%s, so it is not used: %s", words,
                                         *shape ? " on " : "", shape, result->reason));
    free(words);
    return true;
}

static bool find_unrejected(struct handover *handover, size_t shape, size_t top, struct answer *out,
                            struct error *err)
{
    struct query *query = &handover->query;
    if (!query_find(query, shape, top + handover->rejections.count, out, err) &&
        !(handover->options.carries_over && handover_carry_over(handover, shape, out, err))) {
        return false;
    }
    char *sizes = shape_text(&out->shape);
    for (size_t i = 0; i < out->pick_count;) {
        char *key = rejection_key(handover, out->device, sizes, out->picks[i].config);
        if (i >= top || strings_contain(&handover->rejections, key)) {
            answer_remove_pick(out, i);
        } else {
            i++;
        }
        free(key);
    }
    free(sizes);
    if (out->pick_count == 0) {
        error_set(err, ERROR_NO_ANSWER, "every result for %s fails the audit", out->kernel);
        query_suggest_run(query, &query->shapes[shape].shape, err);
    }
    return out->pick_count > 0;
}

bool handover_find(struct handover *handover, size_t shape, size_t top, struct answer *out,
                   struct error *err)
{
    if (!find_unrejected(handover, shape, top, out, err)) {
        return false;
    }
    answer_name_compiler(out);
    if (handover->compiler_version) {
        xstrset(&out->new_compiler, handover->compiler_version);
    }
    if (out->new_compiler && same_compiler(out->new_compiler, out->compiler)) {
        xstrset(&out->new_compiler, NULL);
    }
    for (size_t i = 0; out->new_compiler && i < out->pick_count; i++) {
        out->picks[i].audited = false;
    }
    if (out->new_compiler && handover->options.strict) {
        error_set(
            err, ERROR_NO_ANSWER,
            "%s was verified with %s, but would be built with %s\n"
            "Build with the first, or tune it with the second: the spec's \"compiler\" chooses",
            out->kernel, out->compiler, out->new_compiler);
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
           store_each_task(handover->query.store, &filter, read_device, out, err);
}
