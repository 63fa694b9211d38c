#include "toolchain/cpu/compiler.h"

#include <elf.h>
#include <unistd.h>

#include "base/file.h"
#include "base/machine/cpu.h"

static bool is_installed(const char *program, const struct spec *spec)
{
    char *path = process_find(program, spec->folder);
    bool found = path != NULL;
    free(path);
    return found;
}

// "gcc" or "g++-12", but not a path or a cross compiler.
static bool is_plain_gnu(const char *program)
{
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        if (text_starts_with(program, languages[i].gnu_compiler)) {
            return !strchr(program, '/');
        }
    }
    return false;
}

static bool names_clang(const char *program)
{
    return strstr(path_name(program), "clang") != NULL;
}

static const char *wanted_program(const struct spec *spec, const struct language *language,
                                  bool cross)
{
    if (spec->compiler && (language == language_named(spec->language) ||
                           (names_clang(spec->compiler) && language->llvm_compiler))) {
        return spec->compiler;
    }
    bool only_clang = !cross && language->llvm_compiler &&
                      !is_installed(language->gnu_compiler, spec) &&
                      is_installed(language->llvm_compiler, spec);
    return only_clang ? language->llvm_compiler : language->gnu_compiler;
}

static bool report_missing(const char *program, const char *wanted, const char *abi,
                           struct error *err)
{
    error_set(err, ERROR_FAILED, "the compiler '%s' is not installed", program);
    if (is_plain_gnu(wanted) || text_starts_with(wanted, "clang")) {
        abi = strstr(abi, "-mingw") ? "mingw-w64-x86-64" : abi;
        char *package = text_starts_with(wanted, "clang++") ? xformat("clang%s", wanted + 7)
                        : strcmp(program, wanted) == 0      ? xstrdup(wanted)
                                                            : xformat("%s-%s", wanted, abi);
        for (char *at = package; (at = strchr(at, '_'));) {
            *at = '-';
        }
        error_append(err, ": on Debian and Ubuntu, install the package %s", package);
        free(package);
    }
    return false;
}

bool compiler_choose(struct compiler *out, const struct spec *spec, const struct language *language,
                     const struct device *device, struct error *err)
{
    bool cross = strcmp(device->abi, cpu_abi()) != 0;
    const char *wanted = wanted_program(spec, language, cross);
    if (cross && (strcmp(wanted, "cc") == 0 || strcmp(wanted, "c++") == 0)) {
        wanted = language->gnu_compiler;
    }
    *out = (struct compiler){.is_clang = names_clang(wanted)};
    out->program =
        cross && is_plain_gnu(wanted) ? xformat("%s-%s", device->abi, wanted) : xstrdup(wanted);
    if (cross && out->is_clang) {
        out->target = xformat("--target=%s", device->abi);
    }
    return is_installed(out->program, spec) ||
           report_missing(out->program, wanted, device->abi, err);
}

void compiler_clear(struct compiler *compiler)
{
    free(compiler->program);
    free(compiler->target);
    strings_clear(&compiler->native);
    *compiler = (struct compiler){0};
}

char *compiler_version(const struct compiler *compiler, const struct spec *spec, struct error *err)
{
    const struct process_options options = {.argv =
                                                (char *[]){compiler->program, "--version", NULL},
                                            .folder = spec->folder,
                                            .timeout_s = 60};
    struct process_result result;
    char *version = NULL;
    if (process_run(&options, &result, err)) {
        const char *line = result.output.data + strspn(result.output.data, " \r\n");
        if (result.exit_status == 0 && *line) {
            version = xstrndup(line, strcspn(line, "\r\n"));
        } else {
            error_set(err, ERROR_FAILED, "'%s --version' gave no version\n%s", compiler->program,
                      result.errors.data);
        }
    }
    process_result_clear(&result);
    return version;
}

// Neither a script, nor a link to ccache or its like.
static bool is_driver(const char *path)
{
    bool has_name = names_clang(path);
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        has_name |= strstr(path_name(path), languages[i].gnu_compiler) != NULL;
    }
    char start[SELFMAG];
    int fd = file_open(path);
    bool is_binary = read(fd, start, SELFMAG) == SELFMAG && memcmp(start, ELFMAG, SELFMAG) == 0;
    close(fd);
    return has_name && is_binary;
}

