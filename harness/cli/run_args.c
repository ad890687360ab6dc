#include "cli/run_args.h"

#include "cli/command.h"

enum { MAX_OPTIONS = 8 * sizeof DEFAULT_SETTINGS.typed };

/* Where GLib puts what was typed for one option. */
typedef struct {
    GOptionEntry entries[2];
    gboolean is_on;
    char **values;
} TypedOption;

static bool check(Settings *settings, GError **error) {
    settings->run.debug |= settings->wrap != NULL;
    settings->failed |= settings->still_failing;
    if (settings->changed &&
        (!settings_are_traced(settings) || settings->failed || settings->hosts))
        return fail(
            error,
            "--changed does not go with --failed, --still-failing, --debug, --hosts, --coverage or "
            "--no-trace; leave one of them out");
    if (settings->hosts && (settings->shard || settings->failed || settings->run.debug))
        return fail(error, "--hosts cannot be combined with --shard, --failed or --debug");
    if (settings->is_upgrade && (settings->pythons || settings->paddles))
        return fail(error,
                    "upgrade takes its two Paddles from --from and --to, not --python or --paddle");
    return true;
}

/* `only` names the options that are taken, or is NULL. */
static Settings parse(const char *operands, const char *summary, unsigned takes,
                      const char *const *only, const GOptionEntry *own, int argc, char **argv) {
    TypedOption typed[MAX_OPTIONS] = {0};
    OptionTable tables[MAX_OPTIONS + 2] = {{"Options of this command:", own}};
    const char *heading = NULL;
    EACH_OPTION (option) {
        TypedOption *slot = &typed[option - OPTIONS];
        bool is_switch = option->type == OPTION_SWITCH;
        slot->entries[0] =
            (GOptionEntry){.long_name = option->name,
                           .short_name = option->letter,
                           .arg = is_switch ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
                           .arg_data = is_switch ? (void *)&slot->is_on : &slot->values,
                           .description = option->help,
                           .arg_description = option->placeholder};
        heading = option->heading ? option->heading : heading;
        bool is_taken =
            only ? g_strv_contains(only, option->name) : !(option->flags & FOR_SOME & ~takes);
        tables[1 + (option - OPTIONS)] = (OptionTable){heading, is_taken ? slot->entries : NULL};
    }
    command_parse_tables(operands, summary, tables, &argc, argv);
    Settings settings = DEFAULT_SETTINGS;
    settings.is_upgrade = takes & FOR_UPGRADE;
    g_autoptr(GError) error = NULL;
    EACH_OPTION (option) {
        g_auto(GStrv) values = typed[option - OPTIONS].values;
        if (typed[option - OPTIONS].is_on)
            settings_set(&settings, option, NULL, NULL);
        EACH_TEXT (value, values)
            if (!settings_set(&settings, option, *value, &error))
                exit(exit_usage(error));
    }
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    for (int i = 1; i < argc; i++)
        g_ptr_array_add(rest, argv[i]);
    settings.operands = rest->len ? texts_intern(rest) : NULL;
    if (!check(&settings, &error))
        exit(exit_usage(error));
    return settings;
}

Settings run_args_parse(const char *operands, const char *summary, unsigned takes,
                        const GOptionEntry *own, int argc, char **argv) {
    return parse(operands, summary, takes, NULL, own, argc, argv);
}

Settings run_args_parse_only(const char *operands, const char *summary, const char *const *only,
                             const GOptionEntry *own, int argc, char **argv) {
    return parse(operands, summary, 0, only, own, argc, argv);
}
