// tune-loops: derives a space of schedules for a function's loops, and writes the C of each.
#include <isl/options.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "loops/codegen/source.h"
#include "loops/schedule/planner.h"
#include "loops/schedule/repeats.h"
#include "loops/schedule/start.h"

enum {
    EXIT_INVALID = 77,
    MAX_REQUEST = 256 << 20,
};

struct request {
    isl_ctx *isl;
    struct json json;
    struct text answer;
    bool is_invalid;
};

static void write_notes(const struct loop_analysis *analysis, struct text *out)
{
    json_open(out, "notes", '[');
    for (size_t i = 0; i < analysis->obstacle_count; i++) {
        json_open(out, NULL, '{');
        json_put_integer(out, "line", analysis->obstacles[i].line);
        json_put_owned(out, "text",
                       xformat("kept as it stands: %s", analysis->obstacles[i].reason));
        json_close(out, '}');
    }
    json_close(out, ']');
}

static bool answer_space(struct request *request, struct error *err)
{
    struct loop_analysis analysis = {.plan = {.reorder = true}};
    struct plan *plan = &analysis.plan;
    const struct json reorder = json_member(&request->json, "reorder");
    const struct json threads = json_member(&request->json, "threads");
    const struct json function = json_member(&request->json, "function");
    if (!json_get_bool(&reorder, &plan->reorder, err) ||
        !json_get_bool(&threads, &plan->threads, err) || !json_require(&function, err) ||
        !(plan->function = ir_function_from_json(function.item, err))) {
        return false;
    }
    planner_run(request->isl, &analysis);
    struct text *out = &request->answer;
    const struct strings repeats = plan_repeats(plan);
    json_open(out, NULL, '{');
    knobs_write(plan, out);
    write_notes(&analysis, out);
    json_put_bool(out, "reorders", plan_reorders(plan));
    json_put_strings(out, "repeats", &repeats);
    json_put_text(out, "version", plan_version);
    plan_write(plan, out);
    json_close(out, '}');
    return true;
}

static struct plan *read_plan(const struct request *request, struct error *err)
{
    const struct json plan = json_member(&request->json, "plan");
    return json_require(&plan, err) ? plan_read(request->isl, &plan, err) : NULL;
}

static bool get_positive(const struct json *device, const char *key, int64_t *out,
                         struct error *err)
{
    const struct json json = json_member(device, key);
    int64_t value = 0;
    bool ok = json_get_integer(&json, &value, err);
    *out = value > 0 ? value : *out;
    return ok;
}

static bool answer_start(struct request *request, struct error *err)
{
    const struct json device = json_member(&request->json, "device");
    const struct json sizes = json_member(&request->json, "sizes");
    struct target target = {.vector_bytes = 16, .vector_registers = 16, .l2_bytes = 512 << 10};
    const struct plan *plan = read_plan(request, err);
    if (!plan || !get_positive(&device, "vector_bytes", &target.vector_bytes, err) ||
        !get_positive(&device, "vector_registers", &target.vector_registers, err) ||
        !get_positive(&device, "l2_bytes", &target.l2_bytes, err)) {
        return false;
    }
    start_write(plan, &sizes, &target, &request->answer);
    return true;
}

static bool answer_source(struct request *request, struct error *err)
{
    const struct config config = {read_plan(request, err),
                                  json_member(&request->json, "config").item};
    if (!config.plan) {
        return false;
    }
    request->is_invalid = !source_write(&config, &request->answer);
    return true;
}

static const struct {
    const char *name;
    bool (*answer)(struct request *request, struct error *err);
} commands[] = {{"space", answer_space}, {"start", answer_start}, {"source", answer_source}};

static int run(bool (*answer)(struct request *, struct error *))
{
    struct text input = {0};
    char block[1 << 16];
    for (size_t size;
         input.length < MAX_REQUEST && (size = fread(block, 1, sizeof block, stdin));) {
        text_add_bytes(&input, block, size);
    }
    struct error err = {0};
    struct request request = {.isl = isl_ctx_alloc()};
    isl_options_set_on_error(request.isl, ISL_ON_ERROR_CONTINUE);
    request.json = json_root(json_parse(input.data ? input.data : "", input.length, &err));
    bool ok = request.json.item && answer(&request, &err);
    if (ok && answer != answer_space && isl_ctx_last_error(request.isl) != isl_error_none) {
        ok = error_failed(&err, "isl failed: %s", isl_ctx_last_error_msg(request.isl));
    }
    if (!ok) {
        fprintf(stderr, "tune-loops: %s\n", err.message);
        return ERROR_FAILED;
    }
    if (request.is_invalid) {
        return EXIT_INVALID;
    }
    return file_write_all(STDOUT_FILENO, request.answer.data, request.answer.length) ? 0
                                                                                     : ERROR_FAILED;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0) {
            _exit(run(commands[i].answer)); // Its memory goes with the process.
        }
    }
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        puts("tune-loops " TUNE_VERSION);
        return 0;
    }
    fputs("usage: tune-loops space|start|source < REQUEST\n"
          "tune and tune-server run this, to derive schedules of plain loops.\n",
          stderr);
    return ERROR_INPUT;
}
