#include "cli/command.h"

#include "base/array.h"
#include "base/text.h"

#include <stdio.h>

/* "irmatrix", then each command word that has been dispatched on. */
static char command_path[64] = "irmatrix";

static void print_commands(FILE *out, const char *summary, const Command *commands) {
    fprintf(out, "Usage:\n  %s COMMAND [ARGUMENT...]\n\n%s\n\nCommands:\n", command_path, summary);
    for (; commands->name; commands++)
        fprintf(out, "  %-10s%s\n", commands->name, commands->summary);
    fprintf(out, "\n'%s COMMAND --help' lists a command's options.\n", command_path);
}

int command_dispatch(const char *summary, const Command *commands, int argc, char **argv) {
    if (argc < 2) {
        print_commands(stderr, summary, commands);
        return EXIT_USAGE;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_commands(stdout, summary, commands);
        return EXIT_GREEN;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (; commands->name; commands++) {
        if (g_str_equal(commands->name, argv[1])) {
            g_strlcat(command_path, " ", sizeof command_path);
            g_strlcat(command_path, commands->name, sizeof command_path);
            return commands->main(argc - 1, argv + 1);
        }
        g_ptr_array_add(names, (char *)commands->name);
    }
    g_autofree char *hint = text_suggest(argv[1], (const char *const *)array_vector(names));
    return exit_saying("unknown command '%s'; %s", argv[1], hint);
}

void command_parse(const char *operands, const char *summary, const GOptionEntry *entries,
                   int *argc, char **argv) {
    command_parse_tables(operands, summary, (OptionTable[]){{"Options:", entries}, {0}}, argc,
                         argv);
}

static bool takes_value(const OptionTable *tables, char letter) {
    for (; tables->heading; tables++)
        for (const GOptionEntry *entry = tables->entries; entry && entry->long_name; entry++)
            if (entry->short_name == letter && entry->arg != G_OPTION_ARG_NONE)
                return true;
    return false;
}

static void add_tables(GOptionContext *context, const OptionTable *tables) {
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
    for (; tables->heading; tables++) {
        if (!tables->entries)
            continue;
        GOptionGroup *group = g_hash_table_lookup(groups, tables->heading);
        if (!group) {
            group = g_option_group_new(tables->heading, tables->heading, "", NULL, NULL);
            g_option_context_add_group(context, group);
            g_hash_table_insert(groups, (char *)tables->heading, group);
        }
        g_option_group_add_entries(group, tables->entries);
    }
}

/* GLib's own --help would leave the groups out. */
static gboolean print_help(const char *name, const char *value, void *context, GError **error) {
    g_autofree char *help = g_option_context_get_help(context, FALSE, NULL);
    puts(g_strchomp(help));
    exit(EXIT_GREEN);
}

static void add_help(GOptionContext *context) {
    enum { FLAGS = G_OPTION_FLAG_HIDDEN | G_OPTION_FLAG_NO_ARG };
    static const GOptionEntry entries[] = {
        {"help", 'h', FLAGS, G_OPTION_ARG_CALLBACK, print_help},
        {"help-all", '?', FLAGS, G_OPTION_ARG_CALLBACK, print_help},
        {0},
    };
    GOptionGroup *group = g_option_group_new("help", "", "", context, NULL);
    g_option_group_add_entries(group, entries);
    g_option_context_set_main_group(context, group);
    g_option_context_set_help_enabled(context, FALSE);
}

void command_parse_tables(const char *operands, const char *summary, const OptionTable *tables,
                          int *argc, char **argv) {
    g_set_prgname(command_path);
    g_autoptr(GOptionContext) context = g_option_context_new(operands);
    g_option_context_set_summary(context, summary);
    add_help(context);
    add_tables(context, tables);

    /* GLib does not read "-j2", so it gets "-j" and "2". */
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_autoptr(GPtrArray) letters = array_of_strings();
    for (int i = 0; i < *argc; i++) {
        char *word = argv[i];
        if (word[0] == '-' && word[1] && word[2] && takes_value(tables, word[1])) {
            g_ptr_array_add(letters, g_strndup(word, 2));
            g_ptr_array_add(words, letters->pdata[letters->len - 1]);
            word += 2;
        }
        g_ptr_array_add(words, word);
    }
    int count = (int)words->len;
    char **vector = array_vector(words);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, &count, &vector, &cause))
        exit(exit_saying("%s; see '%s --help'", cause->message, command_path));
    *argc = 0;
    for (int i = 0; i < count; i++)
        if (!g_str_equal(vector[i], "--"))
            argv[(*argc)++] = vector[i];
    argv[*argc] = NULL;
}
