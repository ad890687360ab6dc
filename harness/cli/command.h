/* What every command shares: dispatch by name and option parsing. */
#pragma once

#include "base/error.h"

/* argv[0] is the command's own name. The result is the exit status. */
typedef int CommandMain(int argc, char **argv);

typedef struct {
    const char *name;
    CommandMain *main;
    const char *summary;
} Command;

/* Runs the command that argv[1] names, or prints help. `commands` ends with an empty entry. */
int command_dispatch(const char *summary, const Command *commands, int argc, char **argv);

/* Takes the options out of argv, leaving argv[0] and the operands; --help and a bad option exit.
 * Text options are G_OPTION_ARG_FILENAME, which GLib passes through without conversion. */
void command_parse(const char *operands, const char *summary, const GOptionEntry *entries,
                   int *argc, char **argv);

typedef struct {
    const char *heading;         /* in the help; tables with one heading are listed together */
    const GOptionEntry *entries; /* NULL for a table that this command leaves out */
} OptionTable;

/* The same with several tables of options; `tables` ends with an empty one. */
void command_parse_tables(const char *operands, const char *summary, const OptionTable *tables,
                          int *argc, char **argv);
