// Audits the picks of one answer, until all have passed.
#include "results/ship/handover.h"
#include "toolchain/toolchain.h"

static bool can_audit(const struct handover *handover, const struct answer *answer)
{
    const struct spec *spec = handover->query.kernel.spec;
    if (!spec || !spec_backend(spec)->audit_checks ||
        (answer->new_compiler && handover_is_cross_build(handover))) {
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

// Leaves the pick marked as audited, or rejects it.
static bool audit_pick(struct handover *handover, const struct answer *answer, struct pick *pick,
                       struct error *err)
{
    const struct audit_request request = {answer->space, pick->choices,
                                          .gpu = spec_backend(answer->spec)->is_gpu ? answer->device
                                                                                    : NULL};
    struct strings shapes = {0};
    strings_add_owned(&shapes, shape_text(&answer->shape));
    bool ok = auditor_run(&handover->auditor, &request, &shapes, err) &&
              handover_judge(handover, &request, answer->device, shapes.items[0], err);
    const struct audit_result *result =
        auditor_result(&handover->auditor, &request, shapes.items[0]);
    if (ok && result->verdict == AUDIT_PASSED) {
        pick->audited = true;
        xstrset(&pick->assumptions, result->findings.assumptions);
    }
    strings_clear(&shapes);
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
