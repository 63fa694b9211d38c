#include "cli/init/macros.h"

#include "base/file.h"
#include "base/process.h"
#include "space/spec/includes.h"
#include "space/spec/tokens.h"

enum {
    LARGEST_SOURCE = 64 << 20,
    MOST_HEADERS = 64,
    MOST_ROUNDS = 16,
    COMPILER_TIMEOUT_S = 60,
    COMPILER_MEMORY_GIB = 4,
};

static struct open_macro *find_macro(const struct macro_survey *survey, const struct token *name)
{
    for (size_t i = 0; i < survey->count; i++) {
        if (token_is(name, survey->macros[i].name)) {
            return &survey->macros[i];
        }
    }
    return NULL;
}

static struct open_macro *add_macro(struct macro_survey *survey, const struct token *name)
{
    struct open_macro *macro = find_macro(survey, name);
    if (!macro) {
        macro = ARRAY_PUSH(survey->macros, survey->count);
        macro->name = token_text(name);
    }
    return macro;
}

// Whether the rest of the line after `name` is one whole number, perhaps in brackets.
static bool is_defined_as_number(const struct token *name, int64_t *out)
{
    size_t numbers = 0;
    for (struct token token = token_next(name); token.kind && !token.starts_line;
         token = token_next(&token)) {
        if (token_integer(&token, out)) {
            numbers++;
        } else if (!token_is(&token, "(") && !token_is(&token, ")")) {
            return false;
        }
    }
    return numbers == 1;
}

static void read_definitions(struct macro_survey *survey, const char *source)
{
    struct token guard = {0};
    struct token keyword = {0};
    TOKEN_EACH(token, source) {
        int64_t value;
        if (!token.in_directive || token.kind != TOKEN_NAME) {
            continue;
        }
        if (token_is(&keyword, "ifndef") || token_is(&keyword, "defined")) {
            guard = token;
        } else if (token_is(&keyword, "define") && is_defined_as_number(&token, &value)) {
            char *name = token_text(&token);
            if (token_is(&guard, name)) {
                struct open_macro *macro = add_macro(survey, &token);
                macro->has_default = true;
                macro->value = value;
            } else if (!strings_contain(&survey->fixed, name)) {
                strings_add(&survey->fixed, name);
            }
            free(name);
        }
        survey->uses_openmp |= token_is(&keyword, "omp") && token_is(&token, "parallel");
        survey->uses_math |= token_is(&token, "math") || token_is(&token, "tgmath");
        survey->unrolls_by_name |= token_is(&keyword, "unroll");
        keyword = token;
    }
}

static void read_conditions(struct macro_survey *survey, const char *source)
{
    bool in_condition = false;
    TOKEN_EACH(token, source) {
        in_condition = token.in_directive && !token.starts_line &&
                       (in_condition || token_is(&token, "if") || token_is(&token, "elif"));
        struct open_macro *macro = in_condition ? find_macro(survey, &token) : NULL;
        if (!macro) {
            continue;
        }
        macro->in_condition = true;
        struct token next = token_next(&token);
        struct token operand = token_first(next.start + strspn(next.start, "="));
        int64_t value;
        if (token_is(&next, "=") && token_integer(&operand, &value) &&
            value > macro->largest_case) {
            macro->largest_case = value;
        }
    }
}

// Appends the source, then the headers that lie beside it.
static bool read_with_headers(const char *path, struct text *text, struct error *err)
{
    char *folder = path_folder(path);
    struct strings headers = {0};
    struct include include;
    bool ok = file_read(path, LARGEST_SOURCE, text, err);
    for (const char *at = text->data; ok && include_next(text, &at, &include);) {
        size_t offset = at - text->data;
        char *header = include.kind == INCLUDE_QUOTED ? path_join(folder, include.name) : NULL;
        if (header && file_exists(header) && !strings_contain(&headers, header) &&
            headers.count < MOST_HEADERS) {
            strings_add(&headers, header);
            text_add(text, "\n");
            ok = file_read(header, LARGEST_SOURCE, text, err);
        }
        at = text->data + offset;
        free(header);
        free(include.name);
    }
    strings_clear(&headers);
    free(folder);
    return ok;
}

enum pass {
    PASS_CHECK,      // Compiles.
    PASS_NAMES,      // Preprocesses, with each open macro left as a name, which an #if takes for 0.
    PASS_BY_DEFAULT, // The same, but an #if sees their defaults.
};

static bool has_default_branch(const struct open_macro *macro)
{
    return macro->in_condition && macro->value != 0;
}

// A macro does not expand within itself, so an #if takes this for the default.
static char *default_marker(const struct open_macro *macro)
{
    return xformat("(%s*0+%lld)", macro->name, (long long)macro->value);
}

static char *definition_in(enum pass pass, const struct open_macro *macro)
{
    if (pass == PASS_CHECK) {
        return xstrdup(macro->in_condition ? "1" : "4");
    }
    return pass == PASS_BY_DEFAULT && has_default_branch(macro) ? default_marker(macro)
                                                                : xstrdup(macro->name);
}

