#include "toolchain/cpu/stubs.h"

#include <pthread.h>

#include "toolchain/cpu/imports.h"

struct stubs {
    const char *assembler;
    const char *linker;
    pthread_mutex_t lock;   // Guards the rest.
    struct imports imports; // What `paths` define.
    struct strings paths;
};

struct stubs *stubs_new(const char *assembler, const char *linker)
{
    struct stubs *stubs = xcalloc(1, sizeof *stubs);
    *stubs = (struct stubs){assembler, linker, .lock = PTHREAD_MUTEX_INITIALIZER};
    return stubs;
}

void stubs_free(struct stubs *stubs)
{
    if (stubs) {
        pthread_mutex_destroy(&stubs->lock);
        imports_clear(&stubs->imports);
        strings_clear(&stubs->paths);
        free(stubs);
    }
}

void stubs_list(struct stubs *stubs, struct strings *paths)
{
    pthread_mutex_lock(&stubs->lock);
    strings_add_all(paths, &stubs->paths);
    pthread_mutex_unlock(&stubs->lock);
}

static void write_sources(const struct imports *imports, struct text *assembly, struct text *script)
{
    for (size_t i = 0; i < imports->count; i++) {
        const struct import *import = &imports->items[i];
        const char *name = import->name;
        text_format(assembly, "%s\n.globl %s\n.type %s, %s\n.size %s, 8\n%s: .quad 0\n",
                    import->is_function ? ".text" : ".data", name, name,
                    import->is_function ? "%function" : "%object", name, name);
        if (i == 0 || strcmp(import->version, import[-1].version) != 0) {
            text_format(script, "%s%s {\n", i ? "};\n" : "", import->version);
        }
        text_format(script, "%s;\n", name);
    }
    text_add(script, "};\n");
}

static bool run(struct attempt *attempt, const char *const *words)
{
    struct strings argv = {0};
    for (; *words; words++) {
        strings_add(&argv, *words);
    }
    bool ok = attempt_run_tool(attempt, &argv);
    strings_clear(&argv);
    return ok;
}

// `imports` are those of one library.
static bool make_stub(const struct stubs *stubs, struct attempt *attempt,
                      const struct imports *imports, const char *path)
{
    struct text assembly = {0};
    struct text script = {0};
    write_sources(imports, &assembly, &script);
    char *source = attempt_path(attempt, "stub.s");
    char *object = attempt_path(attempt, "stub.o");
    char *versions = attempt_path(attempt, "stub.map");
    bool ok = attempt_write(attempt, source, assembly.data) &&
              attempt_write(attempt, versions, script.data) &&
              run(attempt, (const char *[]){stubs->assembler, source, "-o", object, NULL}) &&
              run(attempt,
                  (const char *[]){stubs->linker, "-shared", "-soname", imports->items[0].library,
                                   "--version-script", versions, object, "-o", path, NULL});
    free(versions);
    free(object);
    free(source);
    text_clear(&script);
    text_clear(&assembly);
    return ok;
}

static bool make_stubs(const struct stubs *stubs, const struct attempt *candidate,
                       const struct imports *imports, struct strings *paths)
{
    struct build build = {0};
    text_add(&build.commands, "");
    text_add(&build.output, "");
    struct attempt attempt = *candidate;
    attempt.out = &build;
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < imports->count; first = end) {
        const char *library = imports->items[first].library;
        while (end < imports->count && strcmp(imports->items[end].library, library) == 0) {
            end++;
        }
        strings_format(paths, "%s.stub%zu.%s", attempt.folder, imports->count, library);
        ok = make_stub(stubs, &attempt, &(struct imports){imports->items + first, end - first},
                       paths->items[paths->count - 1]);
    }
    build_clear(&build);
    return ok;
}

// They are made outside the lock, since a thread that waited could not stand still for timing. If
// two threads learn at once, what one of them knew is learnt again.
bool stubs_learn(struct stubs *stubs, const struct attempt *attempt, const struct text *artifact)
{
    pthread_mutex_lock(&stubs->lock);
    struct imports imports = imports_copy(&stubs->imports);
    pthread_mutex_unlock(&stubs->lock);
    size_t known = imports.count;
    imports_add(&imports, artifact);
    struct strings paths = {0};
    bool is_new = imports.count > known;
    bool ok = stubs->assembler && stubs->linker &&
              (!is_new || make_stubs(stubs, attempt, &imports, &paths));
    if (ok && is_new) {
        pthread_mutex_lock(&stubs->lock);
        imports_clear(&stubs->imports);
        strings_clear(&stubs->paths);
        stubs->imports = imports_copy(&imports);
        strings_add_all(&stubs->paths, &paths);
        pthread_mutex_unlock(&stubs->lock);
    }
    strings_clear(&paths);
    imports_clear(&imports);
    return ok;
}
