#include "loops/codegen/source.h"

#include "loops/codegen/emit.h"
#include "loops/codegen/overlap.h"

// Macros, divided by blank lines. Each uses only those above it.
static const char macros[] = {
#include "loops/codegen/macros.txt.inc"
};

// The generated code may hide the variables of the loops that it replaces, and no other.
static struct strings reserved_names(const struct model *model)
{
    const struct ir_function *function = model->function;
    struct strings names = {0};
    strings_add_all(&names, &function->reserved);
    for (size_t a = 0; a < model->array_count; a++) {
        strings_add(&names, model->arrays[a]->name);
    }
    for (size_t v = 0; v < function->variable_count; v++) {
        if (model_has_parameter(model, function->variables[v])) {
            strings_add(&names, function->variables[v]->name);
        }
    }
    return names;
}

static struct code_scope *top_scope(struct generator *generator)
{
    const struct model *model = generator->model;
    struct code_scope *top = xcalloc(1, sizeof *top);
    *top = (struct code_scope){.generator = generator,
                               .context = model->context,
                               .symbol_count = MAX_DEPTH,
                               .unrolled = 1};
    for (size_t p = 0; p < model->parameter_count; p++) {
        const char *name = model->parameters[p].text;
        if (!text_is_identifier(name)) {
            const struct ir_variable *variable = model->parameters[p].variable;
            name = code_name(&generator->code, "%s_value", variable ? variable->name : "bound");
            code_line(&generator->code, "const long %s __attribute__((unused)) = %s;", name,
                      model->parameters[p].text);
        }
        scope_add_symbol(top, name);
    }
    for (size_t s = 0; s < model->statement_count; s++) {
        top->statements[s] = model->statements[s];
        top->domains[s] = model->statements[s]->domain;
    }
    generator->top = top;
    return top;
}

static char *applicability(const struct code_scope *top)
{
    const struct model *model = top->generator->model;
    struct strings conditions = {0};
    strings_add_all(&conditions, &model->function->assumptions);
    struct code_scope *unchecked = scope_copy(top);
    unchecked->context = set_everything(top->context);
    const char *sizes = condition_text(unchecked, model->context);
    if (sizes) {
        strings_add(&conditions, sizes);
    }
    overlap_add_conditions(top, &conditions);
    const char *separator = xformat(" &&\n%*s", 4 * ((int)top->generator->code.nesting + 1), "");
    return conditions.count ? strings_join(&conditions, separator) : xstrdup("1");
}

// Lays the buffers out in one allocation, and gives the name of its pointer.
static const char *allocate_buffers(struct generator *generator, const char *applies)
{
    struct code *code = &generator->code;
    const char *end = "0";
    for (size_t i = 0; i < generator->buffer_count; i++) {
        const struct heap_buffer *buffer = &generator->buffers[i];
        code_line(code, "const long %s_at = %s;", buffer->name, end);
        code_line(code, "const long %s_bytes = (%s + %d) / %d * %d;", buffer->name, buffer->bytes,
                  CACHE_LINE - 1, CACHE_LINE, CACHE_LINE);
        end = xformat("%s_at + %s_bytes%s", buffer->name, buffer->name,
                      buffer->is_per_thread ? " * TUNE_THREADS()" : "");
    }
    const char *name = code_name(code, "allocated");
    code_line(code, "char *const %s = %s ? __builtin_malloc(%s + %d) : 0;", name, applies, end,
              CACHE_LINE);
    return name;
}

static void start_buffers(struct generator *generator, const char *allocated)
{
    struct code *code = &generator->code;
    code_line(code, "char *const %s = %s + -(__UINTPTR_TYPE__)%s %% %d;", generator->memory,
              allocated, allocated, CACHE_LINE);
    for (size_t i = 0; i < generator->buffer_count; i++) {
        const struct heap_buffer *buffer = &generator->buffers[i];
        if (buffer->is_cleared) {
            code_line(code, "__builtin_memset(%s + %s_at, 0, %s_bytes%s);", generator->memory,
                      buffer->name, buffer->name, buffer->is_per_thread ? " * TUNE_THREADS()" : "");
        }
    }
}

