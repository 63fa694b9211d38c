// Reads what a session is to tune.
#include "client/session/state.h"

static const char *const spec_part[] = {"name", "knobs", "constraints", "default"};
static const char *const keys[] = {
    "name", "knobs",    "constraints", "default", "version", "compiler", "device",      "trials",
    "time", "strategy", "seed",        "fresh",   "rtol",    "atol",     "vary_inputs", NULL};

static bool read_text(const struct json *root, const char *key, const char **out, struct error *err)
{
    const struct json value = json_member(root, key);
    return json_get_text(&value, out, err);
}

static bool read_amount(const struct json *root, const char *key, double *out, struct error *err)
{
    const struct json value = json_member(root, key);
    return json_get_number(&value, out, err) &&
           (!value.item || *out >= 0 || json_error(&value, err, "this cannot be negative"));
}

static bool read_options(struct tune_session *session, const struct json *root, struct error *err)
{
    struct session_options *options = &session->options;
    const struct json name = json_member(root, "name");
    const struct json trials = json_member(root, "trials");
    const struct json seed = json_member(root, "seed");
    const struct json fresh = json_member(root, "fresh");
    const struct json varies = json_member(root, "vary_inputs");
    *options = (struct session_options){.version = "", .compiler = "unknown"};
    session->verifier = (struct verifier){.rtol = -1, .atol = -1};
    return json_expect_object(root, keys, err) && json_require(&name, err) &&
           read_text(root, "version", &options->version, err) &&
           read_text(root, "compiler", &options->compiler, err) &&
           read_text(root, "device", &options->device, err) &&
           read_text(root, "strategy", &options->strategy, err) &&
           json_get_integer(&trials, &options->trials, err) &&
           (!trials.item || options->trials > 0 ||
            json_error(&trials, err, "expected at least 1")) &&
           json_get_integer(&seed, &options->seed, err) &&
           json_get_bool(&fresh, &options->fresh, err) &&
           json_get_bool(&varies, &options->varies_inputs, err) &&
           read_amount(root, "time", &options->time_s, err) &&
           read_amount(root, "rtol", &session->verifier.rtol, err) &&
           read_amount(root, "atol", &session->verifier.atol, err);
}

static bool read_spec(struct tune_session *session, const char *shape_words, struct error *err)
{
    struct shape shape = {0};
    bool ok = shape_parse(&shape, shape_words ? shape_words : "", err) || error_wrap(err, "shape");
    session->task.shape = shape_json(&shape);
    if (ok) {
        cJSON *document = cJSON_CreateObject();
        for (size_t i = 0; i < COUNT_OF(spec_part); i++) {
            const cJSON *part = cJSON_GetObjectItemCaseSensitive(session->problem, spec_part[i]);
            cJSON_AddItemToObject(document, spec_part[i], cJSON_Duplicate(part, true));
        }
        cJSON_AddItemToObject(document, "shape", cJSON_Parse(session->task.shape));
        const char *name = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(document, "name"));
        char *place = xstrdup(name ? name : "problem");
        ok = (session->spec = spec_new(document, place, err)) &&
             (session->space = spec_space(session->spec, &shape, err));
        free(place);
    }
    shape_clear(&shape);
    return ok;
}

static struct digest_hex hash_text(char *text)
{
    const struct digest digest = digest_of(text, strlen(text));
    free(text);
    return digest_hex(&digest);
}

static void describe_device(struct task_record *task, const char *name)
{
    struct device device = {0};
    device_probe_cpu(&device);
    task->backend = xstrdup(name ? "session" : device.backend);
    task->device = name ? xstrdup(name) : device_kind(&device);
    task->device_json = name ? NULL : device_json(&device);
    device_clear(&device);
}

static bool describe_task(struct tune_session *session, struct error *err)
{
    const struct session_options *options = &session->options;
    struct task_record *task = &session->task;
    struct text document = {0};
    json_write(&document, session->spec->document);
    task->spec = text_take(&document);
    task->kernel = xstrdup(session->spec->name);
    task->compiler = xstrdup(options->compiler);
    task->macro_prefix = xstrdup("");
    task->version = xstrdup(hash_text(xformat("%a %a %s", session->verifier.rtol,
                                              session->verifier.atol, options->version))
                                .text);
    session->terms = hash_text(xformat("%lld %a %s %s", (long long)options->trials, options->time_s,
                                       options->strategy ? options->strategy : "", task->spec));
    describe_device(task, options->device);
    uint32_t *config = space_config_new(session->space);
    bool ok = space_default(session->space, config, err);
    task->default_config = ok ? space_config_json(session->space, config) : NULL;
    free(config);
    return ok;
}

bool session_read_problem(struct tune_session *session, const char *problem, const char *shape)
{
    struct error *err = &session->error;
    session->problem = json_parse(problem, strlen(problem), err);
    const struct json root = json_root(session->problem);
    return session->problem && read_options(session, &root, err) &&
           strategy_find(session->options.strategy, err) && read_spec(session, shape, err) &&
           describe_task(session, err);
}
