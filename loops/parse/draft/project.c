#include "loops/parse/draft/project.h"

#include <clang-c/CXCompilationDatabase.h>
#include <glob.h>

#include "base/file.h"
#include "loops/parse/unit.h"

// Both are absolute. Outside the project that the database is in, it stays so.
static char *relative_path(const char *path, const char *from, const char *project)
{
    if (!path_is_within(path, project)) {
        return xstrdup(path);
    }
    struct text text = {0};
    char *common = xstrdup(from);
    while (!path_is_within(path, common)) {
        char *parent = path_folder(common);
        free(common);
        common = parent;
        text_add(&text, "../");
    }
    text_format(&text, "./%s", path + strlen(common));
    char *relative = path_normal(NULL, text.data);
    text_clear(&text);
    free(common);
    return relative;
}

static bool has_prefix(const char *flag, const char *prefixes)
{
    struct strings list = {0};
    bool has = false;
    strings_split(&list, prefixes, " ");
    for (size_t i = 0; i < list.count; i++) {
        has |= text_starts_with(flag, list.items[i]);
    }
    strings_clear(&list);
    return has;
}

// Not those for warnings, debugging, dependencies or linking.
static bool bears_on_code(const char *flag)
{
    return has_prefix(flag, "-std= -O -m -f -pthread -ansi") &&
           !has_prefix(flag, "-O0 -Og -mllvm -fPI -fpi -flto -fno-fat-lto -ffat-lto -fsanitize "
                             "-fprofile -ftest-coverage "
                             "-fdiagnostics -fcolor -fvisibility -fdebug -ffile-prefix "
                             "-fmacro-prefix -fmodule -fdeps -fplugin");
}

struct places {
    const char *here;
    const char *project;
    char *directory; // Where the command runs.
};

static char *locate(const struct places *places, const char *path)
{
    char *joined = path_join(places->directory, path);
    char *real = realpath(joined, NULL);
    char *relative = real ? relative_path(real, places->here, places->project) : NULL;
    free(real);
    free(joined);
    return relative;
}

static void read_words(const struct strings *words, const struct places *places,
                       struct project_build *out)
{
    static const char *const options[] = {"-I",       "-isystem", "-iquote", "-idirafter",
                                          "-include", "-D",       "-U"};
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i];
        size_t o = 0;
        while (o < COUNT_OF(options) && !text_starts_with(word, options[o])) {
            o++;
        }
        if (o == COUNT_OF(options)) {
            if (bears_on_code(word)) {
                strings_add(&out->flags, word);
            }
            continue;
        }
        const char *value = word + strlen(options[o]);
        value = *value || i + 1 == words->count ? value : words->items[++i];
        char *path = strchr("DU", word[1]) ? NULL : locate(places, value);
        if (strchr("DU", word[1])) {
            strings_format(&out->flags, "%s%s", options[o], value);
        } else if (path && strcmp(options[o], "-include") == 0) {
            strings_add(&out->flags, "-include");
            strings_add(&out->flags, path);
        } else if (path) {
            strings_add_unique(&out->includes, path);
        }
        free(path);
    }
}

static bool read_command(CXCompileCommand command, const char *source, struct places *places,
                         struct project_build *out)
{
    places->directory = c_string(clang_CompileCommand_getDirectory(command));
    char *file = c_string(clang_CompileCommand_getFilename(command));
    char *joined = path_join(places->directory, file);
    char *real = realpath(joined, NULL);
    bool is_ours = real && strcmp(real, source) == 0;
    struct strings words = {0};
    for (unsigned i = 0; is_ours && i < clang_CompileCommand_getNumArgs(command); i++) {
        strings_add_owned(&words, c_string(clang_CompileCommand_getArg(command, i)));
    }
    read_words(&words, places, out);
    strings_clear(&words);
    free(real);
    free(joined);
    free(file);
    free(places->directory);
    return is_ours;
}

static void read_database(const char *path, const char *source, struct places *places,
                          struct project_build *out)
{
    char *folder = path_folder(path);
    CXCompilationDatabase_Error error;
    CXCompilationDatabase database = clang_CompilationDatabase_fromDirectory(folder, &error);
    if (error != CXCompilationDatabase_NoError) {
        strings_add_owned(&out->unreadable, relative_path(path, places->here, places->project));
    }
    CXCompileCommands commands = clang_CompilationDatabase_getAllCompileCommands(database);
    for (unsigned i = 0; !out->database && i < clang_CompileCommands_getSize(commands); i++) {
        if (read_command(clang_CompileCommands_getCommand(commands, i), source, places, out)) {
            out->database = relative_path(path, places->here, places->project);
        }
    }
    clang_CompileCommands_dispose(commands);
    clang_CompilationDatabase_dispose(database);
    free(folder);
}

void project_build_find(const char *source, struct project_build *out)
{
    static const char *const folders[] = {"", "*build*/", "*build*/*/"};
    *out = (struct project_build){0};
    char *real = realpath(source, NULL);
    char *here = realpath(".", NULL);
    struct text up = {0};
    text_add(&up, "./");
    for (bool is_last = !real || !here; !is_last && !out->database; text_add(&up, "../")) {
        char *project = realpath(up.data, NULL);
        is_last = !project || strcmp(project, "/") == 0;
        for (size_t f = 0; !is_last && f < COUNT_OF(folders); f++) {
            char *pattern = xformat("%s%scompile_commands.json", up.data, folders[f]);
            glob_t found = {0};
            glob(pattern, 0, NULL, &found);
            for (size_t i = 0; !out->database && i < found.gl_pathc; i++) {
                char *path = path_join(project, found.gl_pathv[i] + up.length);
                read_database(path, real, &(struct places){here, project, NULL}, out);
                free(path);
            }
            globfree(&found);
            free(pattern);
        }
        free(project);
    }
    text_clear(&up);
    free(here);
    free(real);
}

void project_build_clear(struct project_build *build)
{
    free(build->database);
    strings_clear(&build->unreadable);
    strings_clear(&build->flags);
    strings_clear(&build->includes);
}