static bool run_compiler(const struct macro_survey *survey, const struct strings *command,
                         enum pass pass, struct process_result *result, struct error *err)
{
    static char *const plain_messages[] = {"LC_ALL=C", NULL};
    struct strings argv = {0};
    strings_add_all(&argv, command);
    strings_add(&argv, pass == PASS_CHECK ? "-fsyntax-only" : "-E");
    for (size_t i = 0; i < survey->count; i++) {
        const struct open_macro *macro = &survey->macros[i];
        if (pass != PASS_CHECK || !macro->has_default) {
            char *value = definition_in(pass, macro);
            strings_add_owned(&argv, xformat("-D%s=%s", macro->name, value));
            free(value);
        }
    }
    const struct process_options options = {
        .argv = argv.items,
        .environment = plain_messages,
        .memory_limit = (uint64_t)COMPILER_MEMORY_GIB << 30,
        .output_limit = LARGEST_SOURCE,
        .ends_at_limit = true,
        .timeout_s = COMPILER_TIMEOUT_S,
    };
    bool ok =
        process_run(&options, result, err) ||
        error_wrap(err, "a compiler is needed to read the source: install gcc, or g++ for C++");
    strings_clear(&argv);
    return ok &&
           (!(result->timed_out || result->truncated) ||
            error_input(err, "the source takes the compiler over %d s, or expands to over %d MiB",
                        COMPILER_TIMEOUT_S, LARGEST_SOURCE >> 20));
}

// gcc and clang word these differently, but both quote the name first.
static void read_message(struct macro_survey *survey, const char *line)
{
    const char *error = strstr(line, "error: ");
    const char *message = error ? error : strstr(line, "warning: ");
    const char *quote = message ? strpbrk(message, "'\"") : NULL;
    bool undeclared = error && (strstr(error, "undeclared") || strstr(error, "was not declared")) &&
                      !strstr(error, "undeclared function");
    if (quote && (undeclared || strstr(message, "is not defined"))) {
        struct token name = token_first(quote + 1);
        if (name.kind == TOKEN_NAME && *name.start != '_') {
            add_macro(survey, &name)->in_condition |= !undeclared;
        }
    }
    if (error && !survey->complaint) {
        survey->complaint = xstrdup(line);
    }
}

// Compiles until nothing new is undeclared, since one macro may hide the code that uses the next.
static bool find_undeclared(struct macro_survey *survey, const struct strings *command,
                            struct error *err)
{
    bool ok = true;
    size_t known = SIZE_MAX;
    for (size_t round = 0; ok && known != survey->count && round < MOST_ROUNDS; round++) {
        struct process_result result = {0};
        known = survey->count;
        xstrset(&survey->complaint, NULL);
        ok = run_compiler(survey, command, PASS_CHECK, &result, err);
        for (char *rest = result.errors.data; rest;) {
            read_message(survey, strsep(&rest, "\n"));
        }
        process_result_clear(&result);
    }
    return ok;
}

// Blanks all but the name in each of the macro's markers.
static void restore_name(char *code, const struct open_macro *macro)
{
    char *marker = default_marker(macro);
    size_t kept = 1 + strlen(macro->name);
    for (char *at = code; (at = strstr(at, marker));) {
        *at = ' ';
        memset(at + kept, ' ', strlen(marker) - kept);
    }
    free(marker);
}

static bool preprocess_by_default(struct macro_survey *survey, const struct strings *command,
                                  struct error *err)
{
    bool differs = false;
    for (size_t i = 0; i < survey->count; i++) {
        differs |= has_default_branch(&survey->macros[i]);
    }
    if (!differs) {
        return true;
    }
    struct process_result result = {0};
    bool ok = run_compiler(survey, command, PASS_BY_DEFAULT, &result, err);
    survey->by_default = text_take(&result.output);
    for (size_t i = 0; i < survey->count; i++) {
        restore_name(survey->by_default, &survey->macros[i]);
    }
    process_result_clear(&result);
    return ok;
}

bool macro_survey_take(const char *path, bool is_cxx, const struct strings *flags,
                       struct macro_survey *out, struct error *err)
{
    *out = (struct macro_survey){0};
    struct text source = {0};
    struct strings command = {0};
    struct process_result result = {0};
    strings_add(&command, is_cxx ? "c++" : "cc");
    strings_add(&command, "-Wundef");
    strings_add_all(&command, flags);
    strings_add_owned(&command, xformat("%s%s", strchr("-@", *path) ? "./" : "", path));
    bool ok = read_with_headers(path, &source, err);
    if (ok) {
        read_definitions(out, source.data);
        out->lacks_c_linkage = is_cxx && !strstr(source.data, "\"C\"");
        ok = find_undeclared(out, &command, err) &&
             run_compiler(out, &command, PASS_NAMES, &result, err);
        read_conditions(out, source.data);
        ok = ok && preprocess_by_default(out, &command, err);
    }
    out->preprocessed = text_take(&result.output);
    TOKEN_EACH(token, out->preprocessed) {
        struct open_macro *macro = token.in_directive ? NULL : find_macro(out, &token);
        if (macro) {
            macro->in_code = true;
        }
    }
    process_result_clear(&result);
    strings_clear(&command);
    text_clear(&source);
    return ok;
}

void macro_survey_clear(struct macro_survey *survey)
{
    for (size_t i = 0; i < survey->count; i++) {
        free(survey->macros[i].name);
    }
    free(survey->macros);
    strings_clear(&survey->fixed);
    free(survey->preprocessed);
    free(survey->by_default);
    free(survey->complaint);
}
