/* Tells one cause of failure from another. */
#pragma once

/* A glob for the cause's line, in which what differs between two sightings of one fault is wild:
 * numbers, shapes, addresses, names of cases, temporary names and the folders of this machine. Two
 * lines have the same cause if their patterns are equal. The caller frees it. */
char *headline_pattern(const char *line);
