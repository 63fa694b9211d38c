#include "toolchain/cpu/precompiled.h"

#include "base/clock.h"
#include "base/file.h"
#include "space/spec/includes.h"

enum {
    // Making it costs what three candidates gain, so a short run does without.
    REQUESTS_BEFORE = 3,
    MAX_NESTING = 4,
};

// Looks for headers that can be read before the source without changing its meaning.
struct scan {
    const struct host *host;
    struct text includes;
    int conditions; // The number of #if that are open.
    int nesting;
};

// Such as _GNU_SOURCE.
static bool configures_headers(const char *macro)
{
    return *macro == '_' || text_starts_with(macro, "NDEBUG");
}

static bool is_heavy(const struct scan *scan, const char *name)
{
    const char *abi = scan->host->task->device->abi;
    if (text_ends_with(name, "mmintrin.h") || strcmp(name, "x86intrin.h") == 0) {
        return text_starts_with(abi, "x86_64");
    }
    if (strcmp(name, "arm_neon.h") == 0) {
        return text_starts_with(abi, "aarch64");
    }
    return scan->host->language->id == LANGUAGE_CXX && scan->conditions == 0 &&
           !strpbrk(name, "./");
}

static bool scan_text(struct scan *scan, const char *path, const char *text);

static bool scan_local_header(struct scan *scan, const char *includer, const char *name)
{
    char *folder = path_folder(includer);
    char *path = path_join(folder, name);
    char *text = scan->nesting < MAX_NESTING ? host_read(scan->host, path) : NULL;
    scan->nesting++;
    bool go_on = text && scan_text(scan, path, text);
    scan->nesting--;
    free(text);
    free(path);
    free(folder);
    return go_on;
}

static bool scan_include(struct scan *scan, const char *path, struct include include)
{
    if (include.kind == INCLUDE_ANGLED && is_heavy(scan, include.name)) {
        text_format(&scan->includes, "#include <%s>\n", include.name);
    }
    bool go_on = include.kind == INCLUDE_ANGLED ||
                 (include.kind == INCLUDE_QUOTED && scan_local_header(scan, path, include.name));
    free(include.name);
    return go_on;
}

// False at the first directive that could change what a later standard header means.
static bool scan_text(struct scan *scan, const char *path, const char *text)
{
    TOKEN_EACH(token, text) {
        if (!token.starts_line || !token.in_directive) {
            continue;
        }
        struct c_token directive = token_next(&token);
        struct c_token operand = token_next(&directive);
        scan->conditions += text_starts_with(directive.start, "if") - token_is(&directive, "endif");
        bool changes_macro = token_is(&directive, "define") || token_is(&directive, "undef");
        struct include include;
        if ((changes_macro && configures_headers(operand.start)) ||
            (token_is(&directive, "pragma") && !token_is(&operand, "once")) ||
            (include_at(&token, &include) && !scan_include(scan, path, include))) {
            return false;
        }
    }
    return true;
}

// The shape's macros are the same for all candidates. False if a knob may configure the headers.
static bool keep_shape_macros(const struct host *host, struct strings *out)
{
    const struct strings *macros = &host->defaults.macros;
    for (size_t i = 0; i < macros->count; i++) {
        const char *macro = macros->items[i];
        char *name = xstrndup(macro, strcspn(macro, "="));
        bool is_knob = strings_contain(&host->knob_macros, name);
        free(name);
        if (is_knob && configures_headers(macro)) {
            return false;
        }
        if (!is_knob) {
            strings_add(out, macro);
        }
    }
    return true;
}

static bool precompile(const struct host *host, struct attempt *attempt, const char *header)
{
    struct settings settings = {.flags = host->defaults.flags};
    struct strings words = {0};
    bool ok = keep_shape_macros(host, &settings.macros);
    host_options(host, host->language, &settings, &words);
    strings_add_owned(&words, xformat("-x%s-header", host->language->dialect));
    strings_add(&words, "-c");
    strings_add(&words, header);
    strings_add(&words, "-o");
    strings_add_owned(&words, xformat("%s.gch", header));
    ok = ok && compiler_run(&host->compilers[host->language->id], attempt, NULL, &words);
    strings_clear(&words);
    strings_clear(&settings.macros);
    return ok;
}

// An attempt of its own, so that neither its time nor its failure counts against the candidate.
static void make(struct precompiled *precompiled, const struct host *host,
                 struct attempt *candidate, const char *contents)
{
    uint64_t started_ms = clock_now_ms();
    precompiled->header = path_join(host->task->folder, "precompiled.h");
    precompiled->contents = xstrdup(contents);
    struct build build;
    struct attempt attempt;
    precompiled->ready =
        attempt_begin(&attempt, host->spec, host->task->folder, candidate->place, &build) &&
        attempt_write(&attempt, precompiled->header, contents) &&
        precompile(host, &attempt, precompiled->header);
    attempt_end(&attempt);
    build_clear(&build);
    candidate->deadline_ms += clock_now_ms() - started_ms;
}

const char *precompiled_header(struct precompiled *precompiled, const struct host *host,
                               struct attempt *attempt, const char *source, const char *text)
{
    struct scan scan = {.host = host};
    if (host->language->id != LANGUAGE_FORTRAN && !host->task->launcher->count) {
        scan_text(&scan, source, text);
    }
    const char *wanted = scan.includes.data;
    if (wanted && precompiled->requests++ == REQUESTS_BEFORE) {
        make(precompiled, host, attempt, wanted);
    }
    bool fits = wanted && precompiled->ready && strcmp(wanted, precompiled->contents) == 0;
    text_clear(&scan.includes);
    return fits ? precompiled->header : NULL;
}

void precompiled_clear(struct precompiled *precompiled)
{
    free(precompiled->header);
    free(precompiled->contents);
}
