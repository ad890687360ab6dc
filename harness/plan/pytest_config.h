/* Tells where a project is configured for pytest. Only pytest reads the settings themselves. */
#pragma once

#include <stdbool.h>

/* Each takes an absolute folder. */
bool pytest_has_settings_in(const char *folder);
bool pytest_has_conftest_in(const char *folder);

/* Settings in or above the folder, or a conftest.py in it or above it within the root. */
bool pytest_is_configured(const char *folder);
