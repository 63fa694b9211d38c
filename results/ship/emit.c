#include "results/ship/emit.h"

#include "base/file.h"
#include "base/machine/cpu.h"
#include "results/lookup/macros.h"
#include "results/ship/assumptions.h"
#include "results/ship/build_flags.h"
#include "results/ship/library/object.h"
#include "results/ship/tuned_source.h"
#include "schema/records/cost.h"
#include "space/spec/compilers.h"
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

static void measured_flags(const struct query *query, const struct answer *answer,
                           const struct device *device, struct strings *out)
{
    toolchain_flags(answer->spec, answer->space, &answer->shape, answer->picks[0].choices, out);
    if (query->options.device) {
        flags_spell_out_native(out, device);
    }
    toolchain_drop_foreign_flags(out, device->abi);
}

// A source that lies elsewhere must still find the headers beside the original. To be freed.
static char *original_folder(const struct spec *spec)
{
    const char *original = tuned_source_original(spec);
    return path_folder(original ? original : "generated");
}

static bool write_flags(const struct query *query, const struct emit_options *options,
                        const struct answer *answer, const struct device *device, struct error *err)
{
    const struct outputs *outputs = &options->outputs;
    if (!outputs->flags && !outputs->link_flags) {
        return true;
    }
    struct strings all = {0};
    struct strings to_compile = {0};
    struct strings to_link = {0};
    measured_flags(query, answer, device, &all);
    if (options->as_source) {
        strings_add(&all, "-iquote");
        strings_add_owned(&all, original_folder(answer->spec));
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

static void add_folder(struct strings *command, const char *option, const struct spec *spec,
                       const char *folder)
{
    char *path = path_join(spec->folder, folder);
    strings_add(command, option);
    strings_add_owned(command, path_normal(NULL, path));
    free(path);
}

// For the current folder.
static void describe_command(const struct emit_options *options, const struct answer *answer,
                             const struct strings *flags)
{
    const struct spec *spec = answer->spec;
    char *compiler =
        spec->compiler_knob
            ? compilers_program(spec, answer->space,
                                answer->picks[0].choices[compilers_knob(spec, answer->space)])
            : xstrdup(spec->compiler);
    char *folder = original_folder(spec);
    strings_add(options->command, compiler ? compiler : "cc");
    strings_add_all(options->command, flags);
    if (strcmp(spec->folder, ".") != 0 || strchr(options->outputs.source, '/')) {
        add_folder(options->command, "-iquote", spec, folder);
    }
    for (size_t i = 0; i < spec->includes.count; i++) {
        add_folder(options->command, "-I", spec, spec->includes.items[i]);
    }
    strings_add(options->command, "-c");
    strings_add(options->command, options->outputs.source);
    free(folder);
    free(compiler);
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
    char *shape = answer_shape_text(answer);
    char *flag_line = strings_command_line(flags);
    text_add(out, "/* " GENERATED_MARK "\n");
    generated_add_fact(out, "kernel", answer->kernel);
    generated_add_fact(out, "version", answer->version);
    generated_add_fact(out, "shape", shape);
    generated_add_fact(out, "flags", flag_line);
    if (answer->spec && answer->spec->is_derived) {
        char *words = space_config_line(answer->space, answer->picks[0].choices);
        generated_add_fact(out, "schedule", words);
        free(words);
    }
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

static bool write_macros(const struct answer *answer, struct text *out, struct error *err)
{
    struct strings macros = {0};
    bool ok = answer_macros(answer, &answer->picks[0], &macros, err);
    for (size_t i = 0; ok && i < macros.count; i++) {
        const char *macro = macros.items[i];
        int name_length = (int)strcspn(macro, "=");
        const char *value = macro + name_length + 1;
        text_format(out, "#define %.*s%s%s\n", name_length, macro, *value ? " " : "", value);
    }
    strings_clear(&macros);
    return ok;
}

static bool write_header(struct query *query, const struct outputs *outputs,
                         const struct answer *answer, struct text *header, struct error *err)
{
    struct strings flags = {0};
    bool ok = (outputs->object || tuned_source_refuse_macros(query, answer->spec, err)) &&
              build_flags_of_knobs(query, answer, &answer->picks[0], &flags, err);
    write_provenance(header, answer, &flags);
    ok = ok && write_macros(answer, header, err);
    if (ok && flags.count > 0 && !outputs->flags && !outputs->object) {
        query_note(query, xstrdup("knobs also choose compiler flags, which --flags writes"));
    }
    strings_clear(&flags);
    return ok;
}

static bool write_source(struct query *query, const struct emit_options *options,
                         const struct answer *answer, const struct device *device, struct text *out,
                         struct error *err)
{
    struct strings flags = {0};
    measured_flags(query, answer, device, &flags);
    write_provenance(out, answer, &flags);
    if (options->command) {
        describe_command(options, answer, &flags);
    }
    strings_clear(&flags);
    return write_macros(answer, out, err) && tuned_source_write(query, answer, out, err);
}

static bool write_files(struct handover *handover, const struct emit_options *options,
                        const struct answer *answer, struct text *header, struct error *err)
{
    struct query *query = &handover->query;
    const struct outputs *outputs = &options->outputs;
    const char *object = outputs->object;
    struct strings assumptions = {0};
    assumptions_of_answer(answer, &answer->picks[0], object != NULL, &assumptions);
    if (!options->command) { // A run has stated them.
        assumptions_note(query, &assumptions);
    }
    strings_clear(&assumptions);
    struct device device;
    bool ok =
        choose_device(handover, answer, &device, err) &&
        (options->as_source ? write_source(query, options, answer, &device, header, err)
                            : write_header(query, outputs, answer, header, err)) &&
        generated_write(outputs->source, header->data, err) &&
        write_flags(query, options, answer, &device, err) &&
        (!object || object_write(handover, answer, &device, options->sysroot, object, err)) &&
        generated_write_depfile(outputs->depfile, object ? object : outputs->source, query, err);
    if (ok && !object && !options->command) {
        build_flags_note_compiler(query, answer, &answer->picks[0]);
    }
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
        ((object || options->as_source) && !object_check_shapes(query, err)) ||
        (options->as_source && !tuned_source_check(query->kernel.spec, err)) ||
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
