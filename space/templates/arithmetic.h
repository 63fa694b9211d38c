// Python's arithmetic, for a spec's expressions in C. Where Python would raise an exception, or an
// integer would not fit, these set `*fault`.

static inline long long tune_add(long long a, long long b, int *fault)
{
    *fault |= __builtin_add_overflow(a, b, &a);
    return a;
}

static inline long long tune_subtract(long long a, long long b, int *fault)
{
    *fault |= __builtin_sub_overflow(a, b, &a);
    return a;
}

static inline long long tune_multiply(long long a, long long b, int *fault)
{
    *fault |= __builtin_mul_overflow(a, b, &a);
    return a;
}

static inline double tune_divide(double a, double b, int *fault)
{
    *fault |= b == 0;
    return b == 0 ? 0 : a / b;
}

static inline long long tune_modulo(long long a, long long b, int *fault)
{
    *fault |= b == 0;
    long long rest = b == 0 || b == -1 ? 0 : a % b;
    return rest && (rest < 0) != (b < 0) ? rest + b : rest;
}

static inline long long tune_floor_divide(long long a, long long b, int *fault)
{
    *fault |= b == 0;
    return b == 0 || b == -1 ? tune_subtract(0, a, fault) : a / b - (a % b && (a < 0) != (b < 0));
}

static inline long long tune_power(long long base, long long exponent, int *fault)
{
    long long result = 1;
    *fault |= exponent < 0;
    for (; exponent > 0; exponent /= 2) {
        result = exponent % 2 ? tune_multiply(result, base, fault) : result;
        base = exponent > 1 ? tune_multiply(base, base, fault) : base;
    }
    return result;
}

static inline long long tune_shift_left(long long a, long long b, int *fault)
{
    return tune_multiply(a, tune_power(2, b, fault), fault);
}

static inline long long tune_shift_right(long long a, long long b, int *fault)
{
    *fault |= b < 0;
    return a >> (b < 0 || b > 63 ? 63 : b);
}

static inline long long tune_abs(long long a, int *fault)
{
    return a < 0 ? tune_subtract(0, a, fault) : a;
}

static inline long long tune_truncate(double a, int *fault)
{
    int fits = a > -0x1p63 && a < 0x1p63;
    *fault |= !fits;
    return fits ? (long long)a : 0;
}

static inline long long tune_floor(double a, int *fault)
{
    long long whole = tune_truncate(a, fault);
    return whole - ((double)whole > a);
}

static inline long long tune_ceil(double a, int *fault)
{
    return -tune_floor(-a, fault);
}

static inline long long tune_min(long long a, long long b)
{
    return a < b ? a : b;
}

static inline long long tune_max(long long a, long long b)
{
    return a > b ? a : b;
}
