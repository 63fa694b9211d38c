#include "base/file.h"
#include "base/machine/cpu.h"
#include "cli/answers/assumptions.h"
#include "cli/answers/generated.h"
#include "cli/answers/handover.h"
#include "cli/answers/output_check.h"
#include "cli/command.h"
#include "cli/dispatch/source.h"
#include "cli/dispatch/steps.h"
#include "cli/terminal.h"
#include "toolchain/cpu/language.h"
#include "toolchain/toolchain.h"

static bool read_tolerance(const struct arguments *args, double *out, struct error *err)
{
    const char *text = arguments_text(args, "tolerance", "3");
    char *end;
    *out = strtod(text, &end) / 100;
    return (end > text && *out >= 0 && (!*end || strcmp(end, "%") == 0)) ||
           error_input(err, "--tolerance: expected a percentage, such as 2.5, not '%s'", text);
}

static bool check_target(const struct library_wishes *wishes, struct error *err)
{
    const char *abi = wishes->abi;
    if (!cpu_family_of(abi) || !(abi_is_windows(abi) || strstr(abi, "-linux-"))) {
        return error_input(err,
                           "cannot build for '%s': the targets are x86_64-linux-gnu, "
                           "aarch64-linux-gnu, x86_64-w64-mingw32 and their like",
                           abi);
    }
    return strcmp(abi, cpu_abi()) == 0 || wishes->devices->count > 0 ||
           error_input(err, "a cross build must name its devices: give --device KIND, or all");
}

static bool check_output(const char *output, const char *abi, struct error *err)
{
    const char *shared = abi_is_windows(abi) ? ".dll" : ".so";
    if (!output) {
        return error_input(err, "name the library with --output, such as libkernel.a");
    }
    return text_ends_with(output, ".a") || text_ends_with(output, shared) ||
           (!abi_is_windows(abi) && strstr(path_name(output), ".so.")) ||
           error_input(err, "--output: for %s, a library's name ends in .a or %s", abi, shared);
}

static bool read_wishes(const struct arguments *args, struct library_wishes *out, struct error *err)
{
    *out = (struct library_wishes){
        .abi = arguments_text(args, "target", cpu_abi()),
        .devices = arguments_list(args, "device"),
        .strict = arguments_has(args, "strict"),
    };
    return read_tolerance(args, &out->tolerance, err) && check_target(out, err) &&
           check_output(arguments_text(args, "output", NULL), out->abi, err);
}

