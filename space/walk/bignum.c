#include "space/walk/bignum.h"

#include "base/text.h"

enum {
    BASE = 1000000000
};

static void add_at(struct bignum *bignum, size_t place, uint64_t amount)
{
    for (; amount; place++, amount /= BASE) {
        while (bignum->count <= place) {
            *ARRAY_PUSH(bignum->digits, bignum->count) = 0;
        }
        amount += bignum->digits[place];
        bignum->digits[place] = amount % BASE;
    }
}

struct bignum bignum_of(uint64_t number)
{
    struct bignum bignum = {0};
    add_at(&bignum, 0, number);
    return bignum;
}

void bignum_add_product(struct bignum *sum, const struct bignum *a, const struct bignum *b)
{
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = 0; j < b->count; j++) {
            add_at(sum, i + j, (uint64_t)a->digits[i] * b->digits[j]);
        }
    }
}

void bignum_multiply(struct bignum *product, struct bignum factor)
{
    struct bignum result = {0};
    bignum_add_product(&result, product, &factor);
    bignum_clear(&factor);
    bignum_clear(product);
    *product = result;
}

char *bignum_take_text(struct bignum *bignum)
{
    struct text text = {0};
    text_add(&text, bignum->count ? "" : "0");
    for (size_t i = bignum->count; i-- > 0;) {
        text_format(&text, "%0*u", i + 1 == bignum->count ? 1 : 9, bignum->digits[i]);
    }
    bignum_clear(bignum);
    return text_take(&text);
}

void bignum_clear(struct bignum *bignum)
{
    free(bignum->digits);
    *bignum = (struct bignum){0};
}
