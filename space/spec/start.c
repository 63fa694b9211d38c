#include "space/spec/start.h"

#include "base/companion.h"
#include "base/machine/cpu.h"
#include "space/layout.h"
#include "space/spec/schedule.h"

enum { // For a worker that does not know its own.
    USUAL_L1_BYTES = 32 << 10,
    USUAL_L2_BYTES = 512 << 10,
};

bool start_check(const struct spec *spec, const struct space *space, struct error *err)
{
    struct json root = json_root(spec->document);
    struct json list = json_member(&root, "start");
    if (!json_expect_array(&list, err)) {
        return false;
    }
    JSON_EACH(config, &list) {
        if (!json_expect_object(&config, NULL, err)) {
            return false;
        }
        JSON_EACH(value, &config) {
            if (!json_located(space_require_knob(space, value.key, err), &config, err)) {
                return false;
            }
        }
    }
    return true;
}

static void add_completed(const struct space *space, const uint32_t *default_config,
                          const struct json *list, struct strings *out)
{
    struct arena arena = {0};
    uint32_t *config = space_config_new(space);
    JSON_EACH(partial, list) {
        memcpy(config, default_config, space_config_size(space));
        JSON_EACH(value, &partial) {
            const struct knob *knob = value.key ? space_find_knob(space, value.key) : NULL;
            uint32_t choice =
                knob ? knob_nearest(knob, value_from_json(value.item, &arena)) : KNOB_NO_CHOICE;
            if (choice != KNOB_NO_CHOICE) {
                config[knob->variable.index] = choice;
            }
        }
        space_make_canonical(space, config);
        if (space_allows(space, config)) {
            strings_add_owned(out, space_config_json(space, config));
        }
    }
    free(config);
    arena_clear(&arena);
}

static void put_device(struct text *out, const struct device *device)
{
    const struct cpu_vectors vectors = cpu_vectors_of(device->abi, device->features);
    json_open(out, "device", '{');
    json_put_integer(out, "vector_bytes", vectors.bytes);
    json_put_integer(out, "vector_registers", vectors.registers);
    json_put_integer(out, "l1_bytes", device->l1_bytes > 0 ? device->l1_bytes : USUAL_L1_BYTES);
    json_put_integer(out, "l2_bytes", device->l2_bytes > 0 ? device->l2_bytes : USUAL_L2_BYTES);
    json_close(out, '}');
}

static void put_sizes(struct text *out, const struct problem *problem, const uint32_t *config)
{
    const struct spec *spec = problem->spec;
    json_open(out, "sizes", '{');
    for (const struct spec_arg *arg = spec->args; arg < spec->args + spec->arg_count; arg++) {
        if (arg->role == ARG_SCALAR && !element_infos[arg->type].is_real) {
            json_put_integer(out, arg->name, space_evaluate(problem->space, arg->amount, config));
        }
    }
    json_close(out, '}');
}

static cJSON *derive_start(const struct problem *problem, const cJSON *plan,
                           const struct device *device, const uint32_t *config, struct error *err)
{
    struct text request = {0};
    json_open(&request, NULL, '{');
    put_sizes(&request, problem, config);
    put_device(&request, device);
    json_begin(&request, "plan");
    json_write(&request, plan);
    json_close(&request, '}');
    const struct strings words = {(char *[]){"tune-loops", "start", NULL}, 2};
    cJSON *list = companion_ask(&words, problem->spec->folder, request.data, err);
    text_clear(&request);
    return list;
}

bool start_list(const struct problem *problem, const struct device *device,
                const uint32_t *default_config, struct strings *out, struct error *err)
{
    struct json root = json_root(problem->spec->document);
    struct json own = json_member(&root, "start");
    add_completed(problem->space, default_config, &own, out);
    struct analysis analysis;
    if (!schedule_find(problem->spec, &problem->shape, &analysis)) {
        return true;
    }
    cJSON *derived = derive_start(problem, analysis.plan, device, default_config, err);
    struct json list = json_root(derived);
    add_completed(problem->space, default_config, &list, out);
    cJSON_Delete(derived);
    return derived != NULL;
}
