#include "space/walk/tally.h"

#include "base/text.h"

enum {
    BASE = 1000000000
};

static void add_at(struct tally *tally, size_t place, uint64_t amount)
{
    for (; amount; place++, amount /= BASE) {
        while (tally->count <= place) {
            *ARRAY_PUSH(tally->digits, tally->count) = 0;
        }
        amount += tally->digits[place];
        tally->digits[place] = amount % BASE;
    }
}

struct tally tally_of(uint64_t number)
{
    struct tally tally = {0};
    add_at(&tally, 0, number);
    return tally;
}

void tally_add_product(struct tally *sum, const struct tally *a, const struct tally *b)
{
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = 0; j < b->count; j++) {
            add_at(sum, i + j, (uint64_t)a->digits[i] * b->digits[j]);
        }
    }
}

void tally_multiply(struct tally *product, struct tally factor)
{
    struct tally result = {0};
    tally_add_product(&result, product, &factor);
    tally_clear(&factor);
    tally_clear(product);
    *product = result;
}

char *tally_take_text(struct tally *tally)
{
    struct text text = {0};
    text_add(&text, tally->count ? "" : "0");
    for (size_t i = tally->count; i-- > 0;) {
        text_format(&text, "%0*u", i + 1 == tally->count ? 1 : 9, tally->digits[i]);
    }
    tally_clear(tally);
    return text_take(&text);
}

void tally_clear(struct tally *tally)
{
    free(tally->digits);
    *tally = (struct tally){0};
}
