#include "tests/support/nest.h"

static const char *ask(const char *command, char *request)
{
    write_file("request.json", request);
    free(request);
    struct ran ran = shell("tune-loops %s < request.json", command);
    ck_assert_msg(ran.status == 0 || ran.status == 77, "%.500s in\n%.3000s", ran.err,
                  read_file("original.c"));
    return ran.status == 0 ? ran.out : NULL;
}

const cJSON *nest_analyse(const struct nest *nest)
{
    char *source =
        xformat("#include <math.h>\n"
                "typedef %s T;\n"
                "void original(int n, int m, int p, int w, T (*A)[160], T (*B)[160], T *C,\n"
                "              T *x, const T (*E)[160], const T *F, const T *z)\n"
                "{\n    T s = 1, t = 2;\n%s\n}\n",
                nest->type, nest->body);
    write_file("original.c", source);
    free(source);
    const char *function = shell_expect(0, "tune-parse function original.c original").out;
    bool is_real = strcmp(nest->type, "float") == 0 || strcmp(nest->type, "double") == 0;
    return json_line(
        ask("space", xformat("{\"function\":%s,\"reorder\":%s,\"threads\":%s}", function,
                             nest->tolerance > 0 || !is_real ? "true" : "false",
                             nest->threads ? "true" : "false")),
        0);
}

const char *nest_source(const cJSON *space, const char *config)
{
    struct text request = {0};
    text_format(&request, "{\"config\":%s,\"plan\":", config);
    json_write(&request, json_at(space, "plan"));
    text_add(&request, "}");
    return ask("source", text_take(&request));
}

static const cJSON *random_value(const cJSON *values, struct rng *rng, const char *form)
{
    const cJSON *value;
    cJSON_ArrayForEach(value, values) {
        if (form && cJSON_IsString(value) && strcmp(value->valuestring, form) == 0) {
            return value;
        }
    }
    // The first forms are the likeliest, and the first sizes suit these small problems.
    uint64_t count = cJSON_GetArraySize(values);
    return cJSON_GetArrayItem(values,
                              (int)rng_below(rng, rng_below(rng, 2) ? count : (count + 1) / 2));
}

const char *nest_random_config(const cJSON *space, struct rng *rng, const char *form)
{
    struct text config = {0};
    json_open(&config, NULL, '{');
    json_put_text(&config, "schedule", "derived");
    const cJSON *knob;
    cJSON_ArrayForEach(knob, json_at(space, "knobs")) {
        const cJSON *values = cJSON_GetObjectItemCaseSensitive(knob, "values");
        if (values) {
            json_begin(&config, knob->string);
            json_write(&config, random_value(values, rng, form));
        }
    }
    json_close(&config, '}');
    return until_test_ends(text_take(&config));
}

void nest_compare(const struct nest *nest, const struct strings *sources, const char *compiler,
                  const char *runner)
{
    const char *flags =
        nest->threads ? "-fopenmp -fwrapv -ffp-contract=off" : "-fwrapv -ffp-contract=off";
    char *driver = until_test_ends(xformat("compare %s %g.o", nest->type, nest->tolerance));
    shell_expect(0,
                 "test -f '%s' || %s -c -o '%s' -DT='%s' -DTOLERANCE=%g -DLARGEST=%d " SOURCE_DIR
                 "/tests/loops/schedules/inputs/compare.c",
                 driver, compiler, driver, nest->type, nest->tolerance, nest->threads ? 20 : 70);
    struct text all = {0};
    text_add(&all, "#include \"original.c\"\n");
    for (size_t i = 0; i < sources->count; i++) {
        text_format(&all, "#define original schedule_%zu\n%s\n#undef original\n", i,
                    sources->items[i]);
    }
    write_file("all.c", all.data);
    text_clear(&all);
    struct ran ran = shell(
        "%s %s all.c '%s' -o compare -lm && OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive %s ./compare",
        compiler, flags, driver, runner ? runner : "");
    const char *keep = getenv("TUNE_KEEP_FAILURES");
    if (ran.status && keep) {
        shell("cp -r . \"$(mktemp -d -p '%s')\"", keep);
    }
    ck_assert_msg(ran.status == 0, "status %d: %.300s%.900s in\n%.2500s", ran.status, ran.out,
                  ran.err, read_file("original.c"));
}
