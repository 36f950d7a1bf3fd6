"""Sphinx's settings. `build.py` gathers the pages."""

import sys
from importlib.metadata import version as installed_version
from pathlib import Path

sys.path.append(str(Path(__file__).parent))

project = html_title = "elm-replication"
author = "the elm-replication contributors"
release = installed_version(project)
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "maths"]
exclude_patterns = ["README.md", "notebooks"]  # quoted by the front page; offered as downloads

nb_execution_mode = "off"
nb_render_markdown_format = "myst"
nb_render_image_options = {"alt": "A figure, which the text beside it describes"}
nb_code_prompt_show, nb_code_prompt_hide = "Show the code", "Hide the code"
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3

default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_default_options = {
    "members": True,
    # Our own bases' methods are shown, and not those that every estimator has.
    "inherited-members": "BaseEstimator,BaseSampler,ClassifierMixin,RegressorMixin,"
    "TransformerMixin,_MetadataRequester,_SetOutputMixin,OneToOneFeatureMixin,BaseException",
    "exclude-members": "set_output,set_fit_request,set_partial_fit_request,set_score_request",
}
napoleon_use_ivar = strip_signature_backslash = True
toc_object_entries_show_parents = "hide"

html_theme = "sphinx_book_theme"
html_math_renderer = "svg"
html_static_path = ["static"]
html_css_files = ["book.css"]
html_copy_source = html_show_copyright = False
html_context = {"default_mode": "light"}  # the figures have a white background
html_theme_options = {
    "navbar_persistent": [],  # the side bar has the search box already
    "use_download_button": False,
    "use_fullscreen_button": False,
}
