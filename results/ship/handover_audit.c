// Audits the picks of one answer, until all have passed.
#include "results/ship/handover.h"
#include "toolchain/toolchain.h"

bool handover_can_try(const struct handover *handover, const struct answer *answer)
{
    const struct spec *spec = handover->query.kernel.spec;
    if (!spec || spec_board(spec)) {
        return false;
    }
    struct error ignored;
    struct device device;
    bool is_here = handover_device(handover, answer, &device, &ignored) && device.abi &&
                   (spec_backend(spec)->is_gpu
                        ? client_has_gpu(handover->auditor.client, spec->language, answer->device)
                        : device_is_this_machine(&device));
    char *compiler = is_here ? compiler_identify(spec, &device, &ignored) : NULL;
    bool can = compiler != NULL;
    free(compiler);
    device_clear(&device);
    return can;
}

static bool can_audit(const struct handover *handover, const struct answer *answer)
{
    return answer->spec && spec_backend(answer->spec)->audit_checks &&
           !(answer->new_compiler && handover_is_cross_build(handover)) &&
           handover_can_try(handover, answer);
}

static struct audit_request request_for(const struct answer *answer, const struct pick *pick,
                                        struct audit_request how)
{
    how.space = answer->space;
    how.config = pick->choices;
    how.gpu = spec_backend(answer->spec)->is_gpu ? answer->device : NULL;
    how.is_shared = answer_is_shared(answer);
    return how;
}

const struct audit_result *handover_try(struct handover *handover, const struct answer *answer,
                                        const struct pick *pick, struct audit_request how,
                                        struct error *err)
{
    const struct audit_request request = request_for(answer, pick, how);
    char *shape = shape_text(answer_task_shape(answer));
    const struct audit_result *result =
        auditor_run(&handover->auditor, &request, &(struct strings){&shape, 1}, err)
            ? auditor_result(&handover->auditor, &request, shape)
            : NULL;
    free(shape);
    return result;
}

// Leaves the pick marked as audited, or rejects it.
static bool audit_pick(struct handover *handover, const struct answer *answer, struct pick *pick,
                       struct error *err)
{
    const struct audit_request request = request_for(answer, pick, (struct audit_request){0});
    const struct audit_result *result = handover_try(handover, answer, pick, request, err);
    char *shape = shape_text(answer_task_shape(answer));
    bool ok = result && handover_judge(handover, &request, answer->device, shape, err);
    if (ok && result->verdict == AUDIT_PASSED) {
        pick->audited = true;
        xstrset(&pick->assumptions, result->findings.assumptions);
    }
    free(shape);
    return ok;
}

static struct pick *first_unaudited(const struct answer *answer)
{
    for (size_t i = 0; i < answer->pick_count; i++) {
        if (!answer->picks[i].audited) {
            return &answer->picks[i];
        }
    }
    return NULL;
}

bool handover_answer(struct handover *handover, size_t top, struct answer *out, struct error *err)
{
    bool ok = handover_find(handover, 0, top, out, err);
    bool audits = ok && first_unaudited(out) && can_audit(handover, out);
    for (struct pick *pick; ok && audits && (pick = first_unaudited(out));) {
        ok = audit_pick(handover, out, pick, err);
        if (ok && !pick->audited) {
            answer_clear(out);
            ok = handover_find(handover, 0, top, out, err);
        }
    }
    if (ok) {
        query_note_caveats(&handover->query, out);
    }
    return ok;
}

// A limit on time is replaced by one that always holds.
char *handover_fault(const struct handover *handover, const struct answer *answer,
                     const struct audit_result *result)
{
    if (audit_result_fault(result)) {
        return xstrdup(audit_result_fault(result));
    }
    const struct shape *shape = answer_task_shape(answer);
    const struct strings any_time = {(char *[]){"time > 0"}, 1};
    struct strings in_force = {0};
    struct strings steady = {0};
    struct error ignored;
    limits_replace(spec_limits(answer->spec, shape), handover->query.options.limits, &in_force,
                   &ignored);
    limits_replace((struct metric_limits){&in_force, shape}, &any_time, &steady, &ignored);
    char *broken = limits_broken((struct metric_limits){&steady, shape}, &result->outcome);
    char *metrics = metrics_text(result->outcome.metrics, NULL);
    char *fault = broken ? xformat("it breaks %s, with %s", broken, metrics) : NULL;
    free(metrics);
    free(broken);
    strings_clear(&steady);
    strings_clear(&in_force);
    return fault;
}
