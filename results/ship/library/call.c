#include "results/ship/library/call.h"

#include <inttypes.h>

#include "schema/records/elements.h"

enum {
    CACHE_LINE = 64
};

bool call_needs_preparing(const struct spec *spec)
{
    bool needs = spec->threads;
    for (size_t i = 0; i < spec->arg_count; i++) {
        needs |= arg_follows_knobs(&spec->args[i]) || arg_is_literal(&spec->args[i]);
    }
    return needs;
}

// The elements' bytes suit any type, also those that the compiler lacks.
static void fill_evenly(const struct workload_arg *arg, size_t index, struct text *out)
{
    _Alignas(int64_t) unsigned char bytes[sizeof(int64_t)] = {0};
    bool is_real = element_infos[arg->type].is_real;
    element_store(arg->type, bytes, 0,
                  (struct arg_value){is_real ? 0 : (int64_t)arg->low, .real = arg->low});
    text_format(out, "    TUNE_FILL_BYTES(arg%zu, \"", index);
    for (size_t i = 0; i < element_infos[arg->type].size; i++) {
        text_format(out, "\\%03o", bytes[i]);
    }
    text_add(out, "\");\n");
}

static bool provide_scratch(const struct variant *variant, size_t index, struct text *out,
                            struct error *err)
{
    const struct spec_arg *arg = &variant->problem->spec->args[index];
    text_format(out, "    TUNE_SCRATCH(arg%zu, (", index);
    bool ok = translate_formula(&variant->translation, arg->amount, out, err);
    text_format(out, ") * %zu, %zu, %zu);\n", arg->item_length, element_infos[arg->type].size,
                arg->align > CACHE_LINE ? (size_t)arg->align : CACHE_LINE);
    bool is_16_bit_real = element_infos[arg->type].is_real && element_infos[arg->type].size == 2;
    if (arg->fill && !arg->has_plain_fill && !is_16_bit_real && !type_is_compound(&arg->layout)) {
        text_format(out, "    TUNE_FILL(arg%zu, ", index);
        ok = ok && translate_formula(&variant->translation, arg->fill, out, err);
        text_add(out, ");\n");
    } else if (arg->fill) {
        fill_evenly(&variant->problem->workload.args[index], index, out);
    }
    return ok;
}

static bool prepare_arg(const struct variant *variant, size_t index, struct text *out,
                        struct error *err)
{
    const struct spec_arg *arg = &variant->problem->spec->args[index];
    if (arg_is_literal(arg)) {
        text_format(out, "    tune_expect(\"%s\", ", arg->name);
        interface_add_integer(variant->problem->spec, index, out);
        text_format(out, ", %#" PRIx64 "ULL);\n",
                    (uint64_t)space_evaluate(variant->problem->space, arg->amount, NULL));
    }
    if (!arg_follows_knobs(arg)) {
        return true;
    }
    if (arg->role == ARG_SCRATCH) {
        return provide_scratch(variant, index, out, err);
    }
    text_format(out, "    arg%zu = ", index);
    bool ok = translate_formula(&variant->translation, arg->amount, out, err);
    text_add(out, ";\n");
    return ok;
}

bool call_prepare(const struct variant *variant, struct text *out, struct error *err)
{
    const struct spec *spec = variant->problem->spec;
    bool ok = true;
    for (size_t i = 0; ok && i < spec->arg_count; i++) {
        ok = prepare_arg(variant, i, out, err);
    }
    if (ok && spec->threads) {
        text_add(out, "    TUNE_THREADS(");
        ok = translate_formula(&variant->translation, spec->threads, out, err);
        text_add(out, ");\n");
    }
    return ok || error_wrap(err, "%s", spec->path);
}
