/* The commands, which main.c lists. */
#pragma once

#include "cli/command.h"

CommandMain run_main;
CommandMain upgrade_main;
CommandMain scan_main;
CommandMain report_main;
CommandMain list_main;
CommandMain watch_main;
CommandMain why_main;
CommandMain history_main;
CommandMain merge_main;
CommandMain init_main;
CommandMain env_main;
CommandMain diff_main;

CommandMain model_inspect_main, model_diff_main, model_convert_main, model_check_main;
CommandMain rules_check_main, rules_explain_main, rules_rename_main, rules_update_main,
    rules_export_main;
