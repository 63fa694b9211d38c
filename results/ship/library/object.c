#include "results/ship/library/object.h"

#include "base/file.h"
#include "results/ship/cuda_object.h"
#include "results/ship/library/call.h"
#include "results/ship/library/source.h"
#include "results/ship/library/variant_builder.h"

// A shared library that takes the object in exports its names, and still calls them directly.
static const char *const visible[] = {"-fvisibility=default", "-fno-semantic-interposition", NULL};

bool object_check_shapes(const struct query *query, struct error *err)
{
    const struct spec *spec = query->kernel.spec;
    const struct shape *first = &spec->shapes[0].shape;
    struct interface interface;
    interface_read(&interface, spec, NULL);
    bool ok = true;
    for (size_t i = 0; ok && query->shape_count > 1 && i < first->count; i++) {
        const char *name = first->variables[i].name;
        ok = !spec_shapes_differ_in(spec, name) ||
             (strings_contain(&query->kernel.manifest.runtime_sizes, name) &&
              (!call_needs_preparing(spec) || strings_contain(&interface.open, name))) ||
             error_input(err,
                         "the shapes differ in %s, which is fixed when the kernel is "
                         "compiled: make it an integer arg, or choose with --shape",
                         name);
    }
    interface_clear(&interface);
    return ok;
}

bool object_check(const struct spec *spec, const char *path, struct error *err)
{
    if (!language_named(spec->language) && spec_backend(spec)->id != BACKEND_CUDA) {
        return error_input(err,
                           "--object: only C, C++, Fortran and CUDA kernels are compiled into one");
    }
    return (text_ends_with(path, ".o") || text_ends_with(path, ".obj") ||
            error_input(err, "--object: an object's name ends in .o or .obj")) &&
           toolchain_check(spec, err);
}

static bool rename_entry(struct variant_builder *builder, const char *suffix,
                         const struct strings *objects)
{
    const char *entry = builder->library->spec->entry;
    char *rename = xformat("--redefine-sym=%s=%s%s", builder->symbol, entry, suffix);
    bool ok = true;
    for (size_t i = 0; ok && (*suffix || strcmp(builder->symbol, entry) != 0) && i < objects->count;
         i++) {
        ok = variant_builder_run(builder, "objcopy",
                                 (const char *[]){rename, objects->items[i], NULL}, NULL);
    }
    free(rename);
    return ok;
}

// Other callers would go straight to the function, and so without what our wrapper provides.
static bool check_exported(struct variant_builder *builder, const struct strings *objects)
{
    char *line = xformat("%s ", builder->symbol);
    bool ok = true;
    bool found = false;
    for (size_t i = 0; ok && !found && i < objects->count; i++) {
        char *listing;
        ok = variant_builder_run(builder, "nm",
                                 (const char *[]){"-Pg", "--defined-only", objects->items[i], NULL},
                                 &listing);
        for (char *rest = listing; rest && !found;) {
            found = text_starts_with(strsep(&rest, "\n"), line);
        }
        free(listing);
    }
    free(line);
    return ok && (found ||
                  attempt_fail(
                      &builder->attempt, BUILD_ERROR,
                      "each call of %s() needs threads or args that the winner decides, which an "
                      "object provides only to a C function that is not static: use tune build",
                      builder->library->spec->entry));
}

static bool add_wrapper(struct variant_builder *builder, struct strings *objects)
{
    bool ok = check_exported(builder, objects) &&
              rename_entry(builder, builder->variant->suffix, objects);
    struct error err;
    char *source = source_of_wrapper(builder->library, &err);
    ok = ok && (source || attempt_fail(&builder->attempt, BUILD_FAULT, "%s", err.message)) &&
         variant_builder_compile(builder, "wrapper.c", source,
                                 host_add_object(&builder->attempt, objects));
    free(source);
    return ok;
}

static bool add_mark(struct variant_builder *builder, struct strings *objects)
{
    return rename_entry(builder, "", objects) &&
           variant_builder_compile(
               builder, "mark.c",
               "__attribute__((used)) static const char tune_mark[] = \"" GENERATED_MARK "\";\n",
               host_add_object(&builder->attempt, objects));
}

static void compile(struct variant_builder *builder, const char *made)
{
    bool is_wrapped = call_needs_preparing(builder->library->spec);
    struct strings words = {0};
    if (variant_builder_compile_kernel(
            builder, is_wrapped ? KERNEL_AS_WRAPPED_OBJECT : KERNEL_AS_OBJECT, &words) &&
        (is_wrapped ? add_wrapper : add_mark)(builder, &words)) {
        strings_add(&words, "-r");
        strings_add(&words, "-nostdlib");
        variant_builder_link(builder, &words, made);
    }
    strings_clear(&words);
}

static bool build(struct library *library, struct variant *variant, const char *path,
                  struct error *err)
{
    *ARRAY_PUSH(variant->shapes, variant->shape_count) = 0;
    char *made = xformat("%s/kernel.o", library->folder);
    struct variant_builder builder;
    if (variant_builder_open(&builder, library, variant)) {
        compile(&builder, made);
    }
    bool ok = (variant_builder_close(&builder, err) || error_wrap(err, "compile '%s'", path)) &&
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
                  const struct device *device, const char *sysroot, const char *path,
                  struct error *err)
{
    struct query *query = &handover->query;
    if (spec_backend(query->kernel.spec)->id == BACKEND_CUDA) {
        return cuda_object_write(handover, answer, path, err);
    }
    if (handover->compiler) {
        use_compiler(query->kernel.spec, handover->compiler);
    }
    struct library library = {handover,         query->kernel.spec,
                              device->abi,      .shapes = query->shapes,
                              .shape_count = 1, .visibility_flags = visible};
    if (sysroot) {
        strings_format(&library.target_flags, "--sysroot=%s", sysroot);
    }
    interface_read(&library.interface, library.spec, NULL);
    processors_add(&library.processors, device, device->abi);
    struct variant *variant = variant_add(&library, 0, 0, answer->picks[0].config, false, err);
    bool ok = variant && library_make_folder(&library, err) && build(&library, variant, path, err);
    library_clear(&library);
    return ok;
}
