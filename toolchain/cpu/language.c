#include "toolchain/cpu/language.h"

#include <strings.h>

#include "base/file.h"

const struct language languages[LANGUAGE_COUNT] = {
    {LANGUAGE_C, "c", {"c"}, "gcc", "clang", "c", NULL},
    {LANGUAGE_CXX, "c++", {"cc", "cpp", "cxx", "c++"}, "g++", "clang++", "c++", "-lstdc++"},
    {LANGUAGE_FORTRAN,
     "fortran",
     {"f90", "f95", "f03", "f08", "f", "for"},
     "gfortran",
     NULL,
     "f95-cpp-input",
     "-lgfortran"},
};

const struct language *language_named(const char *name)
{
    for (const struct language *language = languages; language < languages + LANGUAGE_COUNT;
         language++) {
        bool matches = strcasecmp(name, language->name) == 0;
        for (const char *const *extension = language->extensions; *extension; extension++) {
            matches = matches || strcasecmp(name, *extension) == 0;
        }
        if (matches) {
            return language;
        }
    }
    return NULL;
}

const struct language *language_of_file(const char *path)
{
    const char *extension = path_extension(path);
    return *extension ? language_named(extension + 1) : NULL;
}
