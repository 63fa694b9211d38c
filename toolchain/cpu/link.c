// Links objects into an artifact that has no unresolved symbol, and nothing of where it was built.
#include "base/file.h"
#include "toolchain/cpu/host.h"

enum {
    MAX_ARTIFACT = 256 << 20,
};

struct link {
    const struct host *host;
    struct attempt *attempt;
    const struct strings *flags;
    const struct strings *objects;
    char *output;
};

// -Bsymbolic keeps a global that is named like one of the C library's bound to the kernel's own.
// With no soname, gold writes the output's path into it, and equal code would differ.
static const char *const linker_options[] = {"-soname=tune-candidate.so",
                                             "-Bsymbolic",
                                             "-s",
                                             "--build-id=none",
                                             "--as-needed",
                                             "--eh-frame-hdr",
                                             "--gc-sections",
                                             "--exclude-libs=ALL"};

// True if the spec asks something of the link that only the compiler's driver would see to.
static bool needs_driver(const struct link *link)
{
    static const char *const prefixes[] = {"-Wl,", "-Xlinker", "-flto",     "-fuse-ld",
                                           "-l",   "-L",       "--sysroot", "-B"};
    const struct strings *libraries = &link->host->spec->libraries;
    bool needed = libraries->count > (size_t)strings_contain(libraries, "m");
    needed |= text_ends_with(link->objects->items[link->objects->count - 1], ".a");
    for (size_t i = 0; i < link->flags->count; i++) {
        const char *flag = link->flags->items[i];
        for (size_t j = 0; strcmp(flag, "-lm") != 0 && j < COUNT_OF(prefixes); j++) {
            needed = needed || text_starts_with(flag, prefixes[j]);
        }
    }
    return needed;
}

// Compilers bring in memcpy() and memset() unasked. Their names stand in an object's string table.
static bool calls_memory_functions(const struct strings *objects)
{
    bool calls = false;
    for (size_t i = 0; !calls && i < objects->count; i++) {
        struct text object = {0};
        struct error ignored;
        calls = file_read(objects->items[i], MAX_ARTIFACT, &object, &ignored) && object.length &&
                memmem(object.data, object.length, "\0mem", 4);
        text_clear(&object);
    }
    return calls;
}

// `libraries` ends in null.
static bool link_directly(const struct link *link, const char *linker, const char *const *libraries)
{
    struct strings argv = {0};
    strings_add(&argv, linker);
    strings_add(&argv, "-shared");
    strings_add(&argv, "--no-undefined");
    for (size_t i = 0; i < COUNT_OF(linker_options); i++) {
        strings_add(&argv, linker_options[i]);
    }
    strings_add_all(&argv, link->objects);
    for (; *libraries; libraries++) {
        strings_add(&argv, *libraries);
    }
    strings_add(&argv, "-o");
    strings_add(&argv, link->output);
    attempt_record(link->attempt, &argv);
    bool ok = attempt_run_tool(link->attempt, &argv);
    strings_clear(&argv);
    return ok;
}

// Some compilers would link code that turns on flush-to-zero in whatever loads the library.
static bool changes_the_process(const char *flag)
{
    return strcmp(flag, "-Ofast") == 0 || strcmp(flag, "-ffast-math") == 0 ||
           strcmp(flag, "-funsafe-math-optimizations") == 0;
}

// Takes over `word`.
static void add_library(const struct spec *spec, char *word, bool complete, struct strings *words)
{
    if (complete || !spec_library_is_preloaded(spec, word)) {
        strings_add(words, word);
    }
    free(word);
}

static void add_flags(const struct link *link, bool complete, struct strings *words)
{
    for (size_t i = 0; i < link->flags->count; i++) {
        const char *flag = link->flags->items[i];
        if (text_starts_with(flag, "-l")) {
            const char *name =
                flag[2] || i + 1 == link->flags->count ? flag + 2 : link->flags->items[++i];
            add_library(link->host->spec, xformat("-l%s", name), complete, words);
        } else if (!changes_the_process(flag)) {
            strings_add(words, flag);
        }
    }
}

