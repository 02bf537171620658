#include "fault/fault_text.h"

#include "base/error.h"
#include "base/resolution.h"
#include "codec/parse.h"
#include "codec/text.h"

#include <inttypes.h>
#include <tactus/time_text.h>

enum { NOT_GIVEN = -1 }; /* as a delay or a jitter */

TAC_ENUM(tac__fault_kind, (TAC__DROP, "drop"), (TAC__DUPLICATE, "duplicate"), (TAC__DELAY, "delay"),
         (TAC__FREEZE, "freeze"), (TAC__OVERRIDE, "override"), (TAC__FLIP, "flip"));

/* Ends `text` before the next setting, and returns that setting or NULL. Paths and values may
 * contain spaces, so a setting is known only by its shape: a space, a word, and `=`. */
static char *cut_at_setting(char *text) {
    char *gap = strpbrk(text, TAC__SPACES);
    while (gap) {
        char *word = gap + strspn(gap, TAC__SPACES);
        char *end = word + strcspn(word, TAC__SPACES "=");
        if (end != word && *tac__skip_spaces(end) == '=') {
            *gap = '\0';
            return word;
        }
        gap = strpbrk(end, TAC__SPACES);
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
    if (is_percentage)
        text[length - 1] = '\0';
    tac_status status = tac__value_parse(TAC_TYPE(double), text, probability, error);
    if (status)
        return status;
    if (is_percentage)
        *probability /= 100;
    if (*probability >= 0 && *probability <= 1)
        return TAC_OK;
    return tac__error_set(error, TAC_ERR_RANGE, "p is a probability, from 0 to 1 or 0%% to 100%%");
}

static tac_status read_time(tac__assignment given, tac_time *time, tac_error *error) {
    tac_status status = tac_time_parse(given.value, time, error);
    if (status || *time >= 0)
        return status;
    return tac__error_set(error, TAC_ERR_RANGE, "%s cannot be negative", given.name);
}

static tac_status read_until(tac__assignment given, tac_time *last, tac_error *error) {
    tac_status status = read_time(given, last, error);
    if (status == TAC_OK)
        *last -= 1; /* the time given is not included */
    return status;
}

static tac_status read_assignment(tac__assignment given, tac__assignments *list, const char *verb,
                                  tac_error *error) {
    if (list->count == TAC__MOST_ASSIGNMENTS)
        return tac__error_set(error, TAC_ERR_LIMIT, "one fault %s at most %d members", verb,
                              TAC__MOST_ASSIGNMENTS);
    list->items[list->count++] = given;
    return TAC_OK;
}

static tac_status read_count(tac__assignment given, uint64_t most, uint64_t *count,
                             tac_error *error) {
    tac_status status = tac__value_parse(TAC_TYPE(uint64_t), given.value, count, error);
    if (status || (*count >= 1 && *count <= most))
        return status;
    return tac__error_set(error, TAC_ERR_RANGE, "%s is from 1 to %" PRIu64, given.name, most);
}

static const char *settings_of(tac__fault_kind kind) {
    if (kind == TAC__DELAY)
        return "by, jitter, if, p, from and until";
    if (kind == TAC__FLIP)
        return "member, bits, bytes, if, p, from and until";
    return kind == TAC__OVERRIDE ? "value, if, p, from and until" : "if, p, from and until";
}

static tac_status read_setting(char *name, char *value, tac__fault_text *fault, tac_error *error) {
    tac__fault_rule *rule = &fault->rule;
    tac__assignment given = {name, value};
    if (tac__is_word(name, "p"))
        return read_probability(value, &rule->probability, error);
    if (tac__is_word(name, "from"))
        return read_time(given, &rule->first, error);
    if (tac__is_word(name, "until"))
        return read_until(given, &rule->last, error);
    if (rule->kind == TAC__DELAY && tac__is_word(name, "by"))
        return read_time(given, &rule->delay, error);
    if (rule->kind == TAC__DELAY && tac__is_word(name, "jitter"))
        return read_time(given, &rule->jitter, error);
    if (rule->kind == TAC__OVERRIDE && tac__spells(name, strcspn(name, ".["), "value"))
        return read_assignment(given, &fault->overrides, "overrides", error);
    if (tac__spells(name, strcspn(name, ".["), "if"))
        return read_assignment(given, &fault->conditions, "selects by", error);
    if (rule->kind == TAC__FLIP && tac__is_word(name, "bits"))
        return read_count(given, TAC__MOST_FLIPS, &rule->bits, error);
    if (rule->kind == TAC__FLIP && tac__is_word(name, "bytes"))
        return read_count(given, UINT32_MAX, &rule->bytes, error);
    if (rule->kind == TAC__FLIP && tac__is_word(name, "member")) {
        fault->member = value;
        return TAC_OK;
    }
    return tac__error_set(error, TAC_ERR_NAME, "it has no setting \"%.80s\", only %s", name,
                          settings_of(rule->kind));
}

static tac_status read_settings(char *setting, tac__fault_text *fault, tac_error *error) {
    while (setting) {
        char *equals = strchr(setting, '=');
        *equals = '\0';
        char *next = cut_at_setting(equals + 1);
        tac_status status = read_setting(tac__trim(setting), tac__trim(equals + 1), fault, error);
        if (status)
            return status;
        setting = next;
    }
    return TAC_OK;
}

/* Checks the settings against each other, and gives those left out their defaults. */
static tac_status complete(tac__fault_text *fault, tac_error *error) {
    tac__fault_rule *rule = &fault->rule;
    if (rule->last < rule->first)
        return tac__error_set(error, TAC_ERR_ARGUMENT, "until must be later than from");
    if (rule->kind == TAC__OVERRIDE && !fault->overrides.count)
        return tac__error_set(error, TAC_ERR_ARGUMENT, "it needs value=X");
    if (rule->kind == TAC__DELAY && rule->delay == NOT_GIVEN && rule->jitter == NOT_GIVEN)
        return tac__error_set(error, TAC_ERR_ARGUMENT, "it needs by=TIME or jitter=TIME");
    if (rule->delay == NOT_GIVEN)
        rule->delay = 0;
    if (rule->jitter == NOT_GIVEN)
        rule->jitter = 0;
    if (rule->delay > TAC_TIME_MAX - rule->jitter)
        return tac__error_set(error, TAC_ERR_ARGUMENT, "by and jitter are together over %s",
                              tac__time_span());
    return TAC_OK;
}

tac_status tac__fault_parse(char *text, tac__fault_text *fault, tac_error *error) {
    *fault = (tac__fault_text){.rule = {.probability = 1,
                                        .last = TAC_TIME_NEVER,
                                        .delay = NOT_GIVEN,
                                        .jitter = NOT_GIVEN,
                                        .bits = 1,
                                        .bytes = UINT64_MAX}};
    char *kind = tac__trim(text);
    char *settings = cut_at_setting(kind);
    char *where = kind + strcspn(kind, TAC__SPACES);
    if (*where)
        *where++ = '\0';
    if (tac__value_parse(TAC_TYPE(tac__fault_kind), kind, &fault->rule.kind, NULL))
        return tac__error_set(
            error, TAC_ERR_FORMAT,
            "it must be drop, duplicate, delay, freeze, override or flip, then a space "
            "and a port, as in \"drop radio.out p=0.1 from=10s\"");
    tac_status status = read_where(where, fault, error);
    if (!status)
        status = read_settings(settings, fault, error);
    return status ? status : complete(fault, error);
}
