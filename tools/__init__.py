"""Scripts that write the project's generated files."""
