#include "space/expr/scanner.h"

#include <ctype.h>
#include <errno.h>

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || (byte & 0x80);
}

static void refuse(struct scanner *scanner, const char *mistake)
{
    scanner->kind = TOKEN_MISTAKE;
    scanner->mistake = mistake;
}

static int base_of(const char *digits)
{
    int letter = digits[0] == '0' ? tolower((unsigned char)digits[1]) : 0;
    return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

static void read_number(struct scanner *scanner, const char *digits)
{
    int base = base_of(digits);
    const char *first = base == 10 ? digits : digits + 2;
    char *stop;
    if (base == 10 && strpbrk(digits, ".eE")) {
        scanner->literal = value_real(strtod(digits, &stop));
    } else {
        errno = 0;
        int64_t integer = strtoll(first, &stop, base);
        scanner->literal = errno ? value_fault(FAULT_OVERFLOW) : value_integer(integer);
        if (base == 10 && digits[0] == '0' && integer != 0) {
            refuse(scanner, "a whole number may not start with 0");
        }
    }
    if (*stop || stop == first) {
        refuse(scanner, "this is not a number");
    } else if (scanner->literal.kind == VALUE_FAULT) {
        refuse(scanner, "overflow: this number does not fit in 64 bits");
    }
}

static void scan_number(struct scanner *scanner)
{
    const char *start = scanner->text + scanner->start;
    bool decimal = base_of(start) == 10;
    char digits[400];
    size_t length = 0;
    const char *at = start;
    for (; length + 1 < sizeof digits; at++) {
        bool sign = (*at == '+' || *at == '-') && decimal && (at[-1] == 'e' || at[-1] == 'E');
        if (!sign && *at != '.' && !is_word_byte(*at)) {
            break;
        }
        digits[length] = *at;
        length += *at != '_';
    }
    digits[length] = '\0';
    scanner->kind = TOKEN_LITERAL;
    scanner->end = at - scanner->text;
    read_number(scanner, digits);
}

static void scan_string(struct scanner *scanner)
{
    const char *at = scanner->text + scanner->start;
    char quote = *at++;
    struct text contents = {0};
    text_add(&contents, "");
    for (; *at && *at != quote; at++) {
        if (*at == '\\' && at[1] && strchr("\\'\"", at[1])) {
            at++;
        } else if (*at == '\\') {
            break;
        }
        text_add_bytes(&contents, at, 1);
    }
    scanner->kind = TOKEN_LITERAL;
    scanner->literal = value_string(contents.data, contents.length, scanner->arena);
    scanner->end = at - scanner->text + (*at != '\0');
    text_clear(&contents);
    if (*at != quote) {
        refuse(scanner, *at ? "only quotes and backslashes can be escaped in a string"
                            : "this string is not closed");
    }
}

static void scan_symbol(struct scanner *scanner)
{
    const char *at = scanner->text + scanner->start;
    bool doubled = at[1] == at[0] && strchr("*/<>&|", at[0]);
    bool compares = at[1] == '=' && strchr("<>=!", at[0]);
    scanner->kind = TOKEN_SYMBOL;
    scanner->end = scanner->start + 1 + (doubled || compares);
    if (scanner_at(scanner, "&&")) {
        refuse(scanner, "write 'and' for '&&'");
    } else if (scanner_at(scanner, "||")) {
        refuse(scanner, "write 'or' for '||'");
    } else if (scanner_at(scanner, "!")) {
        refuse(scanner, "write 'not' for '!'");
    } else if (scanner_at(scanner, "=")) {
        refuse(scanner, "write '==' to compare");
    } else if (scanner_at(scanner, "?")) {
        refuse(scanner, "write 'x if c else y' for 'c ? x : y'");
    }
}

void scanner_advance(struct scanner *scanner)
{
    scanner->previous_end = scanner->end;
    while (isspace((unsigned char)scanner->text[scanner->end])) {
        scanner->end++;
    }
    scanner->start = scanner->end;
    const char *at = scanner->text + scanner->start;
    if (!*at) {
        scanner->kind = TOKEN_END;
    } else if (isdigit((unsigned char)at[*at == '.'])) {
        scan_number(scanner);
    } else if (*at == '\'' || *at == '"') {
        scan_string(scanner);
    } else if (is_word_byte(*at)) {
        scanner->kind = TOKEN_WORD;
        while (is_word_byte(scanner->text[scanner->end])) {
            scanner->end++;
        }
    } else {
        scan_symbol(scanner);
    }
}

bool scanner_at(const struct scanner *scanner, const char *spelling)
{
    const char *token = scanner->text + scanner->start;
    size_t length = scanner->end - scanner->start;
    return *token == *spelling && strncmp(token, spelling, length) == 0 && !spelling[length];
}

bool scanner_accept(struct scanner *scanner, const char *spelling)
{
    bool found = scanner_at(scanner, spelling);
    if (found) {
        scanner_advance(scanner);
    }
    return found;
}
