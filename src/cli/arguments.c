#include "cli/arguments.h"

#include "cli/parameters.h"
#include "cli/suggest.h"

#include <string.h>

static tac__argument *find(const tac__arguments *arguments, const char *name, size_t length) {
    for (size_t i = 0; i < arguments->known.count; i++) {
        tac__argument *argument = &arguments->known.items[i];
        if (strncmp(argument->option.name, name, length) == 0 && !argument->option.name[length])
            return argument;
    }
    return NULL;
}

static void *member_for(const tac__argument *argument, const tac__run *plan) {
    char *own = argument->feature < tac__feature_count ? plan->owns[argument->feature] : plan->self;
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
    else if (tac__setting_parse(option->type, value, member, &why))
        return tac__error_set(&plan->error, why.status, "--%s: %s", option->name, why.message);
    return TAC_OK;
}

/* Listing. */

static tac_status out_of_memory(tac__run *plan) {
    return tac__error_set(&plan->error, TAC_ERR_MEMORY, "out of memory");
}

static tac_status list(tac__arguments *arguments, tac__argument argument, tac__run *plan) {
    const tac__option *option = &argument.option;
    if (find(arguments, option->name, strlen(option->name)))
        return tac__error_set(&plan->error, TAC_ERR_NAME,
                              "the program declares --%s, which is a standard option",
                              option->name);
    if (!tac__vector_push(NULL, &arguments->known, argument))
        return out_of_memory(plan);
    return option->initial ? store(&argument, option->initial, plan) : TAC_OK;
}

static tac_status list_own(tac__arguments *arguments, const tac_field *field,
                           const tac__setting *setting, tac__run *plan) {
    char *name = tac__arena_zeroed(&arguments->arena, strlen(field->name) + 1, 1);
    if (!name)
        return out_of_memory(plan);
    for (size_t i = 0; field->name[i]; i++)
        name[i] = (char)(field->name[i] == '_' ? '-' : field->name[i]);
    tac__option option = {name, setting->value_name, setting->help, field->offset,
                          .type = field->type};
    if (!option.value_name && field->type->kind != TAC_KIND_BOOL)
        option.value_name = "VALUE";
    return list(arguments, (tac__argument){option, .feature = tac__feature_count}, plan);
}

tac_status tac__arguments_init(tac__arguments *arguments, tac__run *plan) {
    const tac__settings *own = &plan->command->spec.options;
    tac_status status = TAC_OK;
    for (size_t i = 0; i < tac__feature_count; i++)
        for (const tac__option *each = tac__features[i]->options; !status && each->name; each++)
            status = list(arguments, (tac__argument){*each, .feature = i}, plan);
    for (size_t i = 0; !status && i < tac__settings_count(own); i++)
        status = list_own(arguments, &own->type->fields[i], &own->items[i], plan);
    return status;
}

void tac__arguments_free(tac__arguments *arguments) {
    tac__vector_free(NULL, &arguments->known);
    tac__arena_free(&arguments->arena);
}

/* Reading. */

static tac_status refuse_word(const tac__arguments *arguments, const char *word, tac__run *plan) {
    const char *name = word + strspn(word, "-");
    size_t length = strcspn(name, "=");
    if (name == word && name[length])
        return tac__error_set(&plan->error, TAC_ERR_NAME,
                              "unexpected \"%.80s\"; did you mean --set %.80s?", word, word);
    tac__suggestion nearest = tac__suggestion_for(name, length);
    for (size_t i = 0; i < arguments->known.count; i++)
        tac__suggestion_offer(&nearest, arguments->known.items[i].option.name);
    const tac_field *parameter = tac__parameter_find(plan->command, name, length);
    const char *what = name == word ? "unexpected" : "unknown option";
    if (parameter)
        return tac__error_set(&plan->error, TAC_ERR_NAME,
                              "%s \"%.80s\"; did you mean --set %s=VALUE?", what, word,
                              parameter->name);
    if (nearest.name)
        return tac__error_set(&plan->error, TAC_ERR_NAME, "%s \"%.80s\"; did you mean --%s?", what,
                              word, nearest.name);
    return tac__error_set(&plan->error, TAC_ERR_NAME, "%s \"%.80s\"; --help lists the options",
                          what, word);
}

static const char *fault_in(const tac__argument *argument, const char *value) {
    const tac__option *option = &argument->option;
    if (!option->value_name)
        return value ? "takes no value" : NULL;
    if (!value || (!*value && !option->type))
        return "needs a value";
    if (option->file && !option->repeats && argument->values.count)
        return "can be given only once";
    return NULL;
}

static tac_status take(tac__arguments *arguments, tac__argument *argument, const char *value,
                       tac__run *plan) {
    const char *name = argument->option.name;
    if (argument->feature < tac__feature_count && tac__features[argument->feature]->lacks)
        return tac__error_set(&plan->error, TAC_ERR_STATE,
                              "--%s needs the library %s, which was left out of this build", name,
                              tac__features[argument->feature]->lacks);
    const char *fault = fault_in(argument, value);
    if (fault)
        return tac__error_set(&plan->error, TAC_ERR_ARGUMENT, "--%s %s", name, fault);
    tac__texts *values = &argument->values;
    if (!values->items)
        values->items = tac__arena_take(
            &arguments->arena, (size_t)plan->command->argc * sizeof(char *), alignof(char *));
    if (!values->items)
        return out_of_memory(plan);
    values->items[values->count++] = value;
    arguments->features_given |= UINT64_C(1) << argument->feature;
    return store(argument, value, plan);
}

static bool is_option(const char *word) {
    return strncmp(word, "--", 2) == 0;
}

/* Reads the option at `*words`, and steps past it and its value. */
static tac_status read_option(tac__arguments *arguments, char ***words, tac__run *plan) {
    const char *word = *(*words)++;
    size_t length = strcspn(word, "=");
    tac__argument *argument = is_option(word) ? find(arguments, word + 2, length - 2) : NULL;
    if (!argument)
        return refuse_word(arguments, word, plan);
    const char *value = word[length] ? word + length + 1 : argument->option.implied;
    if (!value && argument->option.value_name && **words && !is_option(**words))
        value = *(*words)++;
    return take(arguments, argument, value, plan);
}

/* The first of some names, between spaces, that was given; or NULL. */
static const char *first_given(const tac__arguments *arguments, const char *names) {
    while (names && *names) {
        size_t length = strcspn(names, " ");
        const tac__argument *argument = find(arguments, names, length);
        if (argument && argument->values.count)
            return argument->option.name;
        names += length + (names[length] == ' ');
    }
    return NULL;
}

static tac_status check_company(const tac__arguments *arguments, const tac__option *option,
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
    for (char **words = plan->command->argv + (plan->command->argc > 0); !status && *words;)
        status = read_option(arguments, &words, plan);
    for (size_t i = 0; !status && i < arguments->known.count; i++)
        if (arguments->known.items[i].values.count)
            status = check_company(arguments, &arguments->known.items[i].option, &plan->error);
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
    return argument->values.count ? argument->values.items[0] : NULL;
}
