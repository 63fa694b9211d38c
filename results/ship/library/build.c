// Takes a library through its steps, unless its file is up to date.
#include "base/file.h"
#include "base/machine/cpu.h"
#include "results/ship/build_flags.h"
#include "results/ship/library/source.h"
#include "results/ship/library/steps.h"
#include "toolchain/cpu/language.h"
#include "toolchain/fixed_task.h"

static bool check_name(const char *path, const char *abi, struct error *err)
{
    const char *shared = abi_is_windows(abi) ? ".dll" : ".so";
    return text_ends_with(path, ".a") || text_ends_with(path, shared) ||
           (!abi_is_windows(abi) && strstr(path_name(path), ".so.")) ||
           error_input(err, "--output: for %s, a library's name ends in .a or %s", abi, shared);
}

static bool check_kernel(const struct kernel_ref *kernel, struct error *err)
{
    if (!kernel->spec) {
        return error_input(err, "a library is built from a spec, and there is no file '%s'",
                           kernel->name);
    }
    if (!language_named(kernel->spec->language)) {
        return error_input(err,
                           "only C, C++ and Fortran kernels can go into a library: use tune emit");
    }
    for (size_t i = 0; i < kernel->spec->arg_count; i++) {
        const struct spec_arg *arg = &kernel->spec->args[i];
        if (arg->uses_knobs && (arg->role == ARG_OUT || arg->role == ARG_INOUT)) {
            return error_input(err,
                               "the size of '%s' uses knobs, and a library's caller cannot know "
                               "them: use tune emit, whose header defines them",
                               arg->name);
        }
    }
    return toolchain_check(kernel->spec, err);
}

static bool holds(const char *path, const char *fingerprint)
{
    struct text bytes = {0};
    struct error ignored;
    bool found = file_exists(path) && file_read(path, SIZE_MAX, &bytes, &ignored) && bytes.length &&
                 memmem(bytes.data, bytes.length, fingerprint, strlen(fingerprint));
    text_clear(&bytes);
    return found;
}

// Of the compilers that a knob may choose, only the variants' need to be installed.
static bool add_compilers(const struct library *library, struct text *plan, struct error *err)
{
    bool *is_added = xcalloc(fixed_task_count(library->variants[0].problem), sizeof *is_added);
    bool ok = true;
    for (size_t i = 0; ok && i < library->variant_count; i++) {
        const struct variant *variant = &library->variants[i];
        uint32_t choice = fixed_task_index(variant->problem, variant->config);
        if (!is_added[choice]) {
            char *compiler =
                compiler_identify_choice(library->spec, variant->problem->space, choice,
                                         &library->processors.items[0].device, err);
            ok = is_added[choice] = compiler != NULL;
            text_format(plan, "%s ", ok ? compiler : "");
            free(compiler);
        }
    }
    free(is_added);
    return ok;
}

static bool take_fingerprint(struct library *library, const char *path, struct error *err)
{
    struct text plan = {0};
    bool ok = add_compilers(library, &plan, err);
    text_format(&plan, "%s %s %s %s ", TUNE_VERSION, library->handover->query.kernel.version.text,
                library->abi, path_name(path));
    json_write(&plan, library->spec->document);
    for (size_t i = 0; i < library->variant_count; i++) {
        const struct variant *variant = &library->variants[i];
        char *assumptions = strings_join(&variant->assumptions, "\n");
        text_format(&plan, "\n%s %zu %s", variant->title, variant->unaudited.count, assumptions);
        free(assumptions);
        for (size_t j = 0; j < variant->shape_count; j++) {
            char *shape = variant_shape_text(library, variant, j);
            text_format(&plan, " %s", shape);
            free(shape);
        }
    }
    const struct digest digest = digest_of(plan.data, plan.length);
    library->fingerprint = digest_hex(&digest);
    text_clear(&plan);
    return ok;
}

static void choose_link_flags(struct library *library)
{
    struct strings flags = {0};
    strings_add_all(&flags, &library->variants[0].flags);
    for (size_t i = 1; i < library->variant_count; i++) { // A knob may choose OpenMP.
        if (strings_contain(&library->variants[i].flags, "-fopenmp")) {
            strings_add_unique(&flags, "-fopenmp");
        }
    }
    build_flags_to_link(library->spec, &flags, &library->link_flags);
    strings_clear(&flags);
}

// A file that has a plan's fingerprint was written after that plan had passed its audits.
static bool plan_and_audit(struct library *library, struct handover *handover, const char *abi,
                           const struct library_options *options, struct error *err)
{
    const char *header = options->outputs.source;
    for (size_t rejected = SIZE_MAX; rejected != handover->rejections.count;) {
        rejected = handover->rejections.count;
        library_clear(library);
        *library = (struct library){handover, handover->query.kernel.spec, .abi = abi};
        if (!library_plan(library, options, err) ||
            !take_fingerprint(library, options->path, err)) {
            return false;
        }
        choose_link_flags(library);
        library->is_up_to_date = holds(options->path, library->fingerprint.text) &&
                                 (!header || holds(header, library->fingerprint.text));
        if (!library->is_up_to_date && !library_audit_winners(library, err)) {
            return false;
        }
    }
    return true;
}

static bool compile_and_link(struct library *library, const struct library_options *options,
                             struct error *err)
{
    if (!library_make_folder(library, err) || !library_compile(library, err) ||
        !library_audit_fallbacks(library, err)) {
        return false;
    }
    char *header = source_of_header(library);
    bool ok = generated_write(options->outputs.source, header, err) &&
              library_link(library, options->path, err);
    free(header);
    return ok;
}

bool library_build(struct library *out, struct handover *handover,
                   const struct library_options *options, struct error *err)
{
    const struct query *query = &handover->query;
    const char *abi = handover->options.target ? handover->options.target : cpu_abi();
    return target_check(abi, err) &&
           (!handover_is_cross_build(handover) || options->devices->count > 0 ||
            error_input(err, "a cross build must name its devices: give --device KIND, or all")) &&
           check_name(options->path, abi, err) && check_kernel(&query->kernel, err) &&
           outputs_check(&options->outputs, err) &&
           outputs_check_library(options->path, query->kernel.spec->entry, abi, err) &&
           plan_and_audit(out, handover, abi, options, err) &&
           (out->is_up_to_date || compile_and_link(out, options, err)) &&
           generated_write_flags(options->outputs.link_flags, &out->link_flags, err) &&
           generated_write_depfile(options->outputs.depfile, options->path, query, err);
}
