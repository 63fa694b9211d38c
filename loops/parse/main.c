// tune-parse: libclang as a program, so that no other has to load it.
#include <stdio.h>

#include "loops/parse/function.h"

static bool print_function(const char *path, const char *entry, const struct strings *flags,
                           struct error *err)
{
    struct c_unit *unit = c_unit_open(path, flags, err);
    struct ir_function *function = unit ? function_read(unit, entry, err) : NULL;
    bool ok = function;
    if (ok) {
        char *json = ir_function_json(function);
        puts(json);
        free(json);
    }
    ir_function_free(function);
    c_unit_close(unit);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        char *version = c_string(clang_getClangVersion());
        printf("tune-parse " TUNE_VERSION ", with %s\n", version);
        free(version);
        return 0;
    }
    if (argc < 4 || strcmp(argv[1], "function") != 0 || (argc > 4 && strcmp(argv[4], "--") != 0)) {
        fputs("usage: tune-parse function FILE ENTRY [-- FLAG...]\n", stderr);
        return ERROR_INPUT;
    }
    struct strings flags = {0};
    for (int i = 5; i < argc; i++) {
        strings_add(&flags, argv[i]);
    }
    struct error err = {0};
    bool ok = print_function(argv[2], argv[3], &flags, &err);
    if (!ok) {
        fprintf(stderr, "%s\n", err.message);
    }
    strings_clear(&flags);
    return ok ? 0 : (int)err.kind;
}
