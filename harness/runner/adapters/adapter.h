/* An adapter runs one kind of case. To add a kind, write its adapter and list it in adapter.c.
 *
 * It starts a child for the job. If the job has no cells yet, the child lists the file's cases and
 * the adapter gives them to split_jobs. It then tells the ActiveJob of each step and what was
 * observed, and calls follow_up once the child has ended. It never decides a verdict. */
#pragma once

#include "runner/follow_up.h"
#include "runner/split_jobs.h"

/* Sets active->child. After a failure the caller calls follow_up. */
typedef bool Adapter(ActiveJob *active, GError **error);

Adapter python_adapter, cmocka_adapter;

Adapter *adapter_for(CaseKind kind);
