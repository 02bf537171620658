#include "cli/stray_word.h"

#include "cli/arguments.h"
#include "cli/parameters.h"
#include "codec/suggest.h"

/* Each of these two leaves its advice in `error`, and returns TAC_OK if it has none. */

/* For a word that looks like the name of an option, with or without dashes. */
static tac_status advise_on_name(const tac__command *command, const char *name, tac_error *error) {
    size_t length = strcspn(name, "=");
    const tac_field *parameter = tac__parameter_find(command, name, length);
    if (parameter)
        return tac__error_set(error, TAC_ERR_NAME, "did you mean --set %s=VALUE?", parameter->name);
    tac__suggestion nearest = tac__suggestion_for(name, length);
    for (size_t i = 0; i < command->arguments->known.count; i++)
        tac__suggestion_offer(&nearest, command->arguments->known.items[i].option.name);
    if (nearest.name)
        return tac__error_set(error, TAC_ERR_NAME, "did you mean --%s?", nearest.name);
    return TAC_OK;
}

/* For a word with no dashes, which may be a value that has come apart from its option. */
static tac_status advise_on_value(const char *word, const tac__option *previous, tac_error *error) {
    tac_time time;
    if (strchr(word, '='))
        return tac__error_set(error, TAC_ERR_NAME, "did you mean --set %.80s?", word);
    if (previous && previous->implied)
        return tac__error_set(error, TAC_ERR_NAME, "did you mean --%s=%.80s?", previous->name,
                              word);
    if (previous && previous->value_name && !previous->type)
        return tac__error_set(error, TAC_ERR_NAME,
                              "--%s takes one %s, which needs quotes if it has spaces",
                              previous->name, previous->value_name);
    if (tac_time_parse(word, &time, NULL) == TAC_OK && time > 0)
        return tac__error_set(error, TAC_ERR_NAME, "did you mean --until %.80s?", word);
    return TAC_OK;
}

tac_status tac__word_refuse(const tac__command *command, const char *word,
                            const tac__option *previous, tac_error *error) {
    const char *name = word + strspn(word, "-");
    bool has_dashes = name != word;
    tac_error advice = {.message = "--help lists the options"};
    if (has_dashes || advise_on_value(word, previous, &advice) == TAC_OK)
        advise_on_name(command, name, &advice);
    return tac__error_set(error, TAC_ERR_NAME, "%s \"%.80s\"; %s",
                          has_dashes ? "unknown option" : "unexpected", word, advice.message);
}
