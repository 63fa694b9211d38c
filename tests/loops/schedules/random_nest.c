#include "tests/loops/schedules/random_nest.h"

enum {
    DEEPEST = 4
};

struct maker {
    struct rng *rng;
    struct text text;
    bool is_real;
    int depth;
    int statements;
    unsigned in_place;  // Per cent of reads that are of arrays that the nest writes,
    unsigned irregular; // and of loops and subscripts that are not plain.
    bool has_time;      // The outermost loop indexes nothing.
};

#define PICK(maker, ...) \
    ((const char *[]){__VA_ARGS__})[below(maker, COUNT_OF(((const char *[]){__VA_ARGS__})))]
#define FORMAT(...) ((const char *)until_test_ends(xformat(__VA_ARGS__)))

static void add_block(struct maker *maker, int loops);

static unsigned below(struct maker *maker, size_t bound)
{
    return (unsigned)rng_below(maker->rng, bound);
}

static bool chance(struct maker *maker, unsigned per_cent)
{
    return below(maker, 100) < per_cent;
}

static int any_loop(struct maker *maker)
{
    int first = maker->has_time && maker->depth > 1;
    return first + (int)below(maker, maker->depth - first);
}

static const char *index_of(struct maker *maker, int loop, bool is_read)
{
    if (loop < 0) {
        return PICK(maker, "0", "1", "n");
    }
    if (is_read && maker->has_time && chance(maker, 50)) {
        return FORMAT("%c %s", 'i' + loop, PICK(maker, "- 1", "+ 1"));
    }
    if (!chance(maker, maker->irregular)) {
        return FORMAT("%c", 'i' + loop);
    }
    switch (below(maker, 6)) {
    case 0:
        return FORMAT("%c + %c", 'i' + loop, 'i' + any_loop(maker));
    case 1:
        return FORMAT("75 - %c", 'i' + loop);
    case 2:
        return FORMAT("2 * %c", 'i' + loop);
    default:
        return FORMAT("%c %s", 'i' + loop, PICK(maker, "- 1", "+ 1", "+ 2"));
    }
}

// `row` and `column` are loops, or -1.
static const char *element(struct maker *maker, bool is_written, int row, int column, bool is_read)
{
    const char *first = index_of(maker, row, is_read);
    const char *second = index_of(maker, column, is_read);
    unsigned kind = below(maker, 10);
    if (row < 0 || kind == 0) {
        return FORMAT("%s[%s]", is_written ? "x" : "z", second);
    }
    if (kind < 3) {
        return FORMAT("%s[(%s) * w + %s]", is_written ? "C" : "F", first, second);
    }
    return FORMAT("%s[%s][%s]", !is_written ? "E" : kind < 8 ? "A" : "B", first, second);
}

static const char *any_element(struct maker *maker, bool is_written, bool is_read)
{
    int column = !maker->depth ? -1 : chance(maker, 60) ? maker->depth - 1 : any_loop(maker);
    int row = maker->depth > 1 ? any_loop(maker) : -1;
    if (maker->has_time || (row == column && chance(maker, 90))) {
        row = column > maker->has_time ? column - 1 : maker->has_time ? -1 : column + 1;
    }
    return element(maker, is_written, row < maker->depth ? row : -1, column, is_read);
}

static const char *operand(struct maker *maker)
{
    unsigned kind = below(maker, 24);
    if (kind < 2) {
        return kind ? PICK(maker, "s", "t") : "3";
    }
    if (kind == 2 && maker->depth) {
        return FORMAT("(T)%c", 'i' + any_loop(maker));
    }
    return any_element(maker, chance(maker, maker->in_place), true);
}

static const char *value(struct maker *maker, int size)
{
    if (size <= 0) {
        return operand(maker);
    }
    const char *left = value(maker, size - 1);
    const char *right = value(maker, size - 2);
    switch (below(maker, 14)) {
    case 0:
        return FORMAT("(%s > %s ? %s : %s)", left, right, left, operand(maker));
    case 1:
        return maker->is_real ? FORMAT("(T)fabs(%s)", left) : FORMAT("(%s >> 3 ^ %s)", left, right);
    case 2:
        return FORMAT("(T)(%s < %s || !(%s))", left, right, operand(maker));
    case 3:
        return maker->depth && chance(maker, 50)
                   ? FORMAT("(%c > 1 ? %s : %s)", 'i' + any_loop(maker), left, right)
                   : FORMAT("(%s / 3)", left);
    default:
        return FORMAT("(%s %s %s)", left, PICK(maker, "+", "-", "*", "*"), right);
    }
}

static void add_update(struct maker *maker, const char *target, const char *term)
{
    unsigned kind = below(maker, 12);
    if (kind == 0) {
        text_format(&maker->text, "if ((T)%s > %s) %s = (T)%s;\n", term, target, target, term);
    } else if (kind == 1) {
        text_format(&maker->text, "%s = %s < (T)%s ? %s : (T)%s;\n", target, target, term, target,
                    term);
    } else {
        text_format(&maker->text, "%s %s %s;\n", target,
                    kind == 2 && !maker->is_real ? PICK(maker, "^=", "|=", "&=", "*=")
                                                 : PICK(maker, "+=", "+=", "-="),
                    term);
    }
    maker->statements++;
}

