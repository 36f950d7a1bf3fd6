"""The named data sets, users' own files, and the encoding of a table as numbers."""
