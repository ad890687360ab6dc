/* Items of a work list on standard output. */
#pragma once

#include "record/views/work_list.h"

/* Its place and source, its error, and what is known of it. */
void terminal_work_item(const Results *results, const WorkItem *item);

/* As a compiler would: FILE:LINE: warning: ..., with the path from the working directory. */
void terminal_suspect(const WorkItem *item);

/* One line with a label before it. Nothing is printed for a NULL text. */
void terminal_field(const char *label, const char *text);
