"""From what users hold to the code: requests, texts, keys, SQL and stack traces."""
