#include "cli/arguments.h"

#include "cli/parameters.h"
#include "codec/suggest.h"

#include <string.h>

static bool is_own(const tac__argument *argument) {
    return argument->feature == tac__feature_count;
}

/* The program's own come last, and prevail: so no new standard option breaks a program. */
static tac__argument *find(const tac__arguments *arguments, const char *name, size_t length) {
    for (size_t i = arguments->known.count; i-- > 0;) {
        tac__argument *argument = &arguments->known.items[i];
        if (strncmp(argument->option.name, name, length) == 0 && !argument->option.name[length])
            return argument;
    }
    return NULL;
}

bool tac__is_own_option(const tac__arguments *arguments, const char *name) {
    const tac__argument *argument = find(arguments, name, strlen(name));
    return argument && is_own(argument);
}

static void *member_for(const tac__argument *argument, const tac__run *plan) {
    char *own = is_own(argument) ? plan->self : plan->feature_data[argument->feature];
    return own + argument->option.offset;
}

static tac_status store(const tac__argument *argument, const char *value, tac__run *plan) {
    const tac__option *option = &argument->option;
    void *member = member_for(argument, plan);
    tac_error why;
    if (!option->value_name)
        *(bool *)member = true;
    else if (option->repeats)
        *(tac__texts *)member = argument->values;
    else if (!option->type)
        *(const char **)member = value;
    else if (tac_parse_value(option->type, value, member, &why))
        return tac__error_set(&plan->error, why.status, "--%s: %s", option->name, why.message);
    return TAC_OK;
}

/* Collecting the options. */

static tac_status add_option(tac__arguments *arguments, tac__argument argument, tac__run *plan) {
    const tac__option *option = &argument.option;
    if (!tac__vector_push(NULL, &arguments->known, argument))
        return tac__error_no_memory(&plan->error);
    return option->initial ? store(&argument, option->initial, plan) : TAC_OK;
}

static tac_status add_own_option(tac__arguments *arguments, const tac_field *field,
                                 const tac__setting *setting, tac__run *plan) {
    char *name = tac__arena_zeroed(&arguments->arena, strlen(field->name) + 1, 1);
    if (!name)
        return tac__error_no_memory(&plan->error);
    for (size_t i = 0; field->name[i]; i++)
        name[i] = (char)(field->name[i] == '_' ? '-' : field->name[i]);
    tac__option option = {name, *setting->value_name, *setting->help, field->offset,
                          .type = field->type};
    if (!option.value_name && field->type->kind != TAC_KIND_BOOL)
        option.value_name = "VALUE";
    return add_option(arguments, (tac__argument){option, .feature = tac__feature_count}, plan);
}

tac_status tac__arguments_init(tac__arguments *arguments, tac__run *plan) {
    const tac__settings *own = &plan->command->spec.options;
    tac_status status = TAC_OK;
    for (size_t i = 0; i < tac__feature_count; i++)
        for (const tac__option *each = tac__features[i]->options; !status && each->name; each++)
            status = add_option(arguments, (tac__argument){*each, .feature = i}, plan);
    for (size_t i = 0; !status && i < tac__settings_count(own); i++)
        status = add_own_option(arguments, &own->type->fields[i], &own->items[i], plan);
    return status;
}

void tac__arguments_free(tac__arguments *arguments) {
    tac__vector_free(NULL, &arguments->known);
    tac__arena_free(&arguments->arena);
}

/* Guessing what was meant by a word that is neither an option nor its value. */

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

/* `previous` is the option that the word follows, or NULL. */
static tac_status refuse_word(const tac__command *command, const char *word,
                              const tac__option *previous, tac_error *error) {
    const char *name = word + strspn(word, "-");
    bool has_dashes = name != word;
    tac_error advice = {.message = "--help lists the options"};
    if (has_dashes || advise_on_value(word, previous, &advice) == TAC_OK)
        advise_on_name(command, name, &advice);
    return tac__error_set(error, TAC_ERR_NAME, "%s \"%.80s\"; %s",
                          has_dashes ? "unknown option" : "unexpected", word, advice.message);
}

/* Reading. */

static tac_status check_value(const tac__argument *argument, const char *value, tac_error *error) {
    const tac__option *option = &argument->option;
    if (!option->value_name && value)
        return tac__error_set(error, TAC_ERR_ARGUMENT, "--%s takes no value", option->name);
    if (option->value_name && (!value || (!*value && !option->type)))
        return tac__error_set(error, TAC_ERR_ARGUMENT, "--%s needs a value: --%s %s", option->name,
                              option->name, option->value_name);
    if (option->file && !option->repeats && argument->values.count)
        return tac__error_set(error, TAC_ERR_ARGUMENT, "--%s can be given only once", option->name);
    return TAC_OK;
}

