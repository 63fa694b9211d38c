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

static bool link_directly(const struct link *link, const char *linker,
                          const struct strings *libraries)
{
    struct strings argv = {0};
    strings_add(&argv, linker);
    strings_add(&argv, "-shared");
    strings_add(&argv, "--no-undefined");
    for (size_t i = 0; i < COUNT_OF(linker_options); i++) {
        strings_add(&argv, linker_options[i]);
    }
    strings_add_all(&argv, link->objects);
    strings_add_all(&argv, libraries);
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

static bool read_artifact(const struct link *link)
{
    struct error err;
    text_clear(&link->attempt->out->artifact);
    return file_read(link->output, MAX_ARTIFACT, &link->attempt->out->artifact, &err) ||
           attempt_fail(link->attempt, file_exists(link->output) ? BUILD_ERROR : BUILD_FAULT, "%s",
                        err.message);
}

// Its failure is undone, unless the surroundings are to blame. `linker` may be null.
static bool try_shortcut(const struct link *link, const char *linker,
                         const struct strings *libraries)
{
    struct attempt_mark mark = attempt_mark(link->attempt);
    bool ok = linker && link_directly(link, linker, libraries);
    if (!ok) {
        attempt_undo(link->attempt, mark);
    }
    return ok && read_artifact(link);
}

static bool link_with_stubs(const struct link *link)
{
    struct strings paths = {0};
    stubs_list(link->host->stubs, &paths);
    bool ok = try_shortcut(link, link->host->linker, &paths);
    strings_clear(&paths);
    return ok;
}

static bool is_unfailed(const struct link *link)
{
    return link->attempt->out->status == BUILD_DONE;
}

// gold reads the usual libraries faster than the driver's linker does.
static bool link_with_system(const struct link *link)
{
    struct strings usual = {0};
    strings_split(&usual, "-lm -lc", " ");
    if (strings_contain(link->flags, "-fopenmp")) {
        strings_add(&usual, "-l:libgomp.so.1");
    }
    bool ok = try_shortcut(link, link->host->gold_linker, &usual) ||
              (is_unfailed(link) && link_with_libraries(link) && read_artifact(link));
    strings_clear(&usual);
    return ok;
}

// The first candidate that needs a symbol is linked with the real libraries, and then again with
// the stubs that this teaches, so that equal code gives equal artifacts.
static bool link_cheaply(const struct link *link)
{
    if (needs_driver(link)) {
        return link_with_libraries(link) && read_artifact(link);
    }
    if (link_with_stubs(link)) {
        return true;
    }
    struct attempt *attempt = link->attempt;
    if (is_unfailed(link) && link_with_system(link) &&
        stubs_learn(link->host->stubs, attempt, &attempt->out->artifact)) {
        link_with_stubs(link);
    }
    return is_unfailed(link);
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
    bool ok = link_cheaply(&link);
    if (!ok) {
        explain_missing_entry(attempt, entry);
        explain_missing_entry(attempt, "check");
        text_clear(&attempt->out->artifact);
    }
    free(link.output);
    return ok;
}