static void add_libraries(const struct host *host, bool complete, struct strings *words)
{
    for (size_t i = 0; i < host->spec->libraries.count; i++) {
        const char *library = host->spec->libraries.items[i];
        char *word =
            spec_library_is_file(library) ? path_join(".", library) : xformat("-l%s", library);
        add_library(host->spec, word, complete, words);
    }
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        if (host->compilers[i].program && languages[i].runtime) {
            strings_add(words, languages[i].runtime);
        }
    }
    strings_add(words, "-lm");
}

// With `complete`, the project's own shared libraries take part, and every symbol must resolve.
static bool link_with_compiler(const struct link *link, bool complete)
{
    struct strings words = {0};
    strings_add(&words, "-shared");
    for (size_t i = 0; i < COUNT_OF(linker_options); i++) {
        strings_format(&words, "-Wl,%s", linker_options[i]);
    }
    if (complete) {
        strings_add(&words, "-Wl,--no-undefined");
    }
    strings_add_all(&words, link->objects);
    add_flags(link, complete, &words);
    add_libraries(link->host, complete, &words);
    strings_add(&words, "-o");
    strings_add(&words, link->output);
    const struct compiler *compiler = &link->host->compilers[link->host->language->id];
    bool ok = compiler_run(compiler, link->attempt, NULL, &words);
    strings_clear(&words);
    return ok;
}

// The worker preloads the project's shared libraries, so the artifact must not ask for them.
static bool link_with_libraries(const struct link *link)
{
    bool preloads = link->host->task->problem->workload.library_count > 0;
    return link_with_compiler(link, true) && (!preloads || link_with_compiler(link, false));
}

// Most of a link's time goes on reading libraries, and most kernels call few or none. So this tries
// none, then the usual ones with the linker that reads them fastest, and only then the driver.
static bool link_cheaply(const struct link *link)
{
    const struct host *host = link->host;
    bool openmp = strings_contain(link->flags, "-fopenmp");
    const struct {
        const char *linker; // Null to skip it.
        const char *libraries[4];
    } shortcuts[] = {
        {openmp || calls_memory_functions(link->objects) ? NULL : host->linker, {NULL}},
        {host->gold_linker, {"-lm", "-lc", openmp ? "-l:libgomp.so.1" : NULL}},
    };
    struct attempt_mark mark = attempt_mark(link->attempt);
    for (size_t i = 0; i < COUNT_OF(shortcuts) && !needs_driver(link); i++) {
        if (!shortcuts[i].linker) {
            continue;
        }
        if (link_directly(link, shortcuts[i].linker, shortcuts[i].libraries)) {
            return true;
        }
        if (!attempt_undo(link->attempt, mark)) {
            return false;
        }
    }
    return link_with_libraries(link);
}

static void explain_missing_entry(struct attempt *attempt, const char *entry)
{
    char *complaint = xformat("undefined reference to `%s'", entry);
    if (attempt->out->status == BUILD_ERROR && strstr(attempt->out->output.data, complaint)) {
        attempt_fail(attempt, BUILD_ERROR,
                     "error: no function '%s' is defined. Check \"%s\"; in Fortran it needs "
                     "bind(C), and from a build step C's linkage",
                     entry, strcmp(entry, "check") == 0 ? "check" : "entry");
    }
    free(complaint);
}

bool host_link(const struct host *host, struct attempt *attempt, const struct settings *settings,
               const struct strings *objects, const char *entry)
{
    const struct link link = {host, attempt, &settings->flags, objects,
                              attempt_path(attempt, "kernel.so")};
    struct error err;
    bool ok = link_cheaply(&link);
    if (!ok) {
        explain_missing_entry(attempt, entry);
        explain_missing_entry(attempt, "check");
    } else if (!file_read(link.output, MAX_ARTIFACT, &attempt->out->artifact, &err)) {
        ok = attempt_fail(attempt, file_exists(link.output) ? BUILD_ERROR : BUILD_FAULT, "%s",
                          err.message);
    }
    free(link.output);
    return ok;
}
