#include "results/ship/emit.h"

#include "base/machine/cpu.h"
#include "results/lookup/macros.h"
#include "results/ship/assumptions.h"
#include "results/ship/build_flags.h"
#include "results/ship/library/object.h"
#include "schema/records/cost.h"
#include "toolchain/toolchain.h"

// If a device was asked for, "native" means its features, or none if it was never tuned.
static bool choose_device(const struct handover *handover, const struct answer *answer,
                          struct device *out, struct error *err)
{
    bool ok = true;
    if (handover->query.options.device) {
        ok = handover_device(handover, answer, out, err);
    } else {
        device_probe_cpu(out);
    }
    if (!out->abi) {
        *out = target_baseline(cpu_abi());
    }
    if (handover->options.target) {
        xstrset(&out->abi, handover->options.target);
    }
    return ok;
}

static bool write_flags(const struct query *query, const struct outputs *outputs,
                        const struct answer *answer, const struct device *device, struct error *err)
{
    if (!outputs->flags && !outputs->link_flags) {
        return true;
    }
    struct strings all = {0};
    struct strings to_compile = {0};
    struct strings to_link = {0};
    toolchain_flags(answer->spec, answer->space, &answer->shape, answer->picks[0].choices, &all);
    if (query->options.device) {
        flags_spell_out_native(&all, device);
    }
    build_flags_to_compile(answer->spec, &all, device->abi, &to_compile);
    build_flags_to_link(answer->spec, &all, &to_link);
    bool ok = generated_write_flags(outputs->flags, &to_compile, err) &&
              generated_write_flags(outputs->link_flags, &to_link, err);
    strings_clear(&to_link);
    strings_clear(&to_compile);
    strings_clear(&all);
    return ok;
}

static void write_measurement(struct text *out, const struct answer *answer)
{
    generated_add_fact(out, "device", answer->device);
    generated_add_fact(out, "compiler", answer->compiler);
    generated_add_fact(out, "result", cost_text(answer->picks[0].cost, answer->objective).text);
    struct strings caveats = {0};
    answer_caveats(answer, &caveats);
    generated_add_facts(out, "note", &caveats);
    strings_clear(&caveats);
}

// An answer with no device is the spec's default. No date or path goes in.
static void write_provenance(struct text *out, const struct answer *answer,
                             const struct strings *flags)
{
    char *shape = shape_text(&answer->shape);
    char *flag_line = strings_command_line(flags);
    text_add(out, "/* " GENERATED_MARK "\n");
    generated_add_fact(out, "kernel", answer->kernel);
    generated_add_fact(out, "version", answer->version);
    generated_add_fact(out, "shape", shape);
    generated_add_fact(out, "flags", flag_line);
    if (answer->device) {
        write_measurement(out, answer);
    } else {
        generated_add_fact(out, "note", "not tuned: this is the spec's default configuration");
    }
    struct strings assumptions = {0};
    assumptions_of_answer(answer, &answer->picks[0], false, &assumptions);
    generated_add_facts(out, "assumes", &assumptions);
    strings_clear(&assumptions);
    text_add(out, "*/\n");
    free(flag_line);
    free(shape);
}

static bool write_header(struct query *query, const struct outputs *outputs,
                         const struct answer *answer, struct text *header, struct error *err)
{
    struct strings flags = {0};
    struct strings macros = {0};
    bool ok = build_flags_of_knobs(query, answer, &answer->picks[0], &flags, err) &&
              answer_macros(answer, &answer->picks[0], &macros, err);
    write_provenance(header, answer, &flags);
    for (size_t i = 0; ok && i < macros.count; i++) {
        const char *macro = macros.items[i];
        int name_length = (int)strcspn(macro, "=");
        const char *value = macro + name_length + 1;
        text_format(header, "#define %.*s%s%s\n", name_length, macro, *value ? " " : "", value);
    }
    strings_clear(&macros);
    if (ok && flags.count > 0 && !outputs->flags && !outputs->object) {
        query_note(query, xstrdup("knobs also choose compiler flags, which --flags writes"));
    }
    if (ok && !outputs->object) {
        build_flags_note_compiler(query, answer, &answer->picks[0]);
    }
    strings_clear(&flags);
    return ok && generated_write(outputs->source, header->data, err);
}

static bool write_files(struct handover *handover, const struct emit_options *options,
                        const struct answer *answer, struct text *header, struct error *err)
{
    struct query *query = &handover->query;
    const struct outputs *outputs = &options->outputs;
    const char *object = outputs->object;
    struct strings assumptions = {0};
    assumptions_of_answer(answer, &answer->picks[0], object != NULL, &assumptions);
    assumptions_note(query, &assumptions);
    strings_clear(&assumptions);
    struct device device;
    bool ok =
        choose_device(handover, answer, &device, err) &&
        write_header(query, outputs, answer, header, err) &&
        write_flags(query, outputs, answer, &device, err) &&
        (!object || object_write(handover, answer, &device, options->sysroot, object, err)) &&
        generated_write_depfile(outputs->depfile, object ? object : outputs->source, query, err);
    device_clear(&device);
    return ok;
}

bool emit_files(struct handover *handover, const struct emit_options *options, struct text *header,
                struct error *err)
{
    struct query *query = &handover->query;
    const char *object = options->outputs.object;
    if (!query_expect_one_shape(query, err) ||
        (object && !object_check(query->kernel.spec, object, err)) ||
        !outputs_check(&options->outputs, err)) {
        return false;
    }
    struct answer answer = {0};
    bool found = (query_open(query, err) && handover_answer(handover, 1, &answer, err)) ||
                 (options->or_default && query_fall_back(query, 0, &answer, err));
    bool ok = found && write_files(handover, options, &answer, header, err);
    answer_clear(&answer);
    return ok;
}
