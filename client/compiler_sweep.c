#include "client/compiler_sweep.h"

#include "base/process.h"
#include "space/spec/spec.h"

static const char *const compilers[] = {"gcc", "clang"};

static const struct {
    const char *knob;
    const char *values[2];
} flag_knobs[] = {
    {"TUNE_OPTIMISE", {"-O3", "-O2"}},
    {"TUNE_UNROLL", {"", "-funroll-loops"}},
    {"TUNE_WIDTH", {FLAG_VECTOR_WIDTH "512", FLAG_VECTOR_WIDTH "256"}},
    {"TUNE_TRAPS", {"", "-fno-trapping-math"}},
};

static void add_compilers(cJSON *document, cJSON *knobs)
{
    cJSON *installed = cJSON_CreateArray();
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        char *path = process_find(compilers[i], NULL);
        if (path) {
            cJSON_AddItemToArray(installed, cJSON_CreateString(compilers[i]));
        }
        free(path);
    }
    if (cJSON_GetArraySize(installed) > 1) {
        cJSON_AddItemToObject(knobs, "TUNE_CC", installed);
        cJSON_AddStringToObject(document, "compiler", "{TUNE_CC}");
    } else {
        cJSON_Delete(installed);
    }
}

void compiler_sweep_add(cJSON *document)
{
    cJSON_DeleteItemFromObjectCaseSensitive(document, "knobs");
    cJSON *knobs = cJSON_AddObjectToObject(document, "knobs");
    cJSON *flags = cJSON_GetObjectItem(document, "flags");
    flags = flags ? flags : cJSON_AddArrayToObject(document, "flags");
    add_compilers(document, knobs);
    for (size_t i = 0; i < COUNT_OF(flag_knobs); i++) {
        char *flag = xformat("{%s}", flag_knobs[i].knob);
        cJSON_AddItemToArray(flags, cJSON_CreateString(flag));
        cJSON_AddItemToObject(knobs, flag_knobs[i].knob,
                              cJSON_CreateStringArray(flag_knobs[i].values, 2));
        free(flag);
    }
}
