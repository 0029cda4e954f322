"""Sphinx's settings for the manual."""

project = html_title = "exact"
extensions = ["myst_parser", "manual.extension"]

# The pages are GitHub's Markdown, with its anchors and its mathematics.
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 4
myst_dmath_allow_space = myst_dmath_allow_digits = False
highlight_language = "text"
smartquotes = False  # which would turn the dashes of an option into one

default_role = "literal"  # as docstrings put code between single backticks
add_module_names = False
maximum_signature_line_length = 90
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_math_renderer = "mathml"
html_static_path = ["static"]
html_css_files = ["manual.css"]
html_copy_source = html_show_copyright = False
