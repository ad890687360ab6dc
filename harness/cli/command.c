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
    print_error("unknown command '%s'; %s", argv[1], hint);
    return EXIT_USAGE;
}

bool command_parse(const char *operands, const char *summary, const GOptionEntry *entries,
                   int *argc, char **argv, GError **error) {
    return command_parse_tables(operands, summary, (const GOptionEntry *[]){entries, NULL}, argc,
                                argv, error);
}

static bool takes_value(const GOptionEntry *const *tables, char letter) {
    for (; *tables; tables++)
        for (const GOptionEntry *entry = *tables; entry->long_name; entry++)
            if (entry->short_name == letter && entry->arg != G_OPTION_ARG_NONE)
                return true;
    return false;
}

bool command_parse_tables(const char *operands, const char *summary,
                          const GOptionEntry *const *tables, int *argc, char **argv,
                          GError **error) {
    g_set_prgname(command_path);
    g_autoptr(GOptionContext) context = g_option_context_new(operands);
    g_option_context_set_summary(context, summary);
    for (const GOptionEntry *const *table = tables; *table; table++)
        g_option_context_add_main_entries(context, *table, NULL);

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
        return fail(error, "%s; see '%s --help'", cause->message, command_path);
    *argc = 0;
    for (int i = 0; i < count; i++)
        if (!g_str_equal(vector[i], "--"))
            argv[(*argc)++] = vector[i];
    argv[*argc] = NULL;
    return true;
}