static tac_status take(tac__arguments *arguments, tac__argument *argument, const char *value,
                       tac__run *plan) {
    const char *name = argument->option.name;
    if (!is_own(argument) && tac__features[argument->feature]->lacks)
        return tac__error_set(&plan->error, TAC_ERR_STATE,
                              "--%s needs the library %s, which was left out of this build", name,
                              tac__features[argument->feature]->lacks);
    if (check_value(argument, value, &plan->error))
        return plan->error.status;
    tac__texts *values = &argument->values;
    if (!values->items)
        values->items = tac__arena_take(
            &arguments->arena, (size_t)plan->command->argc * sizeof(char *), alignof(char *));
    if (!values->items)
        return tac__error_no_memory(&plan->error);
    values->items[values->count++] = value;
    arguments->features_given |= UINT64_C(1) << argument->feature;
    return store(argument, value, plan);
}

static bool is_option(const char *word) {
    return strncmp(word, "--", 2) == 0;
}

typedef struct {
    char **next;
    const tac__option *previous; /* NULL at the start */
} word_reader;

/* Reads the next option, and steps past it and its value. */
static tac_status read_option(tac__arguments *arguments, word_reader *words, tac__run *plan) {
    const char *word = *words->next++;
    size_t length = strcspn(word, "=");
    tac__argument *argument = is_option(word) ? find(arguments, word + 2, length - 2) : NULL;
    if (!argument)
        return refuse_word(plan->command, word, words->previous, &plan->error);
    words->previous = &argument->option;
    const char *value = word[length] ? word + length + 1 : argument->option.implied;
    bool wants_word = !word[length] && (!value || argument->option.takes_word);
    if (wants_word && argument->option.value_name && *words->next && !is_option(*words->next))
        value = *words->next++;
    return take(arguments, argument, value, plan);
}

static bool is_named(const char *text, size_t length, const char *name) {
    return name && strncmp(text, name, length) == 0 && !name[length];
}

/* The first of some names of standard options, between spaces, that was given; or NULL. */
static const char *first_given(const tac__arguments *arguments, const char *names) {
    while (names && *names) {
        size_t length = strcspn(names, " ");
        for (size_t i = 0; i < arguments->known.count; i++) {
            const tac__option *option = &arguments->known.items[i].option;
            if (arguments->known.items[i].values.count && !is_own(&arguments->known.items[i]) &&
                (is_named(names, length, option->name) ||
                 is_named(names, length, option->counts_as)))
                return option->name;
        }
        names += length + strspn(names + length, " ");
    }
    return NULL;
}

static tac_status check_combination(const tac__arguments *arguments, const tac__option *option,
                                    tac_error *error) {
    const char *rival = first_given(arguments, option->excludes);
    if (rival)
        return tac__error_set(error, TAC_ERR_ARGUMENT, "--%s cannot be used with --%s",
                              option->name, rival);
    if (option->needs && !first_given(arguments, option->needs))
        return tac__error_set(error, TAC_ERR_ARGUMENT, "--%s needs --%.*s", option->name,
                              (int)strcspn(option->needs, " "), option->needs);
    return TAC_OK;
}

tac_status tac__arguments_read(tac__arguments *arguments, tac__run *plan) {
    tac_status status = TAC_OK;
    const tac__command *command = plan->command;
    word_reader words = {.next = command->argc > 0 ? command->argv + 1 : command->argv};
    while (!status && *words.next)
        status = read_option(arguments, &words, plan);
    for (size_t i = 0; !status && i < arguments->known.count; i++)
        if (arguments->known.items[i].values.count)
            status = check_combination(arguments, &arguments->known.items[i].option, &plan->error);
    return status;
}

bool tac__feature_is_on(const tac__arguments *arguments, size_t feature) {
    return (arguments->features_given >> feature & 1) || tac__features[feature]->is_always_on;
}

bool tac__run_has(const tac__run *run, const char *option) {
    return first_given(run->command->arguments, option) != NULL;
}

const char *tac__run_text(const tac__run *run, const char *option) {
    const tac__argument *argument = find(run->command->arguments, option, strlen(option));
    return argument->values.count && !is_own(argument) ? argument->values.items[0] : NULL;
}
