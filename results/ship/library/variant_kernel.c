// Compiles a variant's own sources.
#include "base/machine/cpu.h"
#include "results/ship/library/variant_builder.h"
#include "space/spec/tokens.h"
#include "toolchain/command/build_step.h"
#include "toolchain/cpu/entry.h"
#include "toolchain/generator.h"
#include "toolchain/signature.h"

static void add_shipping_flags(const struct variant_builder *builder, struct strings *flags)
{
    const struct host *host = &builder->host;
    strings_add_all(flags, &builder->library->target_flags);
    // LTO's objects cannot be renamed, and mix with the caller's flags.
    strings_add(flags, "-fno-lto");
    if (abi_is_windows(builder->library->abi) && !host->compilers[host->language->id].is_clang) {
        // There, gcc spills AVX registers to a stack that it has not aligned for them.
        strings_add(flags, "-Wa,-muse-unaligned-vector-move");
    }
}

static bool list_sources(struct variant_builder *builder, struct strings *out)
{
    const struct spec *spec = builder->library->spec;
    strings_add_all(out, &spec->sources);
    if (!spec_has_generator(spec)) {
        return true;
    }
    char *text =
        generator_run(&builder->attempt, builder->variant->problem, builder->variant->config);
    char *path =
        xformat("%s/generated.%s", builder->attempt.folder, builder->host.language->extensions[0]);
    bool ok = text && attempt_write(&builder->attempt, path, text);
    for (size_t i = 0; i < out->count; i++) {
        if (generator_replaces(spec, out->items[i])) {
            xstrset(&out->items[i], path);
        }
    }
    strings_add_unique(out, path);
    free(path);
    free(text);
    return ok;
}

static bool uses_long(const char *source)
{
    bool uses = false;
    TOKEN_EACH(token, source) {
        if (token_is(&token, "long")) {
            token = token_next(&token);
            uses |= !token_is(&token, "long") && !token_is(&token, "double");
        }
    }
    return uses;
}

static bool find_result_type(struct variant_builder *builder, const char *path)
{
    const struct spec *spec = builder->library->spec;
    const struct spec_arg *returned = spec_returned(spec);
    const struct language *language = host_language_of(&builder->host, path);
    const char **type = &builder->variant->result_type;
    if (returned || strchr(spec->instance, '<') || language->id == LANGUAGE_FORTRAN) {
        *type = returned ? element_infos[returned->type].c_type : "void";
    } else if (!*type) {
        struct signature_query query;
        signature_ask(&query, builder->host.task, &builder->attempt,
                      &(struct signature_source){language->name, path, NULL, spec->entry});
        *type = signature_result_type(signature_answer(&query, &builder->attempt));
        signature_query_clear(&query);
    }
    return *type || attempt_fail(&builder->attempt, BUILD_FAULT,
                                 "cannot tell what %s() returns: a library needs void, a number or "
                                 "a pointer, and tune-parse to read it",
                                 spec->entry);
}

static bool inspect_sources(struct variant_builder *builder, const struct strings *sources,
                            const struct strings *texts)
{
    for (size_t i = 0; i < sources->count && abi_is_windows(builder->library->abi); i++) {
        if (uses_long(texts->items[i])) {
            return attempt_fail(
                &builder->attempt, BUILD_FAULT,
                "%s uses 'long', which had 64 bits when it was checked and has 32 on Windows: "
                "use int64_t or long long",
                sources->items[i]);
        }
    }
    size_t definer = 0;
    entry_find_definer(&builder->host, builder->library->spec->entry, sources, texts, &definer);
    return !sources->count || find_result_type(builder, sources->items[definer]);
}

