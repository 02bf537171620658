#include "experiment/fault_text.h"

#include "base/error.h"
#include "base/parse.h"
#include "base/text.h"

#include <tactus/time_text.h>

#define SPACES " \t\r\n"

TAC_ENUM(tac__fault_kind, (TAC__DROP, "drop"), (TAC__DUPLICATE, "duplicate"), (TAC__DELAY, "delay"),
         (TAC__FREEZE, "freeze"), (TAC__OVERRIDE, "override"));

/* Paths and values may have spaces, so each lasts until a space and a word that `=` follows.
 * Ends `text` there, and returns that word; or NULL. */
static char *cut_at_setting(char *text) {
    for (char *gap = text; (gap = strpbrk(gap, SPACES));) {
        char *word = gap + strspn(gap, SPACES);
        char *end = word + strcspn(word, SPACES "=");
        if (end != word && *tac__skip_spaces(end) == '=') {
            *gap = '\0';
            return word;
        }
        gap = end;
    }
    return NULL;
}

static tac_status read_where(char *text, tac__fault_text *fault, tac_error *error) {
    char *arrow = strstr(text, "->");
    if (arrow) {
        *arrow = '\0';
        fault->receiver = tac__trim(arrow + 2);
    }
    fault->port = tac__trim(text);
    if (*fault->port && (!arrow || *fault->receiver))
        return TAC_OK;
    return tac__error_set(error, TAC_ERR_FORMAT,
                          "a port is missing: write, say, \"drop radio.out p=0.1 from=10s\"");
}

static tac_status read_probability(char *text, double *probability, tac_error *error) {
    size_t length = strlen(text);
    bool is_percentage = length && text[length - 1] == '%';
    text[length - is_percentage] = '\0';
    tac_status status = tac__value_parse(TAC_TYPE(double), text, probability, error);
    *probability /= is_percentage ? 100 : 1;
    if (status || (*probability >= 0 && *probability <= 1))
        return status;
    return tac__error_set(error, TAC_ERR_RANGE, "p is a probability, from 0 to 1");
}

static tac_status read_time(tac__assignment given, tac_time *time, tac_error *error) {
    tac_status status = tac_time_parse(given.value, time, error);
    if (status || *time >= 0)
        return status;
    return tac__error_set(error, TAC_ERR_RANGE, "%s cannot be negative", given.name);
}

static tac_status read_until(tac__assignment given, tac_time *last, tac_error *error) {
    tac_status status = read_time(given, last, error);
    *last -= status == TAC_OK;
    return status;
}

static tac_status read_override(tac__assignment given, tac__fault_text *fault, tac_error *error) {
    if (fault->override_count == TAC__MOST_OVERRIDES)
        return tac__error_set(error, TAC_ERR_LIMIT, "one fault overrides at most %d members",
                              TAC__MOST_OVERRIDES);
    fault->overrides[fault->override_count++] = given;
    return TAC_OK;
}

static tac_status read_setting(char *name, char *value, tac__fault_text *fault, tac_error *error) {
    tac__fault_rule *rule = &fault->rule;
    tac__assignment given = {name, value};
    size_t length = strlen(name);
    if (tac__spells(name, length, "p"))
        return read_probability(value, &rule->probability, error);
    if (tac__spells(name, length, "from"))
        return read_time(given, &rule->first, error);
    if (tac__spells(name, length, "until"))
        return read_until(given, &rule->last, error);
    if (rule->kind == TAC__DELAY && tac__spells(name, length, "by"))
        return read_time(given, &rule->delay, error);
    if (rule->kind == TAC__DELAY && tac__spells(name, length, "jitter"))
        return read_time(given, &rule->jitter, error);
    if (rule->kind == TAC__OVERRIDE && tac__spells(name, strcspn(name, ".["), "value"))
        return read_override(given, fault, error);
    const char *own = rule->kind == TAC__DELAY ? "by, jitter, " : "";
    return tac__error_set(error, TAC_ERR_NAME,
                          "it has no setting \"%.80s\", only %sp, from and until", name,
                          rule->kind == TAC__OVERRIDE ? "value, " : own);
}

static tac_status read_settings(char *name, tac__fault_text *fault, tac_error *error) {
    tac_status status = TAC_OK;
    for (char *next; name && !status; name = next) {
        char *value = strchr(name, '=');
        *value++ = '\0';
        next = cut_at_setting(value);
        status = read_setting(tac__trim(name), tac__trim(value), fault, error);
    }
    return status;
}

static const char *fault_in(const tac__fault_text *fault, bool names_a_delay) {
    const tac__fault_rule *rule = &fault->rule;
    if (rule->last < rule->first)
        return "until must be later than from";
    if (rule->kind == TAC__DELAY && !names_a_delay)
        return "it needs by=TIME or jitter=TIME";
    if (rule->delay > TAC_TIME_MAX - rule->jitter)
        return "by and jitter are together over 292 years";
    return rule->kind == TAC__OVERRIDE && !fault->override_count ? "it needs value=X" : NULL;
}

tac_status tac__fault_parse(char *text, tac__fault_text *fault, tac_error *error) {
    enum { UNSET = -1 };
    *fault = (tac__fault_text){
        .rule = {.probability = 1, .last = TAC_TIME_MAX, .delay = UNSET, .jitter = UNSET}};
    tac__fault_rule *rule = &fault->rule;
    char *kind = tac__trim(text);
    char *settings = cut_at_setting(kind);
    char *where = kind + strcspn(kind, SPACES);
    if (*where)
        *where++ = '\0';
    tac_status status = tac__value_parse(TAC_TYPE(tac__fault_kind), kind, &rule->kind, NULL);
    if (status)
        return tac__error_set(error, TAC_ERR_FORMAT,
                              "it must be drop, duplicate, delay, freeze or override, then a space "
                              "and a port, as in \"drop radio.out p=0.1 from=10s\"");
    if ((status = read_where(where, fault, error)) ||
        (status = read_settings(settings, fault, error)))
        return status;
    bool names_a_delay = rule->delay != UNSET || rule->jitter != UNSET;
    rule->delay += rule->delay == UNSET;
    rule->jitter += rule->jitter == UNSET;
    const char *cause = fault_in(fault, names_a_delay);
    return cause ? tac__error_set(error, TAC_ERR_ARGUMENT, "%s", cause) : TAC_OK;
}
