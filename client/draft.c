#include "client/draft.h"

#include <strings.h>

#include "base/companion.h"
#include "base/file.h"
#include "space/spec/spec.h"

static bool add_language(const char *source, struct strings *words, struct error *err)
{
    const char *language = spec_language_of(source);
    if (strcasecmp(language, "c++") == 0 || strcasecmp(language, "opencl") == 0) {
        strings_add(words, strcasecmp(language, "c++") == 0 ? "-xc++" : "-xcl");
        return true;
    }
    strings_add(words, "-xc");
    return strcasecmp(path_extension(source), ".c") == 0 ||
           error_input(
               err,
               "expected a C, C++ or OpenCL source, such as kernel.c, kernel.cpp or kernel.cl");
}

// A folder within the source's is given from there, and any other in full.
static bool add_include(const char *given, const char *folder, struct strings *words,
                        struct error *err)
{
    char *real = realpath(given, NULL);
    char *home = realpath(folder, NULL);
    bool ok = real || error_input(err, "there is no folder '%s'", given);
    if (ok && (*given == '/' || strcmp(folder, ".") == 0)) {
        strings_format(words, "-I%s", given);
    } else if (ok) {
        bool is_within = home && strlen(home) > 1 && path_is_within(real, home);
        strings_format(words, "-I%s",
                       !is_within           ? real
                       : real[strlen(home)] ? real + strlen(home) + 1
                                            : ".");
    }
    free(home);
    free(real);
    return ok;
}

static bool read_answer(cJSON *answer, struct draft *out, struct error *err)
{
    struct json root = json_root(answer);
    struct json musts = json_member(&root, "musts");
    struct json guesses = json_member(&root, "guesses");
    out->entry = xstrdup(cJSON_GetStringValue(json_member(&root, "entry").item));
    out->document = cJSON_DetachItemFromObject(answer, "spec");
    return json_get_strings(&musts, &out->musts, err) &&
           json_get_strings(&guesses, &out->guesses, err);
}

bool draft_make(const char *source, const char *entry, const struct strings *includes,
                struct draft *out, struct error *err)
{
    *out = (struct draft){0};
    char *folder = path_folder(source);
    struct strings words = {0};
    strings_split(&words, "tune-parse draft", " ");
    strings_format(&words, "%s%s", strchr("-@", *path_name(source)) ? "./" : "", path_name(source));
    strings_add(&words, entry ? entry : "");
    strings_add(&words, "--");
    bool ok = add_language(source, &words, err) &&
              (file_exists(source) || error_input(err, "there is no such file"));
    for (size_t i = 0; ok && includes && i < includes->count; i++) {
        ok = add_include(includes->items[i], folder, &words, err);
    }
    cJSON *answer = ok ? companion_ask(&words, folder, NULL, err) : NULL;
    ok = answer && read_answer(answer, out, err);
    cJSON_Delete(answer);
    strings_clear(&words);
    free(folder);
    return ok || error_wrap(err, "%s", source);
}

void draft_clear(struct draft *draft)
{
    cJSON_Delete(draft->document);
    free(draft->entry);
    strings_clear(&draft->musts);
    strings_clear(&draft->guesses);
    *draft = (struct draft){0};
}