static void open_loop(struct maker *maker)
{
    char name = (char)('i' + maker->depth);
    const char *low = PICK(maker, "0", "0", "0", "1");
    const char *high = maker->depth == 3 || chance(maker, 8) ? PICK(maker, "3", "4")
                       : chance(maker, 10)                   ? PICK(maker, "32", "48", "n - 1")
                                                             : PICK(maker, "n", "m", "p");
    if (maker->depth > maker->has_time && maker->depth < 3 && chance(maker, maker->irregular)) {
        const char *outer = FORMAT("%c%s", 'i' + any_loop(maker), PICK(maker, "", " + 1"));
        *(chance(maker, 50) ? &low : &high) = outer;
    }
    if (chance(maker, maker->irregular / 3)) {
        text_format(&maker->text, "for (int %c = %s - 1; %c >= %s; %c--) {\n", name, high, name,
                    low, name);
    } else {
        text_format(&maker->text, "for (%s %c = %s; %c < %s; %c += %d) {\n",
                    PICK(maker, "int", "long"), name, low, name, high, name,
                    chance(maker, maker->irregular / 4) ? 3 : 1);
    }
    maker->depth++;
}

static void close_loop(struct maker *maker)
{
    text_add(&maker->text, "}\n");
    maker->depth--;
}

// A sum over a further loop, of operands that each lack one of the two loops around it.
static void add_reduction(struct maker *maker)
{
    int row = maker->depth - 2;
    int column = maker->depth - 1;
    const char *result = element(maker, true, row, column, false);
    const char *sum = chance(maker, 40) ? PICK(maker, "s", "t") : result;
    if (sum != result || chance(maker, 50)) {
        text_format(&maker->text, "%s = %s;\n", sum, PICK(maker, "0", result, operand(maker)));
    }
    open_loop(maker);
    int step = maker->depth - 1;
    bool flips = chance(maker, 25);
    const char *left = element(maker, chance(maker, maker->in_place), flips ? step : row,
                               flips ? (row < 0 ? step : row) : step, false);
    flips = chance(maker, 25);
    const char *right = element(maker, chance(maker, maker->in_place), flips ? column : step,
                                flips ? step : column, false);
    add_update(maker, sum,
               FORMAT("(%s%s %s %s)", PICK(maker, "", "", "3 * "), left, PICK(maker, "*", "*", "-"),
                      right));
    close_loop(maker);
    if (sum != result || chance(maker, 40)) {
        text_format(&maker->text, "%s = %s + %s;\n", result, sum, operand(maker));
    }
}

static void add_statement(struct maker *maker)
{
    const char *target =
        chance(maker, 15) ? PICK(maker, "s", "t") : any_element(maker, true, false);
    unsigned kind = below(maker, 20);
    if (kind == 0 && maker->depth) {
        text_format(&maker->text, "if (%c %s %s) ", 'i' + any_loop(maker),
                    PICK(maker, ">", "!=", "=="), PICK(maker, "2", "i", "n - 2"));
    } else if (kind == 1) {
        text_format(&maker->text, "if (%s > %s) ", operand(maker), operand(maker));
    } else if (kind == 2) {
        text_format(&maker->text, "{ T u = %s; %s = u * u; }\n", value(maker, 1), target);
    } else if (kind == 3 && chance(maker, 30)) {
        text_add(&maker->text, "while (t > 5) t = 1;\n");
    }
    if (chance(maker, maker->has_time ? 15 : 55)) {
        add_update(maker, target, value(maker, (int)below(maker, 3)));
    } else {
        text_format(&maker->text, "%s = %s;\n", target, value(maker, (int)below(maker, 3)));
        maker->statements++;
    }
}

// `loops` is how much deeper it should go.
static void add_block(struct maker *maker, int loops)
{
    for (int items = 1 + chance(maker, 40) + chance(maker, 15); items > 0; items--) {
        if (loops == 1 && maker->depth && !maker->has_time && chance(maker, 60)) {
            add_reduction(maker);
        } else if (loops > 0 && (items == 1 || chance(maker, 60))) {
            open_loop(maker);
            add_block(maker, loops - 1);
            close_loop(maker);
        } else {
            add_statement(maker);
        }
        items = maker->statements > 3 ? 0 : items;
    }
}

struct nest random_nest(struct rng *rng)
{
    struct maker maker = {.rng = rng};
    const char *type = PICK(&maker, "unsigned", "int", "unsigned long", "unsigned char", "short",
                            "float", "double");
    maker.is_real = *type == 'f' || *type == 'd';
    maker.has_time = chance(&maker, 20);
    maker.in_place = maker.has_time ? 80 : (unsigned[]){0, 0, 20, 90}[below(&maker, 4)];
    maker.irregular = maker.has_time ? 5 : (unsigned[]){0, 15, 40}[below(&maker, 3)];
    add_block(&maker, (int[]){1, 2, 2, 3, 3, 3, 3, DEEPEST}[below(&maker, 8)]);
    if (chance(&maker, 30)) {
        text_add(&maker.text, "x[150] = s;\n");
    }
    return (struct nest){type, until_test_ends(text_take(&maker.text)), 0, chance(&maker, 15)};
}
