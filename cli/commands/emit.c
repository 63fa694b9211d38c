#include "results/ship/emit.h"
#include "cli/answers/query_options.h"
#include "cli/command.h"

static bool check_options(const struct kernel_ref *kernel, const struct arguments *args,
                          struct error *err)
{
    if (arguments_has(args, "depfile") && !arguments_has(args, "output") &&
        !arguments_has(args, "object")) {
        return error_input(err, "--depfile needs --output or --object");
    }
    if (arguments_has(args, "target") && !arguments_has(args, "device")) {
        return error_input(err, "a cross build must name its device: give --device KIND");
    }
    static const char *const need_spec[] = {"or-default", "flags", "link-flags", "object",
                                            "source"};
    for (size_t i = 0; !kernel->spec && i < COUNT_OF(need_spec); i++) {
        if (arguments_has(args, need_spec[i])) {
            return error_input(err, "--%s needs a spec, and there is no file '%s'", need_spec[i],
                               kernel->name);
        }
    }
    return arguments_exclude(args, "strict", "or-default", err);
}

static bool emit(struct handover *handover, const struct arguments *args, struct error *err)
{
    const struct emit_options options = {
        .outputs.source = arguments_text(args, "output", NULL),
        .outputs.object = arguments_text(args, "object", NULL),
        .outputs.flags = arguments_text(args, "flags", NULL),
        .outputs.link_flags = arguments_text(args, "link-flags", NULL),
        .outputs.depfile = arguments_text(args, "depfile", NULL),
        .sysroot = arguments_text(args, "sysroot", NULL),
        .as_source = arguments_has(args, "source"),
        .or_default = arguments_has(args, "or-default"),
    };
    struct text header = {0};
    bool ok = check_options(&handover->query.kernel, args, err) &&
              emit_files(handover, &options, &header, err);
    if (ok && !options.outputs.source && !options.outputs.object) {
        fputs(header.data, stdout);
    }
    text_clear(&header);
    return ok;
}

static bool run(const struct arguments *args, struct error *err)
{
    return with_handover(args, emit, err);
}

static const struct option options[] = {
    {"source", OPTION_FLAG, NULL, "write the kernel's whole source, in place of a header"},
    {"output", OPTION_TEXT, "FILE", "write the header or source here, unless it is unchanged"},
    {"object", OPTION_TEXT, "FILE", "compile the kernel into this object, as it was measured"},
    {"depfile", OPTION_TEXT, "FILE", "also write the output's dependencies, for Make or Ninja"},
    {"flags", OPTION_TEXT, "FILE", "also write the flags that it was measured with, for cc @FILE"},
    {"link-flags", OPTION_TEXT, "FILE", "the same for the libraries that it needs"},
    {"or-default", OPTION_FLAG, NULL, "with no result, use the spec's default and say so"},
    {"compiler", OPTION_TEXT, "PROGRAM", "the compiler that builds it, if not the spec's"},
    {"strict", OPTION_FLAG, NULL, "refuse a result that another compiler verified"},
    {"target", OPTION_TEXT, "TRIPLET", "cross-compile the object"},
    {"sysroot", OPTION_TEXT, "DIR", "where that target's headers are"},
    OPTIONS_SOURCE,
    OPTION_DB,
    OPTION_JOIN,
    OPTION_SHAPE,
    OPTION_LOOKUP_DEVICE,
    OPTION_EXACT,
    OPTION_NEAREST,
    OPTION_LIMIT,
    {0},
};

const struct command command_emit = {
    .name = "emit",
    .group = GROUP_RESULTS,
    .usage =
        {
            .operands = "SPEC|FILE.c|NAME",
            .min_operands = 1,
            .max_operands = 1,
            .summary = "Write the best configuration as a header of macros, a source or an object.",
            .details =
                "Equal stores give equal bytes. With no result, the exit status is 3 and\n"
                "nothing is written, unless --or-default is given. After an edit, the last winner\n"
                "is kept if it passes the audit here, unless --exact is given.",
            .example = "tune emit sgemm.json --output tuned.h && cc -include tuned.h -c sgemm.c",
            .options = options,
        },
    .run = run,
};
