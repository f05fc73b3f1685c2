"""A student's Markdown, mathematics, pictures and outputs, as HTML that is safe to open."""