static bool check_kernel(const struct kernel_operand *kernel, struct error *err)
{
    if (!kernel->spec) {
        return error_input(err, "a library is built from a spec, and there is no file '%s'",
                           kernel->name);
    }
    if (!language_named(kernel->spec->language)) {
        return error_input(err,
                           "only C, C++ and Fortran kernels can go into a library: use tune emit");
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

static bool write_header(const struct library *library, const char *path, const char *fingerprint,
                         struct error *err)
{
    char *header = source_of_header(library, fingerprint);
    bool ok = generated_write(path, &(struct text){header, strlen(header), 0}, err);
    free(header);
    return ok;
}

static bool check_outputs(const struct lookup_request *lookup_request, const char *abi,
                          struct error *err)
{
    const struct arguments *args = lookup_request->args;
    return output_check(arguments_text(args, "header", NULL), OUTPUT_SOURCE, err) &&
           output_check(arguments_text(args, "link-flags", NULL), OUTPUT_FLAGS, err) &&
           output_check(arguments_text(args, "depfile", NULL), OUTPUT_DEPFILE, err) &&
           library_check_output(arguments_text(args, "output", NULL),
                                lookup_request->kernel.spec->entry, abi, err);
}

static bool take_fingerprint(const struct library *library, const char *output,
                             struct digest_hex *out, struct error *err)
{
    char *compiler = compiler_identify(library->spec, &library->processors.items[0].device, err);
    if (!compiler) {
        return false;
    }
    *out = library_fingerprint(library, compiler, path_name(output));
    free(compiler);
    return true;
}

static bool make(struct library *library, struct handover *handover, const char *fingerprint,
                 struct error *err)
{
    struct lookup_request *lookup_request = &handover->lookup_request;
    const char *header = arguments_text(lookup_request->args, "header", NULL);
    bool ok = library_make_folder(library, err) && library_compile(library, err) &&
              library_audit_fallbacks(library, handover, err) &&
              (!header || write_header(library, header, fingerprint, err)) &&
              library_link(library, arguments_text(lookup_request->args, "output", NULL),
                           fingerprint, err);
    if (ok) {
        library_report(library);
        lookup_request_notes(lookup_request, "", &library->caveats);
        assumptions_state(lookup_request, &library->assumptions);
    }
    return ok;
}

// A file that has a plan's fingerprint was written after that plan had passed its audits.
static bool plan_and_make(struct library *library, struct handover *handover,
                          const struct library_wishes *wishes, struct error *err)
{
    const char *output = arguments_text(handover->lookup_request.args, "output", NULL);
    const char *header = arguments_text(handover->lookup_request.args, "header", NULL);
    struct digest_hex fingerprint;
    for (bool rejected = true; rejected;) {
        library_clear(library);
        if (!library_plan(library, handover, wishes, err) ||
            !take_fingerprint(library, output, &fingerprint, err)) {
            return false;
        }
        if (holds(output, fingerprint.text) && (!header || holds(header, fingerprint.text))) {
            terminal_say(stderr, "%s is up to date\n", output);
            return true;
        }
        if (!library_audit_winners(library, handover, &rejected, err)) {
            return false;
        }
    }
    return make(library, handover, fingerprint.text, err);
}

static bool write_companions(const struct library *library,
                             const struct lookup_request *lookup_request, struct error *err)
{
    const char *output = arguments_text(lookup_request->args, "output", NULL);
    const char *depfile = arguments_text(lookup_request->args, "depfile", NULL);
    const char *flags_file = arguments_text(lookup_request->args, "link-flags", NULL);
    struct strings flags = {0};
    library_link_flags(library, &flags);
    bool ok = (!flags_file || generated_write_flags(flags_file, &flags, err)) &&
              (!depfile || generated_write_depfile(depfile, output, lookup_request, err));
    strings_clear(&flags);
    return ok;
}

static bool run(const struct arguments *args, struct error *err)
{
    struct library_wishes wishes;
    struct handover handover = {0};
    const struct lookup_request *lookup_request = &handover.lookup_request;
    struct library library = {0};
    bool ok = read_wishes(args, &wishes, err) && handover_read(&handover, args, err) &&
              check_kernel(&lookup_request->kernel, err) &&
              check_outputs(lookup_request, wishes.abi, err) &&
              plan_and_make(&library, &handover, &wishes, err) &&
              write_companions(&library, lookup_request, err);
    library_clear(&library);
    handover_clear(&handover);
    return ok;
}

static const struct option options[] = {
    {"output", OPTION_TEXT, "FILE", "the library: libNAME.a, libNAME.so or NAME.dll"},
    {"header", OPTION_TEXT, "FILE", "also write a header that declares its functions"},
    {"link-flags", OPTION_TEXT, "FILE", "also write what a static library needs, for cc @FILE"},
    {"depfile", OPTION_TEXT, "FILE", "also write what the library depends on, for Make or Ninja"},
    {"tolerance", OPTION_TEXT, "PERCENT", "merge variants that are this close (default: 3)"},
    {"strict", OPTION_FLAG, NULL, "fail if a shape has no result, or only another compiler's"},
    {"exact", OPTION_FLAG, NULL, "refuse another compiler's results"},
    {"target", OPTION_TEXT, "TRIPLET", "cross-compile, as for x86_64-w64-mingw32"},
    {"device", OPTION_LIST, "KIND", "only processors with KIND in their name (default: all)"},
    {"shape", OPTION_LIST, "M=64,N=64", "only this shape (default: the spec's and the store's)"},
    OPTION_DB,
    OPTION_JOIN,
    {0},
};

const struct command command_build = {
    .name = "build",
    .group = GROUP_RESULTS,
    .usage =
        {
            .operands = "SPEC",
            .min_operands = 1,
            .max_operands = 1,
            .summary = "Build a library that picks the best variant at run time.",
            .details =
                "It has the kernel's own signature, and holds the winners for each tuned shape\n"
                "and kind of processor, with the spec's default as the fallback. A call takes a\n"
                "winner before the fallback, then the most similar processor's, then the nearest\n"
                "shape's. A shape variable keeps its tuned values if the code may depend on it:\n"
                "as a macro, in flags, in a knob's definition, or through a generator.",
            .example = "tune build gemv.json --output libgemv.a --header gemv.h",
            .options = options,
        },
    .run = run,
};