// An object stands in for the sources in their own build, so they keep their main() and their
// linkage. Only a template's instance has no other way to be called.
static bool plan_entry(struct variant_builder *builder, const struct strings *sources,
                       enum kernel_use use, struct entry_plan *plans)
{
    const struct spec *spec = builder->library->spec;
    struct strings texts = {0};
    for (size_t i = 0; i < sources->count; i++) {
        char *text = host_read(&builder->host, sources->items[i]);
        strings_add_owned(&texts, text ? text : xstrdup(""));
    }
    entry_plan_sources(&builder->host, spec->entry, sources, &texts,
                       !spec->steps && !spec->libraries.count, plans);
    for (size_t i = 0; use != KERNEL_IN_LIBRARY && i < sources->count; i++) {
        plans[i].drops_main = plans[i].is_alone = false;
        strings_clear(&plans[i].kept);
        plans[i].name = strchr(spec->instance, '<') ? plans[i].name : NULL;
    }
    builder->symbol = entry_symbol(spec->entry, plans, sources->count);
    bool ok = use == KERNEL_AS_OBJECT || inspect_sources(builder, sources, &texts);
    strings_clear(&texts);
    return ok;
}

// What only main() called may need functions that are in no library of the spec's. And an archive
// becomes part of an object.
static bool drop_unused(struct variant_builder *builder, struct strings *objects)
{
    struct strings words = *objects;
    *objects = (struct strings){0};
    strings_format(objects, "%s/used.o", builder->attempt.folder);
    strings_add(&words, "-r");
    strings_add(&words, "-nostdlib");
    strings_format(&words, "-Wl,--gc-sections,-u,%s", builder->symbol);
    bool ok = variant_builder_link(builder, &words, objects->items[0]);
    strings_clear(&words);
    return ok;
}

static bool mentions_native(const struct strings *words)
{
    bool found = false;
    for (size_t i = 0; i < words->count; i++) {
        found |= strstr(words->items[i], "native") != NULL;
    }
    return found;
}

// We cannot choose its instruction sets, and know only that its code ran where it was tuned.
static bool check_step_suits(struct variant_builder *builder)
{
    const struct processor *processor =
        &builder->library->processors.items[builder->variant->processor];
    struct filling filling = filling_for(builder->variant->problem, builder->variant->config);
    struct strings argv =
        filling_argv(&filling, builder->library->spec, &builder->library->spec->steps->build);
    bool is_native = mentions_native(&argv) || mentions_native(&filling.environment);
    strings_clear(&argv);
    filling_clear(&filling);
    return (!processor->is_baseline &&
            (!is_native || device_is_this_machine(&processor->device))) ||
           attempt_fail(&builder->attempt, BUILD_ERROR,
                        "error: the spec's \"build\" may make code that %s cannot run",
                        processor->name);
}

static bool add_built_objects(struct variant_builder *builder, struct strings *objects)
{
    struct variant *variant = builder->variant;
    const struct spec_arg *returned = spec_returned(builder->library->spec);
    if (!variant->result_type) {
        variant->result_type = returned ? returned->layout.c_type : "void";
    }
    struct build_step step = {0};
    bool ok = check_step_suits(builder) &&
              build_step_make_objects(&step, NULL, &builder->attempt, builder->host.task,
                                      variant->config, objects) &&
              drop_unused(builder, objects);
    build_step_close(&step);
    return ok;
}

bool variant_builder_compile_kernel(struct variant_builder *builder, enum kernel_use use,
                                    struct strings *objects)
{
    add_shipping_flags(builder, &builder->host.defaults.flags);
    struct strings sources = {0};
    bool ok = list_sources(builder, &sources);
    struct entry_plan *plans = xcalloc(sources.count, sizeof *plans);
    ok = ok && plan_entry(builder, &sources, use, plans);
    bool had_main = false;
    for (size_t i = 0; i < sources.count; i++) {
        plans[i].result = builder->variant->result_type;
        ok = ok &&
             entry_compile(&builder->host, &builder->attempt, &builder->host.defaults, &plans[i],
                           sources.items[i], host_add_object(&builder->attempt, objects),
                           builder->library->visibility_flags);
        had_main |= plans[i].drops_main;
        entry_plan_clear(&plans[i]);
    }
    free(plans);
    strings_clear(&sources);
    if (ok && builder->library->spec->steps) {
        return add_built_objects(builder, objects);
    }
    return ok &&
           (!had_main || abi_is_windows(builder->library->abi) || drop_unused(builder, objects));
}
