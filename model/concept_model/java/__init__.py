"""Reading Java: source text, declarations and concept graphs."""