char *compiler_stamp(const struct compiler *compiler, const struct spec *spec)
{
    char *found = process_find(compiler->program, spec->folder);
    char *path = found ? realpath(found, NULL) : NULL;
    char *stamp = path && is_driver(path) ? file_stamp(path) : NULL;
    free(path);
    free(found);
    return stamp;
}

// Takes the processor's options from the line on which gcc's driver shows its call of cc1.
static void read_native_flags(char *listing, struct strings *out)
{
    char *line = strstr(listing, "/cc1 ");
    char *rest = line ? strsep(&line, "\n") : NULL;
    for (bool is_parameter = false; rest;) {
        const char *word = strsep(&rest, " \"");
        if (is_parameter && *word) {
            strings_format(out, "--param=%s", word);
        } else if (text_starts_with(word, "-m")) {
            strings_add(out, word);
        }
        is_parameter = *word ? strcmp(word, "--param") == 0 : is_parameter;
    }
}

// gcc's driver spends milliseconds on CPUID in a virtual machine, so it is asked just once.
static void ask_driver(struct compiler *compiler, struct attempt *attempt)
{
    char *argv[] = {compiler->program, "-###", "-march=native", "-E", "-xc", "/dev/null", NULL};
    struct process_result result;
    if (attempt_run(attempt, &(struct process_options){.argv = argv}, &result) &&
        result.exit_status == 0) {
        read_native_flags(result.errors.data, &compiler->native);
    }
    process_result_clear(&result);
}

void compiler_learn_native(struct compiler *compiler, const struct device *device, bool portable,
                           struct attempt *attempt)
{
    compiler->is_remote = !device_is_this_machine(device);
    if (!compiler->is_remote && !compiler->is_clang) {
        ask_driver(compiler, attempt);
    }
    if (compiler->is_remote || (portable && !compiler->native.count)) {
        cpu_feature_flags(device->abi, device->features, &compiler->native);
    }
}

static struct strings command_for(const struct compiler *compiler, const struct strings *launcher,
                                  const struct strings *words, bool resolve)
{
    struct strings argv = {0};
    if (launcher) {
        strings_add_all(&argv, launcher);
    }
    strings_add(&argv, compiler->program);
    if (compiler->target) {
        strings_add(&argv, compiler->target);
    }
    if (resolve) {
        toolchain_resolve_native(words, &compiler->native, compiler->is_remote, &argv);
    } else {
        strings_add_all(&argv, words);
    }
    return argv;
}

// These would give the compiler headers or options that are no part of the kernel's version. To gcc
// and clang, an empty one is as good as none.
static const char *const withheld_variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                                                 "CCC_OVERRIDE_OPTIONS"};

static void explain_withheld(struct attempt *attempt)
{
    struct text *output = &attempt->out->output;
    bool lacks_header = strstr(output->data, ": No such file or directory") ||
                        strstr(output->data, "file not found");
    for (size_t i = 0; lacks_header && i < COUNT_OF(withheld_variables); i++) {
        const char *value = getenv(withheld_variables[i]);
        if (value && *value && text_ends_with(withheld_variables[i], "PATH")) {
            text_format(output, "%s is ignored: list its folders in the spec's \"include\"\n",
                        withheld_variables[i]);
        }
    }
}

static bool run_withholding(struct attempt *attempt, const struct strings *argv)
{
    struct strings environment = {0};
    for (size_t i = 0; i < COUNT_OF(withheld_variables); i++) {
        if (getenv(withheld_variables[i])) {
            strings_format(&environment, "%s=", withheld_variables[i]);
        }
    }
    const struct strings *usual = attempt->environment;
    attempt->environment = &environment;
    bool ok = attempt_run_tool(attempt, argv);
    attempt->environment = usual;
    strings_clear(&environment);
    if (!ok) {
        explain_withheld(attempt);
    }
    return ok;
}

// For this machine the record says -march=native, which means the same in a hundred fewer words.
bool compiler_run(const struct compiler *compiler, struct attempt *attempt,
                  const struct strings *launcher, const struct strings *words)
{
    struct strings shown = command_for(compiler, launcher, words, compiler->is_remote);
    struct strings argv =
        command_for(compiler, launcher, words, compiler->is_remote || compiler->native.count);
    attempt_record(attempt, &shown);
    bool ok = run_withholding(attempt, &argv);
    strings_clear(&shown);
    strings_clear(&argv);
    return ok;
}
