"""Writers: each escapes and joins a `Table`, and decides nothing."""
