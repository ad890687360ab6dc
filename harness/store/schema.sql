-- The tables of store.sqlite. Two processes may come to a new file at once, hence IF NOT EXISTS.

-- What --changed knows. All of it can be made again, and the ids are digests of the rows' content.
-- Each digest of a file, a variable or settings is keyed, and key_id says by which key.

-- A file need not be read again while its signature (size, times and inode) is the same.
CREATE TABLE IF NOT EXISTS digests (path TEXT PRIMARY KEY, signature INTEGER, digest INTEGER, key_id INTEGER) WITHOUT ROWID;
-- The parts of a Python file, by the digest of its content.
CREATE TABLE IF NOT EXISTS outlines (id INTEGER PRIMARY KEY, checksum INTEGER, parts BLOB);
CREATE TABLE IF NOT EXISTS inputs (id INTEGER PRIMARY KEY, kind INTEGER, name TEXT, state INTEGER);
-- For each input its id, a length, and that many bytes with a bit for each part that was used.
CREATE TABLE IF NOT EXISTS input_sets (id INTEGER PRIMARY KEY, members BLOB);
-- A test file's cells, or pytest's choice of files, under one set of rules and options.
CREATE TABLE IF NOT EXISTS memos (
    id INTEGER PRIMARY KEY, name TEXT, settings INTEGER, columns TEXT, root TEXT, content TEXT,
    sets BLOB, reads_docstrings INTEGER, obstacle TEXT, failure TEXT, checksum INTEGER,
    pending INTEGER, made INTEGER, key_id INTEGER, UNIQUE (name, settings));
CREATE TABLE IF NOT EXISTS counters (name TEXT PRIMARY KEY, value INTEGER) WITHOUT ROWID;

-- The history, which cannot be made again. docs/history.md describes it.

CREATE TABLE IF NOT EXISTS runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, started TEXT, identities TEXT, cells INTEGER,
    watched INTEGER, header TEXT, progress TEXT);
CREATE TABLE IF NOT EXISTS cells (
    id INTEGER PRIMARY KEY, file TEXT, name TEXT, paddle TEXT, mode TEXT, to_static TEXT);
CREATE INDEX IF NOT EXISTS cells_by_file ON cells (file);
CREATE TABLE IF NOT EXISTS causes (id INTEGER PRIMARY KEY, line TEXT UNIQUE, pattern INTEGER, known TEXT);
CREATE TABLE IF NOT EXISTS entries (run INTEGER, chunk INTEGER, bytes BLOB, PRIMARY KEY (run, chunk)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS latest (id INTEGER PRIMARY KEY, header TEXT);