static bool write_region(const struct config *config, const struct region_plan *region,
                         size_t vector_bytes, struct text *out)
{
    const struct model *model = region->model;
    const struct strings reserved = reserved_names(model);
    struct generator generator = {.code = {.reserved = &reserved, .nesting = 1},
                                  .model = model,
                                  .config = config,
                                  .vector_bytes = vector_bytes};
    struct code *code = &generator.code;
    code_open_block(code);
    const struct code_scope *top = top_scope(&generator);
    const char *applies = code_name(code, "applies");
    generator.memory = code_name(code, "memory");
    code_line(code, "const int %s = %s;", applies, applicability(top));

    struct text head = code->text;
    code->text = (struct text){0};
    code->nesting++;
    emit_node(top, region->root);
    code->nesting--;
    char *loops = text_take(&code->text);
    code->text = head;

    for (size_t i = 0; i < generator.declarations.count; i++) {
        code_line(code, "%s", generator.declarations.items[i]);
    }
    const char *allocated = generator.buffer_count ? allocate_buffers(&generator, applies) : NULL;
    code_open(code, "if (%s)", allocated ? allocated : applies);
    if (allocated) {
        start_buffers(&generator, allocated);
    }
    text_add(&code->text, loops);
    if (allocated) {
        code_line(code, "__builtin_free(%s);", allocated);
    }
    code_else(code);
    code_line(code, "// The original loops, for sizes and overlaps that the schedule is not for.");
    code_line(code, "%.*s", (int)(model->end - model->begin),
              model->function->source + model->begin);
    code_close(code);
    code_close(code);
    text_add_bytes(out, code->text.data + strspn(code->text.data, " "),
                   code->text.length - strspn(code->text.data, " ") - 1);
    return !generator.has_failed;
}

// Adds the macros that `function` needs before it, and removes them after it.
static void add_with_macros(const char *function, struct text *out)
{
    struct strings sections = {0};
    for (const char *at = macros; *at;) {
        const char *end = strstr(at, "\n\n");
        end = end ? end + 2 : at + strlen(at);
        strings_add_owned(&sections, xstrndup(at, end - at));
        at = end;
    }
    char *defined = xstrdup("");
    struct text undefined = {0};
    for (size_t i = sections.count; i-- > 0;) {
        const char *start = strstr(sections.items[i], "#define ") + strlen("#define ");
        char *call = xstrndup(start, strcspn(start, "(") + 1);
        if (strstr(function, call) || strstr(defined, call)) {
            defined = xformat("%s%s", sections.items[i], defined);
            text_format(&undefined, "\n#undef %.*s", (int)strlen(call) - 1, call);
        }
    }
    bool starts_line = !out->length || out->data[out->length - 1] == '\n';
    text_format(out, "%s%s%s%s\n", starts_line ? "" : "\n", defined, function,
                undefined.data ? undefined.data : "");
}

bool source_write(const struct config *config, struct text *out)
{
    const struct plan *plan = config->plan;
    const char *source = plan->function->source;
    const char *schedule =
        cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(config->values, KNOB_SCHEDULE));
    if (!schedule || strcmp(schedule, "derived") != 0 || !plan->region_count) {
        text_add(out, source);
        return true;
    }
    double bytes =
        cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(config->values, KNOB_VECTOR_BYTES));
    struct text function = {0};
    text_add(&function, "");
    size_t at = plan->function->begin;
    for (size_t i = 0; i < plan->region_count; i++) {
        const struct region_plan *region = &plan->regions[i];
        const struct plan_node *root = region->root;
        if (root->kind == NODE_CHOICE &&
            root->children[config_value(config, region->model, root, KNOB_FORM)]->kind ==
                NODE_ORIGINAL) {
            continue;
        }
        text_add_bytes(&function, source + at, region->model->begin - at);
        if (!write_region(config, region, bytes == 64 ? 64 : bytes == 32 ? 32 : 16, &function)) {
            return false;
        }
        at = region->model->end;
    }
    text_add_bytes(out, source, plan->function->begin);
    add_with_macros(function.data, out);
    text_add(out, source + at);
    return true;
}
