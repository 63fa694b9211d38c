#include "cli/dispatch/source.h"

#include <inttypes.h>
#include <math.h>

#include "base/machine/cpu.h"
#include "cli/answers/generated.h"
#include "cli/dispatch/call.h"
#include "cli/dispatch/prototype.h"

static const char dispatcher_template[] = {
#include "cli/dispatch/templates/dispatcher.c.in.inc"
};
static const char detection_template[] = {
#include "cli/dispatch/templates/detection.c.in.inc"
};
static const char variant_template[] = {
#include "cli/dispatch/templates/variant.c.in.inc"
};
static const char support_template[] = {
#include "cli/dispatch/templates/support.c.in.inc"
};
static const char call_template[] = {
#include "cli/dispatch/templates/call.c.in.inc"
};
static const char wrapper_template[] = {
#include "cli/dispatch/templates/wrapper.c.in.inc"
};
static const char header_template[] = {
#include "cli/dispatch/templates/header.h.in.inc"
};

static void add_processor(const struct library *library, size_t index, struct fields *fields)
{
    const struct device *device = &library->processors.items[index].device;
    const struct cpu_family *family = cpu_family_of(library->abi);
    text_add_c_string(field(fields, "MODELS"), device->model);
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
        int64_t key = call_integer(library->spec, library->interface.keys[i], space);
        text_format(out, "%" PRId64 ", ", key);
        text_format(&logarithms, "%.3f, ", key > 1 ? log2((double)key) : 0);
    }
    text_format(out, "}}, {%s}},\n", logarithms.data);
    text_clear(&logarithms);
    space_free(space);
}

static bool add_call(const struct library *library, const struct variant *variant,
                     struct fields *fields, struct error *err)
{
    text_add(field(fields, "SUFFIX"), variant->suffix);
    bool ok = call_prepare(library, variant, field(fields, "PREPARE"), err);
    template_fill(call_template, fields, field(fields, "CALL"));
    return ok;
}

static bool add_variant(const struct library *library, const struct variant *variant,
                        struct fields *whole, struct error *err)
{
    struct fields fields = {0};
    prototype_fields(library, &fields);
    char *title = variant_title(library, variant);
    text_add_c_string(field(&fields, "TITLE"), title);
    text_add(field(&fields, "GUARD"), variant->guard ? variant->guard : "0");
    text_format(field(&fields, "PROCESSOR"), "%zu", variant->processor);
    text_format(field(&fields, "IS_FALLBACK"), "%d", variant->is_fallback);
    for (size_t i = 0; i < variant->shape_count; i++) {
        add_route(library, variant->shapes[i], field(&fields, "ROUTES"));
    }
    bool ok = add_call(library, variant, &fields, err);
    struct text *variants = field(whole, "VARIANTS");
    template_fill(variant_template, &fields, variants);
    for (size_t i = 0; i < variant->constructor_count; i++) {
        text_format(variants, "TUNE_CONSTRUCTORS(%s, %zu, %zu)\n", variant->constructors[i].symbol,
                    variant->constructors[i].count, variant->processor);
    }
    text_format(field(whole, "VARIANT_LIST"), "&tune_variant%s, ", variant->suffix);
    free(title);
    fields_clear(&fields);
    return ok;
}

// Frees the fields.
static char *finish(const char *template, struct fields *fields, const char *fingerprint)
{
    struct text text = {0};
    text_add(field(fields, "FINGERPRINT"), fingerprint);
    text_add(field(fields, "MARK"), GENERATED_MARK);
    text_add(field(fields, "ARITHMETIC"), translate_prelude());
    template_fill(support_template, fields, field(fields, "SUPPORT"));
    template_fill(template, fields, &text);
    fields_clear(fields);
    return text_take(&text);
}

char *source_of_dispatcher(const struct library *library, const char *fingerprint,
                           struct error *err)
{
    struct fields fields = {0};
    prototype_fields(library, &fields);
    text_format(field(&fields, "SHAPE_COUNT"), "%zu", library->shape_count);
    for (size_t i = 0; i < library->processors.count; i++) {
        add_processor(library, i, &fields);
    }
    template_fill(detection_template, &fields, field(&fields, "DETECTION"));
    for (size_t i = 0; i < library->variant_count; i++) {
        const struct variant *variant = &library->variants[i];
        if (variant->shape_count > 0 && !add_variant(library, variant, &fields, err)) {
            fields_clear(&fields);
            return NULL;
        }
    }
    return finish(dispatcher_template, &fields, fingerprint);
}

char *source_of_wrapper(const struct library *library, struct error *err)
{
    struct fields fields = {0};
    prototype_fields(library, &fields);
    if (!add_call(library, &library->variants[0], &fields, err)) {
        fields_clear(&fields);
        return NULL;
    }
    return finish(wrapper_template, &fields, "");
}

char *source_of_header(const struct library *library, const char *fingerprint)
{
    struct fields fields = {0};
    generated_add_facts(field(&fields, "FACTS"), "assumes", &library->assumptions);
    generated_add_facts(field(&fields, "FACTS"), "note", &library->caveats);
    prototype_fields(library, &fields);
    return finish(header_template, &fields, fingerprint);
}

char *source_of_exports(const struct library *library)
{
    const char *entry = library->spec->entry;
    return abi_is_windows(library->abi)
               ? xformat("EXPORTS\n\"%s\"\n\"%s_variant\"\n", entry, entry)
               : xformat("{ global: \"%s\"; \"%s_variant\"; local: *; };\n", entry, entry);
}
