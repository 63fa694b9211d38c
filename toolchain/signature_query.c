#include <strings.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/companion.h"
#include "base/file.h"
#include "base/machine/cpu.h"
#include "toolchain/signature.h"

enum {
    LARGEST_ANSWER = 1 << 20,
    POLL_MS = 20,
};

// CUDA's headers may be absent, so it is read as C++ without its keywords.
static const char *const languages[][2] = {
    {"c", "-xc"},
    {"c++", "-xc++"},
    {"opencl", "-xcl"},
    {"cuda", "-xc++ -D__global__= -D__device__= -D__host__= -D__constant__= -D__shared__= "
             "-D__forceinline__= -D__grid_constant__= -D__launch_bounds__(...)="},
};

static void add_options(const struct build_task *task, struct strings *out)
{
    const struct problem *problem = task->problem;
    const struct spec *spec = problem->spec;
    struct strings flags = {0};
    struct strings macros = {0};
    toolchain_flags(spec, problem->space, &problem->shape, task->default_config, &flags);
    spec_macros(spec, problem->space, &problem->shape, task->default_config, &macros);
    bool is_own_language = strings_contain(out, "-xc++") == (strcasecmp(spec->language, "c") != 0);
    for (size_t i = 0; i < flags.count; i++) {
        if (is_own_language || !text_starts_with(flags.items[i], "-std=")) {
            strings_add(out, flags.items[i]);
        }
    }
    for (size_t i = 0; i < spec->includes.count; i++) {
        strings_format(out, "-I%s", spec->includes.items[i]);
    }
    for (size_t i = 0; i < macros.count; i++) {
        strings_format(out, "-D%s", macros.items[i]);
    }
    const char *abi = task->device->abi;
    if (abi && strstr(abi, "-linux-") && strcmp(abi, cpu_abi()) != 0) {
        strings_format(out, "--target=%s", abi);
    }
    strings_split(out, "-iquote .", " ");
    strings_clear(&flags);
    strings_clear(&macros);
}

// A knob may choose a type, and each of its values then has a task of its own.
static struct digest recipe_of(const struct build_task *task, const struct signature_source *source)
{
    const struct spec *spec = task->problem->spec;
    struct text what = {0};
    text_format(&what, "signature of %s in %s", source->entry,
                source->path ? source->path : source->text);
    for (size_t i = 0; i < spec->arg_count; i++) {
        text_format(&what, " %d %zu", (int)spec->args[i].type, spec->args[i].layout.size);
    }
    struct digest recipe = build_recipe(task, NULL, what.data);
    text_clear(&what);
    return recipe;
}

static void start(struct signature_query *query, const struct build_task *task,
                  struct attempt *attempt, const struct signature_source *source,
                  const char *language_options)
{
    char *path = source->path ? xformat("%s%s", *source->path == '/' ? "" : "./", source->path)
                              : attempt_path(attempt, "signature");
    struct strings argv = {0};
    strings_add_owned(&argv, companion_path("tune-parse"));
    strings_add(&argv, "signature");
    strings_add(&argv, path);
    strings_add(&argv, source->entry);
    strings_add(&argv, "--");
    strings_split(&argv, language_options, " ");
    add_options(task, &argv);
    const struct process_options options = {
        .argv = argv.items, .folder = attempt->spec->folder, .cpus = attempt->place->cpus};
    struct error ignored;
    query->output = file_in_memory("", 0);
    if (query->output >= 0 &&
        !((source->path || file_write(path, source->text, strlen(source->text), 0666, &ignored)) &&
          process_start(&query->process, &options, (int[]){-1, query->output, -1}, &ignored))) {
        close(query->output);
    }
    strings_clear(&argv);
    free(path);
}

void signature_ask(struct signature_query *query, const struct build_task *task,
                   struct attempt *attempt, const struct signature_source *source)
{
    *query = (struct signature_query){
        .entry = source->entry, .cache = task->cache, .recipe = recipe_of(task, source)};
    struct build known = {0};
    text_add(&known.commands, "");
    text_add(&known.output, "");
    if (build_cache_recall(query->cache, &query->recipe, &known)) {
        query->answer = json_parse(known.artifact.data, known.artifact.length, &(struct error){0});
    }
    build_clear(&known);
    for (size_t i = 0; !query->answer && i < COUNT_OF(languages); i++) {
        if (strcasecmp(source->language, languages[i][0]) == 0) {
            start(query, task, attempt, source, languages[i][1]);
        }
    }
}

const cJSON *signature_answer(struct signature_query *query, const struct attempt *attempt)
{
    if (!query->process.pid) {
        return query->answer;
    }
    const atomic_bool *cancel = attempt->place->cancel;
    while (!process_ended(&query->process, POLL_MS) && clock_now_ms() < attempt->deadline_ms &&
           !(cancel && *cancel)) {
    }
    process_stop(&query->process);
    struct build said = {0};
    char *bytes = xcalloc(1, LARGEST_ANSWER);
    ssize_t size = pread(query->output, bytes, LARGEST_ANSWER, 0);
    close(query->output);
    text_add(&said.commands, "");
    text_add(&said.output, "");
    text_add_bytes(&said.artifact, bytes, size > 0 ? size : 0);
    query->answer = json_parse(said.artifact.data, said.artifact.length, &(struct error){0});
    if (query->answer) {
        build_cache_keep(query->cache, &query->recipe, &said);
    }
    build_clear(&said);
    free(bytes);
    return query->answer;
}

void signature_query_clear(struct signature_query *query)
{
    if (query->process.pid) {
        process_stop(&query->process);
        close(query->output);
    }
    cJSON_Delete(query->answer);
    *query = (struct signature_query){0};
}
