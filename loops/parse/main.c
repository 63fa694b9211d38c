// tune-parse: libclang as a program, so that no other has to load it.
#include <stdio.h>

#include "loops/parse/draft/draft.h"
#include "loops/parse/function.h"
#include "loops/parse/signature.h"

static char *answer_function(const char *path, const char *entry, const struct strings *flags,
                             struct error *err)
{
    struct c_unit *unit = c_unit_open(path, flags, false, err);
    struct ir_function *function = unit ? function_read(unit, entry, err) : NULL;
    char *json = function ? ir_function_json(function) : NULL;
    ir_function_free(function);
    c_unit_close(unit);
    return json;
}

static char *answer_signature(const char *path, const char *entry, const struct strings *flags,
                              struct error *err)
{
    struct c_unit *unit = c_unit_open(path, flags, true, err);
    char *json = unit ? signatures_json(unit, entry) : NULL;
    c_unit_close(unit);
    return json;
}

static char *answer_draft(const char *path, const char *entry, const struct strings *flags,
                          struct error *err)
{
    return draft_json(path, *entry ? entry : NULL, flags, err);
}

static const struct {
    const char *name;
    char *(*answer)(const char *path, const char *entry, const struct strings *flags,
                    struct error *err);
} questions[] = {
    {"function", answer_function},
    {"signature", answer_signature},
    {"draft", answer_draft},
};

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        char *version = c_string(clang_getClangVersion());
        printf("tune-parse " TUNE_VERSION ", with %s\n", version);
        free(version);
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        if (argc < 4 || strcmp(argv[1], questions[i].name) != 0 ||
            (argc > 4 && strcmp(argv[4], "--") != 0)) {
            continue;
        }
        const struct strings flags = {argc > 4 ? argv + 5 : NULL, argc > 4 ? argc - 5 : 0};
        struct error err = {0};
        char *json = questions[i].answer(argv[2], argv[3], &flags, &err);
        int status = json ? 0 : (int)err.kind;
        fprintf(json ? stdout : stderr, "%s\n", json ? json : err.message);
        free(json);
        return status;
    }
    fputs("usage: tune-parse function|signature|draft FILE ENTRY [-- FLAG...]\n", stderr);
    return ERROR_INPUT;
}
