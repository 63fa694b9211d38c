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

// Both are absolute and normal.
static char *path_from(const char *home, const char *real)
{
    struct text path = {0};
    char *common = xstrdup(home);
    while (strlen(common) > 1 && !path_is_within(real, common)) {
        char *parent = path_folder(common);
        free(common);
        common = parent;
        text_add(&path, "../");
    }
    const char *rest = real + strlen(common);
    text_add(&path, *rest == '/' ? rest + 1 : rest);
    char *normal = path_normal(NULL, path.length ? path.data : ".");
    free(common);
    text_clear(&path);
    return normal;
}

// Only a relative path travels to a farm. So a folder is given from the source's, unless the user
// gave it in full and it lies elsewhere.
static bool add_include(const char *given, const char *folder, struct strings *words,
                        struct error *err)
{
    char *real = realpath(given, NULL);
    char *home = realpath(folder, NULL);
    bool ok = real || error_input(err, "there is no folder '%s'", given);
    if (ok && (!home || (*given == '/' ? !path_is_within(real, home) : strcmp(folder, ".") == 0))) {
        strings_format(words, "-I%s", given);
    } else if (ok) {
        char *path = path_from(home, real);
        strings_format(words, "-I%s", path);
        free(path);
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
