#include "results/ship/library/source.h"

#include <inttypes.h>

#include "base/machine/cpu.h"
#include "results/ship/library/call.h"
#include "results/ship/library/template.h"
#include "schema/records/shape_index.h"

static const char dispatcher_template[] = {
#include "results/ship/library/templates/dispatcher.c.in.inc"
};
static const char detection_template[] = {
#include "results/ship/library/templates/detection.c.in.inc"
};
static const char variant_template[] = {
#include "results/ship/library/templates/variant.c.in.inc"
};
static const char support_template[] = {
#include "results/ship/library/templates/support.c.in.inc"
};
static const char call_template[] = {
#include "results/ship/library/templates/call.c.in.inc"
};
static const char wrapper_template[] = {
#include "results/ship/library/templates/wrapper.c.in.inc"
};
static const char header_template[] = {
#include "results/ship/library/templates/header.h.in.inc"
};

// Appends a C string literal that holds just `string`, whatever is in it.
static void add_c_string(struct text *out, const char *string)
{
    text_add(out, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
        bool is_plain = *at >= ' ' && *at <= '~' && !strchr("\"\\?", *at);
        text_format(out, is_plain ? "%c" : "\\%03o", *at);
    }
    text_add(out, "\"");
}

static void add_processor(const struct library *library, size_t index, struct map *fields)
{
    const struct device *device = &library->processors.items[index].device;
    const struct cpu_family *family = cpu_family_of(library->abi);
    add_c_string(field(fields, "MODELS"), device->model);
    text_add(field(fields, "MODELS"), ", ");
    for (size_t i = 0; i < family->feature_count; i++) {
        const struct cpu_feature *feature = &family->features[i];
        if (cpu_features_contain(device->features, feature->name)) {
            text_format(field(fields, "NEEDS"), "    {%zu, %#x, %u, %u, %u, %#x}, // %s\n", index,
                        feature->leaf, feature->subleaf, feature->word, feature->bit,
                        feature->os_state, feature->name);
        }
    }
}

static void add_route(const struct library *library, size_t shape, struct text *out)
{
    struct error ignored;
    struct space *space = spec_space(library->spec, &library->shapes[shape].shape, &ignored);
    struct text logarithms = {0};
    text_add(&logarithms, "");
    text_add(out, "    {{{");
    for (size_t i = 0; i < library->interface.key_count; i++) {
        int64_t key =
            space_evaluate(space, library->spec->args[library->interface.keys[i]].amount, NULL);
        text_format(out, "%" PRId64 ", ", key);
        text_format(&logarithms, "%.3f, ", shape_log_size(key));
    }
    text_format(out, "}}, {%s}},\n", logarithms.data);
    text_clear(&logarithms);
    space_free(space);
}

static bool add_call(const struct variant *variant, struct map *fields, struct error *err)
{
    text_add(field(fields, "SUFFIX"), variant->suffix);
    bool ok = signature_is_portable(variant->problem->spec, err) &&
              call_prepare(variant, field(fields, "PREPARE"), err);
    template_fill(call_template, fields, field(fields, "CALL"));
    return ok;
}

static bool add_variant(const struct library *library, const struct variant *variant,
                        struct map *whole, struct error *err)
{
    struct map fields = {0};
    fields_add_signature(library, false, &fields);
    add_c_string(field(&fields, "TITLE"), variant->title);
    text_add(field(&fields, "GUARD"), variant->guard ? variant->guard : "0");
    text_format(field(&fields, "PROCESSOR"), "%zu", variant->processor);
    text_format(field(&fields, "IS_FALLBACK"), "%d", variant->is_fallback);
    for (size_t i = 0; i < variant->shape_count; i++) {
        add_route(library, variant->shapes[i], field(&fields, "ROUTES"));
    }
    bool ok = add_call(variant, &fields, err);
    struct text *variants = field(whole, "VARIANTS");
    template_fill(variant_template, &fields, variants);
    for (size_t i = 0; i < variant->constructors.count; i++) {
        text_add(variants, variant->constructors.items[i]);
    }
    text_format(field(whole, "VARIANT_LIST"), "&tune_variant%s, ", variant->suffix);
    fields_clear(&fields);
    return ok;
}

// Frees the fields. Null unless they are `complete`.
static char *finish(const struct library *library, const char *template, struct map *fields,
                    bool complete)
{
    struct text text = {0};
    text_add(field(fields, "FINGERPRINT"), library->fingerprint.text);
    text_add(field(fields, "MARK"), GENERATED_MARK);
    text_add(field(fields, "ARITHMETIC"), translate_prelude());
    template_fill(support_template, fields, field(fields, "SUPPORT"));
    if (complete) {
        template_fill(template, fields, &text);
    }
    fields_clear(fields);
    return text.data;
}

char *source_of_dispatcher(const struct library *library, struct error *err)
{
    struct map fields = {0};
    fields_add_signature(library, false, &fields);
    text_format(field(&fields, "SHAPE_COUNT"), "%zu", library->shape_count);
    for (size_t i = 0; i < library->processors.count; i++) {
        add_processor(library, i, &fields);
    }
    template_fill(detection_template, &fields, field(&fields, "DETECTION"));
    bool ok = true;
    for (size_t i = 0; ok && i < library->variant_count; i++) {
        const struct variant *variant = &library->variants[i];
        ok = variant->shape_count == 0 || add_variant(library, variant, &fields, err);
    }
    return finish(library, dispatcher_template, &fields, ok);
}

char *source_of_wrapper(const struct library *library, struct error *err)
{
    struct map fields = {0};
    fields_add_signature(library, false, &fields);
    bool ok = add_call(&library->variants[0], &fields, err);
    return finish(library, wrapper_template, &fields, ok);
}

char *source_of_header(const struct library *library)
{
    struct map fields = {0};
    generated_add_facts(field(&fields, "FACTS"), "assumes", &library->assumptions);
    generated_add_facts(field(&fields, "FACTS"), "note", &library->caveats);
    fields_add_signature(library, true, &fields);
    return finish(library, header_template, &fields, true);
}

char *source_of_exports(const struct library *library)
{
    const char *entry = library->spec->entry;
    return abi_is_windows(library->abi)
               ? xformat("EXPORTS\n\"%s\"\n\"%s_variant\"\n", entry, entry)
               : xformat("{ global: \"%s\"; \"%s_variant\"; local: *; };\n", entry, entry);
}
