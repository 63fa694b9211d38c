#include "client/session/verifier.h"

#include <math.h>

#include "schema/records/elements.h"
#include "worker/measure/compare.h"

void verifier_clear(struct verifier *verifier)
{
    for (size_t i = 0; i < verifier->count; i++) {
        free(verifier->outputs[i].arg.name);
        free(verifier->outputs[i].data);
        free(verifier->outputs[i].nudged);
    }
    free(verifier->outputs);
    *verifier = (struct verifier){.rtol = verifier->rtol, .atol = verifier->atol};
}

void verifier_begin(struct verifier *verifier, enum verifier_mode mode)
{
    if (mode == VERIFIER_REFERENCE) {
        verifier_clear(verifier);
    }
    verifier->mode = mode;
    verifier->reported = 0;
    verifier->is_wrong = false;
    verifier->may_be_rounding = true;
}

double verifier_next_nudge(const struct verifier *verifier)
{
    double nudge = 0;
    unsigned pairs = 1;
    for (size_t i = 0; i < verifier->count; i++) {
        const struct expected_output *output = &verifier->outputs[i];
        nudge = fmax(nudge, tolerance_nudge(output->arg.type));
        if (output->tolerance.count > 0 && output->tolerance.count < TOLERANCE_FEW_OUTPUTS) {
            pairs = TOLERANCE_FEW_OUTPUTS_ROUNDS;
        }
    }
    if (verifier->nudges_done >= 2 * pairs || (verifier->rtol >= 0 && verifier->atol >= 0)) {
        return 0;
    }
    return verifier->nudges_done % 2 ? -nudge : nudge;
}

static void *copy_elements(const struct workload_arg *arg, const void *data)
{
    return xmemdup(data, arg->count * element_infos[arg->type].size);
}

static void take_nudged(const struct verifier *verifier, struct expected_output *output,
                        const void *data)
{
    const struct workload_arg *arg = &output->arg;
    double nudge = verifier_next_nudge(verifier);
    if (nudge < 0 && output->nudged) {
        tolerance_allow_nudged(&output->tolerance, arg, output->data, output->nudged, data, -nudge);
    }
    free(output->nudged);
    output->nudged = nudge > 0 ? copy_elements(arg, data) : NULL;
}

static void compare(struct verifier *verifier, const struct expected_output *output,
                    const void *data)
{
    const struct comparison comparison = {
        .arg = &output->arg, .tolerance = output->tolerance, .got = data, .expected = output->data};
    const struct mismatch mismatch = compare_output(&comparison);
    if (mismatch.count > 0) {
        enum element_type type = output->arg.type;
        mismatch_describe(&comparison, &mismatch, &verifier->why);
        verifier->is_wrong = true;
        verifier->may_be_rounding &=
            element_infos[type].is_real && isfinite(element_load(type, data, mismatch.worst));
    }
}

static void refuse_layout(struct verifier *verifier, const char *name)
{
    error_set(&verifier->why, ERROR_INPUT,
              "its outputs differ from the default's in kind or size, at '%s'", name);
    verifier->is_wrong = true;
    verifier->may_be_rounding = false;
}

void verifier_add(struct verifier *verifier, const char *name, enum element_type type,
                  const void *data, size_t count)
{
    size_t index = verifier->reported++;
    if (verifier->mode == VERIFIER_REFERENCE) {
        struct expected_output *kept = ARRAY_PUSH(verifier->outputs, verifier->count);
        kept->arg = (struct workload_arg){.name = xstrdup(name),
                                          .type = type,
                                          .role = ARG_INOUT,
                                          .count = count,
                                          .rtol = verifier->rtol,
                                          .atol = verifier->atol};
        kept->data = copy_elements(&kept->arg, data);
        return;
    }
    struct expected_output *output = index < verifier->count ? &verifier->outputs[index] : NULL;
    if (!output || output->arg.type != type || output->arg.count != count ||
        strcmp(output->arg.name, name) != 0) {
        refuse_layout(verifier, name);
    } else if (verifier->mode == VERIFIER_NUDGED) {
        take_nudged(verifier, output, data);
    } else {
        compare(verifier, output, data);
    }
}

bool verifier_end(struct verifier *verifier)
{
    for (size_t i = 0; verifier->mode == VERIFIER_REFERENCE && i < verifier->count; i++) {
        struct expected_output *output = &verifier->outputs[i];
        output->tolerance = tolerance_choose(&output->arg, output->data, &verifier->inputs);
    }
    if (verifier->reported < verifier->count) {
        refuse_layout(verifier, verifier->outputs[verifier->reported].arg.name);
    }
    verifier->nudges_done += verifier->mode == VERIFIER_NUDGED;
    return !verifier->is_wrong;
}
