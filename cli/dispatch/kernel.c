#include "cli/dispatch/kernel.h"

#include "toolchain/declaration.h"
#include "toolchain/generator.h"

static void add_shipping_flags(const struct variant_builder *shop, struct strings *flags)
{
    const struct host *host = &shop->host;
    strings_add_all(flags, &shop->library->target_flags);
    strings_add(flags,
                "-fno-lto"); // Its objects cannot be renamed, and mix with the caller's flags.
    if (abi_is_windows(shop->library->abi) && !host->compilers[host->language->id].is_clang) {
        // There, gcc spills AVX registers to a stack that it has not aligned for them.
        strings_add(flags, "-Wa,-muse-unaligned-vector-move");
    }
}

static bool list_sources(struct variant_builder *shop, const struct variant *variant,
                         struct strings *out)
{
    const struct spec *spec = shop->library->spec;
    strings_add_all(out, &spec->sources);
    if (spec->generate.count == 0) {
        return true;
    }
    char *text = generator_run(&shop->attempt, variant->problem, variant->config);
    char *path =
        xformat("%s/generated.%s", shop->attempt.folder, shop->host.language->extensions[0]);
    bool ok = text && attempt_write(&shop->attempt, path, text);
    strings_add_owned(out, path);
    free(text);
    return ok;
}

static bool inspect_source(struct variant_builder *shop, const char *path, struct variant *variant)
{
    char *text = host_read(&shop->host, path);
    struct error err;
    const struct spec *spec = shop->library->spec;
    const struct spec_arg *returned = spec_returned(spec);
    const char *type = returned ? element_infos[returned->type].c_type
                                : declaration_result_type(text ? text : "", spec->entry, &err);
    bool ok = type || attempt_fail(&shop->attempt, BUILD_FAULT, "%s", err.message);
    if (type && (!variant->result_type || strcmp(type, "void") != 0)) {
        variant->result_type = type;
    }
    if (ok && text && abi_is_windows(shop->library->abi) && declaration_uses_long(text)) {
        ok = attempt_fail(
            &shop->attempt, BUILD_FAULT,
            "%s uses 'long', which had 64 bits when it was checked and has 32 on Windows: "
            "use int64_t or long long",
            path);
    }
    free(text);
    return ok;
}

bool kernel_compile(struct variant_builder *shop, struct variant *variant,
                    struct settings *settings, bool is_wrapped, struct strings *objects)
{
    add_shipping_flags(shop, &settings->flags);
    struct strings sources = {0};
    bool ok = list_sources(shop, variant, &sources);
    for (size_t i = 0; ok && i < sources.count; i++) {
        ok =
            (!is_wrapped || inspect_source(shop, sources.items[i], variant)) &&
            host_compile(&shop->host, &shop->attempt, settings, sources.items[i],
                         host_add_object(&shop->attempt, objects), shop->library->visibility_flags);
    }
    strings_clear(&sources);
    return ok;
}
