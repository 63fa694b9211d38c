#include "cli/init/macros.h"

#include "base/file.h"
#include "cli/init/passes.h"
#include "space/spec/includes.h"
#include "space/spec/tokens.h"

enum {
    MOST_HEADERS = 64,
    MOST_ROUNDS = 16,
};

static struct open_macro *find_macro(const struct macro_survey *survey, const struct c_token *name)
{
    for (size_t i = 0; i < survey->count; i++) {
        if (token_is(name, survey->macros[i].name)) {
            return &survey->macros[i];
        }
    }
    return NULL;
}

static struct open_macro *add_macro(struct macro_survey *survey, const struct c_token *name)
{
    struct open_macro *macro = find_macro(survey, name);
    if (!macro) {
        macro = ARRAY_PUSH(survey->macros, survey->count);
        macro->name = token_text(name);
    }
    return macro;
}

// Whether the rest of the line after `name` is one whole number, perhaps in brackets.
static bool is_defined_as_number(const struct c_token *name, int64_t *out)
{
    size_t numbers = 0;
    for (struct c_token token = token_next(name); token.kind && !token.starts_line;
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
    struct c_token guard = {0};
    struct c_token keyword = {0};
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
            } else {
                strings_add_unique(&survey->fixed, name);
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
        struct c_token next = token_next(&token);
        struct c_token operand = token_first(next.start + strspn(next.start, "="));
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

// gcc and clang word these differently, but both quote the name first.
static void read_message(struct macro_survey *survey, const char *line)
{
    const char *error = strstr(line, "error: ");
    const char *message = error ? error : strstr(line, "warning: ");
    const char *quote = message ? strpbrk(message, "'\"") : NULL;
    bool undeclared = error && (strstr(error, "undeclared") || strstr(error, "was not declared")) &&
                      !strstr(error, "undeclared function");
    if (quote && (undeclared || strstr(message, "is not defined"))) {
        struct c_token name = token_first(quote + 1);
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
        ok = pass_run(survey, command, PASS_CHECK, &result, err);
        for (char *rest = result.errors.data; rest;) {
            read_message(survey, strsep(&rest, "\n"));
        }
        process_result_clear(&result);
    }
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
    strings_format(&command, "%s%s", strchr("-@", *path) ? "./" : "", path);
    bool ok = read_with_headers(path, &source, err);
    if (ok) {
        read_definitions(out, source.data);
        out->lacks_c_linkage = is_cxx && !strstr(source.data, "\"C\"");
        ok = find_undeclared(out, &command, err) &&
             pass_run(out, &command, PASS_NAMES, &result, err);
        read_conditions(out, source.data);
        ok = ok && pass_run_by_default(out, &command, err);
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
