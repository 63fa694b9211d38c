#include "cli/dispatch/object.h"

#include "base/file.h"
#include "cli/answers/generated.h"
#include "cli/dispatch/call.h"
#include "cli/dispatch/kernel.h"
#include "cli/dispatch/source.h"

// A shared library that takes the object in exports its names, and still calls them directly.
static const char *const visible[] = {"-fvisibility=default", "-fno-semantic-interposition", NULL};

bool object_check(const struct spec *spec, const char *path, struct error *err)
{
    if (!language_named(spec->language)) {
        return error_input(err, "--object: only C, C++ and Fortran kernels are compiled into one");
    }
    return (text_ends_with(path, ".o") || text_ends_with(path, ".obj") ||
            error_input(err, "--object: an object's name ends in .o or .obj")) &&
           toolchain_check(spec, err);
}

static bool add_wrapper(struct variant_builder *shop, const struct variant *variant,
                        struct strings *objects)
{
    const char *entry = shop->library->spec->entry;
    char *rename = xformat("--redefine-sym=%s=%s%s", entry, entry, variant->suffix);
    bool ok = true;
    for (size_t i = 0; ok && i < objects->count; i++) {
        ok = variant_builder_run(shop, "objcopy", (const char *[]){rename, objects->items[i], NULL},
                                 NULL);
    }
    struct error err;
    char *source = source_of_wrapper(shop->library, &err);
    ok = ok && (source || attempt_fail(&shop->attempt, BUILD_FAULT, "%s", err.message)) &&
         variant_builder_compile(shop, "wrapper.c", source,
                                 host_add_object(&shop->attempt, objects));
    free(source);
    free(rename);
    return ok;
}

static bool add_mark(struct variant_builder *shop, struct strings *objects)
{
    return variant_builder_compile(
        shop, "mark.c",
        "__attribute__((used)) static const char tune_mark[] = \"" GENERATED_MARK "\";\n",
        host_add_object(&shop->attempt, objects));
}

static bool join_objects(struct variant_builder *shop, const struct strings *objects,
                         const char *made)
{
    struct strings words = {0};
    strings_add(&words, "-r");
    strings_add(&words, "-nostdlib");
    strings_add_all(&words, objects);
    strings_add(&words, "-o");
    strings_add(&words, made);
    const struct host *host = &shop->host;
    bool ok = compiler_run(&host->compilers[host->language->id], &shop->attempt, NULL, &words);
    strings_clear(&words);
    return ok;
}

static bool compile(struct variant_builder *shop, struct variant *variant, const char *made)
{
    bool is_wrapped = call_needs_preparing(shop->library->spec);
    struct settings settings = settings_of(&shop->host, variant->config);
    struct strings objects = {0};
    bool ok = kernel_compile(shop, variant, &settings, is_wrapped, &objects) &&
              (is_wrapped ? add_wrapper(shop, variant, &objects) : add_mark(shop, &objects)) &&
              join_objects(shop, &objects, made);
    strings_clear(&objects);
    settings_clear(&settings);
    return ok;
}

static bool build(struct library *library, struct variant *variant, const char *path,
                  struct error *err)
{
    *ARRAY_PUSH(variant->shapes, variant->shape_count) = 0;
    char *made = xformat("%s/kernel.o", library->folder);
    struct variant_builder shop;
    if (variant_builder_open(&shop, library, variant)) {
        compile(&shop, variant, made);
    }
    bool ok = (variant_builder_close(&shop, err) || error_wrap(err, "compile '%s'", path)) &&
              generated_copy(made, path, 0666, err);
    free(made);
    return ok;
}

// A cross compiler's other tools lie beside it, and need not be on PATH.
static void use_compiler(struct spec *spec, const char *program)
{
    xstrset(&spec->compiler, program);
    const char *path = getenv("PATH");
    if (path && *program == '/') {
        char *folder = path_folder(program);
        char *wider = xformat("%s:%s", path, folder);
        setenv("PATH", wider, true);
        free(wider);
        free(folder);
    }
}

bool object_write(struct handover *handover, const struct answer *answer,
                  const struct device *device, const char *path, struct error *err)
{
    struct lookup_request *lookup_request = &handover->lookup_request;
    if (handover->compiler) {
        use_compiler(lookup_request->kernel.spec, handover->compiler);
    }
    struct library library = {&lookup_request->kernel,
                              lookup_request->kernel.spec,
                              device->abi,
                              .shapes = lookup_request->shapes,
                              .shape_count = 1,
                              .visibility_flags = visible};
    const char *sysroot = arguments_text(lookup_request->args, "sysroot", NULL);
    if (sysroot) {
        strings_add_owned(&library.target_flags, xformat("--sysroot=%s", sysroot));
    }
    interface_read(&library.interface, library.spec, NULL);
    processors_add(&library.processors, device, device->abi);
    struct variant *variant = variant_add(&library, 0, 0, answer->picks[0].config, err);
    bool ok = variant && library_make_folder(&library, err) && build(&library, variant, path, err);
    library_clear(&library);
    return ok;
}
