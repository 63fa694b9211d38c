#include "base/machine/cpu.h"
#include "cli/command.h"
#include "cli/listing.h"
#include "cli/terminal.h"
#include "results/formats/format.h"
#include "results/ship/target.h"
#include "schema/records/backend.h"
#include "search/strategy.h"

// The compiler's name and version, or null if it is not installed.
static cJSON *compiler_for(const char *abi, const char *language)
{
    char *compiler = target_compiler(abi, language);
    cJSON *item = compiler ? cJSON_CreateString(compiler) : cJSON_CreateNull();
    free(compiler);
    return item;
}

static void append(cJSON *list, const char *word)
{
    cJSON_AddItemToArray(list, cJSON_CreateString(word));
}

static void add_processor(cJSON *facts, const struct device *device)
{
    char *kind = device_kind(device);
    cJSON_AddStringToObject(facts, "device", kind);
    cJSON_AddStringToObject(facts, "abi", device->abi);
    free(kind);
    cJSON *present = cJSON_AddArrayToObject(facts, "features");
    cJSON *absent = cJSON_AddArrayToObject(facts, "lacks");
    const struct cpu_family *family = cpu_family_of(device->abi);
    for (size_t i = 0; family && i < family->feature_count; i++) {
        const char *name = family->features[i].name;
        append(cpu_features_contain(device->features, name) ? present : absent, name);
    }
}

static void add_toolchains(cJSON *facts, const struct device *device)
{
    cJSON *names = cJSON_AddArrayToObject(facts, "languages");
    cJSON *compilers = cJSON_AddObjectToObject(facts, "compilers");
    for (size_t i = 0; target_language(i); i++) {
        append(names, target_language(i));
        cJSON_AddItemToObject(compilers, target_language(i),
                              compiler_for(device->abi, target_language(i)));
    }
    // Every build has the other back ends. Their drivers are looked for when a kernel is tuned.
    for (size_t i = BACKEND_CPU + 1; i < BACKEND_COUNT; i++) {
        append(names, backends[i].name);
    }
    cJSON *targets = cJSON_AddObjectToObject(facts, "targets");
    for (const char *const *abi = target_examples; *abi; abi++) {
        cJSON_AddItemToObject(targets, *abi, compiler_for(*abi, "c"));
    }
}

static void add_methods(cJSON *facts)
{
    cJSON *names = cJSON_AddArrayToObject(facts, "strategies");
    for (size_t i = 0; strategies[i]; i++) {
        append(names, strategies[i]->name);
    }
    names = cJSON_AddArrayToObject(facts, "imports");
    for (size_t i = 0; formats[i]; i++) {
        append(names, formats[i]->name);
    }
}

static void print_fact(const cJSON *fact)
{
    enum {
        INDENT = 11,
        WIDTH = 80
    };
    size_t column = printf("%-*s", INDENT, fact->string);
    const cJSON *item;
    cJSON_ArrayForEach(item, fact) {
        const char *text = cJSON_IsString(item) ? item->valuestring : "not installed";
        if (column > INDENT && (item->string || column + strlen(text) >= WIDTH)) {
            column = printf("\n%*s", INDENT, "") - 1;
        }
        column += item->string ? printf(" %s:", item->string) : 0;
        column += 1 + strlen(text);
        terminal_say(stdout, " %s", text);
    }
    terminal_say(stdout, "%s%s\n", fact->child ? "" : " ",
                 cJSON_IsString(fact) ? fact->valuestring : "");
}

static bool run(const struct arguments *args, struct error *err)
{
    (void)err;
    struct device device;
    device_probe_cpu(&device);
    cJSON *facts = cJSON_CreateObject();
    add_processor(facts, &device);
    cJSON_AddStringToObject(facts, "version", TUNE_VERSION);
    add_toolchains(facts, &device);
    add_methods(facts);
    device_clear(&device);
    if (arguments_has(args, "json")) {
        listing_json(facts);
        return true;
    }
    const cJSON *fact;
    cJSON_ArrayForEach(fact, facts) {
        print_fact(fact);
    }
    cJSON_Delete(facts);
    return true;
}

const struct command command_features = {
    .name = "features",
    .group = GROUP_RESULTS,
    .usage =
        {
            .operands = "",
            .summary = "Show what this processor has, and what this build of tune supports.",
            .details =
                "A feature counts only if the operating system supports it too. The targets are\n"
                "those of tune build, each with its C compiler.",
            .example = "tune features --json",
            .options = (const struct option[]){OPTION_JSON, {0}},
        },
    .run = run,
};
