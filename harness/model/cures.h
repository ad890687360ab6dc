#pragma once

/* The cure that the catalogue has for a finding. It lasts for ever. */
const char *cure_for_finding(const char *id);
