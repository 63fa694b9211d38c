// Audits a library's variants, which also settles the shapes that each may serve.
#include "results/ship/assumptions.h"
#include "results/ship/library/steps.h"

// The audit of one variant. Must not move.
struct variant_audit {
    struct library *library;
    struct auditor *auditor;
    struct variant *variant;
    const struct processor *processor;
    bool runs_here; // Else the same source and knobs, built for this machine, take its place.
    struct strings flags;
    struct audit_request request;
};

// A winner's flags keep their knobs, so that the default that it is compared with keeps its own.
static void variant_audit_begin(struct variant_audit *out, struct library *library,
                                struct variant *variant)
{
    const struct processor *processor = &library->processors.items[variant->processor];
    *out = (struct variant_audit){
        library,
        &library->handover->auditor,
        variant,
        processor,
        processor_runs_here(processor),
        .request = {variant->problem->space, variant->config, .flags = &out->flags}};
    bool keeps_knobs = out->runs_here && !variant->is_fallback;
    strings_add_all(&out->flags, keeps_knobs ? &library->spec->flags : &variant->flags);
    if (out->runs_here) {
        flags_fit(&out->flags, processor);
        return;
    }
    struct device here;
    device_probe_cpu(&here);
    flags_retarget(&out->flags, library->abi, &here);
    device_clear(&here);
}

static const struct audit_result *result_on(const struct variant_audit *audit, const char *shape)
{
    return auditor_result(audit->auditor, &audit->request, shape);
}

static void add_caveat(struct variant_audit *audit, const char *caveat)
{
    char *sentence = xformat("%s cannot run here, so %s", audit->variant->title, caveat);
    strings_add_unique(&audit->library->caveats, sentence);
    free(sentence);
}

static bool apply_findings(struct variant_audit *audit, const struct audit_result *result,
                           struct error *err)
{
    assumptions_of_audit(result->findings.assumptions, &audit->library->assumptions);
    return !library_may_serve_untuned(audit->library, audit->variant->is_fallback) ||
           variant_decide_guard(audit->library, audit->variant, result, err);
}

// A build for this machine that does not compile says nothing about the variant, and one that fails
// does not undo an audit on the variant's own processor.
static bool judge_winner(struct variant_audit *audit, const char *shape, bool is_unaudited,
                         struct error *err)
{
    const struct audit_result *result = result_on(audit, shape);
    assumptions_of_audit(result->findings.assumptions, &audit->library->assumptions);
    if (!audit->runs_here && is_unaudited) {
        add_caveat(audit,
                   result->verdict == AUDIT_PASSED
                       ? "it is not audited on its own processor, only as built for this machine"
                       : "it is not audited");
    }
    bool counts = audit->runs_here || (result->verdict == AUDIT_FAILED && is_unaudited);
    return !counts || handover_judge(audit->library->handover, &audit->request,
                                     audit->processor->name, shape, err);
}

// The store does not say how a winner did on other sizes, so one that may serve them is audited on
// its first shape in any case.
static bool audit_winner(struct variant_audit *audit, struct error *err)
{
    const struct variant *variant = audit->variant;
    bool may_serve_untuned = library_may_serve_untuned(audit->library, false);
    struct strings shapes = {0};
    strings_add_all(&shapes, &variant->unaudited);
    if (may_serve_untuned && shapes.count == 0) {
        strings_add_owned(&shapes, shape_text(&variant->problem->shape));
    }
    bool ok = auditor_run(audit->auditor, &audit->request, &shapes, err);
    const struct audit_result *decisive = NULL;
    size_t rejections = audit->library->handover->rejections.count;
    for (size_t i = 0; ok && i < shapes.count; i++) {
        const struct audit_result *result = result_on(audit, shapes.items[i]);
        bool tells_more =
            !decisive || (result->findings.failed_size && !decisive->findings.is_wrong_on_size);
        decisive = tells_more ? result : decisive;
        ok = judge_winner(audit, shapes.items[i], variant->unaudited.count > 0, err);
    }
    bool is_rejected = audit->library->handover->rejections.count > rejections;
    if (ok && decisive &&
        (!is_rejected || (decisive->findings.is_wrong_on_size && may_serve_untuned))) {
        ok = apply_findings(audit, decisive, err);
    }
    strings_clear(&shapes);
    return ok;
}

static void drop_failed_shapes(struct variant_audit *audit, struct strings *shapes)
{
    struct variant *variant = audit->variant;
    for (size_t i = shapes->count; i-- > 0;) {
        char *shape = shapes->items[i];
        const struct audit_result *result = result_on(audit, shape);
        if (result->verdict != AUDIT_PASSED) {
            query_note(&audit->library->handover->query,
                       xformat("%s is left out%s%s: %s", variant->title, *shape ? " on " : "",
                               shape, result->reason));
            ARRAY_REMOVE(variant->shapes, variant->shape_count, i);
        }
    }
}

// Tries the first `count` of the fallback's shapes, and drops those where it fails.
static bool try_fallback(struct variant_audit *audit, size_t count, struct error *err)
{
    struct strings shapes = {0};
    for (size_t i = 0; i < count; i++) {
        strings_add_owned(&shapes, variant_shape_text(audit->library, audit->variant, i));
    }
    size_t before = audit->variant->shape_count;
    bool ok = auditor_run(audit->auditor, &audit->request, &shapes, err);
    if (ok) {
        drop_failed_shapes(audit, &shapes);
    }
    if (ok && !audit->request.skip_audit && audit->variant->shape_count == before) {
        ok = apply_findings(audit, result_on(audit, shapes.items[0]), err);
    }
    strings_clear(&shapes);
    return ok;
}

// The audit excuses whatever the default fails, so one audit finds its assumptions, and its other
// shapes need only be verified.
static bool audit_fallback(struct variant_audit *audit, struct error *err)
{
    struct variant *variant = audit->variant;
    audit->request.skip_audit = true;
    bool ok = variant->shape_count < 2 || try_fallback(audit, variant->shape_count, err);
    audit->request.skip_audit = false;
    for (size_t before = 0; ok && variant->shape_count > 0 && variant->shape_count != before;) {
        before = variant->shape_count;
        ok = try_fallback(audit, 1, err);
    }
    if (!audit->runs_here && variant->shape_count > 0) {
        add_caveat(audit, "it is audited as built for this machine");
    }
    return ok;
}

static bool audit_variants(struct library *library, bool fallbacks, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < library->variant_count; i++) {
        struct variant *variant = &library->variants[i];
        if (variant->is_fallback == fallbacks) {
            struct variant_audit audit;
            variant_audit_begin(&audit, library, variant);
            ok = fallbacks ? audit_fallback(&audit, err) : audit_winner(&audit, err);
            strings_clear(&audit.flags);
        }
    }
    return ok;
}

bool library_audit_winners(struct library *library, struct error *err)
{
    return audit_variants(library, false, err);
}

bool library_audit_fallbacks(struct library *library, struct error *err)
{
    bool ok = audit_variants(library, true, err);
    bool serves = false;
    for (size_t i = 0; i < library->variant_count; i++) {
        const struct variant *variant = &library->variants[i];
        serves |= variant->shape_count > 0;
        for (size_t j = 0; j < variant->assumptions.count; j++) {
            assumptions_of_audit(variant->assumptions.items[j], &library->assumptions);
        }
    }
    assumptions_of_spec(library->spec, true, &library->assumptions);
    return ok && (serves || error_failed(err, "no variant is left to serve any shape"));
}
