/* The top-level commands, each in the file or folder of its name. */
#pragma once

#include "cli/command.h"

CommandMain run_main;
CommandMain upgrade_main;
CommandMain scan_main;
CommandMain report_main;
CommandMain model_main;
CommandMain list_main;
CommandMain watch_main;
CommandMain why_main;
CommandMain history_main;
CommandMain merge_main;
CommandMain init_main;
CommandMain rules_main;
CommandMain diff_main;
