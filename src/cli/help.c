/* The text of --help, made from the tables that the options are read with. */
#include "cli/arguments.h"
#include "cli/parameters.h"

#include <stdio.h>

enum { HELP_COLUMN = 28 };

/* Prints the help in its column, after the `used` characters of this line or else on the next. */
static void print_help(int used, const char *help) {
    if (used + 2 > HELP_COLUMN) {
        putchar('\n');
        used = 0;
    }
    printf("%*s%s", HELP_COLUMN - used, "", help);
}

static void print_choices(const tac_type *type) {
    for (size_t i = 0; type->kind == TAC_KIND_ENUM && i < type->count; i++)
        printf("%s%s", i ? ", " : ": ", type->fields[i].name);
}

/* The text lasts until `scratch` is used again. */
static const char *text_of(tac__buffer *scratch, const tac_type *type, const void *value) {
    scratch->size = 0;
    tac__setting_add_text(scratch, type, value);
    const char *text = tac__buffer_text(scratch);
    return text ? text : "";
}

static void print_option(const tac__option *option, const char *initial) {
    int used = printf("  --%s", option->name);
    if (option->value_name)
        used += printf(option->takes_word ? " [%s]"
                       : option->implied  ? "[=%s]"
                                          : " %s",
                       option->value_name);
    print_help(used, option->help);
    if (initial && *initial && option->value_name)
        printf(" (default: %s)", initial);
    putchar('\n');
}

static void print_parameters(const tac__settings *parameters, tac__buffer *scratch) {
    if (tac__settings_count(parameters))
        puts("\nParameters for --set, with their defaults:");
    for (size_t i = 0; i < tac__settings_count(parameters); i++) {
        const tac_field *field = &parameters->type->fields[i];
        const tac__setting *setting = &parameters->items[i];
        print_help(printf("  %s=%s", field->name, text_of(scratch, field->type, setting->initial)),
                   *setting->help);
        print_choices(field->type);
        putchar('\n');
    }
}

static void print_own_options(const tac__command *command, tac__buffer *scratch) {
    const tac__settings *own = &command->spec.options;
    size_t count = tac__settings_count(own);
    const tac__argument *first =
        command->arguments->known.items + command->arguments->known.count - count;
    if (count)
        puts("\nThis program:");
    for (size_t i = 0; i < count; i++)
        print_option(&first[i].option,
                     text_of(scratch, first[i].option.type, own->items[i].initial));
}

static bool share_heading(size_t feature, size_t other) {
    return strcmp(tac__features[feature]->heading, tac__features[other]->heading) == 0;
}

/* Prints nothing if an earlier feature had this heading. */
static void print_heading(const tac__arguments *arguments, size_t feature) {
    for (size_t i = 0; i < feature; i++)
        if (share_heading(i, feature))
            return;
    printf("\n%s:\n", tac__features[feature]->heading);
    for (size_t i = feature; i < tac__feature_count; i++)
        for (const tac__option *each = tac__features[i]->options;
             each->name && share_heading(i, feature); each++)
            if (!tac__is_own_option(arguments, each->name))
                print_option(each, tac__features[i]->lacks ? NULL : each->initial);
}

void tac__help_print(const tac__run *plan) {
    const tac__command *command = plan->command;
    printf("Usage: %s [OPTION]...\n", command->name);
    if (command->program.about)
        puts(command->program.about);
    if (plan->until == TAC__NO_END)
        puts("By default it runs until nothing is left to do.");
    else
        printf("By default it runs until %s.\n", tac__time_as_typed(plan->until).text);

    tac__buffer scratch = {0};
    print_parameters(&command->spec.parameters, &scratch);
    print_own_options(command, &scratch);
    tac__buffer_free(&scratch);
    for (size_t i = 0; i < tac__feature_count; i++)
        print_heading(command->arguments, i);
    puts("\nIt exits with 1 if the run fails, and with 2 for a bad option or value.");
}
