#include "tests/space/spaces.h"

#define PICK(rng, array) ((array)[rng_below(rng, COUNT_OF(array))])

struct space *try_space(const char *spec, const char *shape, struct error *err)
{
    char *text = until_test_ends(xstrdup(spec));
    for (char *at = text; *at; at++) {
        *at = *at == '\'' ? '"' : *at == '`' ? '\'' : *at;
    }
    struct shape sizes = {0};
    assert_ok(!shape || shape_parse(&sizes, shape, err), *err);
    cJSON *document = json_parse(text, strlen(text), err);
    assert_ok(document, *err);
    struct json root = json_root(document);
    struct space *space = space_new(&root, &sizes, err);
    cJSON_Delete(document);
    shape_clear(&sizes);
    return space;
}

struct space *make_space(const char *spec, const char *shape)
{
    struct error err;
    struct space *space = try_space(spec, shape, &err);
    ck_assert_msg(space, "%.500s: %s", spec, err.message);
    return space;
}

const char *config_text(const struct space *space, const uint32_t *config)
{
    struct strings words = {0};
    space_config_words(space, config, &words);
    char *text = strings_join(&words, " ");
    strings_clear(&words);
    return until_test_ends(text);
}

const char *space_error(const char *spec)
{
    struct error err;
    struct space *space = try_space(spec, NULL, &err);
    if (space) {
        ck_assert(!space_default(space, until_test_ends(space_config_new(space)), &err));
        space_free(space);
    }
    ck_assert_int_eq(err.kind, ERROR_INPUT);
    return until_test_ends(xstrdup(err.message));
}

bool next_raw_config(const struct space *space, uint32_t *config)
{
    for (size_t knob = space_knob_count(space); knob-- > 0;) {
        if (++config[knob] < space_choice_count(space, knob)) {
            return true;
        }
        config[knob] = 0;
    }
    return false;
}

static void add_operand(struct text *out, struct rng *rng, const char *const *operands)
{
    static const char *const constants[] = {"0", "1", "2", "3", "-4", "12", "0.5"};
    size_t count = 0;
    while (operands[count]) {
        count++;
    }
    bool varies = count && rng_below(rng, 4);
    text_add(out, varies ? operands[rng_below(rng, count)] : PICK(rng, constants));
}

// Each @ stands for an expression.
static void add_form(struct text *out, struct rng *rng, const char *const *operands, int depth,
                     const char *form)
{
    for (; *form; form++) {
        if (*form == '@') {
            add_random_expression(out, rng, operands, depth);
        } else {
            text_add_bytes(out, form, 1);
        }
    }
}

void add_random_expression(struct text *out, struct rng *rng, const char *const *operands,
                           int depth)
{
    static const char *const forms[] = {
        "(@ + @)",
        "(@ + @ + @)",
        "(@ - @)",
        "(@ * @)",
        "(@ * @ * @)",
        "(@ / @)",
        "(@ // @)",
        "(@ % @)",
        "(-@)",
        "abs(@)",
        "min(@, @)",
        "max([@, @, @])",
        "(@ < @)",
        "(@ == @)",
        "(@ and @)",
        "(@ or @)",
        "(not @)",
        "(@ if @ else @)",
        "(@ in [@, 2])",
        "(@ ** 2)",
        "sum([@, @])",
        "(int(@) & 6)",
        "(1 << int(@) % 5)",
        "(abs(int(@)) >> int(@) % 3)",
        "[@, @][@ > @]",
        "sum(v * @ for v in [@, 1] if v > @)",
    };
    if (depth == 0 || rng_below(rng, 4) == 0) {
        add_operand(out, rng, operands);
    } else {
        add_form(out, rng, operands, depth - 1, PICK(rng, forms));
    }
}

static void add_test(struct text *out, struct rng *rng, const char *const *operands)
{
    static const char *const forms[] = {
        "(@ * @ - @ + @) % 3 == 1", "@ <= @",          "@ > @", "@ != @", "@ % @ == 0",
        "@ <= @ < @ + 9",           "@ == @ or @ < @", "@",
    };
    text_add(out, "'");
    add_form(out, rng, operands, (int)rng_below(rng, 3), PICK(rng, forms));
    text_add(out, "'");
}

const char *random_spec(struct rng *rng)
{
    static const struct {
        const char *source;
        const char *operands[2]; // Formats of the knob's number.
    } kinds[] = {
        {"'values': [1, 2, 4, 8]", {"k%d", "k%d"}},
        {"'values': [3, -2, 0]", {"k%d", "k%d"}},
        {"'values': [false, true]", {"k%d", "k%d"}},
        {"'values': [0.5, 2, -1.5]", {"k%d", "k%d"}},
        {"'values': [6]", {"k%d", "k%d"}},
        {"'values': 'range(-3, 16)'", {"k%d", "k%d"}},
        {"'values': ['a', 'b', '']", {"(k%d == `b`)", "(k%d in `ab`)"}},
        {"'split': 4, 'parts': 3", {"k%d[0]", "prod(k%d[1:])"}},
        {"'split': 7, 'policy': 'both'", {"k%d[0]", "k%d[-1]"}},
        {"'reorder': ['i', 'j', 'k']", {"k%d.index(`i`)", "(k%d[2] == `j`)"}},
        {"'annotate': ['i', 'j']", {"k%d.count(`none`)", "(k%d[0] != `unroll`)"}},
    };
    const char *operands[11] = {0};
    struct text spec = {0};
    text_add(&spec, "{'knobs': {");
    for (int knob = 0, count = 1 + (int)rng_below(rng, 5); knob < count; knob++) {
        size_t kind = rng_below(rng, COUNT_OF(kinds));
        text_format(&spec, "%s'k%d': {%s", knob ? ", " : "", knob, kinds[kind].source);
        if (rng_below(rng, 5) == 0) {
            text_add(&spec, ", 'when': ");
            add_test(&spec, rng, operands);
        }
        text_add(&spec, "}");
        for (int i = 0; i < 2; i++) {
            operands[2 * knob + i] = until_test_ends(xformat(kinds[kind].operands[i], knob));
        }
    }
    text_add(&spec, "}, 'constraints': [");
    for (int left = (int)rng_below(rng, 4); left > 0; left--) {
        add_test(&spec, rng, operands);
        text_add(&spec, left > 1 ? ", " : "");
    }
    text_add(&spec, "]}");
    return until_test_ends(text_take(&spec));
}
